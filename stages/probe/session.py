"""All the experiments of one run, under one budget of time."""

import dataclasses
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.git import Git, GitError
from ...sandbox.allowances import Allowances
from ...sandbox.janitor import workplace
from ...sandbox.local import LocalSandbox
from ...sandbox.settings import CannotRun, ProbeSettings
from ...schemas.bundle import Bundle
from ...schemas.change import Change, NoDiff
from ...schemas.ci import Ci
from ...schemas.proof import Findings, Proof
from ...schemas.run import RED, Failure, Status, TestResult, TestRun
from .case import Case
from .checks import study_checks
from .experiments import Experiments, Request, Subject
from .findings import count, findings_of, shared_with
from .fixes.trials import FixTrials
from .followers import followers
from .hunks import CutChange, NoChange, cut_change
from .interventions import UndoHunks
from .mainline import of_tests
from .mainline.commits import Mainline
from .outcomes import is_whole_run, kind_of_error
from .packages import PackageSource
from .questions import investigate
from .time_budget import TimeBudget

_MOST_AT_ONCE = 200
_MOST_CASES = 3  # of one group, after which its other tests are left alone
_MOST_EARLIER = 5000
_FEWEST_TO_SURVEY = 3  # kinds of error
_IN_PARALLEL = re.compile(r" (?:-n ?|--numprocesses[ =])\w")
_START_UP = 5  # seconds that a runner is taken to need before its first test


class ProbeSession(ExitStack):
    """It makes its sandbox at the first question, and removes it when it is closed."""

    def __init__(
        self,
        settings: ProbeSettings,
        checkout: Checkout,
        change: Change | NoDiff,
        run: TestRun,
        failures: Sequence[Failure],
        ci: Ci | None = None,
    ) -> None:
        super().__init__()
        self._ci = ci
        self._settings, self._checkout, self._change, self._run = settings, checkout, change, run
        places = [
            (r.tests, n) for r in run.reports for n, t in enumerate(r.tests) if t.status in RED
        ]
        self._places = {failure.id: place for failure, place in zip(failures, places, strict=True)}
        self._subjects = {
            name: Subject(name, tests[n]) for name, (tests, n) in self._places.items()
        }
        self._found: dict[str, Findings] = {}
        self._studied: set[str] = set()  # the failures whose error has had its turn
        self._limit = None if settings.seconds is None else TimeBudget(settings.seconds)
        self._cut_change = cache(self._cut)
        self._sandboxes: dict[Allowances, LocalSandbox | CannotRun] = {}  # None is tried twice.

    def study(self, alike: Sequence[Bundle]) -> dict[str, Findings]:
        """Returns the findings for failures with one error. Raises CannotRun if there are none."""
        names = [each.failure.id for each in alike]
        if alike[0].failure.test.check:
            return {name: self._of_checks[name] for name in names}
        experiments = self._experiments
        # A test that the change left alone has a result at the base, so it goes first.
        unexplained = (e for e in sorted(alike, key=_is_edited) if e.failure.id not in self._found)
        for bundle in islice(unexplained, _MOST_CASES):
            if experiments.log and not experiments.budget.affords(3):
                return self._without_time(names)
            if self._investigate(bundle, names).mine is None:
                break
        # Where the base has this error too, nothing may be inferred against the change.
        is_older = any(self._found[e].fails_without_change for e in names if e in self._found)
        proof = Proof(stopped="the experiments ran on another test with the same error")
        left = Findings(proof, fails_without_change=is_older)
        return {name: self._found.get(name, left) for name in names}

    @cached_property
    def fixes(self) -> FixTrials:
        return FixTrials(
            settings=self._settings,
            run=self._run,
            failures=self._subjects.values(),
            cut_change=self._cut_change,
            pinned=lambda package: self._packages.pinned(package),
            sandbox_under=self._sandbox_under,
        )

    def _sandbox_under(self, settings: ProbeSettings) -> LocalSandbox:
        if settings.allowances not in self._sandboxes:
            self._sandboxes[settings.allowances] = self._new_sandbox(settings)
        if isinstance(sandbox := self._sandboxes[settings.allowances], CannotRun):
            raise sandbox
        return sandbox

    @property
    def _sandbox(self) -> LocalSandbox | CannotRun:
        try:
            return self._sandbox_under(self._settings)
        except CannotRun as error:
            return error

    def _new_sandbox(self, settings: ProbeSettings) -> LocalSandbox | CannotRun:
        unmanaged = (e for e in self._run.reports if not any(test.venv for test in e.tests))
        prefixes = {each.prefix for each in unmanaged if each.prefix}
        prefixes = prefixes or {*filter(None, [settings.environment.get("VIRTUAL_ENV")])}
        settings = dataclasses.replace(settings, prefixes=tuple(prefixes))
        try:
            folder = self.enter_context(workplace())
            sandbox = LocalSandbox(settings, self._checkout, folder, self._first_run_began())
            return self.enter_context(closing(sandbox))
        except (OSError, GitError) as error:
            return CannotRun(f"the checkout could not be copied ({error})")
        except CannotRun as error:
            return error

    @cached_property
    def _experiments(self) -> Experiments:
        if isinstance(self._sandbox, CannotRun):
            raise self._sandbox
        settings, samples = self._settings, self._one_of_each_error()
        budget = self._limit or TimeBudget(None, len(samples) or 1, settings.first_run_seconds or 0)
        experiments = Experiments(self._sandbox, budget, settings.progress)
        # Two runs tell for all errors at once whether the change bears on them. If the time runs
        # out before an error's turn, that is its lead.
        if len(samples) >= _FEWEST_TO_SURVEY and isinstance(
            change := self._cut_change(), CutChange
        ):
            sides = ((), (UndoHunks.all_of(change.hunks),))
            list(experiments.run_each([Request("a first look", samples, each) for each in sides]))
        return experiments

    @cached_property
    def _of_checks(self) -> dict[str, Findings]:
        """These are the findings about all checks, which are studied at once."""
        if isinstance(self._sandbox, CannotRun):
            raise self._sandbox
        subjects = [each for each in self._subjects.values() if each.test.check]
        if isinstance(change := self._cut_change(), NoChange):
            return {each.id: Findings(Proof(stopped=change.reason)) for each in subjects}
        settings = self._settings
        # The default budget grows with the first run's length, which a quick check must not set.
        budget = self._limit or TimeBudget(None, first_run=settings.first_run_seconds or 0)
        experiments = Experiments(self._sandbox, budget, settings.progress)
        assert self._mainline
        return study_checks(
            subjects, settings.command, self._mainline, experiments, self._packages.of
        )

    @cached_property
    def _packages(self) -> PackageSource:
        sandbox, change = self._sandbox, self._cut_change()
        assert isinstance(sandbox, LocalSandbox)
        return PackageSource(
            self._settings, self._checkout, change, self._run, sandbox.read, sandbox.fetched
        )

    def _investigate(self, bundle: Bundle, alike: Sequence[str]) -> Findings:
        name, experiments = bundle.failure.id, self._experiments
        subject = self._subjects[name]
        first_run = len(experiments.log) if self._found else 0
        self._studied.update(alike)
        waiting = [each for each in self._one_of_each_error() if each.id not in self._studied]
        case = investigate(
            Case(
                subject,
                bundle,
                self._earlier(name),
                self._cut_change,
                self._settings,
                experiments,
                beside=self._beside(name),
                of_the_run=self._places[name][0],
                waiting=len(waiting),
                stored_trigger=bundle.analysis.trigger,
                packages=lambda: self._packages.of(subject.test),
            )
        )
        others = (each for each in self._unexplained([*alike, *self._subjects]) if each != subject)
        following = followers(case, [*others])
        origins = of_tests.origins(case, following, lambda: self._mainline)
        findings = findings_of(case, experiments.log[first_run:])
        within = self._settings.folder.relative_to(self._checkout.root).parts
        self._found[name] = findings = replace(findings, whole_folder="/".join(within))
        self._found |= {each.id: shared_with(each, case, findings) for each in following}
        self._found |= {e.id: origin.added_to(self._found[e.id]) for e, origin in origins.items()}
        return self._found[name]

    @cached_property
    def _mainline(self) -> Mainline | None:
        change, sandbox = self._cut_change(), self._sandbox
        if isinstance(change, NoChange) or isinstance(self._change, NoDiff):
            return None
        assert isinstance(sandbox, LocalSandbox)
        return Mainline(self._checkout, change, sandbox.copy, self._change.base or "")

    def _without_time(self, names: Sequence[str]) -> dict[str, Findings]:
        """Gives failures that had no turn whatever the first look showed of their error."""
        experiments, change = self._experiments, self._cut_change()
        proof, is_lead = Proof(stopped=experiments.budget.why_spent), False
        for subject in (self._subjects[name] for name in names):
            head = count(experiments.runs_of(subject, ()), subject)
            if head.failed and isinstance(change, CutChange):
                at_base = experiments.runs_of(subject, (UndoHunks.all_of(change.hunks),))
                base = count(at_base, subject)
                if is_lead := base.of > base.failed == 0:
                    proof = Proof(head, base, stopped=proof.stopped)
                    break
        if not is_lead and self._found.keys().isdisjoint(names):
            raise CannotRun(experiments.budget.why_spent)
        left = Findings(proof, mine=is_lead or None, is_lead=is_lead)
        return {name: self._found.get(name, left) for name in names}

    def _cut(self) -> CutChange | NoChange:
        git, change, root = self._checkout.git, self._change, self._checkout.root
        if isinstance(change, NoDiff):
            return NoChange(f"there is no change to undo: {change}")
        if not (isinstance(git, Git) and change.base_commit and git.resolve(change.base_commit)):
            return NoChange("undoing the change takes its base commit, which this checkout lacks")
        assert isinstance(self._sandbox, LocalSandbox)
        outputs = (each.resolve() for each in self._settings.outputs)
        inside = [each.relative_to(root).as_posix() for each in outputs if root in each.parents]
        return cut_change(self._checkout, change.base_commit, self._sandbox.copy, inside, self._ci)

    def _unexplained(self, names: Sequence[str]) -> Iterator[Subject]:
        """Yields the failed tests without findings that can share a process with others."""
        subjects = (self._subjects[e] for e in dict.fromkeys(names) if e not in self._found)
        fit = (
            each
            for each in subjects
            if each.test.status is Status.FAILED
            and not (is_whole_run(each.test) or each.test.is_unfinished or each.test.check)
        )
        return islice(fit, _MOST_AT_ONCE)

    def _one_of_each_error(self) -> tuple[Subject, ...]:
        by_error: dict[object, Subject] = {}
        for subject in self._unexplained([*self._subjects]):
            by_error.setdefault(kind_of_error(subject.test), subject)
        return tuple(by_error.values())

    def _earlier(self, name: str) -> list[TestResult]:
        """Returns the tests that ran before it in its process, in their order."""
        tests, place = self._places[name]
        before = (each for each in tests[:place] if each.worker == tests[place].worker)
        ran = [each for each in before if each.names and each.status is not Status.SKIPPED]
        return ran[-_MOST_EARLIER:]

    def _beside(self, name: str) -> list[TestResult]:
        """Returns the tests that other workers ran, or may have, where the report names none."""
        tests, place = self._places[name]
        test = tests[place]
        if not (test.worker or _IN_PARALLEL.search(self._settings.command)):
            return []
        others = (e for e in tests if e is not test and (not e.worker or e.worker != test.worker))
        return [each for each in others if each.names and each.status is not Status.SKIPPED]

    def _first_run_began(self) -> float:
        """Where whyred did not start the run, the time is reckoned back from its reports."""
        if snapshot := self._settings.snapshot:
            return snapshot.time
        ended = time.time()
        for report in self._run.reports:
            with suppress(OSError):
                ended = min(ended, Path(report.name).stat().st_mtime)
        took = sum(test.seconds for report in self._run.reports for test in report.tests)
        return ended - (self._settings.first_run_seconds or took + _START_UP)


def _is_edited(bundle: Bundle) -> bool:
    test = bundle.test
    return bool(test) and any(
        each.hunk.overlaps(test.path, test.start, test.end) for each in bundle.hunks
    )
