<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="37" time="1.342" timestamp="2026-12-25T20:49:36.943458+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_filing_a_claim" time="0.028" /><testcase classname="tests.test_api" name="test_listing_claims" time="0.018" /><testcase classname="tests.test_api" name="test_a_refused_claim_is_not_kept" time="0.066" /><testcase classname="tests.test_api" name="test_approving_your_own_claim" time="0.019" /><testcase classname="tests.test_api" name="test_approving_twice" time="0.024" /><testcase classname="tests.test_api" name="test_exporting_approved_claims" time="0.031" /><testcase classname="tests.test_claims" name="test_approving_records_who_did_it" time="0.001" /><testcase classname="tests.test_claims" name="test_only_the_owner_submits" time="0.007" /><testcase classname="tests.test_claims" name="test_a_draft_cannot_be_approved" time="0.003" /><testcase classname="tests.test_claims" name="test_paging_through_claims" time="0.005" /><testcase classname="tests.test_claims" name="test_two_reviewers_one_decision" time="0.009" /><testcase classname="tests.test_cli" name="test_adding_and_listing" time="0.056" /><testcase classname="tests.test_cli" name="test_adding_over_the_limit" time="0.034" /><testcase classname="tests.test_export" name="test_csv_has_a_row_per_claim" time="0.006" /><testcase classname="tests.test_export" name="test_totals_by_category" time="0.001" /><testcase classname="tests.test_money" name="test_parsing_amounts" time="0.005" /><testcase classname="tests.test_money" name="test_words_are_not_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_formatting_groups_thousands" time="0.000" /><testcase classname="tests.test_money" name="test_converting" time="0.000" /><testcase classname="tests.test_money" name="test_splitting_keeps_the_total" time="0.000" /><testcase classname="tests.test_notify" name="test_everyone_is_told" time="0.006" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.001" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.003" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.003"><failure message="TypeError: test_a_bounce_is_reported.&lt;locals&gt;.Bouncing.send() got an unexpected keyword argument 'subject'">def test_a_bounce_is_reported():
        class Bouncing:
            async def send(self, address, text):
                if address == BEN:
                    raise ConnectionError("mailbox full")
    
&gt;       assert asyncio.run(notify_all(Bouncing(), [ANA, BEN, CHO], "Paid")) == [BEN]
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

tests/test_notify.py:28: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/runners.py:190: in run
    return runner.run(main)
           ^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/runners.py:118: in run
    return self._loop.run_until_complete(task)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/base_events.py:653: in run_until_complete
    return future.result()
           ^^^^^^^^^^^^^^^
claimsdesk/notify.py:6: in notify_all
    outcomes = await asyncio.gather(
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

.0 = &lt;list_iterator object at 0x7fe8d65f3790&gt;

&gt;       *(mailer.send(address, text, subject=subject) for address in addresses),
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        return_exceptions=True,
    )
E   TypeError: test_a_bounce_is_reported.&lt;locals&gt;.Bouncing.send() got an unexpected keyword argument 'subject'

claimsdesk/notify.py:7: TypeError</failure></testcase><testcase classname="tests.test_policy" name="test_an_expensive_dinner_is_refused" time="0.000" /><testcase classname="tests.test_policy" name="test_a_coffee_needs_no_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_a_taxi_ride_needs_a_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_mileage_for_a_day_trip" time="0.000" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.000" /><testcase classname="tests.test_rates" name="test_fetching_the_dollar" time="0.013" /><testcase classname="tests.test_rates" name="test_a_rate_is_fetched_once" time="0.024" /><testcase classname="tests.test_rates" name="test_an_unknown_currency" time="0.014" /><testcase classname="tests.test_rates" name="test_rates_for_a_trip" time="0.030" /><testcase classname="tests.test_receipts" name="test_a_receipt_can_be_read_back" time="0.003" /><testcase classname="tests.test_receipts" name="test_other_files_are_refused" time="0.001" /><testcase classname="tests.test_worker" name="test_a_job_has_a_result" time="0.019" /><testcase classname="tests.test_worker" name="test_the_queue_carries_on_after_an_error" time="0.017" /><testcase classname="tests.test_worker" name="test_a_payout_run_pays_approved_claims" time="0.027" /><testcase classname="tests.test_worker" name="test_shutting_down_during_a_payout_run" time="0.031" /></testsuite></testsuites>