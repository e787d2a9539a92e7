<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="13" failures="2" skipped="0" tests="37" time="1.182" timestamp="2026-12-25T20:54:58.235575+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_filing_a_claim" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-1 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_api" name="test_listing_claims" time="0.006"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-3 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_api" name="test_a_refused_claim_is_not_kept" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-5 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_api" name="test_approving_your_own_claim" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-7 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_api" name="test_approving_twice" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-9 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_api" name="test_exporting_approved_claims" time="0.006"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-11 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_claims" name="test_approving_records_who_did_it" time="0.001" /><testcase classname="tests.test_claims" name="test_only_the_owner_submits" time="0.000" /><testcase classname="tests.test_claims" name="test_a_draft_cannot_be_approved" time="0.000" /><testcase classname="tests.test_claims" name="test_paging_through_claims" time="0.001" /><testcase classname="tests.test_claims" name="test_two_reviewers_one_decision" time="0.001"><failure message="RuntimeError: can't start new thread">desk = &lt;claimsdesk.claims.Desk object at 0x7f7f14d1dfd0&gt;

    def test_two_reviewers_one_decision(desk):
        claim_id = submitted(desk)
        together = threading.Barrier(2, timeout=5)
    
        def decide(action, user):
            together.wait()
            try:
                action(claim_id, user)
            except WrongState:
                return "refused"
            return "accepted"
    
        with ThreadPoolExecutor(2) as pool:
&gt;           outcomes = sorted(pool.map(decide, [desk.approve, desk.reject], [BEN, CHO]))
                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

tests/test_claims.py:47: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:608: in map
    fs = [self.submit(fn, *args) for args in zip(*iterables)]
         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:608: in &lt;listcomp&gt;
    fs = [self.submit(fn, *args) for args in zip(*iterables)]
          ^^^^^^^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/thread.py:176: in submit
    self._adjust_thread_count()
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/thread.py:199: in _adjust_thread_count
    t.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(ThreadPoolExecutor-0_0, initial)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</failure></testcase><testcase classname="tests.test_cli" name="test_adding_and_listing" time="0.017" /><testcase classname="tests.test_cli" name="test_adding_over_the_limit" time="0.007" /><testcase classname="tests.test_export" name="test_csv_has_a_row_per_claim" time="0.001" /><testcase classname="tests.test_export" name="test_totals_by_category" time="0.003" /><testcase classname="tests.test_money" name="test_parsing_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_words_are_not_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_formatting_groups_thousands" time="0.001" /><testcase classname="tests.test_money" name="test_converting" time="0.003" /><testcase classname="tests.test_money" name="test_splitting_keeps_the_total" time="0.000" /><testcase classname="tests.test_notify" name="test_everyone_is_told" time="0.004" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.001" /><testcase classname="tests.test_policy" name="test_an_expensive_dinner_is_refused" time="0.000" /><testcase classname="tests.test_policy" name="test_a_coffee_needs_no_receipt" time="0.008" /><testcase classname="tests.test_policy" name="test_a_taxi_ride_needs_a_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_mileage_for_a_day_trip" time="0.000" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.000" /><testcase classname="tests.test_rates" name="test_fetching_the_dollar" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def rates_service():
&gt;       service = RatesService()
                  ^^^^^^^^^^^^^^

tests/conftest.py:35: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
tests/support.py:61: in __init__
    threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-13 (serve_forever), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_rates" name="test_a_rate_is_fetched_once" time="0.005"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def rates_service():
&gt;       service = RatesService()
                  ^^^^^^^^^^^^^^

tests/conftest.py:35: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
tests/support.py:61: in __init__
    threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-14 (serve_forever), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_rates" name="test_an_unknown_currency" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def rates_service():
&gt;       service = RatesService()
                  ^^^^^^^^^^^^^^

tests/conftest.py:35: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
tests/support.py:61: in __init__
    threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-15 (serve_forever), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_rates" name="test_rates_for_a_trip" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def rates_service():
&gt;       service = RatesService()
                  ^^^^^^^^^^^^^^

tests/conftest.py:35: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
tests/support.py:61: in __init__
    threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-16 (serve_forever), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_receipts" name="test_a_receipt_can_be_read_back" time="0.004" /><testcase classname="tests.test_receipts" name="test_other_files_are_refused" time="0.001" /><testcase classname="tests.test_worker" name="test_a_job_has_a_result" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-17 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_worker" name="test_the_queue_carries_on_after_an_error" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-19 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_worker" name="test_a_payout_run_pays_approved_claims" time="0.001"><error message="failed on setup with &quot;RuntimeError: can't start new thread&quot;">@pytest.fixture
    def worker():
&gt;       worker = Worker()
                 ^^^^^^^^

tests/conftest.py:18: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-21 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</error></testcase><testcase classname="tests.test_worker" name="test_shutting_down_during_a_payout_run" time="0.006"><failure message="RuntimeError: can't start new thread">desk = &lt;claimsdesk.claims.Desk object at 0x7f7f14c8e9d0&gt;
bank = &lt;tests.support.FakeBank object at 0x7f7f14c8fa50&gt;

    def test_shutting_down_during_a_payout_run(desk, bank):
&gt;       worker = Worker()
                 ^^^^^^^^

tests/test_worker.py:29: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/worker.py:27: in __init__
    thread.start()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Thread(Thread-23 (_loop), initial daemon)&gt;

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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/threading.py:964: RuntimeError</failure></testcase></testsuite></testsuites>