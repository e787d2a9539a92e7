def pay_approved(desk, worker, bank):
    """Queues a transfer for each approved claim, and returns the jobs."""
    return [worker.submit(_pay, desk, bank, claim) for claim in desk.in_state("approved")]


def _pay(desk, bank, claim):
    reference = bank.transfer(claim["owner"], claim["cents"])
    desk.mark_paid(claim["id"])
    return reference
