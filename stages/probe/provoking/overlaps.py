"""Provokes a flake by another worker's test that uses the same file or port."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, islice

from ....plumbing.sanitise import sanitise
from ....plumbing.text import shorten
from ....schemas.disturbance import MAIN, Disturbance, Kind, Overlap, Record
from ....schemas.run import TestResult
from ..experiments import Request, Subject
from ..interventions import Disturb, RunAfter
from .search import Candidate, Search

_MOST_OTHERS, _MOST_LINES = 3, 5
_SHARE = 0.25  # of the search's time, for which other tests are run to see what they use


def overlaps(search: Search) -> Iterator[Candidate]:
    if Kind.OVERLAP not in search.kinds:
        return
    for other, resource in islice(_rivals(search), _MOST_OTHERS):
        beside = (RunAfter.of([other]),)
        name = shorten(sanitise(other.title), 80)
        for overlap in _overlaps(search, other):
            disturbance = Disturbance(overlap=overlap)
            if search.fails("does another worker's test disturb it?", disturbance, beside):
                description = (
                    f"`{name}` in another process while `{overlap.path}:{overlap.line}` waits"
                    f" (both use `{shorten(resource.rpartition('/')[2], 60)}`)"
                )
                yield Candidate(Kind.OVERLAP, description, disturbance, beside=beside)


def _rivals(search: Search) -> Iterator[tuple[TestResult, str]]:
    """Yields the tests that use something of this test's, which one of the two changes."""
    test = search.case.test
    if not (own := _used_by(test, search.record)):
        return
    nearest = sorted(search.case.beside, key=lambda each: each.file != test.file)
    totals = accumulate(each.seconds for each in nearest)
    others = [e for e, t in zip(nearest, totals, strict=True) if t < search.seconds_left * _SHARE]
    if not others:
        return
    run = search.run("what do others use?", Disturbance(records=True), (RunAfter.of(others),))
    for other in others:
        theirs = _used_by(other, run.observation.record)
        shared = (each for each in own if each in theirs and (own[each] or theirs[each]))
        if resource := next(shared, ""):
            yield other, resource


def _used_by(test: TestResult, record: Record) -> Mapping[str, bool]:
    return record.resources.get("::".join(test.names), {})


def _overlaps(search: Search, other: TestResult) -> Iterator[Overlap]:
    """First this test is held at one of its last lines, and then the other test is."""
    for site in _last_lines(search.record, search.case.test):
        yield Overlap(*site)
    recording = (Disturb(Disturbance(records=True)),)
    request = Request("what does it use?", (Subject(other.id, other),), recording, may_fork=True)
    run = search.case.experiments.run(request)
    for site in _last_lines(run.observation.record, other):
        yield Overlap(*site, holds_other=True)


def _last_lines(record: Record, test: TestResult) -> list[tuple[str, int]]:
    own = [(e.path, e.line) for e in record.sites if e.path == test.file and e.thread == MAIN]
    return own[::-1][:_MOST_LINES]
