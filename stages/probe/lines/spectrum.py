"""Records, in one run, which lines the failing test runs, and which other tests run them too."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ....sandbox.conditions import Conditions
from ....schemas.coverage import Covered
from ....schemas.run import Status, TestResult
from ..case import Case
from ..experiments import Request, Run, Subject
from ..outcomes import kind_of_error

Place = tuple[str, int]

_MOST_PASSING, _MOST_FAILING = 120, 12
_MOST_SECONDS = 3  # that the other tests took in the first run


@dataclass(frozen=True)
class Cover:
    files: tuple[str, ...]
    label: str = field(default="with coverage", compare=False)

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, covers=self.files)


@dataclass(frozen=True)
class Spectrum:
    own: frozenset[Place] = frozenset()  # that the test in question ran
    failing: Sequence[frozenset[Place]] = ()  # that each failing test ran, this one included
    passing: Sequence[frozenset[Place]] = ()
    loaded: frozenset[Place] = frozenset()  # that ran outside any test
    passed: Sequence[Subject] = ()  # the other tests that did, and that run some of its lines
    failed: Sequence[Subject] = ()
    is_shared: bool = False  # It comes from the run that was made for another failure.

    def counts(self, places: Collection[Place]) -> tuple[int, int]:
        """Returns how many failing and passing tests ran any of these lines."""
        failing, passing = (
            sum(not each.isdisjoint(places) for each in tests)
            for tests in (self.failing, self.passing)
        )
        return failing, passing

    @cached_property
    def by_any(self) -> frozenset[Place]:
        return self.loaded.union(*self.failing, *self.passing)


def record(case: Case, files: Iterable[str], changed_tests: Collection[str]) -> Spectrum:
    """Returns an empty spectrum where the runner records no lines, or the test did not fail."""
    cover = Cover(tuple(sorted(files)))
    earlier = next((e for e in case.experiments.log if _has_covered(e, case, cover)), None)
    run = earlier or _covering_run(case, cover, changed_tests)
    subject = next(each for each in run.results if each.test is case.test)
    others = [each for each in run.results if each is not subject]
    records = run.observation.coverage

    def lines_of(subject: Subject) -> frozenset[Place]:
        return _places(each for each in records if each.is_of(subject.test))

    if run.results[subject].status is not Status.FAILED:
        return Spectrum()
    own, ran = lines_of(subject), {each: lines_of(each) for each in others}
    passed, failed = (
        [e for e in others if run.results[e].status is status is e.test.status]
        for status in (Status.PASSED, Status.FAILED)
    )
    failed = [each for each in failed if ran[each] & own]  # Any other has a cause of its own.
    return Spectrum(
        own,
        [own, *(ran[each] for each in failed)],
        [ran[each] for each in passed],
        _places(each for each in records if not each.title),
        [each for each in passed if ran[each] & own],
        failed,
        is_shared=earlier is not None,
    )


def _has_covered(run: Run, case: Case, cover: Cover) -> bool:
    is_alike = run.request.interventions == (*case.failing, cover)
    return is_alike and any(each.test is case.test for each in run.results)


def _covering_run(case: Case, cover: Cover, changed_tests: Collection[str]) -> Run:
    others = (Subject(each.id, each) for each in _companions(case, changed_tests))
    request = Request("which lines run?", (case.subject, *others), (*case.failing, cover))
    return case.experiments.run(replace(request, may_fork=True))


def _places(records: Iterable[Covered]) -> frozenset[Place]:
    return frozenset((path, n) for e in records for path, lines in e.lines.items() for n in lines)


def _companions(case: Case, changed_tests: Collection[str]) -> list[TestResult]:
    """Chooses the tests to compare it with: those beside it, and those in other changed files."""
    test = case.test
    tests = [
        e for e in case.of_the_run if e.names and (e.runner, e.venv) == (test.runner, test.venv)
    ]
    at = next((n for n, each in enumerate(tests) if each.id == test.id), None)
    if at is None or case.failing:  # What it takes to make it fail may not suit the others.
        return []
    near = sorted(range(len(tests)), key=lambda n: (tests[n].file != test.file, abs(n - at)))
    room = Counter({Status.PASSED: _MOST_PASSING, Status.FAILED: _MOST_FAILING})
    seconds, error, chosen = 0.0, kind_of_error(test), list[int]()
    for number in near[1:]:
        each = tests[number]
        if not room[each.status] or each.is_unfinished or seconds + each.seconds > _MOST_SECONDS:
            continue
        is_alike = each.status is Status.FAILED and kind_of_error(each) == error
        if each.file == test.file or each.file in changed_tests or is_alike:
            chosen.append(number)
            room[each.status] -= 1
            seconds += each.seconds
    return [tests[number] for number in sorted(chosen)]
