"""Does it fail at the base too, and does that acquit the change?

The same error at the base acquits only if the base's code is what ran. So nothing that the change
may have built, installed, cached or started can have had a part in it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ....ecosystems.languages import in_any_language, language_of
from ....ecosystems.roles import role_of
from ....ecosystems.runner import Runner
from ....ecosystems.runners import runner_named
from ....sandbox.conditions import conditions_of
from ....sandbox.content import Content
from ....schemas.change import Role
from ....schemas.run import Status, TestResult
from ..case import REPEATS, Case, Control, Finding
from ..experiments import Run
from ..hunks import CutChange, NoChange
from ..interventions import Build, ReplaceFiles, UndoHunks
from ..outcomes import HUNG, Outcome, Seen, is_whole_run
from ..suspicion import is_new_test

_BUILD_INPUT = in_any_language(
    lambda each: each.compiled, r"(?:^|/)(?:migrations?/|\.env)|\.prisma$"
)
_ALIKE = "it fails alike with the change undone, but"
_GARBAGE = Content(b"\n) whyred broke this file, to see whether the test loads it (\n")
_MOST_CONTROLS = 5


def ask(case: Case) -> Finding | None:
    if not case.is_steady or case.found.mine is not None:
        return None
    if isinstance(change := case.change(), NoChange):
        return None
    base = UndoHunks.all_of(change.hunks)
    at_base = case.outcome("is it the change's?", base)
    case.repeat("does it repeat?", REPEATS)
    if not case.is_steady or at_base is Outcome.OUT_OF_TIME:
        return None
    if at_base is Outcome.PASSED:
        return replace(case.found, obstacle="with the change undone, its outcome is not steady")
    if at_base is not Outcome.SAME_ERROR:
        there = "lacks this test" if at_base is Outcome.DID_NOT_RUN else "gives another error"
        mine = is_new_test(change.hunks, case.bundle) or None
        obstacle = f"no undoing made it pass, and the base {there}"
        return replace(case.found, mine=mine, obstacle=obstacle)
    found = _acquittal(replace(case, found=replace(case.found, fails_at_base=True)), change, base)
    if found.mine is None and case.experiments.budget.is_spent:
        return replace(found, obstacle="")
    return found


def has_same_values(base: Seen, heads: Sequence[Seen]) -> bool:
    """Whether it has the very values of the change's failure, unless those vary by themselves."""
    said = {(each.sample, each.values) for each in heads}
    return len(said) > 1 or (base.sample, base.values) in said


def outside_influence(run: Run) -> str:
    """Says what beyond the copy may have made this run fail, or nothing if nothing can have."""
    if (outside := run.observation.outside) is None:
        return "this system can't show whether it used a server or a cache of the change's"
    if outside.inputs:
        return f"it uses `{outside.inputs[0]}`, which may hold the change's code or its results"
    return ""


def _acquittal(case: Case, change: CutChange, base: UndoHunks) -> Finding:
    def unless(why: str) -> Finding:
        return replace(case.found, obstacle=why)

    runner = runner_named(case.test.runner)
    if is_whole_run(case.test) or case.found.failure is HUNG:
        return unless(f"{_ALIKE} no result of a test shows why")
    if path := _first_build_input(change, runner):
        return unless(
            f"{_ALIKE} the change touches `{path}`, and no experiment installs or builds anew"
        )
    again = case.experiments.run(replace(case.request("confirming", base), is_audited=True))
    if again.seen.status is Status.PASSED:
        return unless("it comes and goes with the change undone")
    heads = [each.seen for each in case.runs()]
    if case.judge(again) is not Outcome.SAME_ERROR or not has_same_values(again.seen, heads):
        return unless("it fails with the change undone too, but with other values")
    if influence := outside_influence(again):
        return unless(f"{_ALIKE} {influence}")
    return _with_controls(case, change, base)


def _with_controls(case: Case, change: CutChange, base: UndoHunks) -> Finding:
    """Checks that the test needs no ignored build of the change, and that it runs the copy."""

    def unless(why: str) -> Finding:
        return replace(case.found, obstacle=f"{_ALIKE} {why}")

    controls: list[Control] = []
    if ignored := case.experiments.sandbox.ignored_files:
        removal = ReplaceFiles("without ignored files", dict.fromkeys(ignored))
        outcome = case.outcome("do ignored files matter?", base, removal)
        if outcome is Outcome.PASSED:
            return unless("it passes there once the files that git ignores are removed")
        if outcome is Outcome.SAME_ERROR:
            controls.append(Control((*case.failing, base, removal), outcome))
    # A build that stops at broken source would not show that the test loads what it builds.
    is_built = bool(case.settings.setup or conditions_of(case.failing).setup)
    if is_built and ignored and not controls:
        return unless("it needs a file that git ignores, and that the build does not make")
    outputs = [path for path in ignored if is_built and language_of(path).is_parsed]
    unbuilt = (Build(""),) if is_built else ()
    is_strict = runner_named(case.test.runner).drives_a_server or bool(ignored and not controls)
    parts = _changed_files(change) if is_strict else _changed_packages(change, base, case.test)
    if len(parts) > _MOST_CONTROLS:
        return unless("the change touches too much to check that the copy is what ran")
    for name, files in parts.items():
        breakage = ReplaceFiles(f"`{name}` broken", dict.fromkeys(files + outputs, _GARBAGE))
        outcome = case.outcome("does the copy's code run?", base, breakage, *unbuilt)
        if outcome in (Outcome.SAME_ERROR, Outcome.PASSED, Outcome.OUT_OF_TIME):
            return unless(
                f"also with `{name}` broken: it runs an installed copy, a build or a server of"
                " that, or nothing of it"
            )
        controls.append(Control((*case.failing, base, breakage, *unbuilt), outcome))
    return replace(case.found, mine=False, controls=tuple(controls))


def _changed_files(change: CutChange) -> dict[str, list[str]]:
    """A control for each file, since a test may load one and still run a stale build of another."""
    files = (each.file for each in change.hunks)
    return {each.old_path: [each.old_path] for each in files if role_of(each.path) is Role.PRODUCT}


def _changed_packages(change: CutChange, base: UndoHunks, test: TestResult) -> dict[str, list[str]]:
    """Returns the sources of each changed package, as they are at the base."""
    paths = change.paths
    runner = runner_named(test.runner)
    package_of = runner.packaging(test, paths)
    at_base = (path for path in paths.files if base.edits.get(path, ()) is not None)
    sources = [path for path in at_base if _is_product_source(path, runner)]
    parts: dict[str, list[str]] = {}
    for package in dict.fromkeys(map(package_of, _changed_files(change))):
        own = [path for path in sources if package_of(path) == package]
        # What lies outside any package is found by its path, from the project's own code.
        parts[package if own and package else "the project"] = own or sources
    return parts


def _first_build_input(change: CutChange, runner: Runner) -> str:
    def is_build_input(path: str) -> bool:
        is_compiled = bool(_BUILD_INPUT.search(path)) and not _is_built_anew(path, runner)
        return role_of(path) in (Role.SETUP, Role.DEPENDENCIES) or is_compiled

    changed = filter(is_build_input, (each.file.path for each in change.hunks))
    return next(iter(change.not_undoable), "") or next(changed, "")


def _is_built_anew(path: str, runner: Runner) -> bool:
    return bool(runner.builds and re.search(runner.builds, path))


def _is_product_source(path: str, runner: Runner) -> bool:
    """A tool's configuration does not count, since the copy always provides it."""
    is_source = language_of(path).is_parsed or _is_built_anew(path, runner)
    return is_source and role_of(path) is Role.PRODUCT and ".config." not in path
