"""Tries disturbances on one test, and says which bring back the reported error."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ....ecosystems.runners import runner_named
from ....sandbox.conditions import Interventions, conditions_of
from ....sandbox.content import text_of
from ....schemas.disturbance import Disturbance, Pause, Record
from ..case import Case
from ..experiments import Run
from ..interventions import Disturb
from ..outcomes import Outcome

LONG_DELAY = 0.4  # seconds, from which a delay may exceed a reasonable timeout
_REPEATS = 2  # further runs, in which a disturbance must work again
_TIMEOUT = re.compile(
    r"(?i)time[d ]*out|deadline|\bEmpty\b|\.(?:wait\w*|is_alive|acquire|poll)\(|elapsed|duration"
)


class Candidate(NamedTuple):
    kind: str
    description: str  # which completes "It fails with"
    disturbance: Disturbance
    controls: Sequence[Disturbance] = (Disturbance(),)  # under one of which it should pass
    beside: Interventions = ()  # that it needs too

    @property
    def interventions(self) -> Interventions:
        return (*self.beside, Disturb(self.disturbance))


class Search:
    def __init__(self, case: Case, seconds: float, most_runs: int) -> None:
        runner = runner_named(case.test.runner)
        self.case, self.kinds, self.pauses_block = case, runner.disturbances, runner.pauses_block
        self._experiments = experiments = case.experiments
        self._ends_at = experiments.budget.seconds_left - seconds
        self._last_run = len(experiments.log) + most_runs
        self.ends_after_run = 0  # an earlier end, by the number of runs in the log
        self.lines = cache(self._lines)
        self.harmless: list[Disturbance] = []  # under which it passed

    @property
    def is_over(self) -> bool:
        last = min(self._last_run, self.ends_after_run or self._last_run)
        return self.seconds_left <= 0 or len(self._experiments.log) >= last

    @property
    def seconds_left(self) -> float:
        return self._experiments.budget.seconds_left - max(self._ends_at, 0)

    @cached_property
    def recording(self) -> Run:
        return self.run("what does it use?", Disturbance(records=True))

    @property
    def record(self) -> Record:
        return self.recording.observation.record

    @cached_property
    def is_timeout(self) -> bool:
        """Whether the reported failure is that something took too long."""
        test, statement = self.case.test, self.case.bundle.statement
        said = test.error.message.partition("\n")[0] + (statement.text if statement else "")
        return test.is_unfinished or bool(_TIMEOUT.search(said))

    def run(self, purpose: str, disturbance: Disturbance, beside: Interventions = ()) -> Run:
        """Returns a run under this disturbance, which is made only if there is none yet."""
        more = (*beside, *Disturb.unless_empty(disturbance))
        return next(iter(self.case.runs(*more)), None) or self.case.quick_run(purpose, *more)

    def fails(self, purpose: str, disturbance: Disturbance, beside: Interventions = ()) -> bool:
        if self.is_over:
            return False
        run = self.run(purpose, disturbance, beside)
        if self.case.judge(run) is Outcome.PASSED and not beside:
            self.harmless.append(disturbance)
        return self.is_the_failure(run)

    def always_fails(self, disturbance: Disturbance, beside: Interventions = ()) -> bool:
        """Asks again, even if the search is over, since that is worth more than any other try."""
        more = (*beside, Disturb(disturbance))
        while all(map(self.is_the_failure, runs := self.case.runs(*more))):
            if len(runs) > _REPEATS:
                return True
            if not self.is_the_failure(self.case.quick_run("does that work again?", *more)):
                break
        return False

    def is_the_failure(self, run: Run) -> bool:
        """A timeout does not count if the pauses alone were long enough to cause it."""
        seen = run.seen
        if not seen.has_error_of(self.case.test):
            return False
        delay = self.delay(conditions_of(run.request.interventions).disturbance.pauses)
        took = seen.result.seconds if seen.result else run.observation.seconds
        undisturbed = self.recording.seen.result
        waited = took - (undisturbed.seconds if undisturbed else 0)
        return not (self.is_timeout and delay >= LONG_DELAY and waited < 2 * delay)

    def delay(self, pauses: Sequence[Pause]) -> float:
        """Estimates for how long these pauses hold the test in all."""
        held = ((1 if each.hit else self.arrivals(each), each.seconds) for each in pauses)
        return sum(min(times * seconds, max(3 * seconds, 1)) for times, seconds in held)

    def arrivals(self, pause: Pause) -> int:
        """How often the busiest thread that a pause holds reaches its line."""
        at = (e for e in self.record.sites if (e.path, e.line) == (pause.path, pause.line))
        return max((each.hits for each in at if pause.thread in ("", each.thread)), default=1)

    def text(self, path: str, line: int) -> str:
        return "".join(self.lines(path)[line - 1 : line]).strip()

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        """Whether the error, or code that the test runs, has this pattern."""
        bundle = self.case.bundle
        snippets = (*filter(None, [bundle.test]), *bundle.helpers, *bundle.product)
        texts = (
            self.case.test.error.message,
            *(each.text for each in snippets),
            *(self.text(each.path, each.line) for each in self.record.sites),
        )
        return any(map(pattern.search, texts))

    def _lines(self, path: str) -> list[str]:
        edits = conditions_of(self.case.failing).edits
        content = edits[path] if path in edits else self._experiments.sandbox.read(path)
        return text_of(content).split("\n")
