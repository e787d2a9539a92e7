<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="1.475" timestamp="2026-12-25T20:00:18.734401+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_title_shows_copies_on_the_shelf" time="0.025" /><testcase classname="tests.test_api" name="test_unknown_title" time="0.007" /><testcase classname="tests.test_api" name="test_borrowing_a_title_that_is_out" time="0.018" /><testcase classname="tests.test_api" name="test_incomplete_request" time="0.018" /><testcase classname="tests.test_catalog" name="test_import_names_each_title" time="0.027" /><testcase classname="tests.test_catalog" name="test_new_cards_validate" time="0.001" /><testcase classname="tests.test_catalog" name="test_mistyped_card_is_rejected" time="0.001" /><testcase classname="tests.test_exports" name="test_export_lists_open_loans" time="0.020" /><testcase classname="tests.test_exports" name="test_export_leaves_one_file" time="0.031" /><testcase classname="tests.test_fines" name="test_grace_days_are_free" time="0.003" /><testcase classname="tests.test_fines" name="test_a_week_late" time="0.001" /><testcase classname="tests.test_fines" name="test_long_overdue_loan" time="0.001" /><testcase classname="tests.test_holds" name="test_holds_are_served_in_turn" time="0.012" /><testcase classname="tests.test_holds" name="test_cancelling_moves_the_next_member_up" time="0.022" /><testcase classname="tests.test_loans" name="test_loan_runs_three_weeks" time="0.005" /><testcase classname="tests.test_loans" name="test_due_date_skips_a_holiday" time="0.010" /><testcase classname="tests.test_loans" name="test_loan_due_over_christmas" time="0.016" /><testcase classname="tests.test_loans" name="test_sixth_loan_is_refused" time="0.008" /><testcase classname="tests.test_loans" name="test_renewals_run_out" time="0.008" /><testcase classname="tests.test_loans" name="test_held_title_cannot_be_renewed" time="0.004" /><testcase classname="tests.test_loans" name="test_return_puts_the_copy_back" time="0.014" /><testcase classname="tests.test_reminders" name="test_reminder_three_days_ahead" time="0.057" /><testcase classname="tests.test_reminders" name="test_bounced_mail_is_kept" time="0.010" /><testcase classname="tests.test_reminders" name="test_send_time_follows_summer_time" time="0.002" /><testcase classname="tests.test_reminders" name="test_links_differ_between_loans" time="0.010" /><testcase classname="tests.test_reminders" name="test_overdue_notice_wording" time="0.012" /><testcase classname="tests.test_reminders" name="test_greylisted_mail_goes_out" time="0.037"><failure message="AssertionError: assert ['member1@exa...@example.org'] == ['member0@exa...ple.org', ...]&#10;  &#10;  At index 0 diff: 'member1@example.org' != 'member0@example.org'&#10;  Right contains one more item: 'member6@example.org'&#10;  &#10;  Full diff:&#10;    [&#10;  -     'member0@example.org',&#10;        'member1@example.org',&#10;        'member2@example.org',&#10;        'member3@example.org',&#10;        'member4@example.org',&#10;        'member5@example.org',&#10;        'member6@example.org',&#10;    ]">outbox = &lt;lendery.outbox.Outbox object at 0x7fcaf5edc5d0&gt;
relay = &lt;tests.support.FakeRelay object at 0x7fcaf5edc9d0&gt;

    def test_greylisted_mail_goes_out(outbox, relay):
        addresses = [f"member{n}@example.org" for n in range(7)]
        relay.greylist.add(addresses[0])
        for address in addresses:
            outbox.put(address, "hello")
        outbox.drain()
&gt;       assert sorted(to for to, _ in relay.sent) == addresses
E       AssertionError: assert ['member1@exa...@example.org'] == ['member0@exa...ple.org', ...]
E         
E         At index 0 diff: 'member1@example.org' != 'member0@example.org'
E         Right contains one more item: 'member6@example.org'
E         
E         Full diff:
E           [
E         -     'member0@example.org',
E               'member1@example.org',
E               'member2@example.org',
E               'member3@example.org',
E               'member4@example.org',
E               'member5@example.org',
E               'member6@example.org',
E           ]

tests/test_reminders.py:40: AssertionError</failure></testcase></testsuite></testsuites>