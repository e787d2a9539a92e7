from datetime import date

import pytest

from lendery import catalog, holds, loans
from lendery.errors import Refused

from .support import MONDAY


def test_loan_runs_three_weeks(store, book, reader):
    assert loans.check_out(store, book, reader, MONDAY)["due"] == "2025-06-30"


def test_due_date_skips_a_holiday(store, book, reader):
    assert loans.check_out(store, book, reader, date(2025, 2, 24))["due"] == "2025-03-18"


def test_loan_due_over_christmas(store, book, reader):
    assert loans.check_out(store, book, reader, date(2025, 12, 4))["due"] == "2025-12-27"


def test_sixth_loan_is_refused(store, reader):
    title = catalog.add_title(store, "Atlas", copies=10)
    for _ in range(5):
        loans.check_out(store, title, reader, MONDAY)
    with pytest.raises(Refused):
        loans.check_out(store, title, reader, MONDAY)


def test_renewals_run_out(store, book, reader):
    loan = loans.check_out(store, book, reader, MONDAY)
    loans.renew(store, loan["id"])
    loans.renew(store, loan["id"])
    with pytest.raises(Refused):
        loans.renew(store, loan["id"])


def test_held_title_cannot_be_renewed(store, book, reader, other):
    loan = loans.check_out(store, book, reader, MONDAY)
    holds.place(store, book, other)
    with pytest.raises(Refused):
        loans.renew(store, loan["id"])


def test_return_puts_the_copy_back(store, book, reader):
    loan = loans.check_out(store, book, reader, MONDAY)
    assert loans.check_in(store, loan["id"], MONDAY) == 0
    assert catalog.available(store, book) == 1
