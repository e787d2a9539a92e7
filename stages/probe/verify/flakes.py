"""Tries a flake's trigger again, and others like it, on a test that passes undisturbed."""

import shlex
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from ....ecosystems.runners import runner_named
from ....plumbing.text import count, shorten
from ....sandbox.conditions import Interventions, conditions_of
from ....schemas.bundle import Bundle
from ....schemas.disturbance import MAIN, Disturbance, Pause, Site
from ....schemas.proof import Findings, Proof
from ....schemas.run import Status
from ..experiments import Experiments, Request, Run, Subject
from ..interventions import Disturb, RunAfter, SetVariable
from ..moved_pauses import followed, moved_to
from .edits import TestEdits
from .judgement import Judgement, Standing, unchecked

_REPEATS = 3
_NEAR = 25  # lines
_MOST_SITES, _MOST_SITES_WHEN_LOST = 12, 40
_SITES_HELD_LONGER = 3
_FURTHER_SEEDS = 8
_SEEKING = 4  # seconds, for which a hook tries seeds by itself
_NOTICEABLE = 0.02  # seconds


class Flake:
    def __init__(
        self,
        subject: Subject,
        bundle: Bundle,
        conditions: Interventions,
        edits: TestEdits,
        experiments: Experiments,
    ) -> None:
        self._subject, self._conditions, self._edits = subject, conditions, edits
        self._experiments, self._runner = experiments, runner_named(subject.test.runner)
        self._findings = findings = bundle.findings or Findings(Proof())
        trigger = findings.proof.trigger
        self._kind = trigger.kind if trigger else ""
        self._old = (trigger and trigger.disturbance) or Disturbance()
        self._beside = (RunAfter.of(findings.beside),) if findings.beside else ()
        self._tries = 0

    def judge(self) -> Judgement:
        if self._old.flags and self._kind not in self._runner.disturbances:
            return unchecked(f"whyred can't apply a trigger of the kind `{self._kind}` here")
        judgement = self._under_the_trigger() or self._nearby() or self._with_longer_pauses()
        budget = self._experiments.budget
        if judgement.standing is Standing.FIXED and budget.is_spent:
            return unchecked(f"it passed so far, but {budget.why_spent}")
        if judgement.standing is Standing.FIXED and self._old.pauses and not self._sites:
            return unchecked("it passes, but no line was found at which a pause holds it")
        return judgement

    def _under_the_trigger(self) -> Judgement | None:
        trigger = self._disturbed(self._trigger)
        for repeat in range(_REPEATS):
            run = self._run("does its trigger still work?", trigger, may_fork=bool(repeat))
            if run.seen.status is Status.FAILED:
                is_same = run.seen.is_failure_of(self._subject.test) or self._old.detects_races
                standing = Standing.STILL_FAILS if is_same else Standing.FAILS_OTHERWISE
                return Judgement(standing, _failure(run))
            if not (run.seen.status or run.was_cut):
                return unchecked("under its trigger, the test did not run")
        return None

    def _nearby(self) -> Judgement | None:
        for other in self._others():
            self._tries += 1
            if run := self._failing_run("does another trigger work?", other):
                return Judgement(Standing.STILL_FAILS, _failure(run))
        return None

    def _with_longer_pauses(self) -> Judgement:
        """A pause need only outlast the undisturbed test to outlast any sleep in it.

        A test that waits for an event is quick when undisturbed, so these pauses stay far below
        its timeout. And a sleep that it had all along does not undo a fix of the product.
        """
        others = f", and under {count(self._tries, 'other')} like it" if self._tries else ""
        fixed = Judgement(Standing.FIXED, f"It passes under its trigger{others}.")
        if not self._trigger.pauses or not self._sleeps_longer:
            return fixed
        for longer in self._longer():
            if run := self._failing_run("does a longer pause bring it back?", longer):
                advice = "Wait for the event itself, or mend the race."
                return Judgement(Standing.HIDDEN, _failure(run)).also(advice)
        return fixed

    def _others(self) -> Iterator[Interventions]:
        """Yields triggers like the old one. An edit may have moved the window, or the bad seed."""
        trigger = self._trigger
        for number, pause in enumerate(trigger.pauses):
            for site in self._sites_near(pause):
                if (moved := moved_to(pause, site)) != pause:
                    yield self._disturbed(_with_pause(trigger, number, moved))
        if at := trigger.overlap:
            for site in self._sites_near(Pause(at.path, at.line, 0, MAIN)):
                moved_overlap = replace(at, path=site.path, line=site.line)
                yield self._disturbed(replace(trigger, overlap=moved_overlap))
        if trigger.seed is not None:
            for seed in range(trigger.seed + 1, trigger.seed + 1 + _FURTHER_SEEDS):
                seeking = _SEEKING if seed == trigger.seed + _FURTHER_SEEDS else 0
                yield self._disturbed(replace(trigger, seed=seed, seeks_seed=seeking))
        if self._kind == "hash-seed":
            seeds = range(101, 101 + _FURTHER_SEEDS)
            yield from ((SetVariable(self._runner.seed_variable, str(each)),) for each in seeds)

    def _longer(self) -> Iterator[Interventions]:
        """A pause can also be too long, so lengths in between are tried on the way."""
        trigger = self._trigger
        first = trigger.pauses[0]
        longest = first.seconds + 1.5 * self._usual_seconds
        for share in (1 / 4, 1 / 2, 1):
            if (seconds := round(longest * share, 3)) > first.seconds:
                yield self._disturbed(_with_pause(trigger, 0, replace(first, seconds=seconds)))
        held = replace(first, seconds=round(longest, 3))
        for site in self._sites_near(first)[:_SITES_HELD_LONGER]:
            if (moved := moved_to(held, site)) != held:
                yield self._disturbed(_with_pause(trigger, 0, moved))
        if len(trigger.pauses) > 1:
            more = longest - first.seconds
            both = (replace(each, seconds=round(each.seconds + more, 3)) for each in trigger.pauses)
            yield self._disturbed(replace(trigger, pauses=tuple(both)))

    @cached_property
    def _trigger(self) -> Disturbance:
        """This is the old trigger, with its lines where they are now, if they can be found."""
        old, read = self._old, self._experiments.sandbox.read
        places = old.pauses or [Pause(e.path, e.line, 0) for e in [old.overlap] if e]
        pairs = zip(places, self._findings.setup.surroundings, strict=False)
        now = [followed(pause, around, self._sites, read) or pause for pause, around in pairs]
        if len(now) < len(places) or not now:
            return old
        if old.overlap and not old.pauses:
            return replace(old, overlap=replace(old.overlap, path=now[0].path, line=now[0].line))
        return replace(old, pauses=tuple(now))

    @cached_property
    def _sites(self) -> Sequence[Site]:
        recording = self._disturbed(Disturbance(records=True))
        return self._run("which lines does it run?", recording).observation.record.sites

    def _sites_near(self, pause: Pause) -> list[Site]:
        """Returns the nearest first. If the test runs no line there, any of its lines may do.

        The test's own thread is left alone, unless it is the one that was held.
        """
        near = [
            e for e in self._sites if e.path == pause.path and abs(e.line - pause.line) <= _NEAR
        ]
        threads = {
            e.thread for e in near if e.line == pause.line and pause.thread in ("", e.thread)
        }
        held = [e for e in near or self._sites if e.thread in threads or e.thread != MAIN]
        sites = sorted(held or near or self._sites, key=lambda each: abs(each.line - pause.line))
        distinct = {(e.path, e.line, pause.thread and e.thread): e for e in sites}
        return [*distinct.values()][: _MOST_SITES if near else _MOST_SITES_WHEN_LOST]

    @cached_property
    def _usual_seconds(self) -> float:
        runs = self._experiments.runs_of(self._subject, self._conditions)
        again = self._run("how long does it take?", ())
        return min(each.seconds_of(self._subject) for each in (*runs, again))

    @property
    def _sleeps_longer(self) -> bool:
        """Its time also shows a sleep in a helper or in the product."""
        growth = self._usual_seconds - self._findings.setup.usual_seconds
        return self._edits.has_new_sleep or growth > _NOTICEABLE

    def _failing_run(self, purpose: str, more: Interventions) -> Run | None:
        """Only the old error at the old statement counts, since a pause can break any test."""
        seen = (run := self._run(purpose, more)).seen
        is_alike = seen.is_failure_of(self._subject.test)
        return run if is_alike and not self._edits.is_other_statement(seen.statement) else None

    def _disturbed(self, disturbance: Disturbance) -> Interventions:
        return (*self._beside, *Disturb.unless_empty(disturbance))

    def _run(self, purpose: str, more: Interventions, *, may_fork: bool = True) -> Run:
        interventions = (*self._conditions, *more)
        request = Request(purpose, (self._subject,), interventions, may_fork=may_fork)
        return self._experiments.run(request)


def _with_pause(trigger: Disturbance, number: int, pause: Pause) -> Disturbance:
    return replace(trigger, pauses=(*trigger.pauses[:number], pause, *trigger.pauses[number + 1 :]))


def _failure(run: Run) -> str:
    """Says under what a run failed, in the options of `whyred provoke` where it has such."""
    conditions = conditions_of(run.request.interventions)
    disturbance, settled = conditions.disturbance, run.observation.record.seed
    if disturbance.seeks_seed and settled is not None:
        disturbance = replace(disturbance, seed=settled)
    variables = " ".join(f"{name}={value}" for name, value in conditions.variables.items())
    how = f"whyred provoke {shlex.join(disturbance.flags)}" if disturbance.flags else variables
    error = f"`{shorten(run.seen.sample, 200)}`"
    return f"Under `{how}`, it fails with {error}." if how else error
