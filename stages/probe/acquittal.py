"""Says when the same error at the base shows that a failure is not the change's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...schemas.change import Role
from ...schemas.run import Status, TestResult
from ..shared.checkout.roles import role_of
from ..shared.checkout.scratch import Content
from ..shared.languages import in_any_language, language_of
from ..shared.runners import Runner, runner_named
from .bench import Bench, Version
from .outcomes import HUNG, Outcome, Seen, is_whole_run
from .permit import Stop
from .pieces import Pieces, undone
from .subject import Subject

_BUILD_INPUT = in_any_language(
    lambda each: each.compiled, r"(?:^|/)(?:migrations?/|\.env)|\.prisma$"
)
_ALIKE = "it fails alike with the change undone, but"
_GARBAGE = Content(b"\n) whyred broke this file, to see whether the test loads it (\n")
_MOST_CONTROLS = 5


class Control(NamedTuple):
    """A version in which a test that the base acquits must have a certain outcome."""

    version: Version
    outcome: Outcome


def check(subject: Subject, change: Pieces) -> list[Control]:
    """For a test that has failed alike at the base. Raises Stop unless that acquits the change."""
    subject.repeat_enough()
    failure, bench, base = subject.failure, subject.bench, base_of(change)
    assert failure
    if is_whole_run(subject.test) or failure is HUNG:
        raise Stop(f"{_ALIKE} no result of a test shows why")
    runner = runner_named(subject.test.runner)
    paths = [*change.not_undoable, *(piece.file.path for piece in change.all)]
    if path := next(
        (each for each in paths if each in change.not_undoable or _is_build_input(each, runner)),
        None,
    ):
        raise Stop(
            f"{_ALIKE} the change touches `{path}`, and no experiment installs or builds anew"
        )
    seen = subject.run("confirming", base, subject.fresh_setup())
    if seen.status is Status.PASSED:
        raise Stop("it comes and goes with the change undone")
    if seen.against(failure) is not Outcome.SAME_ERROR or not is_same_failure(
        seen, [e for _, e in subject.heads]
    ):
        raise Stop("it fails with the change undone too, but with other values")
    controls = _without_ignored_files(subject, base)
    is_strict = runner.drives_a_server or bool(bench.scratch.built and not controls)
    parts = _changed_files(change) if is_strict else _changed_packages(change, bench, subject.test)
    if len(parts) > _MOST_CONTROLS:
        raise Stop(f"{_ALIKE} the change touches too much to check that the copy is what ran")
    for name, files in parts.items():
        version = Version(
            f"the base, and `{name}` broken", {**base.edits, **dict.fromkeys(files, _GARBAGE)}
        )
        outcome = subject.run("does the copy's code run?", version).against(failure)
        if outcome in (Outcome.SAME_ERROR, Outcome.PASSED):
            raise Stop(
                f"{_ALIKE} also with `{name}` broken: it runs an installed copy, a build or a"
                " server of that, or nothing of it"
            )
        controls.append(Control(version, outcome))
    return controls


def base_of(change: Pieces) -> Version:
    return Version("the whole change undone", undone(change.all))


def is_same_failure(base: Seen, heads: Sequence[Seen]) -> bool:
    """With the very values of the change's failure, unless those differ from run to run."""
    said = {(each.sample, each.values) for each in heads}
    return len(said) > 1 or (base.sample, base.values) in said


def _without_ignored_files(subject: Subject, base: Version) -> list[Control]:
    """Ignored files may be built from the change, or left by it. Empty if the test needs them."""
    if not (built := subject.bench.scratch.built):
        return []
    version = Version("the base, without ignored files", {**base.edits, **dict.fromkeys(built)})
    outcome = subject.outcome("do ignored files matter?", version)
    if outcome is Outcome.PASSED:
        raise Stop(f"{_ALIKE} it passes there once the files that git ignores are removed")
    return [Control(version, outcome)] if outcome is Outcome.SAME_ERROR else []


def _changed_files(change: Pieces) -> dict[str, list[str]]:
    """A control for each file, since a test may load one and still run a stale build of another."""
    paths = (
        piece.file.old_path for piece in change.all if role_of(piece.file.path) is Role.PRODUCT
    )
    return {path: [path] for path in paths}


def _changed_packages(change: Pieces, bench: Bench, test: TestResult) -> dict[str, list[str]]:
    """The sources of each changed package, as they are at the base."""
    base, paths, runner = undone(change.all), bench.checkout.paths, runner_named(test.runner)
    package_of = runner.packaging(test, paths)
    at_base = (path for path in paths.files if base.get(path, ()) is not None)
    sources = [path for path in at_base if _is_product_source(path, runner)]
    parts: dict[str, list[str]] = {}
    for package in dict.fromkeys(map(package_of, _changed_files(change))):
        own = [path for path in sources if package_of(path) == package]
        # What lies outside any package is found by its path, from the project's own code.
        parts[package if own and package else "the project"] = own or sources
    return parts


def _is_build_input(path: str, runner: Runner) -> bool:
    is_compiled = bool(_BUILD_INPUT.search(path)) and not _is_built_anew(path, runner)
    return role_of(path) in (Role.SETUP, Role.DEPENDENCIES) or is_compiled


def _is_built_anew(path: str, runner: Runner) -> bool:
    return bool(runner.builds and re.search(runner.builds, path))


def _is_product_source(path: str, runner: Runner) -> bool:
    """Not a tool's configuration, which the copy always provides."""
    is_source = language_of(path).is_parsed or _is_built_anew(path, runner)
    return is_source and role_of(path) is Role.PRODUCT and ".config." not in path
