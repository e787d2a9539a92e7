"""Ranks the report formats by how much they tell of a run."""

from .formats import ctrf, junit, tap
from .reading.documents import Document, documents
from .report_formats import FORMATS

_GENERAL = (ctrf, junit, tap)  # Any runner may write these, and loses detail in them.
_RICHEST_FIRST = (*(each for each in FORMATS if each not in _GENERAL), *_GENERAL)


def rank_of(report: str) -> int:
    """Return the rank of the format that a report's text is in. The richest has the lowest."""
    ranks = _claiming([Document(report)]) or _claiming(documents(report))
    return min(ranks, default=len(_RICHEST_FIRST))


def _claiming(offered: list[Document]) -> list[int]:
    return [rank for rank, each in enumerate(_RICHEST_FIRST) if any(map(each.claims, offered))]
