<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="37" time="0.951" timestamp="2026-12-25T20:51:17.534158+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_filing_a_claim" time="0.022" /><testcase classname="tests.test_api" name="test_listing_claims" time="0.019" /><testcase classname="tests.test_api" name="test_a_refused_claim_is_not_kept" time="0.017" /><testcase classname="tests.test_api" name="test_approving_your_own_claim" time="0.019" /><testcase classname="tests.test_api" name="test_approving_twice" time="0.026" /><testcase classname="tests.test_api" name="test_exporting_approved_claims" time="0.035" /><testcase classname="tests.test_claims" name="test_approving_records_who_did_it" time="0.001" /><testcase classname="tests.test_claims" name="test_only_the_owner_submits" time="0.001" /><testcase classname="tests.test_claims" name="test_a_draft_cannot_be_approved" time="0.001" /><testcase classname="tests.test_claims" name="test_paging_through_claims" time="0.009" /><testcase classname="tests.test_claims" name="test_two_reviewers_one_decision" time="0.002" /><testcase classname="tests.test_cli" name="test_adding_and_listing" time="0.062" /><testcase classname="tests.test_cli" name="test_adding_over_the_limit" time="0.014" /><testcase classname="tests.test_export" name="test_csv_has_a_row_per_claim" time="0.001" /><testcase classname="tests.test_export" name="test_totals_by_category" time="0.001" /><testcase classname="tests.test_money" name="test_parsing_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_words_are_not_amounts" time="0.000" /><testcase classname="tests.test_money" name="test_formatting_groups_thousands" time="0.000" /><testcase classname="tests.test_money" name="test_converting" time="0.000" /><testcase classname="tests.test_money" name="test_splitting_keeps_the_total" time="0.000" /><testcase classname="tests.test_notify" name="test_everyone_is_told" time="0.001" /><testcase classname="tests.test_notify" name="test_a_bounce_is_reported" time="0.006" /><testcase classname="tests.test_policy" name="test_an_expensive_dinner_is_refused" time="0.000" /><testcase classname="tests.test_policy" name="test_a_coffee_needs_no_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_a_taxi_ride_needs_a_receipt" time="0.000" /><testcase classname="tests.test_policy" name="test_mileage_for_a_day_trip" time="0.008" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.001" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.001" /><testcase classname="tests.test_policy" name="test_late_on_the_last_day_is_booked_to_the_next_month" time="0.001"><failure message="zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Berlin'">key = 'Europe/Berlin'

    def load_tzdata(key):
        from importlib import resources
    
        components = key.split("/")
        package_name = ".".join(["tzdata.zoneinfo"] + components[:-1])
        resource_name = components[-1]
    
        try:
&gt;           return resources.files(package_name).joinpath(resource_name).open("rb")
                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:12: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/resources/_common.py:22: in files
    return from_package(get_package(package))
                        ^^^^^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/resources/_common.py:53: in get_package
    resolved = resolve(package)
               ^^^^^^^^^^^^^^^^
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/resources/_common.py:44: in resolve
    return cand if isinstance(cand, types.ModuleType) else importlib.import_module(cand)
                                                           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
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
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
E       ModuleNotFoundError: No module named 'tzdata'

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/importlib/__init__.py:126: ModuleNotFoundError

During handling of the above exception, another exception occurred:

    def test_late_on_the_last_day_is_booked_to_the_next_month():
&gt;       assert policy.booking_month(datetime(2025, 3, 31, 22, 30, tzinfo=UTC)) == "2025-04"
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

tests/test_policy.py:27: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
claimsdesk/policy.py:28: in booking_month
    return filed_at.astimezone(ZoneInfo(OFFICE_ZONE)).strftime("%Y-%m")
                               ^^^^^^^^^^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

key = 'Europe/Berlin'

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
E           zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Berlin'

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:24: ZoneInfoNotFoundError</failure></testcase><testcase classname="tests.test_rates" name="test_fetching_the_dollar" time="0.014" /><testcase classname="tests.test_rates" name="test_a_rate_is_fetched_once" time="0.016" /><testcase classname="tests.test_rates" name="test_an_unknown_currency" time="0.012" /><testcase classname="tests.test_rates" name="test_rates_for_a_trip" time="0.019" /><testcase classname="tests.test_receipts" name="test_a_receipt_can_be_read_back" time="0.011" /><testcase classname="tests.test_receipts" name="test_other_files_are_refused" time="0.001" /><testcase classname="tests.test_worker" name="test_a_job_has_a_result" time="0.005" /><testcase classname="tests.test_worker" name="test_the_queue_carries_on_after_an_error" time="0.004" /><testcase classname="tests.test_worker" name="test_a_payout_run_pays_approved_claims" time="0.029" /><testcase classname="tests.test_worker" name="test_shutting_down_during_a_payout_run" time="0.016" /></testsuite></testsuites>