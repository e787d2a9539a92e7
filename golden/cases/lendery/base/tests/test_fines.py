from datetime import timedelta

from lendery.fines import fine_for

from .support import MONDAY


def late(days):
    return fine_for(MONDAY, MONDAY + timedelta(days=days))


def test_grace_days_are_free():
    assert late(2) == 0


def test_a_week_late():
    assert late(7) == 175


def test_long_overdue_loan():
    assert late(200) == 1000
