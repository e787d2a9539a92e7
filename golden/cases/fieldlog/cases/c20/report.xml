<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="0.197" timestamp="2026-12-25T20:30:14.481438+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.004" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.002" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.005" /><testcase classname="tests.test_config" name="test_default_workers" time="0.000" /><testcase classname="tests.test_external" name="test_hook_status" time="0.003" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.023" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.004" /><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.000" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.000" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.000" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.000" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.000" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.002" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.002" /><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.002" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.005" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.003" /><testcase classname="tests.test_report" name="test_low_and_high" time="0.000" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.000" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.000" /><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.000" /><testcase classname="tests.test_report" name="test_no_readings" time="0.000" /><testcase classname="tests.test_report" name="test_summer_evening_stays_in_its_day" time="0.001"><failure message="AssertionError: assert [('2024-07-10...-07-11', 1.5)] == [('2024-07-10', 5.5)]&#10;  &#10;  At index 0 diff: ('2024-07-10', 4.0) != ('2024-07-10', 5.5)&#10;  Left contains one more item: ('2024-07-11', 1.5)&#10;  &#10;  Full diff:&#10;    [&#10;        (&#10;            '2024-07-10',&#10;  +         4.0,&#10;  +     ),&#10;  +     (&#10;  +         '2024-07-11',&#10;  -         5.5,&#10;  ?         ^&#10;  +         1.5,&#10;  ?         ^&#10;        ),&#10;    ]">def test_summer_evening_stays_in_its_day():
        days = daily([at("2024-07-10T15:00", rain=4.0), at("2024-07-10T22:30", rain=1.5)], "Europe/Zurich")
&gt;       assert [(d.date, d.rain) for d in days] == [("2024-07-10", 5.5)]
E       AssertionError: assert [('2024-07-10...-07-11', 1.5)] == [('2024-07-10', 5.5)]
E         
E         At index 0 diff: ('2024-07-10', 4.0) != ('2024-07-10', 5.5)
E         Left contains one more item: ('2024-07-11', 1.5)
E         
E         Full diff:
E           [
E               (
E                   '2024-07-10',
E         +         4.0,
E         +     ),
E         +     (
E         +         '2024-07-11',
E         -         5.5,
E         ?         ^
E         +         1.5,
E         ?         ^
E               ),
E           ]

tests/test_report.py:32: AssertionError</failure></testcase><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.001" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.012" /></testsuite></testsuites>