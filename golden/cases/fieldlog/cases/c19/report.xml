<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="25" time="0.339" timestamp="2026-12-25T20:30:09.560870+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.004" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.002" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.006" /><testcase classname="tests.test_config" name="test_default_workers" time="0.000" /><testcase classname="tests.test_external" name="test_hook_status" time="0.003" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.026" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.011" /><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.003" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.004" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.000" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.006" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.008"><failure message="assert (1, 2) == (2, 1)&#10;  &#10;  At index 0 diff: 1 != 2&#10;  &#10;  Full diff:&#10;    (&#10;  +     1,&#10;        2,&#10;  -     1,&#10;    )">drop = &lt;function drop.&lt;locals&gt;.write at 0x7efc285d4b80&gt;
store = &lt;fieldlog.store.Store object at 0x7efc28404850&gt;

    def test_counts_rejected_rows(drop, store):
        rows = ["ALP1,2024-03-15T06:00,1,98,0", "ALP1,2024-03-15T07:00,99,4,0", "ALP1,2024-03-15T08:00,3,6,0"]
        outcome = ingest([drop("a.csv", *rows)], store)
&gt;       assert (outcome.stored, outcome.rejected) == (2, 1)
E       assert (1, 2) == (2, 1)
E         
E         At index 0 diff: 1 != 2
E         
E         Full diff:
E           (
E         +     1,
E               2,
E         -     1,
E           )

tests/test_pipeline.py:12: AssertionError</failure></testcase><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.010" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.015" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.017" /><testcase classname="tests.test_report" name="test_low_and_high" time="0.001" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.000" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.001" /><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.000" /><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.003" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.016" /></testsuite></testsuites>