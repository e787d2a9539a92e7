<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="1.995" timestamp="2026-12-25T19:57:20.204733+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_title_shows_copies_on_the_shelf" time="0.012" /><testcase classname="tests.test_api" name="test_unknown_title" time="0.008" /><testcase classname="tests.test_api" name="test_borrowing_a_title_that_is_out" time="0.011" /><testcase classname="tests.test_api" name="test_incomplete_request" time="0.019" /><testcase classname="tests.test_catalog" name="test_import_names_each_title" time="0.027" /><testcase classname="tests.test_catalog" name="test_new_cards_validate" time="0.013" /><testcase classname="tests.test_catalog" name="test_mistyped_card_is_rejected" time="0.001" /><testcase classname="tests.test_exports" name="test_export_lists_open_loans" time="0.266" /><testcase classname="tests.test_exports" name="test_export_leaves_one_file" time="0.256" /><testcase classname="tests.test_exports" name="test_export_from_a_worker" time="0.252"><failure message="TimeoutError">store = &lt;lendery.store.Store object at 0x7f30956d9a90&gt;
tmp_path = PosixPath('/tmp/pytest-of-runner/pytest-160/test_export_from_a_worker0')

    def test_export_from_a_worker(store, tmp_path):
        with ThreadPoolExecutor(max_workers=1) as pool:
            job = pool.submit(exports.export_loans, store, tmp_path / "loans.csv")
&gt;           assert job.result(timeout=0.2).exists()

tests/test_exports.py:22: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = None, timeout = 0.2

    def result(self, timeout=None):
        """Return the result of the call that the future represents.
    
        Args:
            timeout: The number of seconds to wait for the result if the future
                isn't done. If None, then there is no limit on the wait time.
    
        Returns:
            The result of the call that the future represents.
    
        Raises:
            CancelledError: If the future was cancelled.
            TimeoutError: If the future didn't finish executing before the given
                timeout.
            Exception: If the call raised then that exception will be raised.
        """
        try:
            with self._condition:
                if self._state in [CANCELLED, CANCELLED_AND_NOTIFIED]:
                    raise CancelledError()
                elif self._state == FINISHED:
                    return self.__get_result()
    
                self._condition.wait(timeout)
    
                if self._state in [CANCELLED, CANCELLED_AND_NOTIFIED]:
                    raise CancelledError()
                elif self._state == FINISHED:
                    return self.__get_result()
                else:
&gt;                   raise TimeoutError()
E                   TimeoutError

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:458: TimeoutError</failure></testcase><testcase classname="tests.test_fines" name="test_grace_days_are_free" time="0.017" /><testcase classname="tests.test_fines" name="test_a_week_late" time="0.001" /><testcase classname="tests.test_fines" name="test_long_overdue_loan" time="0.009" /><testcase classname="tests.test_holds" name="test_holds_are_served_in_turn" time="0.012" /><testcase classname="tests.test_holds" name="test_cancelling_moves_the_next_member_up" time="0.017" /><testcase classname="tests.test_loans" name="test_loan_runs_three_weeks" time="0.015" /><testcase classname="tests.test_loans" name="test_due_date_skips_a_holiday" time="0.003" /><testcase classname="tests.test_loans" name="test_loan_due_over_christmas" time="0.011" /><testcase classname="tests.test_loans" name="test_sixth_loan_is_refused" time="0.016" /><testcase classname="tests.test_loans" name="test_renewals_run_out" time="0.011" /><testcase classname="tests.test_loans" name="test_held_title_cannot_be_renewed" time="0.021" /><testcase classname="tests.test_loans" name="test_return_puts_the_copy_back" time="0.019" /><testcase classname="tests.test_reminders" name="test_reminder_three_days_ahead" time="0.059" /><testcase classname="tests.test_reminders" name="test_bounced_mail_is_kept" time="0.019" /><testcase classname="tests.test_reminders" name="test_send_time_follows_summer_time" time="0.010" /><testcase classname="tests.test_reminders" name="test_links_differ_between_loans" time="0.001" /><testcase classname="tests.test_reminders" name="test_overdue_notice_wording" time="0.011" /></testsuite></testsuites>