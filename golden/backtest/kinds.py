"""Makes three kinds of case from a commit. Each is kept only if real runs bear it out."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse

from ...ecosystems import stacks
from ...ecosystems.roles import named_as_test
from ...plumbing.sanitise import sanitise
from ...schemas.bundle import MissingKind
from ...schemas.change import Role
from ...schemas.run import Status, TestResult
from ...schemas.verdict import Quadrant
from ...stages.bundle import message
from .replay import Replay, Results
from .trees import Commit, Edit

_FIX = re.compile(r"(?i)\b(?:fix|bug|regress|crash|broke|incorrect|wrong|restore)")
_MOST_FILES = 6  # of tests, in one run
_MOST_FIXED_FILES = 3  # A larger commit is more than a fix.
_MOST_AUTHORS = 3
_MOST_NEIGHBOURS = 8


@dataclass(frozen=True)
class Red:
    """This test passes in `base`, and fails in `tree` both among others and alone."""

    base: str
    tree: str
    test: TestResult
    before: Results
    after: Results


@dataclass(frozen=True)
class Made:
    red: Red
    quadrant: Quadrant
    commit: Commit  # that is under test
    culprit: str | None
    why: str


def stale_test(commit: Commit, replay: Replay) -> Made | None:
    """Makes a case from a commit by undoing its edits to existing tests."""
    edits = [each for each in commit.edits_to(Role.TEST) if each.old]
    if not commit.edits_to(Role.PRODUCT) or not (
        files := _test_files(edits, commit.parent, replay)
    ):
        return None
    tree = replay.trees.undoing(commit.hash, edits) or commit.hash
    if not (after := replay.run_files(tree, files)).failed:
        return None
    updated = replay.run_files(commit.hash, files)
    mended = [each for each in after.failed if updated.status_of(each) is not Status.FAILED]
    if not (red := _confirmed(commit.parent, tree, mended, after, replay)):
        return None
    paths = [each.path for each in edits]
    why = f"{commit.hash[:10]} changed this behaviour, and updated or removed the test."
    culprit = red.test.file if red.test.file in paths else _only(paths)
    return Made(red, Quadrant.STALE_TEST, commit, culprit, why)


def regression(fix: Commit, replay: Replay) -> Made | None:
    """Makes a case from the commit that introduced a bug and the test that its fix added."""
    trees, fixed = replay.trees, fix.edits_to(Role.PRODUCT)
    if not (tests := _proving(fix, replay)):
        return None

    def with_test(commit: str) -> str:
        return trees.grafting(commit, (each for each in fix.edits_to(Role.TEST) if each.new))

    def passing(commit: str, tests: Sequence[TestResult]) -> list[TestResult]:
        return [*filter(replay.run(with_test(commit), tests).passes, tests)]

    authors = map(trees.commit, trees.authors_of(fix, fixed)[:_MOST_AUTHORS])
    good = ((author, passed) for author in authors if (passed := passing(author.parent, tests)))
    if not (found := next(good, None)):
        return None
    author, (test, *_) = found
    line = trees.line(f"{author.parent}..{fix.parent}")[::-1]
    first_red = 0
    if passing(author.hash, [test]):
        first_red = bisect_left(line, True, 1, len(line) - 1, key=lambda c: not passing(c, [test]))
    commit = trees.commit(line[min(first_red, len(line) - 1)])
    if not (broken := {each.path for each in commit.edits_to(Role.PRODUCT)}):
        return None
    after = replay.run_files(tree := with_test(commit.hash), [test.file])
    failed = [each for each in after.failed if each.id == test.id]
    if not (red := _confirmed(with_test(commit.parent), tree, failed, after, replay)):
        return None
    why = f"{commit.hash[:10]} broke it, and {fix.hash[:10]} fixed it and added the test."
    culprit = _only(broken) or _only(broken & {each.path for each in fixed})
    return Made(red, Quadrant.REGRESSION, commit, culprit, why)


def undone_fix(fix: Commit, replay: Replay) -> Made | None:
    """Makes a case by undoing a fix among the work of a commit that came soon after it."""
    trees, fixed = replay.trees, fix.edits_to(Role.PRODUCT)
    later = map(trees.commit, trees.line(f"{fix.hash}..{replay.head}")[::-1][:_MOST_NEIGHBOURS])
    commit = next((each for each in later if each.edits_to(Role.PRODUCT)), None)
    if not commit or not (tests := [*filterfalse(_needs_new_interface, _proving(fix, replay))]):
        return None
    if not (tree := trees.undoing(commit.hash, fixed)):
        return None
    if not (tests := [*filter(replay.run(commit.hash, tests).passes, tests)]):
        return None
    after = replay.run_files(tree, dict.fromkeys(each.file for each in tests))
    failed = [each for each in after.failed if any(each.id == test.id for test in tests)]
    if not (red := _confirmed(commit.parent, tree, failed, after, replay)):
        return None
    why = f"The fix {fix.hash[:10]} is undone among {commit.hash[:10]}, which passes with it."
    return Made(red, Quadrant.REGRESSION, commit, _only([each.path for each in fixed]), why)


KINDS: dict[str, Callable[[Commit, Replay], Made | None]] = {
    "stale-test": stale_test,
    "regression": regression,
    "undone-fix": undone_fix,
}


@lru_cache(maxsize=1)
def _proving(fix: Commit, replay: Replay) -> list[TestResult]:
    """Returns the tests that pass at a commit which calls itself a fix, and fail without it."""
    fixed, edits = fix.edits_to(Role.PRODUCT), fix.edits_to(Role.TEST)
    if not (_FIX.search(fix.message) and 0 < len(fixed) <= _MOST_FIXED_FILES):
        return []
    files = _test_files(edits, fix.hash, replay)
    unfixed = replay.run_files(replay.trees.undoing(fix.hash, fixed) or fix.hash, files)
    tests = [each for each in unfixed.failed if each.names]
    return [*filter(replay.run(fix.hash, tests).passes, tests)]


def _needs_new_interface(failed: TestResult) -> bool:
    """Says whether the fix was also a feature, so that the test might rightly be called stale."""
    lacking = message.missing(failed.error, lambda _: True)
    frames = [each for each in stacks.parse(failed.error.stack) if not each.library]
    is_in_test = not frames or named_as_test(frames[0].path)
    return bool(lacking and lacking.kind is not MissingKind.KEY and is_in_test)


def _confirmed(
    base: str, tree: str, failed: Sequence[TestResult], after: Results, replay: Replay
) -> Red | None:
    if not failed:
        return None
    before = replay.run_files(base, dict.fromkeys(each.file for each in after if each.file))
    after = after.without_those_red_in(before)  # They need other packages, or later code.
    titles = [sanitise(each.title) for each in after if each.errors]
    # A label names its test by a part of the title.
    named = (
        each
        for each in failed
        if sanitise(each.title) == each.title and sum(each.title in title for title in titles) == 1
    )
    test = next(filter(before.passes, named), None)
    if not test or replay.run(tree, [test]).status_of(test) is not Status.FAILED:
        return None
    return Red(base, tree, test, before.without_those_red_in(before), after)


def _test_files(edits: Iterable[Edit], tree: str, replay: Replay) -> list[str]:
    """Lists the edited test files, and those after which an edited data file is named."""
    paths = [each.path for each in edits]
    stems = {posixpath.basename(path).rpartition(".")[0] for path in paths}
    tests = replay.test_files(tree)
    own = [each for each in tests if each in paths or posixpath.basename(each) in stems]
    return own[:_MOST_FILES]


def _only(paths: Collection[str]) -> str | None:
    return next(iter(paths)) if len(paths) == 1 else None
