"""Picks the lines of a log that likely say why an unknown step failed."""

import re

from .tools import catalogue

_SHOWN_LINES = 6
# A package manager's headings and timings say nothing of the failure.
_ROUTINE = re.compile(r"\s*$|[>$] |\s*(?:Finished|Done) in \d")


def telling_lines(log: str) -> tuple[str, ...]:
    """Returns the last lines, without those in which wrappers only sum up."""
    lines = log.split("\n")
    telling = [e for e in lines if not (_ROUTINE.match(e) or re.match(catalogue().summaries, e))]
    return tuple(each.rstrip()[:200] for each in telling[-_SHOWN_LINES:])
