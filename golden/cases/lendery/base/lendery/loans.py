from datetime import date

from . import catalog, fines, holds
from .errors import NotFound, Refused
from .policy import due_date, policy


def get(store, loan_id):
    loan = store.row("select * from loans where id = ?", loan_id)
    if loan is None:
        raise NotFound(f"no loan {loan_id}")
    return loan


def check_out(store, title_id, member_id, today):
    with store.lock:
        held = store.count("select count(*) from loans where member_id = ? and returned is null", member_id)
        if held >= policy.max_loans:
            raise Refused("loan limit reached")
        if catalog.available(store, title_id) < 1:
            raise Refused("no copy on the shelf")
        loan_id = store.write(
            "insert into loans (title_id, member_id, due) values (?, ?, ?)",
            title_id, member_id, due_date(today).isoformat(),
        )
    return get(store, loan_id)


def renew(store, loan_id):
    with store.lock:
        loan = get(store, loan_id)
        if loan["renewals"] >= policy.max_renewals:
            raise Refused("no renewals left")
        if holds.queue(store, loan["title_id"]):
            raise Refused("another member is waiting")
        due = due_date(date.fromisoformat(loan["due"]))
        store.write("update loans set due = ?, renewals = renewals + 1 where id = ?", due.isoformat(), loan_id)
    return get(store, loan_id)


def check_in(store, loan_id, today):
    """Close the loan and return the fine in cents."""
    loan = get(store, loan_id)
    store.write("update loans set returned = ? where id = ?", today.isoformat(), loan_id)
    return fines.fine_for(date.fromisoformat(loan["due"]), today)
