<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="28" time="0.459" timestamp="2026-12-26T12:50:19.719337+00:00" hostname="runner"><testcase classname="tests.test_metrics.TestMetrics" name="test_counts_the_fleet" time="0.005" /><testcase classname="tests.test_metrics.TestMetrics" name="test_text_format" time="0.001" /><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.005" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.009" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.000" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.005" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.000" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.008" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.026" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.011" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.013" /><testcase classname="tests.test_service" name="test_health_answers" time="0.007" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.002"><failure message="ValueError: signing key is too short">merchant = namespace(requests=[], statuses=[], url='http://127.0.0.1:35505/hooks')

    async def test_configured_sender_delivers(merchant) -&gt; None:
        sender = WebhookSender(Settings.load().signing_key)
&gt;       assert await sender.send(merchant.url, {'type': 'ping'})

tests/test_service.py:20: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
src/dispatchd/webhooks.py:30: in send
    'X-Signature': signing.sign(self.key, body),
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

key = b'', body = b'{"type":"ping"}'

    def sign(key: bytes, body: bytes) -&gt; str:
        if len(key) &lt; SHORTEST_KEY:
&gt;           raise ValueError('signing key is too short')
E           ValueError: signing key is too short

src/dispatchd/signing.py:17: ValueError</failure></testcase><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.001" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.000" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.005" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.017" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.000" /><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.022" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.009" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.007" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.007" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.008" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.007" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.001" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.001" /></testsuite></testsuites>