"""Takes one part of the evidence out of a bundle, and finds its signals anew."""

from collections.abc import Callable

from msgspec.structs import replace

from ..schemas.analysis import Origin, Precedent, Rerun
from ..schemas.bundle import Bundle
from ..schemas.run import Error, Status
from ..schemas.state import Bundled
from ..stages.triage.rules import weigh
from .trial import Trial


def _history(bundle: Bundle) -> Bundle:
    analysis = replace(
        bundle.analysis,
        has_history=False,
        origin=Origin.UNKNOWN,
        outcomes="",
        precedent=Precedent(),
    )
    return replace(
        bundle, analysis=replace(analysis, flakiness=0, streak=0, earlier_errors=(), slowdown=None)
    )


def _retries(bundle: Bundle) -> Bundle:
    test = replace(
        bundle.failure.test, status=Status.FAILED, attempts=1, errors=bundle.failure.test.errors[:1]
    )
    failure = replace(bundle.failure, test=test, reruns=())
    return replace(
        bundle,
        failure=failure,
        analysis=replace(bundle.analysis, rerun=Rerun.NONE, failed_reruns=0),
    )


def _stack(trial: Trial) -> Bundle:
    """Bundles the failure again without its stack, which also ranks hunks and seeds the reach."""
    failure = trial.value.failure
    test = replace(failure.test, errors=tuple(Error(each.message) for each in failure.test.errors))
    return trial.bundler.bundle(replace(failure, test=test), trial.value.analysis)


_REMOVALS: dict[str, Callable[[Bundle], Bundle]] = {
    "history": _history,
    "retries": _retries,
    "the test's source": lambda b: replace(b, test=None, helpers=()),
    "product code": lambda b: replace(b, product=()),
    "the diff": lambda b: replace(b, diff=None),
    "commit messages": lambda b: replace(b, diff=b.diff and replace(b.diff, messages=())),
    "earlier tests": lambda b: replace(b, neighbours=(), failure=replace(b.failure, earlier=())),
}
_STACK = "the stack"
PARTS = (_STACK, *_REMOVALS)


def without(part: str, trial: Trial) -> Bundled:
    return weigh(_stack(trial) if part == _STACK else _REMOVALS[part](trial.value.bundle))
