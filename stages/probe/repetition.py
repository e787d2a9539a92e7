"""Does it repeat? Alone, after other tests, in the whole run, or under some hash seeds?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...schemas.run import Status, TestResult
from ..shared.runners import runner_named
from ..shared.text import shorten
from .outcomes import Outcome, Seen, is_whole_run
from .permit import Stop
from .rig import Setup
from .search import shrink
from .subject import HEAD, REPEATS, Flaky, Subject

_RUNS_OF_A_FLAKE = 6


def reproduce(subject: Subject, earlier: Sequence[TestResult]) -> None:
    """Find the smallest setup in which it fails. Raises Flaky where there is none."""
    if _fails(subject, Setup(), "does it fail alone?"):
        return
    alone = subject.heads[:]
    if earlier and _fails(subject, Setup(earlier, collects_all=True), "does it fail after others?"):
        _narrow_order(subject, alone)
        return
    if not is_whole_run(subject.test):
        if (subject.bench.permit.first_run_seconds or 0) > subject.bench.seconds_left:
            raise Stop("there is no time to run it among all the other tests")
        if _fails(subject, Setup(runs_all=True), "does it fail in the whole run?"):
            _check_alone(subject, alone)
            return
    raise Flaky


def count_failures(subject: Subject) -> None:
    """Of a test that has passed. One that has never failed here gets fewer runs."""
    while len(subject.heads) < (
        _RUNS_OF_A_FLAKE if subject.failure else REPEATS + 1
    ) and subject.bench.affords(2):
        with suppress(Flaky):
            subject.repeat("how often does it fail?")
        subject.failure = next(
            (seen for _, seen in subject.heads if seen.status is Status.FAILED), None
        )


def pin_hash_seed(subject: Subject) -> bool:
    """Whether one seed always fails and another always passes. If so, keep the one that fails."""
    seeds = {seen.status: seed for seed, seen in subject.heads}
    if len(seeds) < 2 or not (
        subject.bench.varies_hash_seed and runner_named(subject.test.runner).has_hash_seed
    ):
        return False
    for status, seed in [*seeds.items()] * REPEATS:
        setup = replace(subject.setup, hash_seed=seed)
        if subject.run("does the hash seed decide?", HEAD, setup).status is not status:
            return False
    subject.setup, subject.is_seed_pinned = (
        replace(subject.setup, hash_seed=seeds[Status.FAILED]),
        True,
    )
    return True


def _fails(subject: Subject, setup: Setup, purpose: str) -> bool:
    bench, test = subject.bench, subject.test
    seen = subject.run(
        purpose, HEAD, replace(setup, watches=not setup.runs_all and bool(test.names))
    )
    if not bench.is_hooked and not is_whole_run(test):
        said = f" (`{shorten(seen.sample, 120)}`)" if seen.sample else ""
        raise Stop(f"the command started no runner that whyred can steer{said}")
    if seen.status is None:
        raise Stop("the command did not run this test in the copy")
    if seen.status is Status.PASSED:
        subject.heads.append((setup.hash_seed, seen))
        return False
    if not seen.resembles(test):
        lacks = "".join(f", which lacks `{each}`" for each in bench.scratch.left_out[:1])
        raise Stop(f"it fails with another error in the copy{lacks}: `{shorten(seen.sample, 150)}`")
    subject.setup, subject.heads, subject.failure = setup, [(setup.hash_seed, seen)], seen
    return True


def _narrow_order(subject: Subject, alone: list[tuple[int, Seen]]) -> None:
    def fails_with(setup: Setup) -> bool:
        return subject.outcome("after which tests?", HEAD, setup) is Outcome.SAME_ERROR

    _check_alone(subject, alone)
    if fails_with(Setup(subject.setup.before)):
        subject.setup = Setup(subject.setup.before)
    elif fails_with(Setup(collects_all=True)):  # Loading some other file of tests is enough.
        subject.setup = Setup(collects_all=True)
    for before in shrink(
        subject.setup.before, lambda some: fails_with(replace(subject.setup, before=some))
    ):
        subject.setup = replace(subject.setup, before=before)


def _check_alone(subject: Subject, alone: list[tuple[int, Seen]]) -> None:
    """One pass alone and one failure among others may be mere chance."""
    for _ in range(REPEATS - 1):
        setup = subject.with_new_seed(Setup())
        alone.append(
            (setup.hash_seed, seen := subject.run("does it still pass alone?", HEAD, setup))
        )
        if seen.status is Status.FAILED:
            subject.setup, subject.heads = Setup(), alone
            raise Flaky
