<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="0.477" timestamp="2026-12-25T20:30:07.205451+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.009" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.002" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.008" /><testcase classname="tests.test_config" name="test_default_workers" time="0.000" /><testcase classname="tests.test_external" name="test_hook_status" time="0.005" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.026" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.007" /><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.004" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.002" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.001" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.004" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.007" /><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.015" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.006" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.011" /><testcase classname="tests.test_pipeline" name="test_two_inboxes_share_a_store" time="0.063"><failure message="sqlite3.IntegrityError: UNIQUE constraint failed: stations.code">drop = &lt;function drop.&lt;locals&gt;.write at 0x7fce2ffa58a0&gt;
store = &lt;fieldlog.store.Store object at 0x7fce2fdb8610&gt;

    def test_two_inboxes_share_a_store(drop, store):
        codes = [f"S{n:03}" for n in range(300)]
        files = [drop(f"{hour}.csv", *(f"{c},2024-03-15T{hour}:00,1,1,0" for c in codes)) for hour in (10, 11)]
        with ThreadPoolExecutor(2) as pool:
&gt;           outcomes = list(pool.map(lambda path: ingest([path], store), files))

tests/test_pipeline.py:40: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:619: in result_iterator
    yield _result_or_cancel(fs.pop())
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:317: in _result_or_cancel
    return fut.result(timeout)
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:456: in result
    return self.__get_result()
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/_base.py:401: in __get_result
    raise self._exception
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/thread.py:58: in run
    result = self.fn(*self.args, **self.kwargs)
tests/test_pipeline.py:40: in &lt;lambda&gt;
    outcomes = list(pool.map(lambda path: ingest([path], store), files))
fieldlog/pipeline.py:30: in ingest
    store.add(good)
fieldlog/store.py:35: in add
    ids = {code: self.station_id(code) for code in {r.station for r in readings}}
fieldlog/store.py:35: in &lt;dictcomp&gt;
    ids = {code: self.station_id(code) for code in {r.station for r in readings}}
fieldlog/store.py:31: in station_id
    rows = self.query("INSERT INTO stations (code) VALUES (?) RETURNING id", code)
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;fieldlog.store.Store object at 0x7fce2fdb8610&gt;
sql = 'INSERT INTO stations (code) VALUES (?) RETURNING id', args = ('S157',)

    def query(self, sql, *args):
        with self.lock, self.db:
&gt;           return self.db.execute(sql, args).fetchall()
E           sqlite3.IntegrityError: UNIQUE constraint failed: stations.code

fieldlog/store.py:26: IntegrityError</failure></testcase><testcase classname="tests.test_report" name="test_low_and_high" time="0.001" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.001" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.001" /><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.002" /><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.006" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.012" /></testsuite></testsuites>