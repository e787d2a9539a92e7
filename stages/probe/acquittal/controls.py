"""Shows by further runs that the base's code is what ran, and no build or copy of the change."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ....ecosystems.languages import language_of
from ....ecosystems.provenances import PROVENANCES
from ....ecosystems.roles import role_of
from ....ecosystems.runner import Runner
from ....ecosystems.runners import runner_named
from ....sandbox.conditions import conditions_of
from ....sandbox.content import Content
from ....schemas.change import Role
from ....schemas.run import TestResult
from ..case import Case, Control, Finding
from ..hunks import CutChange, File
from ..interventions import Build, ReplaceFiles, UndoHunks
from ..outcomes import Outcome
from .build_inputs import BuildInputs, can_trace

_GARBAGE = Content(b"\n) whyred broke this file, to see whether the test loads it (\n")
_VERSION_STAMP = re.compile("|".join(filter(None, (e.version_stamp for e in PROVENANCES))))
_MOST_CONTROLS = 5


class _Part(NamedTuple):
    """This is a part of the change, with the sources that are broken to see whether it runs."""

    name: str
    changed: Sequence[File]
    sources: Sequence[str]


def with_controls(case: Case, base: UndoHunks, inputs: BuildInputs) -> Finding:
    """Returns the acquittal, or a finding whose obstacle says which control failed."""

    def unless(why: str) -> Finding:
        return replace(case.found, obstacle=why)

    ignored = case.experiments.sandbox.ignored_files
    controls: list[Control] = []
    if bare := _without_ignored_files(case, base):
        if bare.outcome is Outcome.PASSED:
            return unless("it passes there once the files that git ignores are removed")
        controls += [bare] if bare.outcome is Outcome.SAME_ERROR else []
    needs_ignored = bool(bare and not controls)
    # A build that stops at broken source would not show that the test loads what it builds.
    is_built = bool(case.settings.setup or conditions_of(case.failing).setup)
    if is_built and needs_ignored:
        return unless("it needs a file that git ignores, and that the build does not make")
    if needs_ignored and (path := inputs.first_that_may_build()):
        return unless(f"it needs a file that git ignores, which `{path}` may have made")
    outputs = [path for path in ignored if is_built and language_of(path).is_parsed]
    unbuilt = (Build(""),) if is_built else ()
    is_strict = runner_named(case.test.runner).drives_a_server or needs_ignored
    parts = _by_file(inputs.change) if is_strict else _by_package(inputs.change, base, case.test)
    is_traced = can_trace(case.test) and not is_strict
    unloaded: list[File] = []
    if len(parts) > _MOST_CONTROLS:  # One run then stands for all, and what it read must tell.
        unloaded = [file for part in parts for file in part.changed]
        if not is_traced or inputs.installed_copy(unloaded):
            return unless("the change touches too much to check that the copy is what ran")
        parts = [_Part("all that it touches", unloaded, [e for p in parts for e in p.sources])]
    for name, changed, sources in parts:
        breakage = ReplaceFiles(
            f"{name} broken on purpose", dict.fromkeys([*sources, *outputs], _GARBAGE)
        )
        outcome = case.outcome("does the copy's code run?", base, breakage, *unbuilt)
        if outcome in (Outcome.SAME_ERROR, Outcome.PASSED, Outcome.OUT_OF_TIME):
            if not is_traced or outcome is not Outcome.SAME_ERROR:
                if needs_ignored:
                    return unless(f"it needs a file that git ignores, which `{name}` may have made")
                return unless(
                    f"breaking `{name}` on purpose made no difference. So the test may run an"
                    " installed copy or a build of it, which still holds your change"
                )
            if copy := inputs.installed_copy(changed):
                return unless(
                    f"`{copy}` may be an installed copy of `{name}`, with your change in it"
                )
            unloaded += changed
        controls.append(Control((*case.failing, base, breakage, *unbuilt), outcome))
    return replace(case.found, mine=False, controls=tuple(controls), unloaded=unloaded)


def _without_ignored_files(case: Case, base: UndoHunks) -> Control | None:
    """A file that only holds the project's version stays, since no source goes into it."""
    ignored = [e for e in case.experiments.sandbox.ignored_files if not _VERSION_STAMP.search(e)]
    if not ignored:
        return None
    removal = ReplaceFiles("without ignored files", dict.fromkeys(ignored))
    outcome = case.outcome("do ignored files matter?", base, removal)
    return Control((*case.failing, base, removal), outcome)


def _by_file(change: CutChange) -> list[_Part]:
    """Each file is a part, since a test may load one and still run a stale build of another."""
    product = (each for each in change.files if role_of(each.path) is Role.PRODUCT)
    return [_Part(each.old_path, [each], [each.old_path]) for each in product]


def _by_package(change: CutChange, base: UndoHunks, test: TestResult) -> list[_Part]:
    """Each changed package is a part, with its sources as they are at the base."""
    paths = change.paths
    runner = runner_named(test.runner)
    package_of = runner.packaging(test, paths)
    at_base = (path for path in paths.files if base.edits.get(path, ()) is not None)
    sources = [path for path in at_base if _is_product_source(path, runner)]
    packages: dict[str, list[str]] = {}
    for path in sources:
        packages.setdefault(package_of(path), []).append(path)
    changed: dict[str, list[File]] = {}
    for part in _by_file(change):
        # What lies outside any package is found by its path, from the project's own code.
        package = package_of(part.name)
        changed.setdefault(package if package in packages else "", []).extend(part.changed)
    return [
        _Part(name or "the project", files, packages.get(name, sources))
        for name, files in changed.items()
    ]


def _is_product_source(path: str, runner: Runner) -> bool:
    """A tool's configuration does not count, since the copy always provides it."""
    is_source = language_of(path).is_parsed or (runner.builds and re.search(runner.builds, path))
    return bool(is_source) and role_of(path) is Role.PRODUCT and ".config." not in path
