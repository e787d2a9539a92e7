import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimsdesk.errors import Forbidden, WrongState

from .support import ANA, BEN, CHO, submitted


def test_approving_records_who_did_it(desk):
    claim_id = submitted(desk)
    desk.approve(claim_id, BEN)
    assert desk.get(claim_id)["decided_by"] == BEN


def test_only_the_owner_submits(desk):
    with pytest.raises(Forbidden):
        desk.submit(desk.create(ANA, "meals", 900), BEN)


def test_a_draft_cannot_be_approved(desk):
    with pytest.raises(WrongState):
        desk.approve(desk.create(ANA, "meals", 900), BEN)


def test_paging_through_claims(desk):
    ids = [desk.create(ANA, "meals", 500 + n) for n in range(5)]
    first = desk.listing(limit=3)
    second = desk.listing(after=first[-1]["id"], limit=3)
    assert [claim["id"] for claim in first + second] == ids


def test_two_reviewers_one_decision(desk):
    claim_id = submitted(desk)
    together = threading.Barrier(2, timeout=5)

    def decide(action, user):
        together.wait()
        try:
            action(claim_id, user)
        except WrongState:
            return "refused"
        return "accepted"

    with ThreadPoolExecutor(2) as pool:
        outcomes = sorted(pool.map(decide, [desk.approve, desk.reject], [BEN, CHO]))
    assert outcomes == ["accepted", "refused"]
