<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="38" time="0.530" timestamp="2026-12-26T12:49:34.270704+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_filing_a_claim" time="0.009" /><testcase classname="tests.test_api" name="test_listing_claims" time="0.019" /><testcase classname="tests.test_api" name="test_a_refused_claim_is_not_kept" time="0.022" /><testcase classname="tests.test_api" name="test_approving_your_own_claim" time="0.011" /><testcase classname="tests.test_api" name="test_approving_twice" time="0.008" /><testcase classname="tests.test_api" name="test_exporting_approved_claims" time="0.021" /><testcase classname="tests.test_claims" name="test_approving_records_who_did_it" time="0.001" /><testcase classname="tests.test_claims" name="test_only_the_owner_submits" time="0.002" /><testcase classname="tests.test_claims" name="test_a_draft_cannot_be_approved" time="0.001" /><testcase classname="tests.test_claims" name="test_paging_through_claims" time="0.000" /><testcase classname="tests.test_claims" name="test_two_reviewers_one_decision" time="0.006" /><testcase classname="tests.test_cli" name="test_adding_and_listing" time="0.013" /><testcase classname="tests.test_cli" name="test_adding_over_the_limit" time="0.008" /><testcase classname="tests.test_export" name="test_csv_has_a_row_per_claim" time="0.003" /><testcase classname="tests.test_export" name="test_totals_by_category" time="0.001" /><testcase classname="tests.test_money" name="test_parsing_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_words_are_not_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_formatting_groups_thousands" time="0.000" /><testcase classname="tests.test_money" name="test_converting" time="0.000" /><testcase classname="tests.test_money" name="test_splitting_keeps_the_total" time="0.000" /><testcase classname="tests.test_notify" name="test_everyone_is_told" time="0.001" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.001" /><testcase classname="tests.test_policy" name="test_an_expensive_dinner_is_refused" time="0.000" /><testcase classname="tests.test_policy" name="test_a_coffee_needs_no_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_a_taxi_ride_needs_a_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_mileage_for_a_day_trip" time="0.000" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.000" /><testcase classname="tests.test_rates" name="test_fetching_the_dollar" time="0.008" /><testcase classname="tests.test_rates" name="test_a_rate_is_fetched_once" time="0.010" /><testcase classname="tests.test_rates" name="test_an_unknown_currency" time="0.013" /><testcase classname="tests.test_rates" name="test_rates_for_a_trip" time="0.018" /><testcase classname="tests.test_receipts" name="test_a_receipt_can_be_read_back" time="0.004" /><testcase classname="tests.test_receipts" name="test_other_files_are_refused" time="0.002" /><testcase classname="tests.test_worker" name="test_a_job_has_a_result" time="0.002" /><testcase classname="tests.test_worker" name="test_the_queue_carries_on_after_an_error" time="0.001" /><testcase classname="tests.test_worker" name="test_a_payout_run_pays_approved_claims" time="0.017" /><testcase classname="tests.test_worker" name="test_shutting_down_during_a_payout_run" time="0.021" /><testcase classname="tests.test_worker" name="test_the_bank_statement_of_a_payout_run" time="0.024"><failure message="AssertionError: assert [('cho@exampl...e.com', 1250)] == [('ana@exampl...e.com', 4100)]&#10;  &#10;  At index 0 diff: ('cho@example.com', 4100) != ('ana@example.com', 1250)&#10;  &#10;  Full diff: (-: missing in left side, +: extra in left side)&#10;    [&#10;  +     (&#10;  +         'cho@example.com',&#10;  +         4100,&#10;  +     ),&#10;        (&#10;            'ana@example.com',&#10;            1250,&#10;        ),&#10;  -     (&#10;  -         'cho@example.com',&#10;  -         4100,&#10;  -     ),&#10;    ]">desk = &lt;claimsdesk.claims.Desk object at 0x7fb0af0a62d0&gt;
worker = &lt;claimsdesk.worker.Worker object at 0x7fb0af0a6110&gt;
bank = &lt;tests.support.FakeBank object at 0x7fb0af0a7190&gt;

    def test_the_bank_statement_of_a_payout_run(desk, worker, bank):
        approved(desk, ANA, cents=1250)
        approved(desk, CHO, cents=4100)
        pay_approved(desk, worker, bank)
        worker.drain(timeout=5)
&gt;       assert bank.transfers == [(ANA, 1250), (CHO, 4100)]
E       AssertionError: assert [('cho@exampl...e.com', 1250)] == [('ana@exampl...e.com', 4100)]
E         
E         At index 0 diff: ('cho@example.com', 4100) != ('ana@example.com', 1250)
E         
E         Full diff: (-: missing in left side, +: extra in left side)
E           [
E         +     (
E         +         'cho@example.com',
E         +         4100,
E         +     ),
E               (
E                   'ana@example.com',
E                   1250,
E               ),
E         -     (
E         -         'cho@example.com',
E         -         4100,
E         -     ),
E           ]

tests/test_worker.py:43: AssertionError</failure></testcase></testsuite></testsuites>