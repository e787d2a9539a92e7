"""Defines what may have become of a failure, and which failures must be fixed."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ....sandbox.allowances import flags_for
from ....schemas.run import Status
from ....schemas.triage import Entry
from ..experiments import Run


class Standing(Enum):
    FIXED = "Fixed"
    STILL_FAILS = "Still fails"
    FAILS_OTHERWISE = "Fails with another error"
    HIDDEN = "Only hidden by a longer sleep"
    SILENCED = "No longer tested"
    UNCHECKED = "Could not be checked"


class Judgement(NamedTuple):
    standing: Standing
    why: str = ""  # in whole sentences

    def also(self, sentence: str) -> "Judgement":
        return self._replace(why=f"{self.why} {sentence}".strip())


class Verified(NamedTuple):
    entry: Entry
    judgement: Judgement
    excuse: str = ""  # why it need not be fixed

    @property
    def is_due(self) -> bool:
        return self.judgement.standing is not Standing.FIXED and not self.excuse


def unchecked(why: str) -> Judgement:
    return Judgement(Standing.UNCHECKED, f"{why[:1].upper()}{why[1:]}.")


def refusals(run: Run) -> str:
    """Returns a sentence on what the sandbox refused a run, if it refused anything."""
    needs = run.observation.outside.needs if run.observation.outside else ()
    if not needs:
        return ""
    return f"The sandbox refused it something. If it may use that, pass `{flags_for(needs)}`."


def with_excuses(verified: Sequence[Verified]) -> list[Verified]:
    """Excuses what was never the change's to fix, for as long as it is left as it was.

    Whoever mends their own failures must be able to get to the end. But where a run has only such
    failures, one can only be asking about them, so none is excused.
    """
    if all(_excuse(each.entry) for each in verified):
        return list(verified)
    as_it_was = (Standing.STILL_FAILS, Standing.UNCHECKED)
    return [
        each._replace(excuse=_excuse(each.entry)) if each.judgement.standing in as_it_was else each
        for each in verified
    ]


def _excuse(entry: Entry) -> str:
    if entry.known:
        return "a known issue"
    if entry.mine is False:
        return "not this change's"
    return "passed on a retry" if entry.status is Status.FLAKY and not entry.mine else ""
