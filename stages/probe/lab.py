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
from . import followers
from .attribution import Attribution, without
from .bench import Bench
from .investigation import Investigation
from .outcomes import is_whole_run
from .permit import Permit, Stop
from .pieces import Pieces
from .rig import Setup
from .subject import Subject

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
        self._pieces: dict[str, Pieces] = {}

    def study(self, alike: Sequence[Bundle]) -> dict[str, Findings]:
        """The findings for failures with one error. Raises Stop if none could be probed."""
        names = [each.failure.id for each in alike]
        # A test that the change left alone has a result at the base.
        leads = (
            each for each in sorted(alike, key=_is_edited) if each.failure.id not in self._found
        )
        for _, lead in zip(range(_MOST_LEADS), leads, strict=False):
            if self._bench.experiments and not self._bench.affords(3):
                if self._found.keys().isdisjoint(names):
                    raise self._bench.out_of_time()
                break
            if self._investigate(lead, names).mine is None:
                break
        left = Findings(Proof(stopped="another test with this error was probed in its place"))
        return {name: self._found.get(name, left) for name in names}

    @cached_property
    def _bench(self) -> Bench:
        deadline = monotonic() + self._permit.seconds
        if not self._permit.folder.is_relative_to(self._checkout.root):
            raise Stop("the command runs outside the checkout, so it can't run in a copy")
        try:
            return Bench(self._permit, self._checkout, self.enter_context(workplace()), deadline)
        except (OSError, GitError, CalledProcessError) as error:
            raise Stop(f"the checkout could not be copied ({error})") from error

    def _since(self, commit: str = "") -> Pieces:
        """What has changed since a commit or, without one, since the base."""
        git, change, root = self._checkout.git, self._change, self._checkout.root
        if isinstance(change, NoDiff):
            raise Stop(f"there is no change to undo: {change}")
        if commit not in self._pieces:
            if not isinstance(git, Git) or not (
                change.base_commit and git.resolve(change.base_commit)
            ):
                raise Stop("undoing the change takes its base commit, which this checkout lacks")
            outputs = (each.resolve() for each in self._permit.outputs)
            inside = [each.relative_to(root).as_posix() for each in outputs if root in each.parents]
            self._pieces[commit] = Pieces(
                git, commit or change.base_commit, self._bench.scratch, inside
            )
        return self._pieces[commit]

    def _investigate(self, lead: Bundle, alike: Sequence[str]) -> Findings:
        name = lead.failure.id
        case = Investigation(Subject(self._bench, self._test(name)))
        case.run(
            self._earlier(name),
            lambda subject: Attribution(subject, lead, self._since(), self._since),
        )
        self._found[name] = found = case.findings()
        same: list[str] = []
        if (
            case.attribution
            and case.subject.setup == Setup()
            and not is_whole_run(case.subject.test)
        ):
            with suppress(Stop):
                if culprits := case.attribution.culprits:
                    same = followers.mended(
                        self._bench, self._open([*alike, *self._places]), without(culprits)
                    )
                elif found.mine is False:
                    same = followers.acquitted(
                        self._bench,
                        self._open([*alike, *self._places]),
                        self._since(),
                        case.attribution.controls,
                    )
        self._found[name] = found = case.findings()
        base = Count(1, 1) if found.mine is False else None
        shared = replace(
            found, proof=replace(found.proof, head=Count(2, 2), base=base), experiments=()
        )
        self._found |= dict.fromkeys(same, shared)
        return found

    def _open(self, names: Sequence[str]) -> dict[str, TestResult]:
        """The failed tests not yet explained that can share a process with others."""
        tests = (
            (name, self._test(name)) for name in dict.fromkeys(names) if name not in self._found
        )
        fit = [
            (n, t)
            for n, t in tests
            if t.status is Status.FAILED and not (is_whole_run(t) or t.is_unfinished)
        ]
        return dict(fit[:_MOST_AT_ONCE])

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


def _is_edited(bundle: Bundle) -> bool:
    test = bundle.test
    return bool(test) and any(
        each.hunk.overlaps(test.path, test.start, test.end) for each in bundle.hunks
    )
