"""Which package? Earlier versions are put back until the test passes.

After a *bump* they are the base's, and the failure is the change's. After *drift*, where a new
release came in through a range that nobody edited, they are those of an earlier day. Whose failure
that is remains for the base to tell.
"""

from collections.abc import Sequence
from dataclasses import replace

from ....ecosystems.packages import Swap
from ....ecosystems.roles import role_of
from ....schemas.change import Role
from ....schemas.run import Status
from ..case import Case, Finding
from ..hunks import NoChange
from ..interventions import UndoHunks
from ..outcomes import Outcome
from ..package_search import PackageSearch, bumps_beside
from ..packages import UsePackages


def ask_before_the_hunks(case: Case) -> Finding | None:
    """Fetching takes time, so packages come first only where there is nothing else to suspect."""
    if isinstance(change := case.change(), NoChange):
        return after_drift(case)
    is_only_a_bump = all(role_of(each.file.path) is Role.DEPENDENCIES for each in change.hunks)
    return after_a_bump(case) if is_only_a_bump else None


def after_a_bump(case: Case) -> Finding | None:
    if not _is_open(case) or isinstance(change := case.change(), NoChange):
        return None
    base = case.packages().at_base
    found = replace(case.found, base_packages=base.interventions, unfetched=base.gap)
    if blamed := _blame(replace(case, found=found), base.swaps, is_drift=False):
        return replace(blamed, mine=True) if blamed.packages else blamed
    # The change may have adapted its code to the new versions, though not all of it.
    whole = UndoHunks.all_of(change.hunks, base.interventions)
    if base.swaps and case.outcome("is it the change's?", whole) is Outcome.PASSED:
        proof = case.contrast(passing=(whole,))
        return replace(found, mine=True, proofs=(*found.proofs, proof)) if proof.proved else found
    return found


def after_drift(case: Case) -> Finding | None:
    if not _is_open(case) or case.found.provocation or not case.settings.may_fetch:
        return None
    if _is_absent_at_base(case):  # A new test never passed with earlier packages.
        return None
    upgrades = case.bundle.analysis.upgrades if case.bundle.analysis else ()
    found = case.found
    for earlier in case.packages().earlier(upgrades):
        found = replace(found, unfetched=found.unfetched or earlier.gap)
        found = _blame(replace(case, found=found), earlier.swaps, is_drift=True) or found
        if found.packages or case.experiments.budget.is_spent:
            break
    return found


def _is_absent_at_base(case: Case) -> bool:
    if isinstance(change := case.change(), NoChange):
        return False
    base = case.base_of(change)
    return case.outcome("is it the change's?", base) is Outcome.DID_NOT_RUN


def _is_open(case: Case) -> bool:
    found, budget = case.found, case.experiments.budget
    return case.is_steady and found.mine is None and not (found.packages or budget.is_spent)


def _blame(case: Case, swaps: Sequence[Swap], *, is_drift: bool) -> Finding | None:
    search = PackageSearch(case.packages(), lambda use: case.outcome("which package?", use))
    error, found = case.test.error, case.found
    files = filter(None, map(case.experiments.sandbox.read, {case.test.file, *case.ran} - {""}))
    source = b"\n".join(each.data for each in files).decode(errors="replace")
    if not (culprits := search.fewest(swaps, f"{error.message}\n{error.stack}", source)):
        return replace(found, unfetched=search.gap) if search.gap else None
    use = case.packages().use(frozenset(culprits))
    proof = case.contrast(passing=(use,))
    if not proof.proved:
        return None
    return replace(
        found,
        packages=_as_green_as(case, use).described(culprits, seeks_release=is_drift),
        harmless_bumps=0 if is_drift else bumps_beside(culprits, swaps),
        proofs=(*found.proofs, proof),
        unfetched="",
    )


def _as_green_as(case: Case, proved: UsePackages) -> PackageSearch:
    """A release with which a file loads again is no good one if the file's tests then fail."""

    def failures(use: UsePackages) -> set[str]:
        results = (each for run in case.runs(use) for each in run.observation.results)
        return {each.id for each in results if each.status is Status.FAILED}

    def outcome(use: UsePackages) -> Outcome:
        found = case.outcome("which release?", use)
        is_worse = found is Outcome.PASSED and not failures(use) <= failures(proved)
        return Outcome.OTHER_ERROR if is_worse else found

    return PackageSearch(case.packages(), outcome)
