"""What makes a flaky test fail every time? And does the same provoke it without the change?"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from ....ecosystems.runners import runner_named
from ....sandbox.conditions import Interventions, conditions_of
from ....schemas.disturbance import Disturbance, Kind
from ....schemas.proof import Race, Trigger
from ....schemas.run import Status
from ..case import Case, Finding, Provocation
from ..hunks import CutChange
from ..interventions import Disturb, UndoHunks
from ..outcomes import Outcome, is_whole_run
from ..provoking import overlaps, owner, pauses, remembered, values
from ..provoking.search import Candidate, Search
from ..provoking.sides import sides_of

_WAYS: tuple[Callable[[Search], Iterator[Candidate]], ...] = (
    remembered.remembered,
    overlaps.overlaps,
    pauses.likely_pauses,
    values.zones,
    values.clocks,
    values.seeds,
    values.days,
    pauses.further_pauses,
)
_SHARE = 0.6  # of the time that is free. The rest is for the proof and the further questions.
_MOST_RUNS, _MOST_RUNS_AT_BASE = 220, 40
_RUNS_FOR_EXACT_VALUES = 15
_MOST_CONTRASTS = 3
_FAILURES_SHOWN = 5
_CONTROL_RUNS = 3


def ask_before_a_slow_suite(case: Case) -> Finding | None:
    """Where running the earlier tests would take most of the time, this question goes first."""
    is_slow = sum(each.seconds for each in case.earlier) > case.free_seconds / 4
    return ask(case) if is_slow else None


def ask(case: Case) -> Finding | None:
    """Looks for a disturbance that brings back the same error at the same statement."""
    if not _may_be_provoked(case):
        return None
    case = replace(case, found=replace(case.found, failure=None))
    search = Search(case, case.free_seconds * _SHARE, _MOST_RUNS)
    for _, candidate in zip(range(_MOST_CONTRASTS), _best_first(search), strict=False):
        if found := _proved(search, candidate):
            return found
    return None


def holds_at_base(case: Case) -> Finding | None:
    """A pause may miss a race that the base has at another line, so the base is searched too."""
    provocation = case.found.provocation
    if not (provocation and provocation.trigger.kind == Kind.PAUSE) or case.found.mine is not None:
        return None
    if not isinstance(change := case.change(), CutChange):
        return None
    base = UndoHunks.all_of(change.hunks)
    if case.outcome("is it the change's?", base) is not Outcome.PASSED:
        return None
    at_base = replace(case, found=Finding(setup=(*case.found.setup, base)))
    search = Search(at_base, case.free_seconds * _SHARE, _MOST_RUNS_AT_BASE)
    if candidate := next(chain(pauses.likely_pauses(search), pauses.further_pauses(search)), None):
        obstacle = f"the base fails alike, with {candidate.description} of its own version"
        return replace(case.found, fails_at_base=True, obstacle=obstacle)
    is_edited = any(
        each.path in base.edits for each in conditions_of(case.failing).disturbance.pauses
    )
    if is_edited and (search.seconds_left <= 0 or not search.record.sites):
        obstacle = "the change edits the paused file, and the base's version could not be searched"
        return replace(case.found, obstacle=obstacle)
    return None


def _may_be_provoked(case: Case) -> bool:
    """It must be known what the error was, and the test must have passed in the sandbox."""
    test, conditions = case.test, conditions_of(case.failing)
    if case.found.provocation or case.found.mine is not None or case.is_steady:
        return False
    if is_whole_run(test) or not (test.names and test.error.message):
        return False
    was_asked = case.runs(Disturb(Disturbance(records=True)))
    has_passed = any(each.seen.status is Status.PASSED for each in case.runs())
    is_alone = not (conditions.earlier or conditions.runs_all)
    return (
        bool(runner_named(test.runner).disturbances) and has_passed and is_alone and not was_asked
    )


def _best_first(search: Search) -> Iterator[Candidate]:
    """One that gives other values than the report waits a little for one that gives the same."""
    case, log = search.case, search.case.experiments.log
    for way in _WAYS:
        inexact: list[Candidate] = []
        for candidate in way(search):
            trigger = candidate.disturbance
            if candidate in inexact or (trigger.pauses and owner.is_mere_slowness(search, trigger)):
                continue
            if case.runs(*candidate.interventions)[0].seen.has_values_of(case.test):
                yield candidate
            else:
                inexact.append(candidate)
                search.ends_after_run = search.ends_after_run or len(log) + _RUNS_FOR_EXACT_VALUES
        search.ends_after_run = 0
        yield from inexact


def _proved(search: Search, candidate: Candidate) -> Finding | None:
    case, failing, disturbance = search.case, candidate.interventions, candidate.disturbance
    if (control := _control(case, candidate)) is None:
        return None
    proof = case.contrast(failing=failing, passing=control)
    if not proof.proved:
        return None
    while len(case.runs(*failing)) < _FAILURES_SHOWN and case.experiments.budget.affords(2):
        case.quick_run("does that work again?", *failing)
    if not all(map(search.is_the_failure, case.runs(*failing))):
        return None
    trigger = Trigger(candidate.kind, candidate.description, disturbance=disturbance)
    if disturbance.pauses:
        trigger = Trigger(
            candidate.kind,
            candidate.description,
            disturbance.pauses[0].path,
            disturbance.pauses[0].line,
            disturbance=disturbance,
            race=owner.race_of(search, disturbance),
            sides=sides_of(search, disturbance),
        )
    elif disturbance.overlap:
        trigger = Trigger(
            candidate.kind, candidate.description, disturbance=disturbance, race=Race.SHARES
        )
    return replace(
        case.found,
        failure=case.runs(*failing)[0].seen,
        provocation=Provocation(failing, trigger),
        proofs=(*case.found.proofs, proof),
        doubt="",
    )


def _control(case: Case, candidate: Candidate) -> Interventions | None:
    """Finds conditions under which it passes. For a test that often fails, any may not do."""
    wanted = _CONTROL_RUNS if case.comes_and_goes() else 1
    for control in map(Disturb.unless_empty, candidate.controls):
        for _ in range(wanted + 1):
            runs = case.runs(*control)
            if any(each.seen.status is not Status.PASSED for each in runs):
                break
            if len(runs) >= wanted:
                return control
            case.quick_run("is there a control that passes?", *control)
    return None
