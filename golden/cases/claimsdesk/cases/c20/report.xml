<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="38" time="0.740" timestamp="2026-12-25T20:51:13.534081+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_filing_a_claim" time="0.018" /><testcase classname="tests.test_api" name="test_listing_claims" time="0.012" /><testcase classname="tests.test_api" name="test_a_refused_claim_is_not_kept" time="0.023" /><testcase classname="tests.test_api" name="test_approving_your_own_claim" time="0.023" /><testcase classname="tests.test_api" name="test_approving_twice" time="0.020" /><testcase classname="tests.test_api" name="test_exporting_approved_claims" time="0.032" /><testcase classname="tests.test_claims" name="test_approving_records_who_did_it" time="0.003" /><testcase classname="tests.test_claims" name="test_only_the_owner_submits" time="0.001" /><testcase classname="tests.test_claims" name="test_a_draft_cannot_be_approved" time="0.004" /><testcase classname="tests.test_claims" name="test_paging_through_claims" time="0.001" /><testcase classname="tests.test_claims" name="test_two_reviewers_one_decision" time="0.004" /><testcase classname="tests.test_cli" name="test_adding_and_listing" time="0.024" /><testcase classname="tests.test_cli" name="test_adding_over_the_limit" time="0.010" /><testcase classname="tests.test_export" name="test_csv_has_a_row_per_claim" time="0.001" /><testcase classname="tests.test_export" name="test_totals_by_category" time="0.001" /><testcase classname="tests.test_money" name="test_parsing_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_words_are_not_amounts" time="0.003" /><testcase classname="tests.test_money" name="test_formatting_groups_thousands" time="0.000" /><testcase classname="tests.test_money" name="test_converting" time="0.000" /><testcase classname="tests.test_money" name="test_splitting_keeps_the_total" time="0.000" /><testcase classname="tests.test_notify" name="test_everyone_is_told" time="0.001" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.001" /><testcase classname="tests.test_policy" name="test_an_expensive_dinner_is_refused" time="0.001" /><testcase classname="tests.test_policy" name="test_a_coffee_needs_no_receipt" time="0.002" /><testcase classname="tests.test_policy" name="test_a_taxi_ride_needs_a_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_mileage_for_a_day_trip" time="0.000" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.000" /><testcase classname="tests.test_rates" name="test_fetching_the_dollar" time="0.015" /><testcase classname="tests.test_rates" name="test_a_rate_is_fetched_once" time="0.014" /><testcase classname="tests.test_rates" name="test_an_unknown_currency" time="0.017" /><testcase classname="tests.test_rates" name="test_rates_for_a_trip" time="0.034" /><testcase classname="tests.test_receipts" name="test_a_receipt_can_be_read_back" time="0.010" /><testcase classname="tests.test_receipts" name="test_other_files_are_refused" time="0.001" /><testcase classname="tests.test_receipts" name="test_uploading_both_pages_together" time="0.023"><failure message="FileNotFoundError: [Errno 2] No such file or directory: '/tmp/pytest-of-runner/pytest-246/test_uploading_both_pages_toge0/7-6674.part' -&gt; '/tmp/pytest-of-runner/pytest-246/test_uploading_both_pages_toge0/7/89534a002fc9.png'">receipts = &lt;claimsdesk.receipts.Receipts object at 0x7fbdfa5804d0&gt;

    def test_uploading_both_pages_together(receipts):
        pages = [b"\x89PNG" + side * 40_000 for side in (b"front", b"back")]
        with ThreadPoolExecutor(2) as pool:
&gt;           names = list(pool.map(lambda page: receipts.save(7, page), pages))
                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

tests/test_receipts.py:27: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:619: in result_iterator
    yield _result_or_cancel(fs.pop())
          ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:317: in _result_or_cancel
    return fut.result(timeout)
           ^^^^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:456: in result
    return self.__get_result()
           ^^^^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:401: in __get_result
    raise self._exception
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/thread.py:58: in run
    result = self.fn(*self.args, **self.kwargs)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
tests/test_receipts.py:27: in &lt;lambda&gt;
    names = list(pool.map(lambda page: receipts.save(7, page), pages))
                                       ^^^^^^^^^^^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;claimsdesk.receipts.Receipts object at 0x7fbdfa5804d0&gt;, claim_id = 7
data = b'\x89PNGfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfron...ontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfrontfront'

    def save(self, claim_id, data):
        name = f"{hashlib.sha256(data).hexdigest()[:12]}.{kind_of(data)}"
        folder = self.root / str(claim_id)
        folder.mkdir(parents=True, exist_ok=True)
        partial = self.root / f"{claim_id}-{os.getpid()}.part"
        partial.write_bytes(data)
&gt;       os.replace(partial, folder / name)
E       FileNotFoundError: [Errno 2] No such file or directory: '/tmp/pytest-of-runner/pytest-246/test_uploading_both_pages_toge0/7-6674.part' -&gt; '/tmp/pytest-of-runner/pytest-246/test_uploading_both_pages_toge0/7/89534a002fc9.png'

claimsdesk/receipts.py:29: FileNotFoundError</failure></testcase><testcase classname="tests.test_worker" name="test_a_job_has_a_result" time="0.007" /><testcase classname="tests.test_worker" name="test_the_queue_carries_on_after_an_error" time="0.009" /><testcase classname="tests.test_worker" name="test_a_payout_run_pays_approved_claims" time="0.026" /><testcase classname="tests.test_worker" name="test_shutting_down_during_a_payout_run" time="0.031" /></testsuite></testsuites>