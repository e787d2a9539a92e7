<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="1.310" timestamp="2026-12-25T19:54:45.731030+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_title_shows_copies_on_the_shelf" time="0.004" /><testcase classname="tests.test_api" name="test_unknown_title" time="0.002" /><testcase classname="tests.test_api" name="test_borrowing_a_title_that_is_out" time="0.008" /><testcase classname="tests.test_api" name="test_incomplete_request" time="0.003" /><testcase classname="tests.test_catalog" name="test_import_names_each_title" time="0.014" /><testcase classname="tests.test_catalog" name="test_new_cards_validate" time="0.001" /><testcase classname="tests.test_catalog" name="test_mistyped_card_is_rejected" time="0.001" /><testcase classname="tests.test_exports" name="test_export_lists_open_loans" time="0.040" /><testcase classname="tests.test_exports" name="test_export_leaves_one_file" time="0.008" /><testcase classname="tests.test_fines" name="test_grace_days_are_free" time="0.001" /><testcase classname="tests.test_fines" name="test_a_week_late" time="0.001" /><testcase classname="tests.test_fines" name="test_long_overdue_loan" time="0.008" /><testcase classname="tests.test_holds" name="test_holds_are_served_in_turn" time="0.006" /><testcase classname="tests.test_holds" name="test_cancelling_moves_the_next_member_up" time="0.008" /><testcase classname="tests.test_loans" name="test_loan_runs_three_weeks" time="0.003" /><testcase classname="tests.test_loans" name="test_due_date_skips_a_holiday" time="0.015" /><testcase classname="tests.test_loans" name="test_loan_due_over_christmas" time="0.009" /><testcase classname="tests.test_loans" name="test_sixth_loan_is_refused" time="0.003" /><testcase classname="tests.test_loans" name="test_renewals_run_out" time="0.003" /><testcase classname="tests.test_loans" name="test_held_title_cannot_be_renewed" time="0.003" /><testcase classname="tests.test_loans" name="test_return_puts_the_copy_back" time="0.005" /><testcase classname="tests.test_reminders" name="test_reminder_three_days_ahead" time="0.026" /><testcase classname="tests.test_reminders" name="test_bounced_mail_is_kept" time="0.014" /><testcase classname="tests.test_reminders" name="test_send_time_follows_summer_time" time="0.001" /><testcase classname="tests.test_reminders" name="test_links_differ_between_loans" time="0.001" /><testcase classname="tests.test_reminders" name="test_overdue_notice_wording" time="0.007" /><testcase classname="tests.test_reminders" name="test_both_borrowers_are_reminded" time="0.026"><failure message="AssertionError: assert ['two@example...@example.org'] == ['one@example...@example.org']&#10;  &#10;  At index 0 diff: 'two@example.org' != 'one@example.org'&#10;  &#10;  Full diff:&#10;    [&#10;  +     'two@example.org',&#10;        'one@example.org',&#10;  -     'two@example.org',&#10;    ]">store = &lt;lendery.store.Store object at 0x7f6c97ad53d0&gt;, reader = 1, other = 2
outbox = &lt;lendery.outbox.Outbox object at 0x7f6c97ad56d0&gt;
relay = &lt;tests.support.FakeRelay object at 0x7f6c97ad5910&gt;

    def test_both_borrowers_are_reminded(store, reader, other, outbox, relay):
        title = catalog.add_title(store, "Dracula", copies=2)
        loans.check_out(store, title, reader, MONDAY)
        loans.check_out(store, title, other, MONDAY)
        reminders.queue_due_soon(store, outbox, date(2025, 6, 27))
        outbox.drain()
        assert len(relay.sent) == 2
&gt;       assert [to for to, _ in relay.sent] == ["one@example.org", "two@example.org"]
E       AssertionError: assert ['two@example...@example.org'] == ['one@example...@example.org']
E         
E         At index 0 diff: 'two@example.org' != 'one@example.org'
E         
E         Full diff:
E           [
E         +     'two@example.org',
E               'one@example.org',
E         -     'two@example.org',
E           ]

tests/test_reminders.py:41: AssertionError</failure></testcase></testsuite></testsuites>