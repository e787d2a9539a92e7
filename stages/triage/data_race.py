"""Reads a race detector's report. That is an observation, so it overrules any classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...ecosystems.languages import language_of
from ...ecosystems.roles import role_of
from ...schemas.advice import Advice, Basis, Known
from ...schemas.analysis import Frame
from ...schemas.bundle import Bundle
from ...schemas.change import Role
from ...schemas.run import Status
from ...schemas.state import Bundled
from ...schemas.verdict import Determinism, Owner, Suspect, Verdict

_SURE = 0.95
_EITHER_OWNER = 0.5
_MOST_SUSPECTS = 5
_WHERE = {
    Owner.APP_CODE: "Both accesses are in the product.",
    Owner.TEST_CODE: "Both accesses are in the tests.",
    None: "That does not show whether the product or the test should order the accesses.",
}


@dataclass(frozen=True)
class DataRace:
    bundle: Bundle
    accesses: tuple[Suspect, ...]  # the project's innermost line in each stack that has one

    @property
    def owner(self) -> Owner | None:
        """Returns None if the test races with the product, or a stack is outside the project."""
        in_tests = [role_of(each.path) is Role.TEST for each in self.accesses]
        if in_tests == [True, True]:
            return Owner.TEST_CODE
        return Owner.APP_CODE if in_tests == [False, False] else None

    @property
    def reasoning(self) -> str:
        places = " and ".join(f"`{at.path}:{at.line}`" for at in dict.fromkeys(self.accesses))
        return (
            f"The race detector saw a data race{places and f' at {places}'}. {_WHERE[self.owner]}"
        )

    def overrule(self, verdict: Verdict) -> Verdict:
        """Makes a verdict intermittent, unless the test failed every time in an experiment."""
        repeats = self.bundle.findings and self.bundle.findings.repeats
        guess = Owner.APP_CODE if verdict.owner is Owner.ENVIRONMENT else verdict.owner
        return replace(
            verdict,
            owner=self.owner or guess,
            determinism=Determinism.DETERMINISTIC if repeats else Determinism.INTERMITTENT,
            confidence=_SURE if self.owner else _EITHER_OWNER,
            determinism_confidence=verdict.determinism_confidence and _SURE,
            reasoning=self.reasoning,
        )

    def advise(self, advice: Advice) -> Advice:
        """Says that a rerun won't help, as it only hides the race, unless the change is cleared."""
        advice = replace(advice, side=self.owner, inference=self.reasoning)
        is_cleared = advice.mine and not advice.mine.value
        if is_cleared or self.bundle.failure.test.status is Status.FLAKY:
            return advice
        return replace(advice, rerun_helps=Known(False, Basis.OBSERVED))

    def suspects(self, others: Sequence[Suspect]) -> tuple[Suspect, ...]:
        """Puts the two accesses first among the suspects, behind only proved culprits."""
        proved = others[: len(self.bundle.culprits)]
        return (*dict.fromkeys((*proved, *self.accesses, *others)),)[:_MOST_SUSPECTS]


def find(value: Bundled, checkout: Checkout) -> DataRace | None:
    """Finds a reported race. One in the product is preferred, and one in the tests comes last."""
    test, frames = value.failure.test, value.bundle.frames
    languages = dict.fromkeys(map(language_of, (test.file, *(each.path for each in frames))))
    findings = value.bundle.findings
    texts = (test.error.stack, test.output, findings.race_report if findings else "")
    found = (
        DataRace(value.bundle, tuple(filter(None, (_access(each, checkout) for each in race))))
        for language in languages
        for text in texts
        for race in language.races(text)
    )
    order = [Owner.APP_CODE, None, Owner.TEST_CODE]
    return min(found, key=lambda each: order.index(each.owner), default=None)


def _access(stack: Iterable[Frame], checkout: Checkout) -> Suspect | None:
    paths = checkout.paths
    locate = paths.locate if paths.files else paths.guess
    places = ((locate(frame.path), frame.line) for frame in stack if not frame.library)
    return next((Suspect(path, line) for path, line in places if path), None)
