<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="3" skipped="0" tests="38" time="0.713" timestamp="2026-12-25T20:49:02.497720+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_filing_a_claim" time="0.012" /><testcase classname="tests.test_api" name="test_listing_claims" time="0.008" /><testcase classname="tests.test_api" name="test_a_refused_claim_is_not_kept" time="0.009" /><testcase classname="tests.test_api" name="test_approving_your_own_claim" time="0.008" /><testcase classname="tests.test_api" name="test_approving_twice" time="0.007" /><testcase classname="tests.test_api" name="test_exporting_approved_claims" time="0.015" /><testcase classname="tests.test_claims" name="test_approving_records_who_did_it" time="0.003" /><testcase classname="tests.test_claims" name="test_only_the_owner_submits" time="0.003" /><testcase classname="tests.test_claims" name="test_a_draft_cannot_be_approved" time="0.006" /><testcase classname="tests.test_claims" name="test_paging_through_claims" time="0.005" /><testcase classname="tests.test_claims" name="test_two_reviewers_one_decision" time="0.007" /><testcase classname="tests.test_cli" name="test_adding_and_listing" time="0.034" /><testcase classname="tests.test_cli" name="test_adding_over_the_limit" time="0.024" /><testcase classname="tests.test_export" name="test_csv_has_a_row_per_claim" time="0.001" /><testcase classname="tests.test_export" name="test_totals_by_category" time="0.000" /><testcase classname="tests.test_money" name="test_parsing_amounts" time="0.001" /><testcase classname="tests.test_money" name="test_words_are_not_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_formatting_groups_thousands" time="0.000" /><testcase classname="tests.test_money" name="test_converting" time="0.000" /><testcase classname="tests.test_money" name="test_splitting_keeps_the_total" time="0.000" /><testcase classname="tests.test_notify" name="test_everyone_is_told" time="0.001" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.001" /><testcase classname="tests.test_policy" name="test_an_expensive_dinner_is_refused" time="0.000" /><testcase classname="tests.test_policy" name="test_a_coffee_needs_no_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_a_taxi_ride_needs_a_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_mileage_for_a_day_trip" time="0.002" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.001" /><testcase classname="tests.test_rates" name="test_fetching_the_dollar" time="0.017" /><testcase classname="tests.test_rates" name="test_a_rate_is_fetched_once" time="0.015" /><testcase classname="tests.test_rates" name="test_an_unknown_currency" time="0.028" /><testcase classname="tests.test_rates" name="test_rates_for_a_trip" time="0.030" /><testcase classname="tests.test_receipts" name="test_a_receipt_can_be_read_back" time="0.002" /><testcase classname="tests.test_receipts" name="test_other_files_are_refused" time="0.001" /><testcase classname="tests.test_worker" name="test_a_job_has_a_result" time="0.006" /><testcase classname="tests.test_worker" name="test_the_queue_carries_on_after_an_error" time="0.009" /><testcase classname="tests.test_worker" name="test_a_payout_run_pays_approved_claims" time="0.011"><failure message="AssertionError: assert [] == [('ana@exampl...e.com', 2200)]&#10;  &#10;  Right contains 2 more items, first extra item: ('ana@example.com', 1840)&#10;  &#10;  Full diff: (-: missing in left side, +: extra in left side)&#10;  + []&#10;  - [&#10;  -     (&#10;  -         'ana@example.com',&#10;  -         1840,&#10;  -     ),&#10;  -     (&#10;  -         'ben@example.com',&#10;  -         2200,&#10;  -     ),&#10;  - ]">desk = &lt;claimsdesk.claims.Desk object at 0x7f7139a96010&gt;
worker = &lt;claimsdesk.worker.Worker object at 0x7f7139a94950&gt;
bank = &lt;tests.support.FakeBank object at 0x7f7139aa8d10&gt;

    def test_a_payout_run_pays_approved_claims(desk, worker, bank):
        approved(desk, ANA)
        approved(desk, BEN, cents=2200)
        pay_approved(desk, worker, bank)
        worker.drain(timeout=5)
&gt;       assert sorted(bank.transfers) == [(ANA, 1840), (BEN, 2200)]
E       AssertionError: assert [] == [('ana@exampl...e.com', 2200)]
E         
E         Right contains 2 more items, first extra item: ('ana@example.com', 1840)
E         
E         Full diff: (-: missing in left side, +: extra in left side)
E         + []
E         - [
E         -     (
E         -         'ana@example.com',
E         -         1840,
E         -     ),
E         -     (
E         -         'ben@example.com',
E         -         2200,
E         -     ),
E         - ]

tests/test_worker.py:27: AssertionError</failure></testcase><testcase classname="tests.test_worker" name="test_shutting_down_during_a_payout_run" time="0.004"><failure message="AssertionError: assert 0 == 3&#10; +  where 0 = len([])&#10; +    where [] = in_state('paid')&#10; +      where in_state = &lt;claimsdesk.claims.Desk object at 0x7f7139a75610&gt;.in_state">desk = &lt;claimsdesk.claims.Desk object at 0x7f7139a75610&gt;
bank = &lt;tests.support.FakeBank object at 0x7f7139a755d0&gt;

    def test_shutting_down_during_a_payout_run(desk, bank):
        worker = Worker()
        for owner in (ANA, BEN, CHO):
            approved(desk, owner)
        jobs = pay_approved(desk, worker, bank)
        assert jobs[0].wait(5)
        worker.stop()
&gt;       assert len(desk.in_state("paid")) == 3
E       AssertionError: assert 0 == 3
E        +  where 0 = len([])
E        +    where [] = in_state('paid')
E        +      where in_state = &lt;claimsdesk.claims.Desk object at 0x7f7139a75610&gt;.in_state

tests/test_worker.py:37: AssertionError</failure></testcase><testcase classname="tests.test_worker" name="test_a_paid_claim_leaves_the_approved_list" time="0.020"><failure message="KeyError: 'cents'">desk = &lt;claimsdesk.claims.Desk object at 0x7f7139aab310&gt;
worker = &lt;claimsdesk.worker.Worker object at 0x7f7139a75fd0&gt;
bank = &lt;tests.support.FakeBank object at 0x7f7139a211d0&gt;

    def test_a_paid_claim_leaves_the_approved_list(desk, worker, bank):
        approved(desk)
        (job,) = pay_approved(desk, worker, bank)
        time.sleep(0.014)
        if job.error:
&gt;           raise job.error

tests/test_worker.py:45: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:53: in _run
    job.result = job.function(*job.args)
                 ^^^^^^^^^^^^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

desk = &lt;claimsdesk.claims.Desk object at 0x7f7139aab310&gt;
bank = &lt;tests.support.FakeBank object at 0x7f7139a211d0&gt;
claim = {'id': 1, 'owner': 'ana@example.com', 'amount': 1840}

    def _pay(desk, bank, claim):
&gt;       reference = bank.transfer(claim["owner"], claim["cents"])
                                                  ^^^^^^^^^^^^^^
E       KeyError: 'cents'

claimsdesk/payouts.py:7: KeyError</failure></testcase></testsuite></testsuites>