from datetime import date

from lendery import loans, reminders

from .support import MONDAY


def test_reminder_three_days_ahead(store, book, reader, outbox, relay):
    loans.check_out(store, book, reader, MONDAY)
    reminders.queue_due_soon(store, outbox, date(2025, 6, 27))
    outbox.drain()
    assert relay.sent == [("one@example.org", "Dear Reader One, Emma is due on 2025-06-30.")]


def test_bounced_mail_is_kept(outbox):
    outbox.put("nobody@mail.invalid", "hello")
    outbox.drain()
    assert outbox.undelivered == [("nobody@mail.invalid", "hello")]


def test_send_time_follows_summer_time():
    assert reminders.send_time(date(2025, 1, 10)).hour == 9
    assert reminders.send_time(date(2025, 7, 10)).hour == 8


def test_links_differ_between_loans():
    assert reminders.renewal_link(1) != reminders.renewal_link(2)


def test_overdue_notice_wording():
    assert reminders.overdue_notice("Emma", 105) == "Emma is overdue. You owe EUR 1.05 so far."
