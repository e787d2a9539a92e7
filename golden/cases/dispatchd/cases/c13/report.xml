<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="3" skipped="0" tests="26" time="0.307" timestamp="2026-12-25T20:27:18.253193+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.013" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.014" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.000" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.017" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.039" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.010" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.015" /><testcase classname="tests.test_service" name="test_health_answers" time="0.002" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.002" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.001"><failure message="zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Berlin'">key = 'Europe/Berlin'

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

self = &lt;test_shifts.TestShift object at 0x7f0f9cd73810&gt;

    def test_uses_depot_time(self):
&gt;       assert Shift(time(9), time(17), "Europe/Berlin").covers(at("2024-07-01T07:30Z"))

tests/test_shifts.py:10: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
src/dispatchd/shifts.py:17: in covers
    local = moment.astimezone(ZoneInfo(self.zone)).time()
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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:24: ZoneInfoNotFoundError</failure></testcase><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.001"><failure message="zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Berlin'">key = 'Europe/Berlin'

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

self = &lt;test_shifts.TestShift object at 0x7f0f9cd71990&gt;

    def test_end_is_exclusive(self):
&gt;       assert not Shift(time(9), time(17), "Europe/Berlin").covers(at("2024-01-08T16:00Z"))

tests/test_shifts.py:13: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
src/dispatchd/shifts.py:17: in covers
    local = moment.astimezone(ZoneInfo(self.zone)).time()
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

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:24: ZoneInfoNotFoundError</failure></testcase><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.001"><failure message="zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Lisbon'">key = 'Europe/Lisbon'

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

self = &lt;test_shifts.TestShift object at 0x7f0f9cd71f90&gt;

    def test_night_rota(self):
        shift = Shift(time(22), time(6), "Europe/Lisbon")
&gt;       assert shift.covers(at("2024-01-08T23:00Z"))

tests/test_shifts.py:17: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
src/dispatchd/shifts.py:17: in covers
    local = moment.astimezone(ZoneInfo(self.zone)).time()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

key = 'Europe/Lisbon'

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
E           zoneinfo._common.ZoneInfoNotFoundError: 'No time zone found with key Europe/Lisbon'

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/zoneinfo/_common.py:24: ZoneInfoNotFoundError</failure></testcase><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.006" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.000" /><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.018" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.009" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.003" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.002" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.003" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.002" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.001" /></testsuite></testsuites>