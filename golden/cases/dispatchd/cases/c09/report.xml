<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="2.266" timestamp="2026-12-25T19:57:40.453925+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.021" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.021" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.002" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.018" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.017" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.031" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.046" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.028" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.046"><failure message="AssertionError: assert ('assigned', 'bike-1') == ('cancelled', None)&#10;  &#10;  At index 0 diff: 'assigned' != 'cancelled'&#10;  &#10;  Full diff:&#10;    (&#10;  -     'cancelled',&#10;  -     None,&#10;  +     'assigned',&#10;  +     'bike-1',&#10;    )">self = &lt;test_scheduler.TestCancel object at 0x7f18c285c550&gt;
scheduler = &lt;dispatchd.scheduler.Scheduler object at 0x7f18c2530410&gt;

    async def test_customer_changes_mind(self, scheduler):
        order = Order("A1")
    
        async def customer():
            await asyncio.sleep(0.011)
            await scheduler.cancel(order)
    
        await asyncio.gather(scheduler.assign(order), customer())
&gt;       assert (order.status, order.courier) == ("cancelled", None)
E       AssertionError: assert ('assigned', 'bike-1') == ('cancelled', None)
E         
E         At index 0 diff: 'assigned' != 'cancelled'
E         
E         Full diff:
E           (
E         -     'cancelled',
E         -     None,
E         +     'assigned',
E         +     'bike-1',
E           )

tests/test_scheduler.py:38: AssertionError</failure></testcase><testcase classname="tests.test_service" name="test_health_answers" time="0.025" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.050" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.018" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.001" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.001" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.079" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.025" /><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.024" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.054" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.047" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.040" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.049" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.005" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.001" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.025" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.001" /></testsuite></testsuites>