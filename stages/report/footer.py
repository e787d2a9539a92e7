"""Says who gave the verdicts, how accurate they were measured to be, and what they cost."""

from ...plumbing.text import count
from ...schemas.calibration import UNCALIBRATED_THRESHOLD, Calibration
from ...schemas.model import Usage
from ...schemas.state import State
from ...schemas.triage import Triage
from .context import ReportContext


def footer(triage: Triage, context: ReportContext, *, is_settled: bool) -> str:
    """Where no answer rests on a verdict, the accuracy of verdicts would only cast doubt."""
    judged = [each for each in triage.failures if not (each.known or each.check)]
    if not judged:
        return ""
    if is_settled:
        return f"`{context.model}`: {spending(triage.usage)}." if context.model else ""
    accuracy = _accuracy(context.calibration if context.is_measured_here else None)
    if context.model is None:
        keyless = (each.detail for each in triage.degraded if each.reason == State.NO_KEY)
        return f"{next(keyless, 'Verdicts come from rules.').removesuffix('.')}, {accuracy}."
    if not any(each.verdict for each in judged):
        return f"`{context.model}` gave no verdict. {spending(triage.usage)}."
    calibration = context.calibration
    threshold = (
        f"{calibration.threshold:g}" if calibration else f"{UNCALIBRATED_THRESHOLD} (uncalibrated)"
    )
    return (
        f"Verdicts come from `{context.model}`, {accuracy}."
        f" A root cause is sought only at a confidence of {threshold} or more."
        f" {spending(triage.usage)}."
    )


def spending(usage: Usage) -> str:
    cost = (
        "cost unknown, so only the token limit held"
        if usage.usd is None
        else f"${usage.usd:.{4 if 0 < usage.usd < 0.1 else 2}f}"
    )
    return f"{count(usage.calls, 'call')}, {count(usage.tokens, 'token')}, {cost}"


def _accuracy(calibration: Calibration | None) -> str:
    if calibration is None:
        return "whose accuracy is not measured"
    low, high = calibration.interval
    source = " from real projects" if calibration.unseen else ""
    share = f"{calibration.accuracy:.0%} ({low:.0%} to {high:.0%})"
    return f"and were right in {share} of {count(calibration.cases, 'case')}{source}"
