"""Lending rules and opening days."""
from dataclasses import dataclass, field
from datetime import timedelta


@dataclass
class Policy:
    loan_days: int = 21
    max_loans: int = 5
    max_renewals: int = 2
    grace_days: int = 2
    daily_fine: int = 35
    fine_cap: int = 1000
    timezone: str = "Europe/Dublin"
    holidays: set = field(default_factory=lambda: {(1, 1), (3, 17), (12, 25), (12, 26)})


policy = Policy()


def is_closed(day):
    return day.weekday() == 6 or (day.month, day.day) in policy.holidays


def due_date(start):
    day = start + timedelta(days=policy.loan_days)
    while is_closed(day):
        day += timedelta(days=1)
    return day
