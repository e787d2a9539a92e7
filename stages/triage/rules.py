"""This is the `rules` classifier, which weighs a bundle's signals into a verdict."""

from collections.abc import Iterable

from ...plumbing.text import shorten
from ...schemas.bundle import Bundle, Signal
from ...schemas.state import Bundled
from ...schemas.verdict import Determinism, Quadrant, Verdict
from . import checks
from .signals import find
from .weights import OBSERVED, Weights, meanings, shipped, support

_MOST_REASONS = 2
_MOST_QUOTES = 4
_SUREST = 0.97
_SUREST_WITHOUT_A_REASON = 0.45
_SUREST_OF_AN_UNSEEN_FLAKE = 0.75
_SUREST_OF_A_RACES_OWNER = 0.8  # It turns on what the product promises, which no run shows.
_WITHOUT_HISTORY = 0.9


def weigh(bundle: Bundle, weights: Weights | None = None) -> Bundled:
    if bundle.failure.test.check:
        return checks.weigh(bundle)
    signals = tuple(find(bundle))
    return Bundled(bundle, signals, _verdict(bundle, signals, weights or shipped()))


def _verdict(bundle: Bundle, signals: tuple[Signal, ...], weights: Weights) -> Verdict:
    quadrant, chance, of_determinism = weights.likeliest(frozenset(e.name for e in signals))
    reasons = supporting(signals, quadrant)
    confidence = min(chance, _SUREST if reasons else _SUREST_WITHOUT_A_REASON)
    if quadrant.determinism is Determinism.INTERMITTENT and not any(map(is_observed, reasons)):
        confidence = min(confidence, _SUREST_OF_AN_UNSEEN_FLAKE)
    if any(each.name.startswith("provoked_race") for each in reasons):
        confidence = min(confidence, _SUREST_OF_A_RACES_OWNER)
    confidence *= 1 if bundle.analysis.has_history else _WITHOUT_HISTORY
    evidence = [shorten(signal.evidence.text, 200) for signal in reasons]
    return Verdict(
        quadrant.owner,
        quadrant.determinism,
        round(confidence, 2),
        explain(reasons) or "Nothing in the evidence tells the causes apart.",
        tuple(dict.fromkeys(filter(None, evidence or [bundle.analysis.keys.headline])))[
            :_MOST_QUOTES
        ],
        "rules",
        determinism_confidence=round(min(of_determinism, _SUREST), 2),
    )


def supporting(signals: tuple[Signal, ...], quadrant: Quadrant) -> list[Signal]:
    """Returns the signals that speak for a quadrant, strongest first."""
    backing = (signal for signal in signals if support(signal.name, quadrant) > 0)
    return sorted(backing, key=lambda signal: -support(signal.name, quadrant))


def is_observed(signal: Signal) -> bool:
    return meanings()[signal.name].topic == OBSERVED


def explain(reasons: Iterable[Signal]) -> str:
    """Words the strongest reasons, with at most one for each topic and one for each quote."""
    chosen: dict[str, Signal] = {}
    for each in reasons:
        meaning = meanings()[each.name]
        if "{}" not in meaning.says or all(each.evidence != e.evidence for e in chosen.values()):
            chosen.setdefault(meaning.topic or each.name, each)
    return " ".join(map(_sentence, list(chosen.values())[:_MOST_REASONS]))


def _sentence(signal: Signal) -> str:
    evidence = shorten(signal.evidence.text, 90).replace("`", "'")
    return meanings()[signal.name].says.format(f"`{evidence}`").replace(".`.", "`.")
