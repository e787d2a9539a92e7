<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="1.477" timestamp="2026-12-25T19:55:12.858224+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_title_shows_copies_on_the_shelf" time="0.017" /><testcase classname="tests.test_api" name="test_unknown_title" time="0.004" /><testcase classname="tests.test_api" name="test_borrowing_a_title_that_is_out" time="0.013" /><testcase classname="tests.test_api" name="test_incomplete_request" time="0.015" /><testcase classname="tests.test_catalog" name="test_import_names_each_title" time="0.015" /><testcase classname="tests.test_catalog" name="test_new_cards_validate" time="0.001" /><testcase classname="tests.test_catalog" name="test_mistyped_card_is_rejected" time="0.001" /><testcase classname="tests.test_exports" name="test_export_lists_open_loans" time="0.044" /><testcase classname="tests.test_exports" name="test_export_leaves_one_file" time="0.025" /><testcase classname="tests.test_fines" name="test_grace_days_are_free" time="0.001" /><testcase classname="tests.test_fines" name="test_a_week_late" time="0.005" /><testcase classname="tests.test_fines" name="test_long_overdue_loan" time="0.001" /><testcase classname="tests.test_holds" name="test_holds_are_served_in_turn" time="0.009" /><testcase classname="tests.test_holds" name="test_cancelling_moves_the_next_member_up" time="0.015" /><testcase classname="tests.test_loans" name="test_loan_runs_three_weeks" time="0.015" /><testcase classname="tests.test_loans" name="test_due_date_skips_a_holiday" time="0.007" /><testcase classname="tests.test_loans" name="test_loan_due_over_christmas" time="0.019" /><testcase classname="tests.test_loans" name="test_sixth_loan_is_refused" time="0.016" /><testcase classname="tests.test_loans" name="test_renewals_run_out" time="0.016" /><testcase classname="tests.test_loans" name="test_held_title_cannot_be_renewed" time="0.008" /><testcase classname="tests.test_loans" name="test_return_puts_the_copy_back" time="0.008" /><testcase classname="tests.test_payments" name="test_fine_is_charged_once" time="0.043"><failure message="assert [175, 175] == [175]&#10;  &#10;  Left contains one more item: 175&#10;  &#10;  Full diff:&#10;    [&#10;        175,&#10;  +     175,&#10;    ]">store = &lt;lendery.store.Store object at 0x7f9f7d0ca410&gt;, book = 1, reader = 1

    def test_fine_is_charged_once(store, book, reader):
        loan = loans.check_out(store, book, reader, MONDAY)
        loans.check_in(store, loan["id"], date(2025, 7, 7))
        gateway = FakeGateway()
    
        def press_pay():
            round_trip(high=0.022)
            payments.settle(store, gateway, loan["id"])
    
        with ThreadPoolExecutor() as pool:
            for press in [pool.submit(press_pay), pool.submit(press_pay)]:
                press.result()
&gt;       assert gateway.charges == [175]
E       assert [175, 175] == [175]
E         
E         Left contains one more item: 175
E         
E         Full diff:
E           [
E               175,
E         +     175,
E           ]

tests/test_payments.py:30: AssertionError</failure></testcase><testcase classname="tests.test_reminders" name="test_reminder_three_days_ahead" time="0.044" /><testcase classname="tests.test_reminders" name="test_bounced_mail_is_kept" time="0.019" /><testcase classname="tests.test_reminders" name="test_send_time_follows_summer_time" time="0.001" /><testcase classname="tests.test_reminders" name="test_links_differ_between_loans" time="0.001" /><testcase classname="tests.test_reminders" name="test_overdue_notice_wording" time="0.007" /></testsuite></testsuites>