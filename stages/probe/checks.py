"""Are a check's findings the change's? One run with the change and one without answer for all.

A check gives the same answer each time, so nothing is repeated. Its own step runs alone where that
gives the same findings, since an earlier step may be red at the base. Else the whole command runs.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...ecosystems.checks.tools import Reach, Tool, may_configure_a_check
from ...ecosystems.languages import language_of
from ...ecosystems.roles import role_of
from ...plumbing.sanitise import sanitise
from ...plumbing.text import count
from ...sandbox.allowances import MOST_NEEDS, advice_on
from ...sandbox.conditions import Intervention
from ...sandbox.content import Content
from ...schemas.change import Role
from ...schemas.proof import Count, Experiment, Findings, Proof
from ...schemas.run import Status, TestResult
from .acquittal.build_inputs import BuildInputs
from .check_packages import Blamed, CheckPackages
from .check_runs import CheckRun, LineMap, Mark, run_check, step_of
from .experiments import Experiments, Subject
from .hunks import Hunk
from .interventions import ReplaceFiles, UndoHunks
from .mainline.commits import Mainline
from .mainline.of_checks import CheckOrigins
from .minimise import minimise
from .outcomes import Outcome
from .packages import Packages
from .questions.base import outside_influence

_GARBAGE = Content(b"\n) whyred broke this file, to see whether the check reads it (\n")
_ALIKE = "the base has it too, but"
_MOST_SEARCHES = 3
_MOST_CULPRITS = 5


class _Answer(NamedTuple):
    mine: bool | None = None
    obstacle: str = ""
    is_at_base: bool = False


def study_checks(
    subjects: Sequence[Subject],
    command: str,
    main: Mainline,
    experiments: Experiments,
    packages_of: Callable[[TestResult], Packages] = lambda _: Packages(),
) -> dict[str, Findings]:
    """Returns what experiments show about each finding. `command` is the user's whole command."""
    by_step = defaultdict[str, list[Subject]](list)
    for each in subjects:
        by_step[step_of(each.test, experiments.sandbox.folder) or command].append(each)
    found: dict[str, Findings] = {}
    left = by_step.pop(command, [])
    for step, own in by_step.items():
        study = _Study(own, step, main, experiments, packages_of, is_whole=False)
        if study.reproduces_all():
            found |= study.findings()
        else:
            left += own
    if left:
        is_step = all(each.test.launch for each in left) and command == step_of(
            left[0].test, experiments.sandbox.folder
        )
        study = _Study(left, command, main, experiments, packages_of, is_whole=not is_step)
        found |= study.findings()
    return found


class _Study:
    """These are the experiments about all the findings of one command."""

    def __init__(
        self,
        subjects: Sequence[Subject],
        command: str,
        main: Mainline,
        experiments: Experiments,
        packages_of: Callable[[TestResult], Packages],
        *,
        is_whole: bool,
    ) -> None:
        change, checkout = main.change, main.checkout
        self._subjects, self._command, self._is_whole = subjects, command, is_whole
        self._change, self._experiments, self._tracked = change, experiments, checkout.tracked
        self._marks = {each: Mark.of_result(each.test) for each in subjects}
        self._lines = LineMap(change.hunks)
        self._packages = packages_of(subjects[0].test)
        self._undo_all = UndoHunks.all_of(change.hunks, self._packages.at_base.interventions)
        files = checkout.files | {each.file.old_path for each in change.hunks}
        self._paths = PathMap(files, checkout.root.as_posix(), checkout.subfolder, checkout.read)
        self._runs: dict[tuple[Intervention, ...], CheckRun] = {}
        self._culprits: list[Sequence[Hunk]] = []  # that each search has found
        self._origins = CheckOrigins(main, (self._undo_all,), self._run, is_whole=is_whole)
        self._doubt_about = cache(self._doubt)
        self._is_telling = cache(self._hides_nothing)
        self._is_settled = cache(self._base_is_complete)

    def reproduces_all(self) -> bool:
        return all(mark in self._head.marks for mark in self._marks.values())

    def findings(self) -> dict[str, Findings]:
        answers = {each: self._answer(each) for each in self._subjects}
        blamed = self._blamed_packages(answers)
        own = (each for each in self._subjects if answers[each].mine and not blamed[each].packages)
        culprits = {each: self._search(each) for each in own}
        found = {e.id: self._findings(e, answers[e], culprits.get(e, ())) for e in self._subjects}
        found = {e.id: blamed[e].added_to(found[e.id]) for e in self._subjects}
        for each, mark in self._marks.items():
            if not blamed[each].packages:
                found[each.id] = self._origins.added_to(found[each.id], mark, self._head)
        first, experiments = self._subjects[0].id, tuple(map(_as_experiment, self._runs.values()))
        return found | {first: replace(found[first], experiments=experiments)}

    def _blamed_packages(self, answers: Mapping[Subject, _Answer]) -> Mapping[Subject, Blamed]:
        """A finding that is the change's may come from a bump, and an older one from drift."""

        def has(mark: Mark, use: Intervention) -> Outcome:
            run = self._run("which package?", use)
            if run.run.was_cut:
                return Outcome.OUT_OF_TIME
            if mark in run.marks:
                return Outcome.SAME_ERROR
            has_run = any(each.tool is mark.tool and each.path for each in run.marks)
            is_gone = run.is_complete(mark.tool, has_run=has_run and not self._is_whole)
            return Outcome.PASSED if is_gone else Outcome.OTHER_ERROR

        def marks_with(use: Intervention) -> set[Mark]:
            return {*self._run("which package?", use).marks}

        blame = CheckPackages(self._packages, has, marks_with)
        return {
            each: blame.for_a_bump(mark)
            if answers[each].mine
            else blame.for_drift(mark)
            if answers[each].is_at_base
            else Blamed()
            for each, mark in self._marks.items()
        }

    def _findings(self, subject: Subject, answer: _Answer, culprits: Sequence[Hunk]) -> Findings:
        repeats, budget = self._marks[subject] in self._head.marks, self._experiments.budget
        why = budget.why_spent if budget.is_spent and answer.mine is None else answer.obstacle
        outside = None if repeats else self._head.run.observation.outside
        if needs := outside.needs[:MOST_NEEDS] if outside else ():
            why = f"{why}. {advice_on(needs)}"
        proof = Proof(
            head=Count(1, 1) if repeats else Count(),
            base=None if answer.mine is None else Count(int(answer.is_at_base), 1),
            culprits=tuple(each.place for each in culprits),
            runs=len(self._runs),
            stopped=sanitise(why, 700) or None,
            needs=tuple(map(sanitise, needs)),
        )
        return Findings(
            proof,
            answer.mine,
            repeats=repeats or None,
            fails_without_change=answer.is_at_base,
            whole_command=sanitise(self._command) if self._is_whole else "",
        )

    @cached_property
    def _head(self) -> CheckRun:
        return self._run("does the check repeat?")

    @cached_property
    def _base(self) -> CheckRun:
        return self._run("is it the change's?", self._undo_all)

    @cached_property
    def _gone(self) -> Counter[Mark]:
        """These are the base's findings that the change no longer has on the same line."""
        kept = Counter(map(self._lines.at_base, self._head.marks.elements()))
        gone = (mark for mark, n in self._base.marks.items() if n > kept[mark])
        return Counter(mark.anywhere for mark in gone)

    def _answer(self, subject: Subject) -> _Answer:
        mark = self._marks[subject]
        if mark not in self._head.marks:
            return _Answer(obstacle="the check did not give this finding in a copy of the checkout")
        old = self._lines.at_base(mark)
        if old and self._base.marks[old] >= self._head.marks[mark]:
            if mark.tool.reach is Reach.TESTS and _is_lower(self._head, self._base, mark):
                return _Answer(True, is_at_base=True)
            doubt = self._why_not_acquitted(subject, old)
            return _Answer(None if doubt else False, doubt and f"{_ALIKE} {doubt}", is_at_base=True)
        if mark.anywhere._replace(path=self._lines.old_path(mark.path)) in self._gone or (
            old in self._base.marks
        ):
            obstacle = "the base has such a finding too, in lines that the change edits"
            return _Answer(obstacle=obstacle, is_at_base=True)
        if self._is_settled(mark.tool):
            return _Answer(True)
        return _Answer(obstacle="with the change undone, the check did not run to its end")

    def _base_is_complete(self, tool: Tool) -> bool:
        """In a whole command, other findings of the tool may be those of an earlier step."""
        own = {mark for mark in self._base.marks if mark.tool is tool}
        if self._is_whole:
            own &= {self._lines.at_base(mark) for mark in self._head.marks}
        return self._base.is_complete(tool, has_run=bool(own))

    def _why_not_acquitted(self, subject: Subject, old: Mark) -> str:
        """Says how the change may still have brought about a finding that the base has too."""
        tool, check = old.tool, subject.test.check
        if not (old.path or tool.reach is Reach.TESTS):
            return "it names no file, so more may be wrong now"
        if tool.reach is Reach.TESTS and _figures_differ(self._head, self._base, old):
            return "with another figure"
        if setting := self._changed_setting:
            return f"the change touches `{setting}`, which may set the check's version or its rules"
        if self._undo_all.packages and (influence := outside_influence(self._base.run)):
            return influence
        is_direct = bool(check and check.is_direct) and not self._is_whole
        if tool.is_local and (is_direct or not self._lines.is_edited(subject.test.file)):
            return ""
        return self._doubt_about(tool)(old)

    @cached_property
    def _changed_setting(self) -> str:
        """Names a setting that the change touches. An earlier step may leave untracked files."""
        inputs = BuildInputs(self._change, [e.test for e in self._subjects], self._base.run)
        own = (file for file in self._change.files if file.old or file.path in self._tracked)
        mattering = (file for file in own if not inputs.leaves_checks_alone(file))
        paths = (path for file in mattering for path in (file.path, file.old_path))
        settings = (
            path
            for path in paths
            if role_of(path) in (Role.SETUP, Role.DEPENDENCIES) or may_configure_a_check(path)
            if path not in self._packages.at_base.restored
        )
        return next(iter(self._change.not_undoable), "") or next(settings, "")

    def _doubt(self, tool: Tool) -> Callable[[Mark], str]:
        """Makes sure that the tool read the base, and no build, cache or installed copy."""
        if not tool.is_local and (influence := outside_influence(self._base.run)):
            return lambda _: influence
        bare = self._base
        if not tool.is_local and (ignored := self._experiments.sandbox.ignored_files):
            removal = ReplaceFiles("without ignored files", dict.fromkeys(ignored))
            bare = self._run("do ignored files matter?", self._undo_all, removal)
        is_read = self._reads_the_copy(tool)

        def doubt(mark: Mark) -> str:
            if mark not in bare.marks or _figures_differ(bare, self._base, mark):
                return "only with files that git ignores, which may be built from the change"
            return "" if is_read else "nothing shows that the check read the base's version"

        return doubt

    def _reads_the_copy(self, tool: Tool) -> bool:
        """Breaks the changed sources that bear on the findings, to see whether the tool notices."""
        flagged = {mark.path for mark in self._base.marks if mark.tool is tool}
        edited = {each.file.old_path for each in self._change.hunks if each.file.old}
        languages = {language_of(path) for path in flagged if path}
        sources = {
            path
            for path in edited
            if not tool.is_local and role_of(path) is Role.PRODUCT
            if (language_of(path) in languages if languages else language_of(path).is_parsed)
        }
        if not (files := sources or edited & flagged):
            return True
        breakage = ReplaceFiles(f"sources broken for {tool.name}", dict.fromkeys(files, _GARBAGE))
        broken = self._run("does the check read the copy?", self._undo_all, breakage)
        if tool.reach is Reach.TESTS:
            return not _failed_tests(broken) <= _failed_tests(self._base)
        new = (mark for mark in broken.marks if mark not in self._base.marks)
        return any(mark.tool is tool and mark.path in files for mark in new)

    def _search(self, subject: Subject) -> Sequence[Hunk]:
        """Finds the hunks that bring about a finding which lies outside the change."""
        mark = self._marks[subject]
        if self._is_whole or not mark.path or self._lines.at_base(mark) is None:
            return ()

        def mends(hunks: Sequence[Hunk]) -> bool | None:
            run = self._run("which hunks?", UndoHunks.of(hunks))
            if run.run.was_cut:
                return None
            now, before = (each.marks_anywhere[mark.anywhere] for each in (run, self._head))
            return now < before and self._is_telling(run, mark.tool)

        known = next((each for each in self._culprits if len(each) == 1 and mends(each)), ())
        if known or len(self._culprits) >= _MOST_SEARCHES:
            return known
        nearest_first = sorted(self._change.hunks, key=lambda each: each.file.path != mark.path)
        self._culprits.append(hunks := minimise(nearest_first, mends))
        return () if len(hunks) > _MOST_CULPRITS or self._experiments.budget.is_spent else hunks

    def _hides_nothing(self, run: CheckRun, tool: Tool) -> bool:
        """Half of a change may have errors of its own, behind which a finding can vanish."""
        known = self._head.marks_anywhere + self._base.marks_anywhere
        has_nothing_new = all(each in known for each in run.marks_anywhere)
        return has_nothing_new and run.is_complete(tool, has_run=bool(run.marks))

    def _run(self, purpose: str, *more: Intervention) -> CheckRun:
        """Runs the command under these interventions, unless it already has."""
        if more not in self._runs:
            tools = {mark.tool for mark in self._marks.values()}
            is_audited = more == (self._undo_all,) and not all(each.is_local for each in tools)
            tests, paths = [each.test for each in self._subjects], self._paths
            self._runs[more] = run_check(
                self._experiments, purpose, self._command, tests, paths, more, is_audited=is_audited
            )
        return self._runs[more]


def _is_lower(one: CheckRun, other: CheckRun, floor: Mark) -> bool:
    """Says whether one run has less coverage than another, where both miss a floor."""
    pairs = zip(one.findings[floor], other.findings[floor], strict=False)
    return any(
        a.percent is not None and b.percent is not None and a.percent < b.percent for a, b in pairs
    )


def _figures_differ(one: CheckRun, other: CheckRun, mark: Mark) -> bool:
    """Says whether a floor has other figures in one run, except for a better percentage."""
    pairs = zip(one.findings[mark], other.findings[mark], strict=False)
    is_unclear = any(a.percent is None and a.message != b.message for a, b in pairs)
    return mark.tool.reach is Reach.TESTS and (is_unclear or _is_lower(one, other, mark))


def _failed_tests(run: CheckRun) -> set[tuple[str, str]]:
    failed = (each for each in run.run.observation.results if each.status is Status.FAILED)
    return {(each.id, each.error.message) for each in failed if each.names or each.file}


def _as_experiment(check: CheckRun) -> Experiment:
    run, status = check.run, check.run.observation.status
    label = ", ".join(each.label for each in run.request.interventions[1:]) or "with the change"
    failed = f"failed: {count(check.marks.total(), 'finding')}"
    outcome = "stopped" if status is None else failed if status else "passed"
    return Experiment(
        run.request.purpose, sanitise(label), 0, outcome, round(run.observation.seconds, 2)
    )
