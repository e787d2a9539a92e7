<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="25" time="1.971" timestamp="2026-12-25T19:59:22.093877+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.020" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.011" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.051" /><testcase classname="tests.test_config" name="test_default_workers" time="0.001" /><testcase classname="tests.test_external" name="test_hook_status" time="0.018" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.050" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.023" /><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.002" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.002" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.001" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.012" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.019" /><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.021" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.042" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.055" /><testcase classname="tests.test_report" name="test_low_and_high" time="0.021" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.001" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.011"><failure message="zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Zurich'">key = 'Europe/Zurich'

    def load_tzdata(key):
        from importlib import resources
    
        components = key.split("/")
        package_name = ".".join(["tzdata.zoneinfo"] + components[:-1])
        resource_name = components[-1]
    
        try:
&gt;           return resources.files(package_name).joinpath(resource_name).open("rb")

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:12: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/resources/_common.py:22: in files
    return from_package(get_package(package))
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/resources/_common.py:53: in get_package
    resolved = resolve(package)
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/resources/_common.py:44: in resolve
    return cand if isinstance(cand, types.ModuleType) else importlib.import_module(cand)
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

name = 'tzdata.zoneinfo.Europe', package = None

    def import_module(name, package=None):
        """Import a module.
    
        The 'package' argument is required when performing a relative import. It
        specifies the package to use as the anchor point from which to resolve the
        relative import to an absolute import.
    
        """
        level = 0
        if name.startswith('.'):
            if not package:
                msg = ("the 'package' argument is required to perform a relative "
                       "import for {!r}")
                raise TypeError(msg.format(name))
            for character in name:
                if character != '.':
                    break
                level += 1
&gt;       return _bootstrap._gcd_import(name[level:], package, level)
E       ModuleNotFoundError: No module named 'tzdata'

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/__init__.py:126: ModuleNotFoundError

During handling of the above exception, another exception occurred:

    def test_days_follow_the_zone():
&gt;       assert daily([at("2024-01-20T23:30")], "Europe/Zurich")[0].date == "2024-01-21"

tests/test_report.py:19: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
fieldlog/report.py:9: in daily
    tz = ZoneInfo(zone.strip()) if zone else timezone.utc
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

key = 'Europe/Zurich'

    def load_tzdata(key):
        from importlib import resources
    
        components = key.split("/")
        package_name = ".".join(["tzdata.zoneinfo"] + components[:-1])
        resource_name = components[-1]
    
        try:
            return resources.files(package_name).joinpath(resource_name).open("rb")
        except (ImportError, FileNotFoundError, UnicodeEncodeError):
            # There are three types of exception that can be raised that all amount
            # to "we cannot find this key":
            #
            # ImportError: If package_name doesn't exist (e.g. if tzdata is not
            #   installed, or if there's an error in the folder name like
            #   Amrica/New_York)
            # FileNotFoundError: If resource_name doesn't exist in the package
            #   (e.g. Europe/Krasnoy)
            # UnicodeEncodeError: If package_name or resource_name are not UTF-8,
            #   such as keys containing a surrogate character.
&gt;           raise ZoneInfoNotFoundError(f"No time zone found with key {key}")
E           zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Zurich'

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:24: ZoneInfoNotFoundError</failure></testcase><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.001" /><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.007" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.030" /></testsuite></testsuites>