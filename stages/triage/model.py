"""Asks a model to classify a failure, and checks its answer."""

import re

from msgspec.structs import replace

from ...plumbing.sanitise import sanitise
from ...schemas.answers import TriageAnswer
from ...schemas.model import Question
from ...schemas.state import Bundled
from ...schemas.verdict import Owner, Verdict
from .. import prompts
from ..prompts import bundle_text

PROMPT = "triage.v2"

_MOST_QUOTES = 6
_LINE_PREFIX = re.compile(r"^(?:\d+ |[-+])", re.MULTILINE)


def question(value: Bundled) -> Question[TriageAnswer]:
    return prompts.question(PROMPT, TriageAnswer, bundle_text.render(value, bundle_text.TO_JUDGE))


def verdict(answer: TriageAnswer, sent_text: str, model: str) -> Verdict:
    """Makes a verdict of an answer, and keeps only the quotes that were sent to the model.

    Their spacing, line numbers and diff signs may differ.
    """
    sent = [" ".join(text.split()) for text in (sent_text, _LINE_PREFIX.sub("", sent_text))]
    quotes = [" ".join(quote.split()) for quote in answer.evidence if quote.strip()]
    real = [quote for quote in quotes if any(quote in text for text in sent)]
    return Verdict(
        answer.owner,
        answer.determinism,
        answer.confidence,
        sanitise(answer.explanation, 700),
        tuple(sanitise(quote, 300) for quote in real[:_MOST_QUOTES]),
        model,
        dropped_quotes=len(quotes) - len(real),
    )


def overruled(verdict: Verdict, value: Bundled) -> Verdict:
    """Corrects a model's verdict wherever an experiment has proved otherwise."""
    findings = value.bundle.findings
    if findings and findings.repeats is not None:
        verdict = replace(verdict, determinism=value.hint.determinism)
    if value.bundle.culprits and verdict.owner is Owner.ENVIRONMENT:
        verdict = replace(verdict, owner=value.hint.owner)
    return verdict
