import hashlib
import hmac
import os
from datetime import datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from jinja2 import Environment

from .fines import money
from .policy import policy

templates = Environment()
templates.filters["money"] = money

DUE_SOON = "Dear {{ member }}, {{ title }} is due on {{ due }}."
OVERDUE = "{{ title }} is overdue. You owe {{ fine | money }} so far."


def send_time(day):
    return datetime.combine(day, time(9), ZoneInfo(policy.timezone)).astimezone(timezone.utc)


def renewal_link(loan_id):
    key = os.environ.get("LENDERY_LINK_KEY")
    if not key:
        return None
    signature = hmac.new(key.encode(), str(loan_id).encode(), hashlib.sha256).hexdigest()
    return f"/renew/{loan_id}?s={signature[:16]}"


def overdue_notice(title, fine):
    return templates.from_string(OVERDUE).render(title=title, fine=fine)


def queue_due_soon(store, outbox, today):
    rows = store.rows(
        "select m.name as member, m.email, t.name as title, l.due from loans l"
        " join members m on m.id = l.member_id join titles t on t.id = l.title_id"
        " where l.returned is null and l.due = ?",
        (today + timedelta(days=3)).isoformat(),
    )
    template = templates.from_string(DUE_SOON)
    for row in rows:
        outbox.put(row["email"], template.render(row))
    return len(rows)
