"""Finds a changed file whose effect on a run outlasts undoing it, such as a manifest's.

Such a file bars an acquittal, unless the run shows that the edit had no part in it.
"""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ....ecosystems.languages import in_any_language, language_of
from ....ecosystems.provenance import PackageEdit, Provenance
from ....ecosystems.provenances import PROVENANCES
from ....ecosystems.roles import is_lock_file, role_of
from ....ecosystems.runners import runner_named
from ....sandbox.content import settings_text_of
from ....schemas.change import Role
from ....schemas.run import TestResult
from ..experiments import Run
from ..hunks import CutChange, File
from . import scripts, workflows

_BUILT = in_any_language(lambda each: each.compiled, r"(?:^|/)(?:migrations?/|\.env)|\.prisma$")
# What a migration did lies on a server or in a file, and the controls look for both.
_MIGRATION = re.compile(r"(?:^|/)migrations?/")
_FOR_INSTALLERS = re.compile("|".join(each.read_by_installers for each in PROVENANCES))
_FOR_EACH_RUN = re.compile("|".join(each.read_by_each_run for each in PROVENANCES))
_SHELL_SCRIPT = re.compile(r"\.(?:ba|z)?sh$")
_OF_ENVIRONMENTS = re.compile(r"(?:^|/)(tox|nox|hatch)(?:file)?\.\w+$")
# A package that no longer has a module or a program is not read at all.
_SOMETHING_IS_MISSING = re.compile(
    r"(?i)no module named|cannot find|not (?:be )?found|no such file|ENOENT|not installed"
    r"|failed to (?:resolve|load)|could not (?:be )?resolve"
)


@dataclass(frozen=True)
class BuildInputs:
    """This judges the change's files by one run of these tests at the base."""

    change: CutChange
    tests: Sequence[TestResult]
    run: Run
    restored: Collection[str] = ()  # manifests and lock files whose packages the run had put back

    def first_that_matters(self) -> str:
        """Returns the path of such a file, or nothing if there is none."""
        mattering = (each.path for each in self.changed if not self.is_harmless(each))
        return next(iter(self.change.not_undoable), "") or next(mattering, "")

    def first_that_may_build(self) -> str:
        """Returns the path of a changed file that may say how the project is built."""
        idle = (e for e in self.changed if not _FOR_EACH_RUN.search(e.path))
        return next((each.path for each in idle if not self._is_of_another_job(each)), "")

    @cached_property
    def changed(self) -> list[File]:
        """These are the changed files that an earlier step may have acted on."""
        return [each for each in self.change.files if self._is_build_input(each)]

    def is_harmless(self, file: File) -> bool:
        path = file.path
        if _FOR_EACH_RUN.search(path):
            return True
        if _MIGRATION.search(path) and role_of(path) is Role.PRODUCT:
            return language_of(path).is_parsed or path.endswith(".sql")
        if path in self.restored:
            return not self._alters_more_than_packages(file)
        if posixpath.basename(path) == "Makefile":
            return scripts.edits_only_idle_rules(file)
        if manager := _OF_ENVIRONMENTS.search(path):
            return not self._runs_under(manager[1])
        if role_of(path) is Role.DEPENDENCIES:
            is_unused = self._changes_only_unused_packages(file)
            return is_unused and not self._alters_more_than_packages(file)
        return self._is_of_another_job(file)

    def leaves_checks_alone(self, file: File) -> bool:
        """A manifest may also hold a check's rules, or the script that gives it its arguments."""
        if role_of(file.path) is not Role.DEPENDENCIES:
            return self._is_of_another_job(file)
        lines = (e.removed + e.added for e in self.change.hunks if e.file is file)
        tools = {each.check.tool.split()[0].encode() for each in self.tests if each.check}
        is_named = any(tool in each for each in lines for tool in tools)
        has_settings = any(edit.has_settings for _, edit in self._edits(file))
        return not (is_named or has_settings) and self.is_harmless(file)

    def installed_copy(self, files: Sequence[File]) -> str:
        """Names an installed file that the run read, and that may be built from these files."""
        contents = {each.new.data for each in files if each.new and each.new.data.strip()}
        names = {part.partition(".")[0] for each in files for part in each.path.split("/")}
        for path in self._installed:
            folder, name = posixpath.split(path)
            if (folder.endswith("/bin") and name in names) or _holds_one_of(path, contents):
                return path
        return next((path for each in self._provenances for path in each.unreleased), "")

    def _is_of_another_job(self, file: File) -> bool:
        launch, change = self.tests[0].launch, self.change
        runtime = launch.runtime if launch else ""
        return workflows.leaves_this_job_alone(file, change.ci, change.paths, runtime)

    def _is_build_input(self, file: File) -> bool:
        builds = runner_named(self.tests[0].runner).builds
        return any(
            role_of(path) in (Role.SETUP, Role.DEPENDENCIES)
            or _FOR_INSTALLERS.search(path)
            or (_BUILT.search(path) and not (builds and re.search(builds, path)))
            or (_SHELL_SCRIPT.search(path) and scripts.may_prepare_the_run(file))
            for path in {file.path, file.old_path}
        )

    def _runs_under(self, manager: str) -> bool:
        """Says whether the tests may have run in an environment that this tool has made."""
        place = re.compile(rf"/\.?{manager}/")
        is_unknown = not self._installed or any(e.venv or not e.launch for e in self.tests)
        return is_unknown or any(map(place.search, self._installed))

    def _changes_only_unused_packages(self, file: File) -> bool:
        if not self._installed or file.path != file.old_path or self.installed_copy([]):
            return False
        for provenance, edit in self._edits(file):
            if (edit.altered or edit.removed) and self._misses_something:
                return False
            locks = [
                each.path
                for each in self.changed
                if is_lock_file(each.path) and any(self._edits(each, provenance))
            ]
            if locks and all(each in self.restored for each in locks):
                return True  # The base's lock file has chosen every version.
            names = {*edit.added, *edit.altered, *edit.removed}
            if not locks:
                names |= {*provenance.moved_by(names)}  # A lock file would have listed those too.
            is_missed = any(map(provenance.may_miss, edit.removed))
            return names.isdisjoint(provenance.used) and not is_missed
        return False

    def _alters_more_than_packages(self, file: File) -> bool:
        """Says whether the edit chose this runtime, or rebuilt a project that the run used."""
        sides = file.path, settings_text_of(file.old), settings_text_of(file.new)
        for each in self._provenances:
            rebuilt = each.rebuilt_by(*sides)
            if each.may_choose_the_runtime(*sides) or not {*rebuilt}.isdisjoint(each.used):
                return True
            if rebuilt and (self._misses_something or self.installed_copy([])):
                return True
        return False

    @property
    def _misses_something(self) -> bool:
        return any(_SOMETHING_IS_MISSING.search(each.error.message) for each in self.tests)

    def _edits(
        self, file: File, only: Provenance | None = None
    ) -> Iterator[tuple[Provenance, PackageEdit]]:
        for each in [only] if only else self._provenances:
            if edit := each.edit_of(
                file.path, settings_text_of(file.old), settings_text_of(file.new)
            ):
                yield each, edit

    @property
    def _installed(self) -> Sequence[str]:
        outside = self.run.observation.outside
        return outside.installed if outside else ()

    @cached_property
    def _provenances(self) -> list[Provenance]:
        return [each(self._installed, self.change.paths) for each in PROVENANCES]


def can_trace(test: TestResult) -> bool:
    """Says whether an installed copy of what this test loads would be recognised."""
    is_known = any(re.search(each.sources, test.file) for each in PROVENANCES)
    return is_known and not runner_named(test.runner).drives_a_server


def _holds_one_of(path: str, contents: Collection[bytes]) -> bool:
    file = Path(path)
    with suppress(OSError):
        return file.stat().st_size in map(len, contents) and file.read_bytes() in contents
    return False
