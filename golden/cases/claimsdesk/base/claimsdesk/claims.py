from . import policy
from .errors import Forbidden, NotFound, WrongState


class Desk:
    def __init__(self, store):
        self.store = store

    def create(self, owner, category, cents, note=""):
        policy.check(category, cents)
        return self.store.insert(
            "INSERT INTO claims (owner, category, cents, note) VALUES (?, ?, ?, ?)",
            owner, category, cents, note,
        )

    def get(self, claim_id):
        rows = self.store.query("SELECT * FROM claims WHERE id = ?", claim_id)
        if not rows:
            raise NotFound(f"no claim {claim_id}")
        return rows[0]

    def listing(self, after=0, limit=50):
        return self.store.query(
            "SELECT * FROM claims WHERE id > ? ORDER BY id LIMIT ?", after, limit
        )

    def in_state(self, state):
        return self.store.query("SELECT * FROM claims WHERE state = ? ORDER BY id", state)

    def submit(self, claim_id, user):
        if self.get(claim_id)["owner"] != user:
            raise Forbidden("only its owner can submit a claim")
        self._move(claim_id, "draft", "submitted")

    def approve(self, claim_id, user):
        self._decide(claim_id, user, "approved")

    def reject(self, claim_id, user):
        self._decide(claim_id, user, "rejected")

    def mark_paid(self, claim_id):
        self._move(claim_id, "approved", "paid")

    def _decide(self, claim_id, user, state):
        if self.get(claim_id)["owner"] == user:
            raise Forbidden("you cannot decide your own claim")
        self._move(claim_id, "submitted", state, user)

    def _move(self, claim_id, old, new, decided_by=None):
        changed = self.store.update(
            "UPDATE claims SET state = ?, decided_by = coalesce(?, decided_by)"
            " WHERE id = ? AND state = ?",
            new, decided_by, claim_id, old,
        )
        if not changed:
            raise WrongState(f"claim {claim_id} is not {old}")
