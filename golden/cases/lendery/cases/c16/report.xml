<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="0.964" timestamp="2026-12-25T19:59:32.573699+00:00" hostname="runner"><testcase classname="tests.test_api" name="test_title_shows_copies_on_the_shelf" time="0.008" /><testcase classname="tests.test_api" name="test_unknown_title" time="0.006" /><testcase classname="tests.test_api" name="test_borrowing_a_title_that_is_out" time="0.002" /><testcase classname="tests.test_api" name="test_incomplete_request" time="0.002" /><testcase classname="tests.test_catalog" name="test_import_names_each_title" time="0.014" /><testcase classname="tests.test_catalog" name="test_new_cards_validate" time="0.001" /><testcase classname="tests.test_catalog" name="test_mistyped_card_is_rejected" time="0.005" /><testcase classname="tests.test_exports" name="test_export_lists_open_loans" time="0.016" /><testcase classname="tests.test_exports" name="test_export_leaves_one_file" time="0.018" /><testcase classname="tests.test_fines" name="test_grace_days_are_free" time="0.001" /><testcase classname="tests.test_fines" name="test_a_week_late" time="0.000" /><testcase classname="tests.test_fines" name="test_long_overdue_loan" time="0.007" /><testcase classname="tests.test_holds" name="test_holds_are_served_in_turn" time="0.008" /><testcase classname="tests.test_holds" name="test_cancelling_moves_the_next_member_up" time="0.002" /><testcase classname="tests.test_loans" name="test_loan_runs_three_weeks" time="0.010" /><testcase classname="tests.test_loans" name="test_due_date_skips_a_holiday" time="0.010" /><testcase classname="tests.test_loans" name="test_loan_due_over_christmas" time="0.010" /><testcase classname="tests.test_loans" name="test_sixth_loan_is_refused" time="0.002" /><testcase classname="tests.test_loans" name="test_renewals_run_out" time="0.014" /><testcase classname="tests.test_loans" name="test_held_title_cannot_be_renewed" time="0.002" /><testcase classname="tests.test_loans" name="test_return_puts_the_copy_back" time="0.002" /><testcase classname="tests.test_reminders" name="test_reminder_three_days_ahead" time="0.030" /><testcase classname="tests.test_reminders" name="test_bounced_mail_is_kept" time="0.009" /><testcase classname="tests.test_reminders" name="test_send_time_follows_summer_time" time="0.015"><failure message="zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Dublin'">key = 'Europe/Dublin'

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

    def test_send_time_follows_summer_time():
&gt;       assert reminders.send_time(date(2025, 1, 10)).hour == 9

tests/test_reminders.py:22: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
lendery/reminders.py:20: in send_time
    local = datetime.combine(day, time(policy.reminder_hour), ZoneInfo(policy.timezone))
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

key = 'Europe/Dublin'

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
E           zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Dublin'

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:24: ZoneInfoNotFoundError</failure></testcase><testcase classname="tests.test_reminders" name="test_links_differ_between_loans" time="0.001" /><testcase classname="tests.test_reminders" name="test_overdue_notice_wording" time="0.006" /></testsuite></testsuites>