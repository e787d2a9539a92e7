"""The history, the experiments and the quarantine agree on what the same error is."""

import pytest

from whyred.history.flakes import FlakesAndBreaks, Result
from whyred.history.likeness import same_errors
from whyred.history.precedent import PastResult, precedent
from whyred.plumbing.same_error import steady_parts, without_incidentals
from whyred.schemas.analysis import Course, ErrorKeys
from whyred.schemas.history import PastError
from whyred.schemas.run import Status
from whyred.stages.probe.outcomes import Outcome, Seen

SAME = [
    ("no session Xk9fQ2LmZpR7", "no session Bv3nT8cWqY1z"),
    ("the voucher expired on Mon, 3 Mar", "the voucher expired on Fri, 14 Nov"),
    ("<Cart at 0x7f3a9c0012d0> is empty", "<Cart at 0x7f11ab3fe410> is empty"),
    ("cannot open /tmp/tmpqwertyui", "cannot open /tmp/tmpasdfghjk"),
    ("unknown keys {'size', 'colour'}", "unknown keys {'colour', 'size'}"),
    ("timed out after 31 ms", "timed out after 207 ms"),
]
DIFFERENT = [
    ("KeyError: 'size'", "KeyError: 'colour'"),
    ("no attribute getUserName", "no attribute getUserRole"),
    ("GET /api/users/1 failed", "GET /api/orders/1 failed"),
]


@pytest.mark.parametrize(("one", "other"), SAME + DIFFERENT)
def test_the_history_and_an_experiment_judge_two_messages_alike(one, other):
    today = ErrorKeys("", one, one, signature="new", site="here", cluster="")
    in_history = same_errors(today, [PastError("old", "here", other, (1,))], moved=False)
    in_experiment = Seen(Status.FAILED, one).against(Seen(Status.FAILED, other))
    is_same = (one, other) in SAME
    assert (bool(in_history), in_experiment is Outcome.SAME_ERROR) == (is_same, is_same)


def test_a_compared_value_is_not_incidental():
    assert without_incidentals("0x10 != 0x20 on 3 Mar") == "0x10 != 0x20 on 3 Mar"


def test_a_quarantine_leaves_out_a_date_and_a_token_without_digits():
    parts = steady_parts("session XkfQLmZpRwTb expired on Mon, 3 Mar at noon")
    assert parts == ["session ", " expired on ", " at noon"]


@pytest.mark.parametrize(
    ("outcomes", "commits", "is_flake"),
    [
        ("PFPFP", "abcde", True),
        ("PPRPP", "abcde", True),
        ("PPFPP", "abccd", True),
        ("PPFPP", "abcde", False),
        ("FFPFP", "aabcd", False),  # The first failure survived a rerun.
        ("PFFFP", "aabcd", False),  # Something outside the commit broke it for a while.
    ],
)
def test_the_triage_and_the_health_page_agree_on_a_flake(outcomes, commits, is_flake):
    runs = [PastResult(o, commit, o != "P") for o, commit in zip(outcomes, commits, strict=True)]
    in_triage = precedent(runs, is_current=True, at_base=()).course is Course.ON_AND_OFF
    results = [Result(n, run.outcome, run.commit, 0) for n, run in enumerate(runs)]
    assert (in_triage, FlakesAndBreaks(results).is_flaky) == (is_flake, is_flake)
