<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="27" time="0.340" timestamp="2026-12-25T20:27:28.778072+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.006" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.021" /><testcase classname="tests.test_outbox.TestOutbox" name="test_full_batch_goes_out" time="0.009"><failure message="AssertionError: assert [] == ['assigned', 'picked_up']&#10;  &#10;  Right contains 2 more items, first extra item: 'assigned'&#10;  &#10;  Full diff:&#10;  + []&#10;  - [&#10;  -     'assigned',&#10;  -     'picked_up',&#10;  - ]">self = &lt;test_outbox.TestOutbox object at 0x7f5eab8161d0&gt;
broker = &lt;conftest.FakeBroker object at 0x7f5eaafa3210&gt;
maps = &lt;conftest.FakeMaps object at 0x7f5eaafa3a90&gt;

    async def test_full_batch_goes_out(self, broker, maps):
        outbox = Outbox(broker.publish)
        outbox.put("assigned")
        outbox.put("picked_up")
        outbox.put(await maps.street((3, 0)))
&gt;       assert broker.events == ["assigned", "picked_up"]
E       AssertionError: assert [] == ['assigned', 'picked_up']
E         
E         Right contains 2 more items, first extra item: 'assigned'
E         
E         Full diff:
E         + []
E         - [
E         -     'assigned',
E         -     'picked_up',
E         - ]

tests/test_outbox.py:23: AssertionError</failure></testcase><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.000" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.000" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.000" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.004" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.014" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.029" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.011" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.014" /><testcase classname="tests.test_service" name="test_health_answers" time="0.004" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.008" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.001" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.000" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.000" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.022" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.000" /><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.021" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.014" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.005" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.002" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.008" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.002" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.000" /></testsuite></testsuites>