<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="25" time="0.356" timestamp="2026-12-25T20:29:45.264451+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.005" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.003" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.013" /><testcase classname="tests.test_config" name="test_default_workers" time="0.000" /><testcase classname="tests.test_external" name="test_hook_status" time="0.006" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.023" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.008"><failure message="fieldlog.external.ArchiveError: a.csv: status 1: /usr/bin/xz: /tmp/pytest-of-runner/pytest-67/test_archive_round_trip0/inbox/a.csv: Cannot allocate memory">drop = &lt;function drop.&lt;locals&gt;.write at 0x7fad111894e0&gt;
tmp_path = PosixPath('/tmp/pytest-of-runner/pytest-67/test_archive_round_trip0')

    def test_archive_round_trip(drop, tmp_path):
        path = drop("a.csv", "ALP1,2024-03-15T06:00,1,1,0")
        before = path.read_bytes()
&gt;       target = archive(path, tmp_path / "done")

tests/test_external.py:21: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

path = PosixPath('/tmp/pytest-of-runner/pytest-67/test_archive_round_trip0/inbox/a.csv')
folder = PosixPath('/tmp/pytest-of-runner/pytest-67/test_archive_round_trip0/done')

    def archive(path, folder):
        folder.mkdir(parents=True, exist_ok=True)
        target = folder / (path.name + ".xz")
        with target.open("wb") as out:
            done = subprocess.run(["xz", "-c", str(path)], stdout=out, stderr=subprocess.PIPE, text=True)
        if done.returncode:
            target.unlink()
&gt;           raise ArchiveError(f"{path.name}: status {done.returncode}: {done.stderr.strip()}")
E           fieldlog.external.ArchiveError: a.csv: status 1: /usr/bin/xz: /tmp/pytest-of-runner/pytest-67/test_archive_round_trip0/inbox/a.csv: Cannot allocate memory

fieldlog/external.py:27: ArchiveError</failure></testcase><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.006" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.000" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.000" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.017" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.005" /><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.013" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.009" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.021" /><testcase classname="tests.test_report" name="test_low_and_high" time="0.001" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.000" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.001" /><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.001" /><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.012" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.015" /></testsuite></testsuites>