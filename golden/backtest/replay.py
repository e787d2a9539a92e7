"""Runs tests in any tree of the checkout's history, with the packages that are installed now."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from time import time

from ...checkout.files import Checkout
from ...checkout.git import Git
from ...checkout.paths import PathMap
from ...ecosystems.hooking import STEERED
from ...ecosystems.languages import language_of
from ...ecosystems.roles import named_as_test, role_of
from ...plumbing.sanitise import sanitise
from ...plumbing.text import shorten
from ...sandbox.allowances import advice_on
from ...sandbox.conditions import Conditions
from ...sandbox.content import LINK, Content
from ...sandbox.launcher import CommandLauncher
from ...sandbox.protocol import Observation, Trial
from ...sandbox.settings import CannotRun, ProbeSettings
from ...schemas.change import Role
from ...schemas.run import RED, Status, TestResult
from ...stages.probe.outcomes import seen_in
from .trees import Trees

_FILES_TO_CHECK = 3  # The first may hold only fixtures.
_LONGEST_LINK = 1000
_PATIENCE = 120  # seconds for the first run
_LEAST_PATIENCE, _SLOWER = 30, 10  # for later ones: seconds, and times the slowest so far


class Results(list[TestResult]):
    @property
    def failed(self) -> list[TestResult]:
        """Lists the tests and files that failed. A failure of the whole run is left out."""
        return [e for e in self if e.status is Status.FAILED and e.file and not e.is_unfinished]

    def status_of(self, test: TestResult) -> Status | None:
        """Returns a test's status, or None if it did not run."""
        return seen_in(self, test, 1, lambda _path, _line: "").status

    def passes(self, test: TestResult) -> bool:
        return self.status_of(test) is Status.PASSED

    def passes_or_lacks(self, test: TestResult) -> bool:
        """A test that is skipped, or whose file does not load, is neither passing nor gone."""
        is_gone = not self.why_none_ran and all(each.id != test.id for each in self)
        return self.passes(test) or (is_gone and self.status_of(test) is None)

    def failed_among(self, tests: Iterable[TestResult]) -> list[TestResult]:
        ids = {each.id for each in tests}
        return [each for each in self.failed if each.id in ids]

    def fails_as(self, failed: TestResult) -> bool:
        return seen_in(self, failed, 1, lambda _path, _line: "").repeats_exactly(failed)

    @property
    def why_none_ran(self) -> str:
        """Quotes the runner's error if it ran no test at all, and is empty otherwise."""
        if any(each.names for each in self):
            return ""
        if not (failed := next((each for each in self if each.status in RED), None)):
            return "no test ran"
        return f"no test ran: {shorten(' '.join(sanitise(failed.error.message).split()), 300)}"

    def without_those_red_in(self, other: "Results") -> "Results":
        red = {each.id for each in other if each.status in RED}
        return Results(each for each in self if each.id not in red)


class Replay:
    def __init__(self, settings: ProbeSettings, checkout: Checkout, git: Git, folder: Path) -> None:
        self.settings, self.root = settings, checkout.root
        self.head = git.resolve("HEAD") or ""
        changed = git.changed_files(self.head)
        self._uncommitted = {path for each in changed for path in (each.path, each.old_path)}
        self._launcher = CommandLauncher(settings, checkout, folder, since=time())
        assert self._launcher.copy.clone
        self.copy = self._launcher.copy.root
        self.trees = Trees(self._launcher.copy.clone, folder)
        self._latest = Observation()
        self.runs = 0
        self._slowest = 0.0
        # Whatever is not tracked was installed or built, and is no part of any change.
        (self.copy / ".git/info").mkdir(exist_ok=True)
        (self.copy / ".git/info/exclude").write_text("*\n")

    def show(self, tree: str) -> None:
        """Puts a tree's files into the copy."""
        self._launcher.copy.show(self._edits(tree))

    def run_files(self, tree: str, files: Iterable[str]) -> Results:
        present = (file for file in files if file in self.trees.files(tree))
        return self.run(tree, [TestResult(file, file, (), Status.PASSED) for file in present])

    def run(self, tree: str, tests: Sequence[TestResult]) -> Results:
        """Runs these tests in a tree. A run that hangs has no results."""
        if not tests or any(each.file not in self.trees.files(tree) for each in tests):
            return Results()
        edits = self._edits(tree)
        if any(e and e.mode == LINK and len(e.data) > _LONGEST_LINK for e in edits.values()):
            return Results()  # Git let a document be committed as a link.
        self.runs += 1
        paths = PathMap(frozenset(self.trees.files(tree)), self.root.as_posix())
        patience = max(_LEAST_PATIENCE, _SLOWER * self._slowest) if self._slowest else _PATIENCE
        trial = Trial(tests, Conditions(edits), patience)
        self._latest = self._launcher.run(trial, is_called_off=lambda: False, paths=paths)
        if self._latest.status is None:
            self.settings.progress(f"an old version of {tests[0].file} hung for {patience:.0f} s")
        else:
            self._slowest = max(self._slowest, self._latest.seconds)
        return Results(self._latest.results)

    @property
    def advice(self) -> str:
        """Names what the sandbox refused the latest run, or is empty if it refused nothing."""
        outside = self._latest.outside
        return f" {advice_on(outside.needs)}." if outside and outside.needs else ""

    def test_files(self, tree: str) -> list[str]:
        """Lists the files that are named as tests or, if none is, the code in test folders."""
        code = [each for each in self.trees.files(tree) if language_of(each).suffixes]
        return [*filter(named_as_test, code)] or [e for e in code if role_of(e) is Role.TEST]

    def check_command(self) -> None:
        """Raises CannotRun unless the command starts a runner that can be steered."""
        files = self.test_files(self.head)[:_FILES_TO_CHECK]
        results = self.run_files(self.head, files)
        errors = [e for e in results if e.status in RED and e.file not in files]
        said = "".join(f" It said: {_printed(each)}" for each in errors[:1])
        if not self._latest.was_steered:
            raise CannotRun(f"the command ran none of {STEERED} to its end.{said}{self.advice}")
        if errors and results.why_none_ran:
            raise CannotRun(f"the runner did not start at this commit.{said}{self.advice}")

    def _edits(self, tree: str) -> dict[str, Content | None]:
        files = self.trees.files(tree)
        paths = {each.path for each in self.trees.edits(self.head, tree)} | self._uncommitted
        found = self.trees.contents({path: files[path] for path in paths if path in files})
        return {path: found.get(path) for path in paths}


def _printed(failed: TestResult) -> str:
    """Returns an error's message, and the end of what else was printed."""
    message, rest = failed.error.message.strip(), (failed.output or failed.error.stack).strip()
    parts = [rest[-1000:]] if message in rest[-1000:] else [message[:500], rest[-1000:]]
    return sanitise("\n".join(parts).strip())
