"""Asks a model why a triaged failure happened."""

from ..checkout.citations import existing
from ..checkout.files import Checkout
from ..plumbing.sanitise import sanitise
from ..schemas.answers import RootCauseAnswer
from ..schemas.bundle import Bundle
from ..schemas.model import Question
from ..schemas.remedy import RootCause
from ..schemas.state import Bundled
from ..schemas.verdict import Verdict
from . import prompts
from .prompts import bundle_text

PROMPT = "root_cause.v2"


def question(value: Bundled, verdict: Verdict) -> Question[RootCauseAnswer]:
    triage = f"{verdict.owner}, {verdict.determinism}: {verdict.reasoning}"
    return prompts.question(
        PROMPT, RootCauseAnswer, bundle_text.render(value), bundle_text.block("Triage", triage)
    )


def checked(answer: RootCauseAnswer, bundle: Bundle, checkout: Checkout) -> RootCause:
    files = existing(answer.files, bundle, checkout)
    return RootCause(
        hypothesis=sanitise(answer.hypothesis, 700),
        files=files[:6],
        symbols=tuple(sanitise(symbol, 200) for symbol in answer.symbols[:6]),
        mechanism=answer.mechanism,
        confidence=answer.confidence,
        alternative=sanitise(answer.alternative.strip(), 700) or None,
        dropped_citations=len(answer.files) - len(files),
    )
