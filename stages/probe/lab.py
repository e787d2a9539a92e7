"""All the experiments of one run, under one budget of time."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from subprocess import CalledProcessError
from time import monotonic

from msgspec.structs import replace

from ...schemas.bundle import Bundle
from ...schemas.change import Change
from ...schemas.proof import Count, Findings, Proof
from ...schemas.run import RED, Failure, Status, TestResult, TestRun
from ..shared.checkout.change import NoDiff
from ..shared.checkout.files import Checkout
from ..shared.checkout.git import Git, GitError
from ..shared.checkout.janitor import workplace
from . import acquittal
from .bench import Bench, Setup, Version
from .investigation import Investigation, base_of, without
from .outcomes import Outcome, Seen, is_whole_run
from .permit import Permit, Stop
from .pieces import Pieces

_MOST_AT_ONCE = 200
_MOST_LEADS = 3  # of one group, after which its other tests are left alone
_MOST_EARLIER = 5000


class Lab(ExitStack):
    """Its scratch copy is made at the first question, and removed when it is closed."""

    def __init__(
        self,
        permit: Permit,
        checkout: Checkout,
        change: Change | NoDiff,
        run: TestRun,
        failures: Sequence[Failure],
    ) -> None:
        super().__init__()
        self._permit, self._checkout, self._change = permit, checkout, change
        # Tests are selected by their names as reported, since those of failures are redacted.
        places = [
            (r.tests, n) for r in run.reports for n, t in enumerate(r.tests) if t.status in RED
        ]
        self._places = {failure.id: place for failure, place in zip(failures, places, strict=True)}
        self._found: dict[str, Findings] = {}

    def study(self, alike: Sequence[Bundle]) -> dict[str, Findings]:
        """The findings for failures with one error. Raises Stop if none could be probed."""
        for _ in range(_MOST_LEADS):
            lead = next((each for each in alike if each.failure.id not in self._found), None)
            if lead is None:
                break
            if self._bench.experiments and not self._bench.affords(3):
                if any(each.failure.id in self._found for each in alike):
                    break
                raise Stop(f"the {self._permit.seconds:g} seconds of `--probe-seconds` ran out")
            if self._investigate(lead, [each.failure.id for each in alike]).mine is None:
                break
        left = Findings(Proof(stopped="other tests with this error were probed in its place"))
        return {each.failure.id: self._found.get(each.failure.id, left) for each in alike}

    @cached_property
    def _bench(self) -> Bench:
        deadline = monotonic() + self._permit.seconds
        if not self._permit.folder.is_relative_to(self._checkout.root):
            raise Stop("the command runs outside the checkout, so it can't run in a copy")
        try:
            return Bench(self._permit, self._checkout, self.enter_context(workplace()), deadline)
        except (OSError, GitError, CalledProcessError) as error:
            raise Stop(f"the checkout could not be copied ({error})") from error

    @cached_property
    def _pieces(self) -> Pieces | Stop:
        git, change, root = self._checkout.git, self._change, self._checkout.root
        if isinstance(change, NoDiff):
            return Stop(f"there is no change to undo: {change}")
        if (
            not isinstance(git, Git)
            or not change.base_commit
            or not git.resolve(change.base_commit)
        ):
            return Stop("undoing the change takes its base commit, which this checkout lacks")
        outputs = (each.resolve() for each in self._permit.outputs)
        inside = [each.relative_to(root).as_posix() for each in outputs if root in each.parents]
        return Pieces(git, change.base_commit, self._bench.scratch, inside)

    def _investigate(self, lead: Bundle, alike: Sequence[str]) -> Findings:
        name = lead.failure.id
        first_run = len(self._bench.experiments)
        case = Investigation(self._bench, self._pieces, lead, self._test(name), self._earlier(name))
        case.run()
        self._found[name] = found = case.findings()
        shared: dict[str, Proof] = {}
        if (
            case.setup == Setup()
            and isinstance(self._pieces, Pieces)
            and not is_whole_run(self._test(name))
        ):
            with suppress(Stop):
                if case.culprits:
                    shared = self._mended_alike(
                        without(case.culprits), found.proof, [*alike, *self._places]
                    )
                elif case.mine is False:
                    shared = self._acquitted_alike(self._pieces, lead, found.proof, alike)
        experiments = tuple(self._bench.experiments[first_run:])
        self._found[name] = replace(
            found, experiments=experiments, proof=replace(found.proof, runs=len(experiments))
        )
        for other, proof in shared.items():
            self._found[other] = Findings(
                replace(proof, runs=len(experiments)), case.mine, True, launch=found.launch
            )
        return found

    def _mended_alike(
        self, version: Version, proof: Proof, names: Sequence[str]
    ) -> dict[str, Proof]:
        """The other failures that pass with the same culprits undone, and fail without, twice."""
        names = self._open(names)
        for side in (version, Version()) * 2:
            seen = (
                self._bench.run(
                    "do its other tests follow?", [*map(self._test, names)], side, Setup()
                )
                if names
                else []
            )
            names = [
                name
                for name, each in zip(names, seen, strict=True)
                if (
                    each.status is Status.PASSED
                    if side is version
                    else each.status is Status.FAILED and each.resembles(self._test(name))
                )
            ]
        return dict.fromkeys(names, replace(proof, head=Count(2, 2), base=None))

    def _acquitted_alike(
        self, pieces: Pieces, lead: Bundle, proof: Proof, alike: Sequence[str]
    ) -> dict[str, Proof]:
        """The others that meet the same conditions, each by its own outcomes."""
        tests = {name: self._test(name) for name in self._open(alike)}
        if not tests:
            return {}

        def run(version: Version) -> dict[str, Seen]:
            return dict(
                zip(
                    tests,
                    self._bench.run(
                        "do its other tests follow?", [*tests.values()], version, Setup()
                    ),
                    strict=True,
                )
            )

        heads, again, bases = run(Version()), run(Version()), run(base_of(pieces.all))
        controls = [
            run(version)
            for _, version in acquittal.controls(pieces, self._bench, lead.failure.test)
        ]
        return {
            name: replace(proof, head=Count(2, 2), base=Count(1, 1))
            for name, head in heads.items()
            if head.status is Status.FAILED
            and head.resembles(tests[name])
            and again[name].against(head) is bases[name].against(head) is Outcome.SAME_ERROR
            and acquittal.is_same_failure(bases[name], [head, again[name]])
            and all(each[name].against(head) is Outcome.OTHER_ERROR for each in controls)
        }

    def _open(self, names: Sequence[str]) -> list[str]:
        """Those not yet explained that can share a process with others."""
        tests = {name: self._test(name) for name in names if name not in self._found}
        fit = (
            n
            for n, t in tests.items()
            if t.status is Status.FAILED and not (is_whole_run(t) or t.is_unfinished)
        )
        return list(fit)[:_MOST_AT_ONCE]

    def _test(self, name: str) -> TestResult:
        tests, place = self._places[name]
        return tests[place]

    def _earlier(self, name: str) -> list[TestResult]:
        """The tests that ran before it in its process, in their order."""
        tests, place = self._places[name]
        before = [each for each in tests[:place] if each.worker == tests[place].worker]
        return [each for each in before if each.names and each.status is not Status.SKIPPED][
            -_MOST_EARLIER:
        ]
