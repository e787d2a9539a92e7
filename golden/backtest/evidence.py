"""What a case is made of, and the real runs that must bear it out."""

import posixpath
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...plumbing.sanitise import sanitise
from ...schemas.change import Role
from ...schemas.run import Status, TestResult
from ...schemas.verdict import Quadrant
from .replay import Replay, Results
from .trees import Commit, Edit, Version

_MOST_FILES = 6  # of tests, in one run
_MOST_FIXED_FILES = 3  # A larger commit is more than a fix.


@dataclass(frozen=True)
class NoCase:
    why: str


@dataclass(frozen=True)
class Red:
    """This test fails in `tree`, both among others and alone."""

    base: str
    tree: str
    test: TestResult
    before: Results  # a green run at the base, or nothing if the base is red too
    after: Results


@dataclass(frozen=True)
class Made:
    red: Red
    quadrant: Quadrant
    commit: Commit  # that is under test
    culprit: str | None
    why: str
    main: Sequence[Version] = ()  # the commits that lead up to a red base, oldest first

    @property
    def is_mine(self) -> bool:
        return not self.main


@lru_cache(maxsize=32)
def proving_tests(fix: Commit, replay: Replay) -> list[TestResult] | NoCase:
    """Returns the tests that pass at a commit, and fail without its edits to the product.

    They are what makes a commit a fix, whatever its message says.
    """
    fixed = fix.edits_to(Role.PRODUCT)
    if not fixed or not (files := edited_tests(fix.edits_to(Role.TEST), fix.hash, replay)):
        return NoCase("it does not edit both the product and a test")
    if len(fixed) > _MOST_FIXED_FILES:
        return NoCase(f"it edits over {_MOST_FIXED_FILES} files of the product, so it is no fix")
    unfixed = replay.run_files(replay.trees.undoing(fix.hash, fixed) or fix.hash, files)
    if not (tests := [each for each in unfixed.failed if each.names]):
        return unless_unrun(unfixed, "none of its tests fails without it")
    mended = replay.run(fix.hash, tests)
    return [*filter(mended.passes, tests)] or unless_unrun(
        mended, "its own tests fail with the packages that are installed now"
    )


def newly_red(
    base: str, tree: str, failed: Sequence[TestResult], after: Results, replay: Replay
) -> Red | NoCase:
    """Picks one of the failed tests that passes in `base`."""
    if not failed:
        return unless_unrun(after, "the test does not fail among the others of its file")
    before = replay.run_files(base, dict.fromkeys(each.file for each in after if each.file))
    if not (failed := [*filter(before.passes, failed)]):
        return unless_unrun(before, "the test does not pass before the change")
    after = after.without_those_red_in(before)  # They need other packages, or later code.
    if isinstance(test := failing_alone(tree, failed, after, replay), NoCase):
        return test
    return Red(base, tree, test, before.without_those_red_in(before), after)


def failing_alone(
    tree: str, failed: Sequence[TestResult], after: Results, replay: Replay
) -> TestResult | NoCase:
    """Picks a failed test that a label can name by its title, and checks that it fails alone."""
    titles = [sanitise(each.title) for each in after if each.errors]
    for test in failed:
        if sanitise(test.title) == test.title and sum(test.title in e for e in titles) == 1:
            is_red = replay.run(tree, [test]).status_of(test) is Status.FAILED
            return test if is_red else NoCase("the test does not fail when it runs alone")
    return NoCase("no failed test has a title that tells it from the others")


def unless_unrun(results: Results, why: str) -> NoCase:
    """Gives this reason, or the runner's own if no test ran at all."""
    return NoCase(results.why_none_ran or why)


def edited_tests(edits: Iterable[Edit], tree: str, replay: Replay) -> list[str]:
    """Lists the edited test files, and those after which an edited data file is named."""
    paths = [each.path for each in edits]
    stems = {posixpath.basename(path).rpartition(".")[0] for path in paths}
    tests = replay.test_files(tree) if paths else []
    own = [each for each in tests if each in paths or posixpath.basename(each) in stems]
    return own[:_MOST_FILES]


def only(paths: Collection[str]) -> str | None:
    return next(iter(paths)) if len(paths) == 1 else None
