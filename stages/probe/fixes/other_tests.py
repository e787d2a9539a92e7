"""Shows that a patch breaks no other test.

The files of the failures and the change's own files of tests always run, since a patch that takes
a feature back fails there. Where the whole suite is quick, all its files run.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ....ecosystems.languages import language_of
from ....ecosystems.roles import named_as_test
from ....plumbing.text import shorten
from ....sandbox.conditions import Interventions
from ....schemas.run import RED, Status, TestResult
from ...patching.edits import Files
from ..experiments import Request, Run, Subject
from ..outcomes import HUNG, Seen, is_whole_run, seen_in
from ..verify.judgement import refusals
from .cure import error_of
from .patched import NotVerified, Undecided, Versions

_QUICK = 20  # seconds, for a whole suite
_MOST_AT_ONCE = 200  # files


@dataclass(frozen=True)
class FirstRun:
    """This is what is known of the tests before any patch."""

    tests: Sequence[TestResult]
    changed: Collection[str]  # the files that the change adds or edits
    seconds: float


class _Results:
    """This looks up tests in one run."""

    def __init__(self, run: Run) -> None:
        self.run, self._by_name = run, _by_name(run.observation.results)

    def of(self, test: TestResult) -> Seen:
        if (status := self.run.observation.status) is None:
            return HUNG
        own = self._by_name.get(" ".join(test.names), [])
        wholes = self._by_name.get("", []) if test.names else []
        return seen_in([*own, *wholes], test, status, lambda _path, _line: "")

    def has_any_beside(self, test: TestResult) -> bool:
        return any(_file_of(each) == _file_of(test) for each in self.run.observation.results)


class OtherTests:
    def __init__(self, first: FirstRun, mended: Sequence[TestResult], versions: Versions) -> None:
        """`mended` are the failures that the patch is for."""
        self._first, self._versions = first, versions
        self._mended = [each for each in mended if not is_whole_run(each) and not each.check]
        self._needed = {"", *first.changed, *(each.file for each in mended)}

    def require_passing(self, files: Files, setup: Interventions) -> list[TestResult]:
        """Returns the other tests that pass with the patch."""
        by_runner = defaultdict[tuple[str, str], list[Subject]](list)
        # Only a failure tells how its runner was started, and in which environment.
        launches = {(e.runner, e.venv): e.launch for e in self._first.tests if e.launch}
        for each in sorted(self._files(files), key=lambda each: each.id):
            key = each.runner, each.venv
            by_runner[key].append(Subject(each.id, replace(each, launch=launches.get(key))))
        requests = (
            Request("does it break another test?", tuple(own[n : n + _MOST_AT_ONCE]), setup)
            for own in by_runner.values()
            for n in range(0, len(own), _MOST_AT_ONCE)
        )
        passed = (each for request in requests for each in self._passing(request, files))
        mended = {(each.file, each.names) for each in self._mended}
        return [each for each in passed if (each.file, each.names) not in mended]

    def _files(self, files: Files) -> set[TestResult]:
        """A file that fails as a whole for another cause could stop the run, and is left out."""
        tests = [each for each in self._first.tests if not (each.check or is_whole_run(each))]
        is_quick = self._first.seconds <= _QUICK and len({*map(_file_of, tests)}) <= _MOST_AT_ONCE
        chosen = (e for e in tests if is_quick or e.file in self._needed or e.file in files)
        broken = (each for each in tests if each.status in RED and not each.names)
        found = {*map(_file_of, chosen)} - {*map(_file_of, broken)}
        # One file's error may have kept the first run from reaching the change's own tests.
        reached = {each.file for each in tests}
        unreached = {
            replace(_file_of(whole), id=path, file=path)
            for whole in self._mended
            for path in self._first.changed
            if not (whole.names or whole.scope or path in reached) and named_as_test(path)
            if language_of(path) is language_of(whole.file)
        }
        return found | unreached | {*map(_file_of, self._mended)}

    def _passing(self, request: Request, files: Files) -> list[TestResult]:
        now = self._run(request, files)
        results, chosen = now.run.observation.results, {_file_of(e.test) for e in request.subjects}
        earlier = [each for each in self._first.tests if _file_of(each) in chosen]
        known = {(each.file, " ".join(each.names)) for each in earlier if each.status in RED}
        doubtful = [
            *(e for e in earlier if self._should_pass(e) and now.of(e).status is not Status.PASSED),
            *(e for e in results if e.status in RED and (e.file, " ".join(e.names)) not in known),
        ]
        if doubtful:
            self._explain(doubtful, now, self._run(request, {}))
        for test in (each for each in earlier if self._is_a_red_test_of_the_change(each)):
            seen = now.of(test)
            if seen.status is not Status.PASSED and not seen.has_values_of(test):
                raise _broken(test, seen, "fails with another error")
        return [each for each in results if each.names and each.status is Status.PASSED]

    def _should_pass(self, test: TestResult) -> bool:
        return bool(test.names) and (test.status is Status.PASSED or test in self._mended)

    def _is_a_red_test_of_the_change(self, test: TestResult) -> bool:
        """It fails for another cause. A patch that takes its feature back changes its error."""
        return (
            test.status is Status.FAILED and bool(test.names) and test.file in self._first.changed
        )

    def _explain(self, doubtful: Sequence[TestResult], now: _Results, before: _Results) -> None:
        """A test that does no better without the patch is not the patch's fault."""
        for test in doubtful:
            seen, was = now.of(test), before.of(test).status
            is_newly_red = seen.status is Status.FAILED and was is not Status.FAILED
            if was is Status.PASSED or is_newly_red:
                raise _broken(test, seen, "fails" if seen.status else "no longer runs")
        for test in (each for each in doubtful if each.file in self._needed):
            has_new_name = not before.of(test).status and now.has_any_beside(test)
            if self._should_pass(test) and not has_new_name:
                title = shorten(test.title, 100)
                why = f"In the sandbox, `{title}` passes neither with it nor without it."
                raise Undecided(f"{why} {refusals(now.run)}".strip())

    def _run(self, request: Request, files: Files) -> _Results:
        run = self._versions.with_patch(files).run(request)
        self._versions.require_time()
        return _Results(run)


def _file_of(test: TestResult) -> TestResult:
    """Returns what selects all the tests of its file or, where that is not known, of its scope."""
    file, scope = test.file, test.scope
    return TestResult(
        file or scope, file, (), Status.PASSED, test.runner, scope=scope, venv=test.venv
    )


def _by_name(tests: Iterable[TestResult]) -> dict[str, list[TestResult]]:
    found = defaultdict[str, list[TestResult]](list)
    for each in tests:
        found[" ".join(each.names)].append(each)
    return found


def _broken(test: TestResult, seen: Seen, how: str) -> NotVerified:
    said = f" `{shorten(seen.sample, 200)}`" if seen.sample else ""
    return NotVerified(f"With it, `{shorten(test.title, 100)}` {how}.{said}", error_of(seen.result))
