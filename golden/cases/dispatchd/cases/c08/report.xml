<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="2.314" timestamp="2026-12-25T19:57:20.888172+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.044" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.048"><failure message="AssertionError: assert ['c'] == ['a', 'b', 'c']&#10;  &#10;  At index 0 diff: 'c' != 'a'&#10;  Right contains 2 more items, first extra item: 'b'&#10;  &#10;  Full diff:&#10;    [&#10;  -     'a',&#10;  -     'b',&#10;        'c',&#10;    ]">self = &lt;test_outbox.TestOutbox object at 0x7f6d2c3a2f50&gt;
broker = &lt;conftest.FakeBroker object at 0x7f6d2c3a0990&gt;

    async def test_every_event_is_published(self, broker):
        outbox = Outbox(broker.publish)
        for event in "abc":
            outbox.put(event)
        await outbox.close()
&gt;       assert sorted(broker.events) == ["a", "b", "c"]
E       AssertionError: assert ['c'] == ['a', 'b', 'c']
E         
E         At index 0 diff: 'c' != 'a'
E         Right contains 2 more items, first extra item: 'b'
E         
E         Full diff:
E           [
E         -     'a',
E         -     'b',
E               'c',
E           ]

tests/test_outbox.py:16: AssertionError</failure></testcase><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.022" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.002" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.002" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.001" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.044" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.078" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.015" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.017" /><testcase classname="tests.test_service" name="test_health_answers" time="0.036" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.051" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.022" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.001" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.010" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.074" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.001" /><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.080" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.014" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.014" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.030" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.050" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.048" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.001" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.022" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.040" /></testsuite></testsuites>