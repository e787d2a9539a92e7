from claimsdesk.payouts import pay_approved
from claimsdesk.worker import Worker

from .support import ANA, BEN, CHO, approved


def test_a_job_has_a_result(worker):
    job = worker.submit(sum, [1, 2, 3])
    assert job.wait(5)
    assert job.result == 6


def test_the_queue_carries_on_after_an_error(worker):
    worker.submit(int, "n/a")
    good = worker.submit(int, "42")
    worker.drain(timeout=1.5)
    assert good.result == 42


def test_a_payout_run_pays_approved_claims(desk, worker, bank):
    approved(desk, ANA)
    approved(desk, BEN, cents=2200)
    pay_approved(desk, worker, bank)
    worker.drain(timeout=5)
    assert sorted(bank.transfers) == [(ANA, 1840), (BEN, 2200)]


def test_shutting_down_during_a_payout_run(desk, bank):
    worker = Worker()
    for owner in (ANA, BEN, CHO):
        approved(desk, owner)
    jobs = pay_approved(desk, worker, bank)
    assert jobs[0].wait(5)
    worker.stop()
    assert len(desk.in_state("paid")) == 3
