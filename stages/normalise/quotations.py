"""Removes from a run the source that its stacks quote from files which git stores encrypted."""

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.sealed_source import results_without_sealed
from ...schemas.run import RED, TestRun


def without_sealed_source(run: TestRun, checkout: Checkout) -> TestRun:
    """Return the run without the lines that it quotes from encrypted files."""
    if not any(test.status in RED for each in run.reports for test in each.tests):
        return run
    reports = (replace(e, tests=results_without_sealed(e.tests, checkout)) for e in run.reports)
    return replace(run, reports=tuple(reports))
