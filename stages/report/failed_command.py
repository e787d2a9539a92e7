"""Puts into words a command that failed outside any test, in a step that whyred does not know."""

from ...ecosystems.checks.last_lines import telling_lines
from ...ecosystems.runners import UNKNOWN
from ...schemas.triage import UNEXPLAINED_STATUS, UNRUN_STEPS, Reported, Triage

NEXT_STEP = "fix what its output reports"


def output_of(reported: Reported) -> str:
    """Returns the end of the log, or the part around its error. A test or a check has none."""
    test = reported.failure.test
    if test.names or test.file or test.check or test.runner != UNKNOWN.name:
        return ""
    return (test.error.stack or test.output).strip()


def last_lines(reported: Reported) -> tuple[str, ...]:
    return telling_lines(output_of(reported))


def steps(triage: Triage) -> list[str]:
    """Says which step failed, and which never ran."""
    return [e.detail for e in triage.degraded if e.reason in (UNRUN_STEPS, UNEXPLAINED_STATUS)]
