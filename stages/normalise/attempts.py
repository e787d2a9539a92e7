"""Folds the reports that a runner keeps of earlier attempts into that of the last."""

import re
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from ...ecosystems.reading.results import as_attempts
from ...ecosystems.runners import RUNNERS
from ...schemas.run import Report, Status


def with_attempts_folded(reports: list[Report]) -> list[Report]:
    files = {Path(report.name): report for report in reports}
    earlier = defaultdict[str, list[Report]](list)
    for file, report in sorted(files.items(), key=lambda pair: _attempt_number(pair[0])):
        final = next(filter(None, (runner.final_report(file) for runner in RUNNERS)), None)
        if final in files:
            earlier[files[final].name].append(report)
    folded = {report.name for each in earlier.values() for report in each}
    return [
        _folded(earlier[report.name], report) if report.name in earlier else report
        for report in reports
        if report.name not in folded
    ]


def _folded(earlier: list[Report], last: Report) -> Report:
    """Merge the earlier attempts into the last one's report.

    A crash is reported under a name of its own, so it counts as flaky if the last attempt is green.
    """
    tests = as_attempts(test for report in (*earlier, last) for test in report.tests)
    if last.tests and all(test.status is not Status.FAILED for test in last.tests):
        tests = [replace(t, status=Status.FLAKY) if t.status is Status.FAILED else t for t in tests]
    return replace(last, tests=tests)


def _attempt_number(file: Path) -> int:
    digits = re.search(r"\d{0,9}$", file.stem)
    return int(digits[0] or 0) if digits else 0
