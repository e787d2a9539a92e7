<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="0.848" timestamp="2026-12-25T20:27:46.183151+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.018" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.012" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.000" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.000" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.014" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.031" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.013" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.016" /><testcase classname="tests.test_service" name="test_health_answers" time="0.006" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.010" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.001" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.000" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.000" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.288" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.000" /><testcase classname="tests.test_storage" name="test_snapshot_of_large_fleet" time="0.263"><failure message="TimeoutError">tmp_path = PosixPath('/tmp/pytest-of-runner/pytest-42/test_snapshot_of_large_fleet0')

    async def test_snapshot_of_large_fleet(tmp_path):
        path = tmp_path / "fleet.json"
        async with asyncio.timeout(0.25):
&gt;           await storage.save_snapshot(path, [Courier(f"van-{n}") for n in range(200)])

tests/test_storage.py:21: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
src/dispatchd/storage.py:19: in save_snapshot
    await asyncio.to_thread(_write, path, json.dumps({c.name: c.load for c in couriers}))
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

func = &lt;function _write at 0x7fc150b3d760&gt;
args = (PosixPath('/tmp/pytest-of-runner/pytest-42/test_snapshot_of_large_fleet0/fleet.json'), '{"van-0": [], "van-1": [], "van...an-192": [], "van-193": [], "van-194": [], "van-195": [], "van-196": [], "van-197": [], "van-198": [], "van-199": []}')
kwargs = {}
loop = &lt;_UnixSelectorEventLoop running=False closed=False debug=False&gt;
ctx = &lt;_contextvars.Context object at 0x7fc150fcea80&gt;
func_call = functools.partial(&lt;built-in method run of _contextvars.Context object at 0x7fc150fcea80&gt;, &lt;function _write at 0x7fc150...an-192": [], "van-193": [], "van-194": [], "van-195": [], "van-196": [], "van-197": [], "van-198": [], "van-199": []}')

    async def to_thread(func, /, *args, **kwargs):
        """Asynchronously run function *func* in a separate thread.
    
        Any *args and **kwargs supplied for this function are directly passed
        to *func*. Also, the current :class:`contextvars.Context` is propagated,
        allowing context variables from the main thread to be accessed in the
        separate thread.
    
        Return a coroutine that can be awaited to get the eventual result of *func*.
        """
        loop = events.get_running_loop()
        ctx = contextvars.copy_context()
        func_call = functools.partial(ctx.run, func, *args, **kwargs)
&gt;       return await loop.run_in_executor(None, func_call)
E       asyncio.exceptions.CancelledError

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/threads.py:25: CancelledError

The above exception was the direct cause of the following exception:

tmp_path = PosixPath('/tmp/pytest-of-runner/pytest-42/test_snapshot_of_large_fleet0')

    async def test_snapshot_of_large_fleet(tmp_path):
        path = tmp_path / "fleet.json"
&gt;       async with asyncio.timeout(0.25):

tests/test_storage.py:20: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Timeout [expired]&gt;
exc_type = &lt;class 'asyncio.exceptions.CancelledError'&gt;
exc_val = CancelledError(), exc_tb = &lt;traceback object at 0x7fc150b5d200&gt;

    async def __aexit__(
        self,
        exc_type: Optional[Type[BaseException]],
        exc_val: Optional[BaseException],
        exc_tb: Optional[TracebackType],
    ) -&gt; Optional[bool]:
        assert self._state in (_State.ENTERED, _State.EXPIRING)
    
        if self._timeout_handler is not None:
            self._timeout_handler.cancel()
            self._timeout_handler = None
    
        if self._state is _State.EXPIRING:
            self._state = _State.EXPIRED
    
            if self._task.uncancel() &lt;= self._cancelling and exc_type is exceptions.CancelledError:
                # Since there are no new cancel requests, we're
                # handling this.
&gt;               raise TimeoutError from exc_val
E               TimeoutError

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/timeouts.py:115: TimeoutError</failure></testcase><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.006" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.016" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.002" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.002" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.002" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.006" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.000" /></testsuite></testsuites>