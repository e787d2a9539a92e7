<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="1.481" timestamp="2026-12-25T20:28:51.191831+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.006" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.002" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.006" /><testcase classname="tests.test_config" name="test_default_workers" time="0.000" /><testcase classname="tests.test_external" name="test_hook_status" time="0.006" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.029" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.004" /><testcase classname="tests.test_external" name="test_hook_listing_is_kept" time="1.006"><failure message="subprocess.TimeoutExpired: Command '['seq', '20000']' timed out after 1 seconds">def test_hook_listing_is_kept():
&gt;       result = run_hook(["seq", "20000"], timeout=1)

tests/test_external.py:27: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
fieldlog/external.py:18: in run_hook
    status = child.wait(timeout)
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/subprocess.py:1264: in wait
    return self._wait(timeout=timeout)
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Popen: returncode: -15 args: ['seq', '20000']&gt;, timeout = 1

    def _wait(self, timeout):
        """Internal implementation of wait() on POSIX."""
        if self.returncode is not None:
            return self.returncode
    
        if timeout is not None:
            endtime = _time() + timeout
            # Enter a busy loop if we have a timeout.  This busy loop was
            # cribbed from Lib/threading.py in Thread.wait() at r71065.
            delay = 0.0005 # 500 us -&gt; initial delay of 1 ms
            while True:
                if self._waitpid_lock.acquire(False):
                    try:
                        if self.returncode is not None:
                            break  # Another thread waited.
                        (pid, sts) = self._try_wait(os.WNOHANG)
                        assert pid == self.pid or pid == 0
                        if pid == self.pid:
                            self._handle_exitstatus(sts)
                            break
                    finally:
                        self._waitpid_lock.release()
                remaining = self._remaining_time(endtime)
                if remaining &lt;= 0:
&gt;                   raise TimeoutExpired(self.args, timeout)
E                   subprocess.TimeoutExpired: Command '['seq', '20000']' timed out after 1 seconds

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/subprocess.py:2038: TimeoutExpired</failure></testcase><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.007" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.000" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.000" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.000" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.021" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.009" /><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.011" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.023" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.018" /><testcase classname="tests.test_report" name="test_low_and_high" time="0.000" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.000" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.001" /><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.000" /><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.001" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.021" /></testsuite></testsuites>