"""Asks about the default branch for a test, and for the tests that fail along with it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from msgspec.structs import replace as replace_fields

from ....checkout.git import GitError
from ....ecosystems.languages import language_of
from ....plumbing.sanitise import sanitise
from ....sandbox.conditions import Interventions
from ....schemas.analysis import Course
from ....schemas.proof import OnMain
from ....schemas.run import RED, Status
from ..case import Case
from ..experiments import Request, Run, Subject
from ..interventions import UndoHunks
from ..outcomes import Outcome
from . import broken_twice, quoting, search
from .commits import Mainline
from .origin import Origin, State


def origins(
    case: Case, following: Sequence[Subject], mainline: Callable[[], Mainline | None]
) -> dict[Subject, Origin]:
    """Returns what is known of each. It is asked last, so that it takes no other answer's time."""
    with suppress(GitError):
        is_due = case.is_steady and not (case.found.provocation or case.found.leads)
        if is_due and (main := mainline()):
            base = (case.base_of(main.change),)
            found = _origin(case, main, base)
            known = {case.subject: found, **_shared(case, following, found)}
            return known | _broken_twice(case, main, base, known)
    return {}


def _broken_twice(
    case: Case, main: Mainline, base: Interventions, known: dict[Subject, Origin]
) -> dict[Subject, Origin]:
    """Takes back the acquittal of each test that the change would have broken anyway."""
    first = known[case.subject]
    if case.found.mine is not False or not first.hunks or first.rebased:
        return {}
    found = broken_twice.ask(case, [*known], main, first.hunks, base)
    twice = replace(first, main=replace_fields(first.main, is_broken_twice=True))
    return {each: replace(twice, is_proved_twice=is_proved) for each, is_proved in found.items()}


def _origin(case: Case, main: Mainline, base: Interventions) -> Origin:
    found, analysis = case.found, case.bundle.analysis
    witness = _Witness(case)
    if found.fails_at_base:
        rebased = search.mending_rebase(main, witness, base)
        if found.mine is not False or found.packages:  # No commit brought a new release.
            return Origin(rebased=rebased)
        red = analysis.precedent.commit if analysis.precedent.course is Course.RED else ""
        since = search.at_a_red_base(main, witness, base, analysis.passed_at, red)
        return replace(since, rebased=rebased)
    at_base = {case.judge(each) for each in case.runs(*base)}
    if found.packages or not (found.mine or at_base == {Outcome.DID_NOT_RUN}):
        return Origin()
    if not main.is_own_build:
        return search.in_a_merge(main, witness, base)
    return _only_commit(case, main) or search.in_a_push(main, witness, base)


def _only_commit(case: Case, main: Mainline) -> Origin | None:
    """Where a push has one commit, the proof of its hunks is also the proof of the commit."""
    culprits = case.found.culprits
    if not culprits or main.parents(main.head) != [main.base]:
        return None
    committed = {each.path: each.new for each in main.files_between(main.base, main.head)}
    if any(committed.get(each.file.path) != each.file.new for each in culprits):
        return None
    places, subject = tuple(e.place for e in culprits[:5]), main.git.subject(main.head)
    on_main = OnMain(sanitise(subject, 200), places, quoting.excerpt(culprits))
    return Origin(on_main, main.head, (), (UndoHunks.of(culprits),))


def _shared(case: Case, others: Sequence[Subject], found: Origin) -> dict[Subject, Origin]:
    """Runs the others together, on each version on which the first one's answer rests."""

    def those(
        state: State, version: Interventions | None, among: Sequence[Subject]
    ) -> list[Subject]:
        if version is None or not among:
            return []
        request = Request("do other failures follow?", tuple(among), (*case.failing, *version))
        run = case.experiments.run(request)
        return [each for each in among if _state(run, each) is state]

    alike = those(State.ABSENT if found.main.adds_the_test else State.GREEN, found.passing, others)
    by_other_hunks = those(State.GREEN, found.without, [e for e in others if e not in alike])
    broken = those(State.RED, found.failing, alike + by_other_hunks)
    mended = those(State.GREEN, found.rebased, others)
    whole = replace(found, main=OnMain(found.main.subject, is_skew=found.main.is_skew))
    origins = {each: found if each in alike else whole for each in broken}
    return {
        each: replace(
            origins.get(each, Origin()), rebased=found.rebased if each in mended else None
        )
        for each in others
    }


def _state(run: Run, subject: Subject) -> State:
    seen, observation = run.results[subject], run.observation
    if seen.status is Status.PASSED:
        return State.GREEN
    if seen.status is Status.FAILED:
        return State.RED if seen.is_failure_of(subject.test) else State.UNCLEAR
    is_broken = any(each.status in RED and not each.names for each in observation.results)
    is_unsteered = observation.status is not None and not observation.was_steered
    return State.UNCLEAR if run.was_cut or is_broken or is_unsteered else State.ABSENT


class _Witness:
    def __init__(self, case: Case) -> None:
        self._case, self._budget = case, case.experiments.budget
        self._kept: float | None = None  # the seconds that the other causes need
        self.file = case.test.file

    @property
    def marks(self) -> Collection[str]:
        test, failure = self._case.test, self._case.found.failure
        names = (language_of(test.file).defined_name(each) for each in test.names[-1:])
        return [*filter(None, (*names, failure and failure.statement))]

    @property
    def near(self) -> Collection[str]:
        return {*self._case.ran, *(each.path for each in self._case.bundle.frames)} - {self.file}

    @property
    def has_time(self) -> bool:
        return self._budget.seconds_left > (self._kept or 0) and not self._budget.is_spent

    def state(self, purpose: str, version: Interventions) -> State:
        case = self._case
        if not (runs := case.runs(*version)):
            if self._kept is None:
                self._budget.allow_another_proof()
                self._kept = self._budget.seconds_left - case.free_seconds
            if not self.has_time:
                return State.UNCLEAR
            runs = [case.quick_run(purpose, *version)]
        return _state(runs[0], case.subject)

    def confirms(self, failing: Interventions, passing: Interventions) -> bool | None:
        proof = self._case.contrast(failing=failing, passing=passing) if self.has_time else None
        return None if proof is None or proof.was_cut else bool(proof.proved)
