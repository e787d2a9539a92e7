<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="2" failures="0" skipped="0" tests="26" time="1.181" timestamp="2026-12-25T19:57:02.484122+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_title_shows_copies_on_the_shelf" time="0.004" /><testcase classname="tests.test_api" name="test_unknown_title" time="0.003" /><testcase classname="tests.test_api" name="test_borrowing_a_title_that_is_out" time="0.008" /><testcase classname="tests.test_api" name="test_incomplete_request" time="0.007" /><testcase classname="tests.test_catalog" name="test_import_names_each_title" time="0.017" /><testcase classname="tests.test_catalog" name="test_new_cards_validate" time="0.001" /><testcase classname="tests.test_catalog" name="test_mistyped_card_is_rejected" time="0.005" /><testcase classname="tests.test_exports" name="test_export_lists_open_loans" time="0.017" /><testcase classname="tests.test_exports" name="test_export_leaves_one_file" time="0.016" /><testcase classname="tests.test_fines" name="test_grace_days_are_free" time="0.001" /><testcase classname="tests.test_fines" name="test_a_week_late" time="0.001" /><testcase classname="tests.test_fines" name="test_long_overdue_loan" time="0.001" /><testcase classname="tests.test_holds" name="test_holds_are_served_in_turn" time="0.011" /><testcase classname="tests.test_holds" name="test_cancelling_moves_the_next_member_up" time="0.011" /><testcase classname="tests.test_loans" name="test_loan_runs_three_weeks" time="0.007" /><testcase classname="tests.test_loans" name="test_due_date_skips_a_holiday" time="0.016" /><testcase classname="tests.test_loans" name="test_loan_due_over_christmas" time="0.008" /><testcase classname="tests.test_loans" name="test_sixth_loan_is_refused" time="0.007" /><testcase classname="tests.test_loans" name="test_renewals_run_out" time="0.007" /><testcase classname="tests.test_loans" name="test_held_title_cannot_be_renewed" time="0.007" /><testcase classname="tests.test_loans" name="test_return_puts_the_copy_back" time="0.007" /><testcase classname="tests.test_reminders" name="test_reminder_three_days_ahead" time="0.011"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">relay = &lt;tests.support.FakeRelay object at 0x7fe3f60d5910&gt;

    @pytest.fixture
    def outbox(relay):
&gt;       box = Outbox(relay)

tests/conftest.py:37: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
lendery/outbox.py:17: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-1 (_run), initial daemon)&gt;

    def start(self):
        """Start the thread's activity.
    
        It must be called at most once per thread object. It arranges for the
        object's run() method to be invoked in a separate thread of control.
    
        This method will raise a RuntimeError if called more than once on the
        same thread object.
    
        """
        if not self._initialized:
            raise RuntimeError("thread.__init__() not called")
    
        if self._started.is_set():
            raise RuntimeError("threads can only be started once")
    
        with _active_limbo_lock:
            _limbo[self] = self
        try:
&gt;           _start_new_thread(self._bootstrap, ())
E           RuntimeError: can't start new thread

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_reminders" name="test_bounced_mail_is_kept" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">relay = &lt;tests.support.FakeRelay object at 0x7fe3f61153d0&gt;

    @pytest.fixture
    def outbox(relay):
&gt;       box = Outbox(relay)

tests/conftest.py:37: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
lendery/outbox.py:17: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-3 (_run), initial daemon)&gt;

    def start(self):
        """Start the thread's activity.
    
        It must be called at most once per thread object. It arranges for the
        object's run() method to be invoked in a separate thread of control.
    
        This method will raise a RuntimeError if called more than once on the
        same thread object.
    
        """
        if not self._initialized:
            raise RuntimeError("thread.__init__() not called")
    
        if self._started.is_set():
            raise RuntimeError("threads can only be started once")
    
        with _active_limbo_lock:
            _limbo[self] = self
        try:
&gt;           _start_new_thread(self._bootstrap, ())
E           RuntimeError: can't start new thread

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_reminders" name="test_send_time_follows_summer_time" time="0.001" /><testcase classname="tests.test_reminders" name="test_links_differ_between_loans" time="0.001" /><testcase classname="tests.test_reminders" name="test_overdue_notice_wording" time="0.030" /></testsuite></testsuites>