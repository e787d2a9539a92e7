"""The experiments on one failed test, in their order, and what they add up to."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ...schemas.proof import Count, Findings, Proof
from ...schemas.run import Status, TestResult
from ..shared.runners.hooks import HASH_SEED
from ..shared.text.sanitise import sanitise
from . import repetition
from .attribution import Attribution
from .permit import Stop
from .subject import Flaky, Subject

_MOST_NAMED = 50  # culprits, or earlier tests


class Investigation:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.attribution: Attribution | None = None
        self._first_run = len(subject.bench.experiments)
        self._is_flaky = False
        self._stopped: str | None = None

    def run(
        self, earlier: Sequence[TestResult], attribute: Callable[[Subject], Attribution]
    ) -> None:
        """`attribute` raises Stop where the change can't be undone."""
        try:
            try:
                repetition.reproduce(self.subject, earlier)
                self._attribute(attribute)
            except Flaky:
                self._is_flaky, self.attribution = True, None
                repetition.count_failures(self.subject)
                if repetition.pin_hash_seed(self.subject):
                    with suppress(Flaky):
                        self._attribute(attribute)
        except Stop as stop:
            self._stopped = str(stop)

    def _attribute(self, attribute: Callable[[Subject], Attribution]) -> None:
        try:
            self.attribution = attribute(self.subject)
        except Stop:
            self.subject.repeat_enough()
            raise
        self.attribution.run()

    def findings(self) -> Findings:
        subject, found = self.subject, self.attribution
        failed = [seen for _, seen in subject.heads if seen.status is Status.FAILED]
        launch = next((seen.result.launch for seen in failed if seen.result), None)
        experiments = tuple(subject.bench.experiments[self._first_run :])
        after = subject.setup.before if len(failed) > 1 and not self._is_flaky else ()
        after = after if len(after) <= _MOST_NAMED else ()
        culprits = found.culprits if found and len(found.culprits) <= _MOST_NAMED else ()
        stopped = self._stopped or (found and found.stopped)
        if stopped and found and found.lead:
            stopped += f". Unconfirmed: it passed with `{found.lead}`"
        has_fixed_order = all(
            each.has_fixed_order for each in (subject.test.launch, launch) if each
        )
        is_steady = len(failed) == len(subject.heads) > 1 and (
            has_fixed_order or not subject.setup.before
        )
        return Findings(
            proof=Proof(
                head=Count(len(failed), len(subject.heads)),
                base=found and found.base,
                culprits=tuple(piece.culprit for piece in culprits),
                after=tuple(sanitise(test.id) for test in after),
                runs=len(experiments),
                stopped=stopped and sanitise(stopped, 400),
            ),
            mine=found and found.mine,
            repeats=False if self._is_flaky else is_steady or None,
            fails_without_change=bool(found and found.fails_at_base),
            commit=found.commit if found else "",
            after=tuple(
                TestResult("", t.file, tuple(map(sanitise, t.names)), t.status, t.runner)
                for t in after
            ),
            hash_seed=f"{HASH_SEED}={subject.setup.hash_seed}" if subject.is_seed_pinned else "",
            launch=launch,
            experiments=experiments,
        )
