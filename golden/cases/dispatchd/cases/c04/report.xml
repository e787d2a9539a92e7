<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="3.512" timestamp="2026-12-25T19:53:47.803176+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.032" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.027" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.009" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.001" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.041" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.068" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.014" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.025" /><testcase classname="tests.test_service" name="test_health_answers" time="0.010" /><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.031" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.007" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.001" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.002" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.070" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.022" /><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.027" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.021" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.037" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.005" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="1.515"><failure message="TimeoutError">fut = &lt;Task cancelled name='Task-69' coro=&lt;Sender.send() done, defined at /home/runner/work/app/app/src/dispatchd/webhooks.py:24&gt;&gt;
timeout = 1.5

    async def wait_for(fut, timeout):
        """Wait for the single Future or coroutine to complete, with timeout.
    
        Coroutine will be wrapped in Task.
    
        Returns result of the Future or coroutine.  When a timeout occurs,
        it cancels the task and raises TimeoutError.  To avoid the task
        cancellation, wrap it in shield().
    
        If the wait is cancelled, the task is also cancelled.
    
        This function is a coroutine.
        """
        loop = events.get_running_loop()
    
        if timeout is None:
            return await fut
    
        if timeout &lt;= 0:
            fut = ensure_future(fut, loop=loop)
    
            if fut.done():
                return fut.result()
    
            await _cancel_and_wait(fut, loop=loop)
            try:
                return fut.result()
            except exceptions.CancelledError as exc:
                raise exceptions.TimeoutError() from exc
    
        waiter = loop.create_future()
        timeout_handle = loop.call_later(timeout, _release_waiter, waiter)
        cb = functools.partial(_release_waiter, waiter)
    
        fut = ensure_future(fut, loop=loop)
        fut.add_done_callback(cb)
    
        try:
            # wait until the future completes or the timeout
            try:
                await waiter
            except exceptions.CancelledError:
                if fut.done():
                    return fut.result()
                else:
                    fut.remove_done_callback(cb)
                    # We must ensure that the task is not running
                    # after wait_for() returns.
                    # See https://bugs.python.org/issue32751
                    await _cancel_and_wait(fut, loop=loop)
                    raise
    
            if fut.done():
                return fut.result()
            else:
                fut.remove_done_callback(cb)
                # We must ensure that the task is not running
                # after wait_for() returns.
                # See https://bugs.python.org/issue32751
                await _cancel_and_wait(fut, loop=loop)
                # In case task cancellation failed with some
                # exception, we should re-raise it
                # See https://bugs.python.org/issue40607
                try:
&gt;                   return fut.result()

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/tasks.py:500: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
src/dispatchd/webhooks.py:29: in send
    await self._slots.acquire()
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;asyncio.locks.Semaphore object at 0x7fe5c0c0a910 [locked]&gt;

    async def acquire(self):
        """Acquire a semaphore.
    
        If the internal counter is larger than zero on entry,
        decrement it by one and return True immediately.  If it is
        zero on entry, block, waiting until some other coroutine has
        called release() to make it larger than 0, and then return
        True.
        """
        if not self.locked():
            self._value -= 1
            return True
    
        if self._waiters is None:
            self._waiters = collections.deque()
        fut = self._get_loop().create_future()
        self._waiters.append(fut)
    
        # Finally block should be called before the CancelledError
        # handling as we don't want CancelledError to call
        # _wake_up_first() and attempt to wake up itself.
        try:
            try:
&gt;               await fut
E               asyncio.exceptions.CancelledError

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/locks.py:387: CancelledError

The above exception was the direct cause of the following exception:

self = &lt;test_webhooks.TestDelivery object at 0x7fe5c0c09f50&gt;
sender = &lt;dispatchd.webhooks.Sender object at 0x7fe5c0c0af10&gt;
merchant = namespace(requests=[namespace(target='/hooks', headers={'Host': '127.0.0.1:36967', 'Content-Length': '12', 'Content-Ty...678f0e4031289b71709f100318f2b1c7a9051507904'}, body=b'{"ref":"A1"}')], statuses=[], url='http://127.0.0.1:36967/hooks')

    async def test_recovers_from_outage(self, sender, merchant):
        merchant.statuses += [503, 429]
&gt;       assert await asyncio.wait_for(sender.send(merchant.url, {"ref": "A1"}), 1.5)

tests/test_webhooks.py:28: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

fut = &lt;Task cancelled name='Task-69' coro=&lt;Sender.send() done, defined at /home/runner/work/app/app/src/dispatchd/webhooks.py:24&gt;&gt;
timeout = 1.5

    async def wait_for(fut, timeout):
        """Wait for the single Future or coroutine to complete, with timeout.
    
        Coroutine will be wrapped in Task.
    
        Returns result of the Future or coroutine.  When a timeout occurs,
        it cancels the task and raises TimeoutError.  To avoid the task
        cancellation, wrap it in shield().
    
        If the wait is cancelled, the task is also cancelled.
    
        This function is a coroutine.
        """
        loop = events.get_running_loop()
    
        if timeout is None:
            return await fut
    
        if timeout &lt;= 0:
            fut = ensure_future(fut, loop=loop)
    
            if fut.done():
                return fut.result()
    
            await _cancel_and_wait(fut, loop=loop)
            try:
                return fut.result()
            except exceptions.CancelledError as exc:
                raise exceptions.TimeoutError() from exc
    
        waiter = loop.create_future()
        timeout_handle = loop.call_later(timeout, _release_waiter, waiter)
        cb = functools.partial(_release_waiter, waiter)
    
        fut = ensure_future(fut, loop=loop)
        fut.add_done_callback(cb)
    
        try:
            # wait until the future completes or the timeout
            try:
                await waiter
            except exceptions.CancelledError:
                if fut.done():
                    return fut.result()
                else:
                    fut.remove_done_callback(cb)
                    # We must ensure that the task is not running
                    # after wait_for() returns.
                    # See https://bugs.python.org/issue32751
                    await _cancel_and_wait(fut, loop=loop)
                    raise
    
            if fut.done():
                return fut.result()
            else:
                fut.remove_done_callback(cb)
                # We must ensure that the task is not running
                # after wait_for() returns.
                # See https://bugs.python.org/issue32751
                await _cancel_and_wait(fut, loop=loop)
                # In case task cancellation failed with some
                # exception, we should re-raise it
                # See https://bugs.python.org/issue40607
                try:
                    return fut.result()
                except exceptions.CancelledError as exc:
&gt;                   raise exceptions.TimeoutError() from exc
E                   TimeoutError

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/tasks.py:502: TimeoutError</failure></testcase><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.024" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.001" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.001" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.001" /></testsuite></testsuites>