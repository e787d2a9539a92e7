<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="1.611" timestamp="2026-12-25T20:00:42.322583+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.040" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.021" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.077" /><testcase classname="tests.test_config" name="test_default_workers" time="0.001" /><testcase classname="tests.test_external" name="test_hook_status" time="0.013" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.048" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.044" /><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.017" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.007" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.005" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.008" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.014" /><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.017" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.022" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.078" /><testcase classname="tests.test_report" name="test_low_and_high" time="0.001" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.001" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.001" /><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.001" /><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.002" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.017" /><testcase classname="tests.test_watch" name="test_new_upload_is_handled" time="0.249"><failure message="AssertionError: assert [] == ['bay2.csv']&#10;  &#10;  Right contains one more item: 'bay2.csv'&#10;  &#10;  Full diff:&#10;  + []&#10;  - [&#10;  -     'bay2.csv',&#10;  - ]">drop = &lt;function drop.&lt;locals&gt;.write at 0x7f76ae3ee520&gt;

    def test_new_upload_is_handled(drop):
        got = []
        with Watcher(drop.inbox, got.append, interval=0.1):
            drop("bay2.csv", "ALP1,2024-03-15T06:00,1,1,0")
            time.sleep(0.11)
&gt;       assert [p.name for p in got] == ["bay2.csv"]
E       AssertionError: assert [] == ['bay2.csv']
E         
E         Right contains one more item: 'bay2.csv'
E         
E         Full diff:
E         + []
E         - [
E         -     'bay2.csv',
E         - ]

tests/test_watch.py:29: AssertionError</failure></testcase></testsuite></testsuites>