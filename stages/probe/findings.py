"""Adds up a case's finding and the log of its runs to what the later stages are told."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...checkout.surroundings import surroundings_of
from ...ecosystems.roles import role_of
from ...plumbing.sanitise import sanitise
from ...sandbox.allowances import MOST_NEEDS, advice_on
from ...sandbox.conditions import conditions_of
from ...sandbox.content import text_of
from ...schemas.change import Role
from ...schemas.proof import Count, Experiment, Findings, Proof, Race, Setup, Trigger
from ...schemas.run import Launch, Status, TestResult
from .case import Case
from .experiments import Run, Subject
from .hunks import CutChange
from .interventions import UndoHunks
from .outcomes import Seen, is_whole_run

_MOST_NAMED = 50  # culprits, or earlier tests
_MOST_LEADS = 5
_MOST_ABSENT = 1000


def findings_of(case: Case, runs: Sequence[Run]) -> Findings:
    """`runs` are all that were made for this case, those for other failures included."""
    found, conditions = case.found, conditions_of(case.failing)
    heads = case.experiments.runs_of(case.subject, found.setup)
    head = count(heads, case.subject)
    is_flaky = bool(found.provocation) or head.failed < head.of
    beside = conditions.earlier if conditions.disturbance.overlap else ()
    conditions = conditions_of(found.setup) if beside else conditions
    after = conditions.earlier if len(conditions.earlier) <= _MOST_NAMED else ()
    launch = _launch(case, heads)
    has_fixed_order = all(each.has_fixed_order for each in (case.test.launch, launch) if each)
    is_steady = head.failed > 1 and case.is_steady and (has_fixed_order or not conditions.earlier)
    is_doubtful = bool(found.doubt) and not _has_failed(case)
    needs = _needs(case)
    is_narrow = len(found.culprits) <= _MOST_NAMED
    culprits, leads = (found.culprits, found.leads) if is_narrow else ((), found.culprits)
    proof = Proof(
        head=head,
        base=_base(case, case.subject),
        culprits=tuple(each.place for each in culprits),
        after=tuple(sanitise(test.id) for test in after),
        runs=len(runs),
        stopped=sanitise(_why_stopped(case, needs, is_doubtful=is_doubtful), 700) or None,
        leads=tuple(each.place for each in leads[:_MOST_LEADS]),
        trigger=_trigger(case),
        needs=tuple(map(sanitise, needs)),
        base_rate=found.base_rate,
        ranked=tuple(found.ranked),
        packages=found.packages,
        unfetched=sanitise(found.unfetched, 400) or None,
    )
    needs_whole_run = conditions.runs_all or conditions.collects_all or after != conditions.earlier
    return Findings(
        proof=proof,
        mine=found.mine,
        is_lead=bool(found.leads),
        repeats=None if is_doubtful else False if is_flaky else is_steady or None,
        comes_and_goes=case.comes_and_goes(),
        fails_without_change=found.fails_at_base,
        is_absent_at_base=_is_absent_at_base(case),
        commit=found.commit,
        after=tuple(map(_named, after)),
        beside=tuple(map(_named, beside)),
        variables=dict(conditions.variables),
        whole_command=sanitise(case.settings.command)
        if needs_whole_run or is_whole_run(case.test)
        else "",
        is_renamed=bool(found.failure and found.failure.is_renamed),
        launch=launch,
        race_report=sanitise(found.race_report, 20_000),
        setup=_setup(case),
        harmless_bumps=found.harmless_bumps,
        experiments=tuple(map(as_experiment, runs)),
    )


def shared_with(follower: Subject, case: Case, findings: Findings) -> Findings:
    """Returns a case's findings as they hold for another failure, with that one's own counts."""
    head = count(case.experiments.runs_of(follower, case.found.setup), follower)
    proof = replace(findings.proof, head=head, base=_base(case, follower))
    return replace(findings, proof=proof, experiments=())


def count(runs: Sequence[Run], subject: Subject) -> Count:
    statuses = [status for each in runs if (status := each.results[subject].status)]
    return Count(statuses.count(Status.FAILED), len(statuses))


def as_experiment(run: Run) -> Experiment:
    conditions = conditions_of(run.request.interventions)
    is_whole = conditions.runs_all or is_whole_run(run.request.subjects[0].test)
    outcome = ", ".join(dict.fromkeys(map(_word, run.results.values())))
    return Experiment(
        run.request.purpose,
        sanitise(run.label),
        0 if is_whole else len(conditions.earlier) + len(run.results),
        "stopped" if run.was_cut else outcome,
        round(run.observation.seconds, 2),
    )


def _launch(case: Case, heads: Sequence[Run]) -> Launch | None:
    """Only a failure has a launch, so a flake may have one only under its trigger."""
    results = (each.results[case.subject].result for each in (*heads, *case.runs()))
    launch = next((each.launch for each in results if each and each.launch), None)
    if launch and conditions_of(case.failing).disturbance.zone:  # The trigger sets that itself.
        return replace(
            launch, environment={k: v for k, v in launch.environment.items() if k != "TZ"}
        )
    return launch


def _trigger(case: Case) -> Trigger | None:
    if not (provocation := case.found.provocation):
        return None
    race, provoked = provocation.trigger.race, count(case.runs(), case.subject)
    blamed = {role_of(each.file.path) for each in case.found.culprits}
    if race is Race.DOES_NOT_WAIT and blamed == {Role.PRODUCT}:  # The test had no need to wait.
        race = Race.NO_LONGER_WAITS
    return replace(provocation.trigger, race=race, failed=provoked.failed, of=provoked.of)


def _setup(case: Case) -> Setup:
    conditions, read = conditions_of(case.failing), case.experiments.sandbox.read
    absent = [path for path, content in conditions.edits.items() if content is None]
    places = conditions.disturbance.pauses or [conditions.disturbance.overlap]
    plain = case.experiments.runs_of(case.subject, case.found.setup)
    passes = (run for run in plain if run.results[case.subject].status is Status.PASSED)
    return Setup(
        build=sanitise(case.settings.setup if conditions.setup is None else conditions.setup),
        loads_all=conditions.collects_all and len(conditions.earlier) <= _MOST_NAMED,
        absent_files=tuple(map(sanitise, absent[:_MOST_ABSENT])),
        absent_from_home=tuple(map(sanitise, conditions.absent_from_home)),
        surroundings=tuple(surroundings_of(text_of(read(e.path)), e.line) for e in places if e),
        usual_seconds=min((run.seconds_of(case.subject) for run in passes), default=0),
    )


def _has_failed(case: Case) -> bool:
    """Whether the sandbox has seen the failure itself. Only then is a pass there like a rerun."""
    return any(each.seen.is_failure_of(case.test) for each in case.runs()) or bool(
        case.found.provocation
    )


def _base(case: Case, subject: Subject) -> Count | None:
    """Counts the runs at the base, if they bear out the answer to "is it mine?"."""
    if case.found.base_rate:
        return None
    if case.found.mine is None or not isinstance(change := case.change(), CutChange):
        return None
    at_base = (*case.failing, case.base_of(change))
    counted = count(case.experiments.runs_of(subject, at_base), subject)
    expected = 0 if case.found.mine else counted.of
    return counted if counted.of and counted.failed == expected else None


def _is_absent_at_base(case: Case) -> bool:
    if not case.found.ranked or not isinstance(change := case.change(), CutChange):
        return False
    runs = case.runs(UndoHunks.all_of(change.hunks))
    return bool(runs) and all(each.seen.status is None for each in runs)


def _needs(case: Case) -> list[str]:
    """Returns what the sandbox refused a test for which it has no answer.

    A whole command that passed, or had hunks undone, may have reached a step that the red run
    never did. Nobody should be advised to open what such a step touches.
    """
    if case.found.mine is not None or case.comes_and_goes():
        return []
    outsides = (
        each.observation.outside for each in case.own_runs() if _is_like_the_first(each, case)
    )
    needs = (need for each in outsides if each for need in each.needs)
    return list(dict.fromkeys(needs))[:MOST_NEEDS]


def _is_like_the_first(run: Run, case: Case) -> bool:
    is_edited = conditions_of(run.request.interventions).edits
    return not is_whole_run(case.test) or not (is_edited or run.seen.status is Status.PASSED)


def _why_stopped(case: Case, needs: Sequence[str], *, is_doubtful: bool) -> str:
    found, budget = case.found, case.experiments.budget
    is_open = bool(found.leads) or (found.mine is None and not case.comes_and_goes())
    why = found.obstacle or (budget.why_spent if budget.is_spent and is_open else "")
    if is_doubtful and not why:
        why = f"that says little about a rerun, since {found.doubt}"
    return f"{why}. {advice_on(needs)}" if why and needs else why


def _named(test: TestResult) -> TestResult:
    names = tuple(map(sanitise, test.names))
    return TestResult(sanitise(test.id), test.file, names, test.status, test.runner)


def _word(seen: Seen) -> str:
    if seen.status is Status.FAILED:
        return f"failed: {seen.sample[:100]}"
    return "passed" if seen.status else "did not run"
