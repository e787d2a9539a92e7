"""Asks about the default branch for a check's findings. All of them share the same few runs."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace

from ....checkout.git import GitError
from ....ecosystems.checks.tools import Reach
from ....sandbox.conditions import Interventions, conditions_of
from ....schemas.proof import Findings
from ..check_runs import CheckRun, Mark
from . import search
from .commits import Mainline
from .origin import Origin, State

_MOST_RUNS = 25
_MOST_FINDINGS = 50


class CheckOrigins:
    def __init__(
        self, main: Mainline, base: Interventions, run: Callable[..., CheckRun], *, is_whole: bool
    ) -> None:
        """`run` takes a purpose and interventions. `is_whole` if it runs more than one step."""
        self._main, self._base, self._run, self.is_whole = main, base, run, is_whole
        self._runs: dict[Interventions, CheckRun] = {}
        self._findings = 0

    def added_to(self, findings: Findings, mark: Mark, head: CheckRun) -> Findings:
        is_at_base = findings.fails_without_change
        return self._of(mark, head, mine=findings.mine, is_at_base=is_at_base).added_to(findings)

    def _of(self, mark: Mark, head: CheckRun, *, mine: bool | None, is_at_base: bool) -> Origin:
        """One of several equal findings can't be told from the others, and nor can a floor."""
        self._findings += 1
        is_plain = head.marks_anywhere[mark.anywhere] == 1 and mark.tool.reach is not Reach.TESTS
        if not (mark.path and is_plain) or self._findings > _MOST_FINDINGS:
            return Origin()
        lines = (self._main.checkout.read(mark.path) or "").split("\n")
        line = "".join(lines[max(mark.line, 1) - 1 :][:1]).strip()
        main, base, witness = self._main, self._base, _Witness(self, mark, line)
        with suppress(GitError):
            if mine:
                ask = search.in_a_push if main.is_own_build else search.in_a_merge
                return ask(main, witness, base)
            if is_at_base:
                rebased = search.mending_rebase(main, witness, base)
                if mine is None:
                    return Origin(rebased=rebased)
                return replace(search.at_a_red_base(main, witness, base, (), ""), rebased=rebased)
        return Origin()

    @property
    def has_time(self) -> bool:
        runs = self._runs.values()
        return len(runs) < _MOST_RUNS and not any(each.run.was_cut for each in runs)

    def run(self, purpose: str, version: Interventions) -> CheckRun | None:
        if version not in self._runs and self.has_time:
            self._runs[version] = self._run(purpose, *version)
        return self._runs.get(version)


@dataclass(frozen=True)
class _Witness:
    origins: CheckOrigins
    mark: Mark
    line: str  # of source, that the finding names

    @property
    def file(self) -> str:
        return self.mark.path

    @property
    def marks(self) -> Collection[str]:
        return [self.line] if self.line else []

    @property
    def near(self) -> Collection[str]:
        return (self.mark.path,)

    @property
    def has_time(self) -> bool:
        return self.origins.has_time

    def state(self, purpose: str, version: Interventions) -> State:
        if conditions_of(version).edits.get(self.file, ()) is None:
            return State.ABSENT
        if not (run := self.origins.run(purpose, version)) or run.run.was_cut:
            return State.UNCLEAR
        if self.mark.anywhere in run.marks_anywhere:
            return State.RED
        has_run = (
            any(each.tool is self.mark.tool for each in run.marks) and not self.origins.is_whole
        )
        return State.GREEN if run.is_complete(self.mark.tool, has_run=has_run) else State.UNCLEAR

    def confirms(self, failing: Interventions, passing: Interventions) -> bool:
        """A check gives the same answer each time, so the search's own runs are enough."""
        return True
