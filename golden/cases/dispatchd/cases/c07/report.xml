<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="0.405" timestamp="2026-12-25T20:27:15.256553+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.005" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.010" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.000" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.014" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.033" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.025" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.017" /><testcase classname="tests.test_service" name="test_health_answers" time="0.004" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.004" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.001" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.000" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.001" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.013" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.005" /><testcase classname="tests.test_storage" name="test_two_depots_checkpoint" time="0.044"><failure message="FileNotFoundError: [Errno 2] No such file or directory: '/tmp/pytest-of-runner/pytest-4/test_two_depots_checkpoint0/.snapshot.5185.part' -&gt; '/tmp/pytest-of-root/pytest-4/test_two_depots_checkpoint0/south.json'">tmp_path = PosixPath('/tmp/pytest-of-root/pytest-4/test_two_depots_checkpoint0')
broker = &lt;conftest.FakeBroker object at 0x7faf1df74b10&gt;

    async def test_two_depots_checkpoint(tmp_path, broker):
        async def checkpoint(depot):
            for step in ("closing", "counted", "closed"):
                await broker.publish([f"{depot}.{step}"])
            await storage.save_snapshot(tmp_path / f"{depot}.json", [Courier(depot, load=["A1"])])
    
&gt;       await asyncio.gather(checkpoint("north"), checkpoint("south"))

tests/test_storage.py:24: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
tests/test_storage.py:22: in checkpoint
    await storage.save_snapshot(tmp_path / f"{depot}.json", [Courier(depot, load=["A1"])])
src/dispatchd/storage.py:18: in save_snapshot
    await asyncio.to_thread(_write, path, json.dumps({c.name: c.load for c in couriers}))
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/threads.py:25: in to_thread
    return await loop.run_in_executor(None, func_call)
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/concurrent/futures/thread.py:58: in run
    result = self.fn(*self.args, **self.kwargs)
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

path = PosixPath('/tmp/pytest-of-runner/pytest-4/test_two_depots_checkpoint0/south.json')
text = '{"south": ["A1"]}'

    def _write(path, text):
        scratch = path.with_name(f".snapshot.{os.getpid()}.part")
        with open(scratch, "w", encoding="utf-8") as out:
            out.write(text)
            out.flush()
            os.fsync(out.fileno())
&gt;       os.replace(scratch, path)
E       FileNotFoundError: [Errno 2] No such file or directory: '/tmp/pytest-of-runner/pytest-4/test_two_depots_checkpoint0/.snapshot.5185.part' -&gt; '/tmp/pytest-of-root/pytest-4/test_two_depots_checkpoint0/south.json'

src/dispatchd/storage.py:14: FileNotFoundError</failure></testcase><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.028" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.016" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.005" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.003" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.004" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.002" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.001" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.001" /></testsuite></testsuites>