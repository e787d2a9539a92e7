<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="26" time="0.343" timestamp="2026-12-25T20:27:36.001400+00:00" hostname="runner"><testcase classname="tests.test_outbox.TestOutbox" name="test_close_sends_partial_batch" time="0.021" /><testcase classname="tests.test_outbox.TestOutbox" name="test_every_event_is_published" time="0.015" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[flat]" time="0.001" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[fractional]" time="0.000" /><testcase classname="tests.test_pricing.TestFee" name="test_tariff[busy]" time="0.000" /><testcase classname="tests.test_pricing.TestFee" name="test_airport_run" time="0.000" /><testcase classname="tests.test_scheduler.TestAssign" name="test_picks_shortest_eta" time="0.019" /><testcase classname="tests.test_scheduler.TestAssign" name="test_burst_respects_capacity" time="0.033" /><testcase classname="tests.test_scheduler.TestCancel" name="test_frees_the_courier" time="0.018" /><testcase classname="tests.test_scheduler.TestCancel" name="test_customer_changes_mind" time="0.016" /><testcase classname="tests.test_service" name="test_health_answers" time="0.002"><failure message="OSError: [Errno 98] error while attempting to bind on address ('127.0.0.1', 39541): address already in use">async def test_health_answers():
&gt;       async with await health.serve(Settings.from_env()) as server:

tests/test_service.py:9: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
src/dispatchd/health.py:11: in serve
    return await asyncio.start_server(_answer, "127.0.0.1", settings.health_port)
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/streams.py:84: in start_server
    return await loop.create_server(factory, host, port, **kwds)
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;_UnixSelectorEventLoop running=False closed=False debug=False&gt;
protocol_factory = &lt;function start_server.&lt;locals&gt;.factory at 0x7fa4f2bc8040&gt;
host = '127.0.0.1', port = 39541

    async def create_server(
            self, protocol_factory, host=None, port=None,
            *,
            family=socket.AF_UNSPEC,
            flags=socket.AI_PASSIVE,
            sock=None,
            backlog=100,
            ssl=None,
            reuse_address=None,
            reuse_port=None,
            ssl_handshake_timeout=None,
            ssl_shutdown_timeout=None,
            start_serving=True):
        """Create a TCP server.
    
        The host parameter can be a string, in that case the TCP server is
        bound to host and port.
    
        The host parameter can also be a sequence of strings and in that case
        the TCP server is bound to all hosts of the sequence. If a host
        appears multiple times (possibly indirectly e.g. when hostnames
        resolve to the same IP address), the server is only bound once to that
        host.
    
        Return a Server object which can be used to stop the service.
    
        This method is a coroutine.
        """
        if isinstance(ssl, bool):
            raise TypeError('ssl argument must be an SSLContext or None')
    
        if ssl_handshake_timeout is not None and ssl is None:
            raise ValueError(
                'ssl_handshake_timeout is only meaningful with ssl')
    
        if ssl_shutdown_timeout is not None and ssl is None:
            raise ValueError(
                'ssl_shutdown_timeout is only meaningful with ssl')
    
        if sock is not None:
            _check_ssl_socket(sock)
    
        if host is not None or port is not None:
            if sock is not None:
                raise ValueError(
                    'host/port and sock can not be specified at the same time')
    
            if reuse_address is None:
                reuse_address = os.name == "posix" and sys.platform != "cygwin"
            sockets = []
            if host == '':
                hosts = [None]
            elif (isinstance(host, str) or
                  not isinstance(host, collections.abc.Iterable)):
                hosts = [host]
            else:
                hosts = host
    
            fs = [self._create_server_getaddrinfo(host, port, family=family,
                                                  flags=flags)
                  for host in hosts]
            infos = await tasks.gather(*fs)
            infos = set(itertools.chain.from_iterable(infos))
    
            completed = False
            try:
                for res in infos:
                    af, socktype, proto, canonname, sa = res
                    try:
                        sock = socket.socket(af, socktype, proto)
                    except socket.error:
                        # Assume it's a bad family/type/protocol combination.
                        if self._debug:
                            logger.warning('create_server() failed to create '
                                           'socket.socket(%r, %r, %r)',
                                           af, socktype, proto, exc_info=True)
                        continue
                    sockets.append(sock)
                    if reuse_address:
                        sock.setsockopt(
                            socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
                    if reuse_port:
                        _set_reuseport(sock)
                    # Disable IPv4/IPv6 dual stack support (enabled by
                    # default on Linux) which makes a single socket
                    # listen on both address families.
                    if (_HAS_IPv6 and
                            af == socket.AF_INET6 and
                            hasattr(socket, 'IPPROTO_IPV6')):
                        sock.setsockopt(socket.IPPROTO_IPV6,
                                        socket.IPV6_V6ONLY,
                                        True)
                    try:
                        sock.bind(sa)
                    except OSError as err:
&gt;                       raise OSError(err.errno, 'error while attempting '
                                      'to bind on address %r: %s'
                                      % (sa, err.strerror.lower())) from None
E                                     OSError: [Errno 98] error while attempting to bind on address ('127.0.0.1', 39541): address already in use

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/asyncio/base_events.py:1525: OSError</failure></testcase><testcase classname="tests.test_service" name="test_configured_sender_delivers" time="0.003" /><testcase classname="tests.test_shifts.TestShift" name="test_uses_depot_time" time="0.000" /><testcase classname="tests.test_shifts.TestShift" name="test_end_is_exclusive" time="0.000" /><testcase classname="tests.test_shifts.TestShift" name="test_night_rota" time="0.000" /><testcase classname="tests.test_storage" name="test_snapshot_round_trip" time="0.008" /><testcase classname="tests.test_storage" name="test_manifest_rows" time="0.000" /><testcase classname="tests.test_tracking.TestTracker" name="test_ignores_older_ping" time="0.014" /><testcase classname="tests.test_tracking.TestTracker" name="test_buffered_pings" time="0.014" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_merchant_can_verify" time="0.003" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_reaches_registered_url" time="0.002" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_recovers_from_outage" time="0.003" /><testcase classname="tests.test_webhooks.TestDelivery" name="test_gone_is_final" time="0.002" /><testcase classname="tests.test_webhooks" name="test_backoff[0-1]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[3-8]" time="0.000" /><testcase classname="tests.test_webhooks" name="test_backoff[9-60]" time="0.001" /></testsuite></testsuites>