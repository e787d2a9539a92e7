"""Puts into words a command that failed outside any test, in a step that whyred does not know."""

import re

from ...ecosystems.checks.tools import catalogue
from ...ecosystems.runners import UNKNOWN
from ...schemas.triage import UNEXPLAINED_STATUS, UNRUN_STEPS, Reported, Triage

NEXT_STEP = "fix what its output reports"
_SHOWN_LINES = 6
# A package manager's headings and timings say nothing of the failure.
_ROUTINE = re.compile(r"\s*$|[>$] |\s*(?:Finished|Done) in \d")


def output_of(reported: Reported) -> str:
    """Returns the end of the log, or the part around its error. A test or a check has none."""
    test = reported.failure.test
    if test.names or test.file or test.check or test.runner != UNKNOWN.name:
        return ""
    return (test.error.stack or test.output).strip()


def last_lines(reported: Reported) -> tuple[str, ...]:
    """Returns the last lines of that output, without those in which wrappers only sum up."""
    lines = output_of(reported).split("\n")
    telling = [e for e in lines if not (_ROUTINE.match(e) or re.match(catalogue().summaries, e))]
    return tuple(each.rstrip()[:200] for each in telling[-_SHOWN_LINES:])


def steps(triage: Triage) -> list[str]:
    """Says which step failed, and which never ran."""
    return [e.detail for e in triage.degraded if e.reason in (UNRUN_STEPS, UNEXPLAINED_STATUS)]
