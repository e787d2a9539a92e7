"""Counts a run once where its runner reported it in several formats."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from ...schemas.run import Report, Status, TestResult

_Unmatched = dict[str, list[TestResult]]  # by title


def without_copies(reports: list[Report], ranks: Mapping[str, int]) -> list[Report]:
    """Drop the results that a report in a richer format has too.

    `ranks` has the rank of each report's format, by the report's name. Two reports of one format
    are never copies: they are shards, or the legs of a matrix.
    """
    kept: dict[int, Report] = {}
    for rank in sorted({*ranks.values()}):
        originals = [_by_title(each) for each in kept.values()]
        for number, report in enumerate(reports):
            if ranks[report.name] == rank:
                tests = report.tests
                for original in originals:
                    tests = _not_in(original, tests)
                kept[number] = replace(report, tests=tests)
    return [kept[number] for number in sorted(kept)]


def _by_title(report: Report) -> _Unmatched:
    found = defaultdict[str, list[TestResult]](list)
    for test in report.tests:
        found[_title(test)].append(test)
    return dict(found)


def _not_in(original: _Unmatched, tests: list[TestResult]) -> list[TestResult]:
    """Return the tests that the original lacks, and use up the others in it.

    If the two disagree on any test, they are of different runs, and all tests are returned.
    """
    left: _Unmatched = {}
    rest: list[TestResult] = []
    for test in tests:
        title = _title(test)
        namesakes = left.setdefault(title, [*original.get(title, ())])
        same_test = [each for each in namesakes if _share_a_file(each, test)]
        if twin := next((each for each in same_test if _tells_all_of(each, test)), None):
            namesakes.remove(twin)
        elif same_test and test.names:
            return tests
        else:
            rest.append(test)
    original |= left
    return rest


def _title(test: TestResult) -> str:
    """Join the names with spaces, as the formats that have only one name do."""
    return " ".join(test.names)


def _share_a_file(one: TestResult, other: TestResult) -> bool:
    """Say whether both may be in one file. Formats name it from other folders, or not at all."""
    if one.file and other.file:
        shorter, longer = sorted((f"/{one.file}", f"/{other.file}"), key=len)
        return longer.endswith(shorter)
    return one.id == other.id or one.runner == other.runner != "unknown"


def _tells_all_of(original: TestResult, copy: TestResult) -> bool:
    """Say whether the copy adds nothing. A poorer format may call a retry or a todo a pass."""
    if copy.status is Status.PASSED:
        return original.status is not Status.FAILED
    if copy.status is Status.SKIPPED:
        return original.status is Status.SKIPPED
    ours, theirs = (each.error.message.strip().partition("\n")[0] for each in (original, copy))
    return original.status is copy.status and (theirs in ours or bool(ours and ours in theirs))
