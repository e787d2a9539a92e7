"""Checks other failed tests, all in one process, against what was proved of one."""

from collections.abc import Mapping, Sequence

from ...schemas.run import Status, TestResult
from . import acquittal
from .bench import Bench, Version
from .outcomes import Outcome, Seen
from .pieces import Pieces
from .rig import Setup
from .subject import HEAD

_Tests = Mapping[str, TestResult]  # by their failures' ids


def mended(bench: Bench, tests: _Tests, version: Version) -> list[str]:
    """Those that pass in this version and fail with the change, twice each."""
    for _ in range(2):
        tests = {
            n: tests[n]
            for n, seen in _run(bench, tests, version).items()
            if seen.status is Status.PASSED
        }
        tests = {
            n: tests[n] for n, seen in _run(bench, tests, HEAD).items() if _fails(seen, tests[n])
        }
    return list(tests)


def acquitted(
    bench: Bench, tests: _Tests, change: Pieces, controls: Sequence[acquittal.Control]
) -> list[str]:
    """Those that meet the conditions of an acquittal, each by its own outcomes."""
    if not tests:
        return []
    heads, again, bases = (
        _run(bench, tests, each) for each in (HEAD, HEAD, acquittal.base_of(change))
    )
    checks = [(_run(bench, tests, version), wanted) for version, wanted in controls]
    return [
        name
        for name, head in heads.items()
        if _fails(head, tests[name])
        and again[name].against(head) is bases[name].against(head) is Outcome.SAME_ERROR
        and acquittal.is_same_failure(bases[name], [head, again[name]])
        and all(seen[name].against(head) is wanted for seen, wanted in checks)
    ]


def _run(bench: Bench, tests: _Tests, version: Version) -> dict[str, Seen]:
    seen = (
        bench.run("do other failures follow?", [*tests.values()], version, Setup()) if tests else []
    )
    return dict(zip(tests, seen, strict=True))


def _fails(seen: Seen, test: TestResult) -> bool:
    return seen.status is Status.FAILED and seen.resembles(test)
