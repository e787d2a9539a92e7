<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="2" skipped="0" tests="39" time="0.933" timestamp="2026-12-25T20:53:56.875529+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_filing_a_claim" time="0.013" /><testcase classname="tests.test_api" name="test_listing_claims" time="0.020" /><testcase classname="tests.test_api" name="test_a_refused_claim_is_not_kept" time="0.022" /><testcase classname="tests.test_api" name="test_approving_your_own_claim" time="0.019" /><testcase classname="tests.test_api" name="test_approving_twice" time="0.019" /><testcase classname="tests.test_api" name="test_exporting_approved_claims" time="0.025" /><testcase classname="tests.test_claims" name="test_approving_records_who_did_it" time="0.001" /><testcase classname="tests.test_claims" name="test_only_the_owner_submits" time="0.001" /><testcase classname="tests.test_claims" name="test_a_draft_cannot_be_approved" time="0.001" /><testcase classname="tests.test_claims" name="test_paging_through_claims" time="0.005" /><testcase classname="tests.test_claims" name="test_two_reviewers_one_decision" time="0.004" /><testcase classname="tests.test_cli" name="test_adding_and_listing" time="0.057" /><testcase classname="tests.test_cli" name="test_adding_over_the_limit" time="0.032" /><testcase classname="tests.test_export" name="test_csv_has_a_row_per_claim" time="0.001" /><testcase classname="tests.test_export" name="test_totals_by_category" time="0.001" /><testcase classname="tests.test_links" name="test_an_approval_link_round_trip" time="0.001"><failure message="RuntimeError: CLAIMSDESK_LINK_KEY is empty or not set">def test_an_approval_link_round_trip():
&gt;       assert read_token(token_for(12, BEN)) == (12, BEN)
                          ^^^^^^^^^^^^^^^^^^

tests/test_links.py:10: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/links.py:14: in token_for
    return _serializer().dumps([claim_id, approver])
           ^^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

    def _serializer():
        key = os.environ.get("CLAIMSDESK_LINK_KEY")
        if not key:
&gt;           raise RuntimeError("CLAIMSDESK_LINK_KEY is empty or not set")
E           RuntimeError: CLAIMSDESK_LINK_KEY is empty or not set

claimsdesk/links.py:9: RuntimeError</failure></testcase><testcase classname="tests.test_links" name="test_an_altered_link_is_refused" time="0.000"><failure message="RuntimeError: CLAIMSDESK_LINK_KEY is empty or not set">def test_an_altered_link_is_refused():
        with pytest.raises(BadSignature):
&gt;           read_token("x" + token_for(12, BEN))
                             ^^^^^^^^^^^^^^^^^^

tests/test_links.py:15: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/links.py:14: in token_for
    return _serializer().dumps([claim_id, approver])
           ^^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

    def _serializer():
        key = os.environ.get("CLAIMSDESK_LINK_KEY")
        if not key:
&gt;           raise RuntimeError("CLAIMSDESK_LINK_KEY is empty or not set")
E           RuntimeError: CLAIMSDESK_LINK_KEY is empty or not set

claimsdesk/links.py:9: RuntimeError</failure></testcase><testcase classname="tests.test_money" name="test_parsing_amounts" time="0.001" /><testcase classname="tests.test_money" name="test_words_are_not_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_formatting_groups_thousands" time="0.000" /><testcase classname="tests.test_money" name="test_converting" time="0.000" /><testcase classname="tests.test_money" name="test_splitting_keeps_the_total" time="0.001" /><testcase classname="tests.test_notify" name="test_everyone_is_told" time="0.001" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.001" /><testcase classname="tests.test_policy" name="test_an_expensive_dinner_is_refused" time="0.008" /><testcase classname="tests.test_policy" name="test_a_coffee_needs_no_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_a_taxi_ride_needs_a_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_mileage_for_a_day_trip" time="0.000" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.000" /><testcase classname="tests.test_rates" name="test_fetching_the_dollar" time="0.025" /><testcase classname="tests.test_rates" name="test_a_rate_is_fetched_once" time="0.012" /><testcase classname="tests.test_rates" name="test_an_unknown_currency" time="0.020" /><testcase classname="tests.test_rates" name="test_rates_for_a_trip" time="0.048" /><testcase classname="tests.test_receipts" name="test_a_receipt_can_be_read_back" time="0.004" /><testcase classname="tests.test_receipts" name="test_other_files_are_refused" time="0.001" /><testcase classname="tests.test_worker" name="test_a_job_has_a_result" time="0.014" /><testcase classname="tests.test_worker" name="test_the_queue_carries_on_after_an_error" time="0.015" /><testcase classname="tests.test_worker" name="test_a_payout_run_pays_approved_claims" time="0.031" /><testcase classname="tests.test_worker" name="test_shutting_down_during_a_payout_run" time="0.027" /></testsuite></testsuites>