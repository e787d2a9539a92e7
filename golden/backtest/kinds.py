"""Makes four kinds of case from a commit, or says why the commit gives none."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import filterfalse, takewhile

from ...ecosystems import stacks
from ...ecosystems.roles import named_as_test
from ...schemas.bundle import MissingKind
from ...schemas.change import Role
from ...schemas.run import Status, TestResult
from ...schemas.verdict import Quadrant
from ...stages.bundle import message
from .evidence import (
    Made,
    NoCase,
    Red,
    edited_tests,
    failing_alone,
    newly_red,
    only,
    proving_tests,
    unless_unrun,
)
from .replay import Replay, Results
from .trees import Commit, Version

_MOST_AUTHORS = 3
_MOST_NEIGHBOURS = 8


def stale_test(commit: Commit, replay: Replay) -> Made | NoCase:
    """Makes a case from a commit by undoing its edits to existing tests."""
    edits = [each for each in commit.edits_to(Role.TEST) if each.old]
    files = edited_tests(edits, commit.parent, replay)
    if not commit.edits_to(Role.PRODUCT) or not files:
        return NoCase("it does not edit both the product and a test")
    tree = replay.trees.undoing(commit.hash, edits) or commit.hash
    if not (after := replay.run_files(tree, files)).failed:
        return unless_unrun(after, "the tests pass without its edits to them")
    updated = replay.run_files(commit.hash, files)
    kept = replay.trees.files(commit.hash)
    mended = [e for e in after.failed if e.file not in kept or updated.passes_or_lacks(e)]
    if not mended:
        return unless_unrun(updated, "its own version of the test fails too, or is skipped")
    if isinstance(red := newly_red(commit.parent, tree, mended, after, replay), NoCase):
        return red
    paths = [each.path for each in edits]
    why = f"{commit.hash[:10]} changed this behaviour, and updated or removed the test."
    culprit = red.test.file if red.test.file in paths else only(paths)
    return Made(red, Quadrant.STALE_TEST, commit, culprit, why)


def regression(fix: Commit, replay: Replay) -> Made | NoCase:
    """Makes a case from the commit that introduced a bug and the test that its fix added."""
    trees, fixed = replay.trees, fix.edits_to(Role.PRODUCT)
    if isinstance(tests := proving_tests(fix, replay), NoCase):
        return tests

    def with_test(commit: str) -> str:
        return trees.grafting(commit, (each for each in fix.edits_to(Role.TEST) if each.new))

    def passing(commit: str, tests: Sequence[TestResult]) -> list[TestResult]:
        return [*filter(replay.run(with_test(commit), tests).passes, tests)]

    authors = map(trees.commit, trees.authors_of(fix, fixed)[:_MOST_AUTHORS])
    good = ((author, passed) for author in authors if (passed := passing(author.parent, tests)))
    if not (found := next(good, None)):
        return NoCase("its test does not pass before the commits that wrote the lines it fixes")
    author, (test, *_) = found
    line = trees.line(f"{author.parent}..{fix.parent}")[::-1]
    first_red = 0
    if passing(author.hash, [test]):
        first_red = bisect_left(line, True, 1, len(line) - 1, key=lambda c: not passing(c, [test]))
    commit = trees.commit(line[min(first_red, len(line) - 1)])
    if not (broken := {each.path for each in commit.edits_to(Role.PRODUCT)}):
        return NoCase("the commit at which its test turns red does not edit the product")
    if _was_meant(commit, test, replay):
        return NoCase("it takes back a change that was meant, and that had updated the test")
    after = replay.run_files(tree := with_test(commit.hash), [test.file])
    red = newly_red(with_test(commit.parent), tree, after.failed_among([test]), after, replay)
    if isinstance(red, NoCase):
        return red
    why = f"{commit.hash[:10]} broke it, and {fix.hash[:10]} fixed it and added the test."
    culprit = only(broken) or only(broken & {each.path for each in fixed})
    return Made(red, Quadrant.REGRESSION, commit, culprit, why)


def undone_fix(fix: Commit, replay: Replay) -> Made | NoCase:
    """Makes a case by undoing a fix among the work of a commit that came soon after it."""
    trees, fixed = replay.trees, fix.edits_to(Role.PRODUCT)
    if isinstance(tests := _tests_of_a_bug(fix, replay), NoCase):
        return tests
    if not (commit := next((e for e in _after(fix, replay) if e.edits_to(Role.PRODUCT)), None)):
        return NoCase("no commit soon after it edits the product")
    if not (tree := trees.undoing(commit.hash, fixed)):
        return NoCase("later work conflicts with undoing it")
    if not (tests := [*filter(replay.run(commit.hash, tests).passes, tests)]):
        return NoCase("its test does not pass at the later commit")
    after = replay.run_files(tree, dict.fromkeys(each.file for each in tests))
    red = newly_red(commit.parent, tree, after.failed_among(tests), after, replay)
    if isinstance(red, NoCase):
        return red
    why = f"The fix {fix.hash[:10]} is undone among {commit.hash[:10]}, which passes with it."
    return Made(red, Quadrant.REGRESSION, commit, only([each.path for each in fixed]), why)


def red_base(fix: Commit, replay: Replay) -> Made | NoCase:
    """Makes a case in which one later commit undoes a fix, and a still later one is the change."""
    trees, fixed = replay.trees, fix.edits_to(Role.PRODUCT)
    if isinstance(tests := _tests_of_a_bug(fix, replay), NoCase):
        return tests
    later = [each for each in _after(fix, replay) if each.edits]
    unfixed = [*takewhile(bool, (trees.undoing(each.hash, fixed) or "" for each in later))]
    if len(unfixed) < 2:
        return NoCase("it can't be undone in the two commits after it")
    # The fix's hash draws both commits, so that no kind of change is preferred.
    last = 1 + int(fix.hash[:8], 16) % (len(unfixed) - 1)
    first = int(fix.hash[8:16], 16) % last
    commit, base, tree = later[last], unfixed[last - 1], unfixed[last]
    files = dict.fromkeys(each.file for each in tests)
    mended = replay.run_files(commit.hash, files)
    after = replay.run_files(tree, files).without_those_red_in(mended)
    if not (failed := [*filter(mended.passes, after.failed_among(tests))]):
        return unless_unrun(after, "its test does not depend on it at the later commit")
    if isinstance(test := failing_alone(tree, failed, after, replay), NoCase):
        return test
    if not replay.run(base, [test]).fails_as(test):
        return NoCase("the later commit changes how the test fails")
    main = [
        Version(later[0].parent, "Earlier work"),
        *(Version(each.hash, each.message) for each in later[:first]),
        *(Version(unfixed[n], later[n].message, n == first) for n in range(first, last)),
    ]
    why = (
        f"The fix {fix.hash[:10]} is undone among {later[first].hash[:10]}. The test fails alike"
        f" before and after {commit.hash[:10]}, which passes with the fix."
    )
    return Made(
        Red(base, tree, test, Results(), after), Quadrant.REGRESSION, commit, None, why, main
    )


# A case's name holds its kind's place here, so a new kind goes last.
KINDS: dict[str, Callable[[Commit, Replay], Made | NoCase]] = {
    "stale-test": stale_test,
    "regression": regression,
    "undone-fix": undone_fix,
    "red-base": red_base,
}


def _after(fix: Commit, replay: Replay) -> list[Commit]:
    """Lists the next commits of the main line. For a branch's commit, those follow its merge."""
    line = replay.trees.line_after(fix.hash, replay.head)
    return [*map(replay.trees.commit, line[:_MOST_NEIGHBOURS])]


def _tests_of_a_bug(fix: Commit, replay: Replay) -> list[TestResult] | NoCase:
    if isinstance(tests := proving_tests(fix, replay), NoCase):
        return tests
    return [*filterfalse(_needs_new_interface, tests)] or NoCase(
        "it is a feature: its tests use an interface that it adds"
    )


def _needs_new_interface(failed: TestResult) -> bool:
    """Says whether the fix was also a feature, so that the test might rightly be called stale."""
    lacking = message.missing(failed.error, lambda _: True)
    frames = [each for each in stacks.parse(failed.error.stack) if not each.library]
    is_in_test = not frames or named_as_test(frames[0].path)
    return bool(lacking and lacking.kind is not MissingKind.KEY and is_in_test)


def _was_meant(commit: Commit, test: TestResult, replay: Replay) -> bool:
    """Says whether the commit broke this test as it then stood, and so edited it."""
    edits = [each for each in commit.edits_to(Role.TEST) if each.old]
    stale = replay.trees.undoing(commit.hash, edits) if edits else None
    return bool(stale and replay.run(stale, [test]).status_of(test) is Status.FAILED)
