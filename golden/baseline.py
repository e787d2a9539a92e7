"""Classifies by a few obvious heuristics. It is frozen, so that gains stay comparable."""

import re

from ..schemas.bundle import Bundle
from ..schemas.change import Role
from ..schemas.run import Status
from ..schemas.verdict import Determinism, Owner, Verdict

NAME = "baseline"
_ENVIRONMENT = re.compile(
    r"ECONN|ENOENT|EADDR|ENOSPC|Connection|No module named|Cannot find module|not found|killed",
    re.IGNORECASE,
)
_TIMING = re.compile(r"timeout|timed out", re.IGNORECASE)


def judge(bundle: Bundle) -> Verdict:
    test = bundle.failure.test
    changed = {each.hunk.role for each in bundle.diff.hunks} if bundle.diff else set[Role]()
    flaky = test.status is Status.FLAKY or bundle.analysis.flakiness > 0.2
    if _ENVIRONMENT.search(test.error.message):
        owner = Owner.ENVIRONMENT
    elif flaky or _TIMING.search(test.error.message) or Role.PRODUCT not in changed:
        owner = Owner.TEST_CODE
    else:
        owner = Owner.APP_CODE
    determinism = Determinism.INTERMITTENT if flaky else Determinism.DETERMINISTIC
    return Verdict(owner, determinism, 0.7 if bundle.analysis.has_history else 0.5, "", (), NAME)
