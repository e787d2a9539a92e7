"""One run, from its files to its final entries."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ..schemas.change import Change
from ..schemas.history import RunKey
from ..schemas.model import Usage
from ..schemas.run import Failure, TestRun
from ..schemas.state import DEGRADED, Normalised, State
from ..schemas.triage import Degradation, Reported, Triage, TriagedRun
from ..stages.analyse import history, store
from ..stages.analyse.past import Past
from ..stages.bundle.bundler import Bundler
from ..stages.normalise.failures import failures, totals, with_exit_code
from ..stages.normalise.files import read_run
from ..stages.report.headline import UNREADABLE
from ..stages.shared.checkout.change import ChangeSource, NoDiff, tested_commit
from ..stages.shared.checkout.files import Checkout
from ..stages.shared.text import count
from ..stages.shared.text.sanitise import sanitise
from .consultant import Consultant
from .context import Context
from .walk import Walk

_DETAILS = {
    State.MISSING_HISTORY: "No history, so confidence is lower: {reason}.",
    State.NO_KEY: "{reason}: verdicts come from rules.",
    State.API_ERROR: "The model gave no answer for {failures}: `{reason}`.",
    State.BUDGET_EXHAUSTED: "The budget ran out and dropped {failures}: {reason}.",
    State.INTERNAL_ERROR: "An error in whyred cut short the triage of {failures}: `{reason}`.",
}


@dataclass(frozen=True, kw_only=True)
class Inputs:
    reports: tuple[str, ...]
    history: Path
    repo: Path = Path()
    source: ChangeSource = field(default_factory=ChangeSource)
    reruns: tuple[str, ...] = ()
    exit_code: int = 0
    anonymous: bool = False  # the reports are not of the commit that is checked out


class Job:
    def __init__(self, inputs: Inputs, checkout: Checkout | None = None) -> None:
        self._inputs = inputs
        self.checkout = checkout or Checkout(inputs.repo)
        self.run = with_exit_code(read_run(inputs.reports, self.checkout.paths), inputs.exit_code)
        self._reruns = [read_run([each], self.checkout.paths) for each in inputs.reruns]
        self.failures: list[Failure] = failures(self.run, self._reruns)

    @property
    def unreadable(self) -> list[str]:
        return [each for run in self._runs for each in run.missing + run.malformed]

    @property
    def ignored(self) -> list[str]:
        return [each for run in self._runs for each in run.ignored]

    @property
    def _runs(self) -> list[TestRun]:
        return [self.run, *self._reruns]

    def walks(self, model: Consultant | str) -> list[Walk]:
        if not self.failures:
            return []
        try:
            stored, no_history = store.load(self._inputs.history), None
        except store.NoHistory as error:
            stored, no_history = None, str(error)
        past = Past(stored, self._key, self.run)
        context = Context(
            past, Bundler(self.checkout, self.change), self.checkout, no_history, model
        )
        return [Walk(failure.id, context, Normalised(failure)) for failure in self.failures]

    def result(self, walks: list[Walk]) -> TriagedRun:
        reported = tuple(map(_with_states, walks))
        triage = Triage(
            totals=totals(self.run),
            degraded=self._degradations(walks),
            usage=sum((walk.usage for walk in walks), Usage()),
            failures=tuple(each.entry for each in reported),
        )
        return TriagedRun(triage, reported, tuple(step for walk in walks for step in walk.trace))

    def record(self) -> Path | None:
        """Add the run to the history. Returns where a corrupt one was set aside."""
        return store.update(
            self._inputs.history,
            lambda old: history.record(old, self._key, self.run, self.failures),
        )

    @property
    def change(self) -> Change | None:
        return self._change if isinstance(self._change, Change) else None

    @cached_property
    def _change(self) -> Change | str:
        """The change under test, or why it is unknown."""
        inputs = self._inputs
        if inputs.anonymous and not inputs.source.diff:
            return "the run came without one. Put a `change.diff` in its folder"
        try:
            return inputs.source.find(self.checkout)
        except NoDiff as error:
            return str(error)

    @cached_property
    def _key(self) -> RunKey:
        source = self._inputs.source
        if source.ci and source.ci.key.id:
            return source.ci.key
        checked_out = not (self._inputs.anonymous or source.diff)
        return RunKey(self.run.digest, commit=tested_commit(self.checkout) if checked_out else "")

    def _degradations(self, walks: list[Walk]) -> tuple[Degradation, ...]:
        found = [
            Degradation(UNREADABLE, 0, f"A report could not be read: `{each}`.")
            for each in self.unreadable
        ]
        entered = [step for walk in walks for step in walk.trace if step.dest in DEGRADED]
        reasons = {step.dest: step.reason for step in reversed(entered)}
        for state, number in Counter(step.dest for step in entered).items():
            detail = _DETAILS[state].format(
                reason=reasons[state], failures=count(number, "failure")
            )
            found.append(Degradation(state.value, number, sanitise(detail)))
        if walks and isinstance(self._change, str):
            detail = f"No diff, so the change is not among the evidence: {self._change}."
            found.append(Degradation("no_diff", len(walks), sanitise(detail)))
        return tuple(found)


def _with_states(walk: Walk) -> Reported:
    reported: Reported = walk.value
    states = (State.NORMALISED, *(step.dest for step in walk.trace))
    return Reported(replace(reported.entry, states=states), reported.won)
