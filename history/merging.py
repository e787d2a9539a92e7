"""Merges histories of one branch, such as those that overlapping runs leave."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from msgspec import json
from msgspec.structs import asdict, replace

from ..schemas.history import HISTORY_VERSION, History, Outcome, PastError, PastRun
from . import triggers
from .outcomes import WORST_LAST
from .recording import KEPT_RUNS
from .timeline import serial

_Name = tuple[str, int]  # A run's id and attempt are the same in every history.


def merge(*histories: History) -> History:
    """Return one history with the newest runs of all of them.

    Their order does not matter, nor does a history that is given twice. Where they disagree about
    a test in one run, its worst outcome counts.
    """
    held = [{_name(run): run for run in each.runs[-KEPT_RUNS:]} for each in histories]
    runs: dict[_Name, PastRun] = {}
    number = 0
    for name in _by_serial(list(_interleaved(held))):
        run = _combined([each[name] for each in held if name in each])
        number = max(number + 1, run.number)
        runs[name] = replace(run, number=number)
    kept = dict([*runs.items()][-KEPT_RUNS:])
    return History(
        HISTORY_VERSION, [*kept.values()], _rows(histories, [*kept]), _errors(histories, kept)
    )


def _name(run: PastRun) -> _Name:
    return run.key.id, run.key.attempt


def _interleaved(held: Iterable[dict[_Name, PastRun]]) -> Iterator[PastRun]:
    """Yield each run once, after those that precede it in any history, and else by number."""
    queues = [[*each.values()] for each in held if each]
    while queues:
        waiting = {_name(run) for queue in queues for run in queue[1:]}
        heads = (queue[0] for queue in queues)
        first = min(heads, key=lambda run: (_name(run) in waiting, run.number, _name(run)))
        yield first
        rests = ([run for run in queue if _name(run) != _name(first)] for queue in queues)
        queues = [rest for rest in rests if rest]


def _by_serial(runs: Sequence[PastRun]) -> list[_Name]:
    """Sort the runs that a CI numbered into its order. The others keep their places."""
    counted = iter(sorted((serial(run.key), _name(run)) for run in runs if serial(run.key)))
    return [next(counted)[1] if serial(run.key) else _name(run) for run in runs]


def _combined(records: Sequence[PastRun]) -> PastRun:
    """Combine the records of one run, and keep every field that any of them has set."""
    fields = [asdict(each) for each in records]
    fullest = max(records, key=lambda each: (each.timed, each.pace))
    chosen = {
        name: max((each[name] for each in fields), key=lambda v: (bool(v), json.encode(v)))
        for name in fields[0]
    }
    return replace(
        replace(fullest, **chosen),
        number=max(each.number for each in records),
        pace=fullest.pace,
        timed=fullest.timed,
        versions=dict(sorted(pair for each in records for pair in each.versions.items())),
        reports=tuple(sorted({mark for each in records for mark in each.reports})),
    )


def _rows(histories: Sequence[History], names: Sequence[_Name]) -> dict[str, str]:
    newest_first = [[_name(run) for run in reversed(each.runs)] for each in histories]

    @cache  # Most tests have the same past.
    def combined(*rows: str) -> str:
        letters = dict.fromkeys(names, Outcome.ABSENT.value)
        for runs, row in zip(newest_first, rows, strict=True):
            for name, letter in zip(runs, reversed(row), strict=False):
                if name in letters:
                    letters[name] = max(letter, letters[name], key=WORST_LAST.index)
        return "".join(letters.values()).lstrip(Outcome.ABSENT)

    tests = dict.fromkeys(test for each in histories for test in each.tests)
    rows = ((test, combined(*[each.tests.get(test, "") for each in histories])) for test in tests)
    return {test: row for test, row in rows if row}


def _errors(histories: Sequence[History], runs: dict[_Name, PastRun]) -> dict[str, list[PastError]]:
    """Renumber each test's errors. They are oldest first, and each has its latest sample."""
    alike: defaultdict[tuple[str, str], list[PastError]] = defaultdict(list)
    for each in histories:
        numbers = {run.number: runs[_name(run)].number for run in each.runs if _name(run) in runs}
        for test, past in each.errors.items():
            for error in past:
                if kept := tuple(numbers[n] for n in error.runs if n in numbers):
                    alike[test, error.signature].append(replace(error, runs=kept))

    errors: dict[str, list[PastError]] = {}
    for (test, _), records in alike.items():
        seen_in = tuple(sorted({number for each in records for number in each.runs}))
        merged = replace(max(records, key=_recency), runs=seen_in, trigger=triggers.latest(records))
        errors.setdefault(test, []).append(merged)
    return {test: sorted(past, key=_recency) for test, past in errors.items()}


def _recency(error: PastError) -> tuple[int, str, str, str, str]:
    return max(error.runs), error.signature, error.site, error.sample, error.file
