"""Decides whether a paused call may reach the address that it names."""

import errno
import os
import re
import socket
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from ..limits import Access, Action, Limits
from .file_guard import FileGuard
from .seccomp import PausedCall
from .syscalls import Effect

_Address = IPv4Address | IPv6Address

_LONGEST_ADDRESS = 128
_LISTENING = "0A"  # a socket's state in /proc/net/tcp
_DNS = 53
# Programs try the system's own services in passing, and do without them. No test needs one.
_SYSTEM_SERVICE = re.compile(r"/run/(?:dbus|systemd|nscd)/|/run/user/\d+/bus$|/dev/log$")


class NetworkGuard:
    def __init__(self, limits: Limits, files: FileGuard, record: Callable[[Access], None]) -> None:
        self._limits, self._files, self._record = limits, files, record
        self._own_sockets: set[str] = set()  # by their inodes
        self._own_names: set[bytes] = set()  # of abstract Unix sockets, which have no file
        self._own_servers: set[tuple[str, _Address, int]] = set()  # a cache, since /proc is slow

    def check(self, call: PausedCall, effect: Effect) -> int:
        """Returns the error with which the call must fail, or 0."""
        if effect in (Effect.BINDS, Effect.LISTENS):
            self._own_sockets.add(str(os.stat(call.descriptor(0)).st_ino))
        address = _named_address(call, effect)
        family, rest = int.from_bytes(address[:2], "little"), address[2:]
        if effect is Effect.BINDS:
            self._note_server(family, rest)
        elif family == socket.AF_UNIX:
            return self._reach_unix_socket(call, rest)
        elif family in (socket.AF_INET, socket.AF_INET6):
            host = ip_address(rest[2:6] if family == socket.AF_INET else rest[6:22])
            return self._reach_port(call, _unmapped(host), int.from_bytes(rest[:2]))
        return 0

    def _note_server(self, family: int, address: bytes) -> None:
        if family == socket.AF_UNIX:
            self._own_names.add(address)
        elif family in (socket.AF_INET, socket.AF_INET6) and (port := int.from_bytes(address[:2])):
            self._record(Access(Action.LISTEN, f"localhost:{port}"))

    def _reach_unix_socket(self, call: PausedCall, name: bytes) -> int:
        if name.startswith(b"\0"):
            return 0 if name in self._own_names or self._limits.allows_all else errno.ECONNREFUSED
        named = os.fsdecode(name.partition(b"\0")[0]).replace(
            "/proc/self/", f"/proc/{call.thread}/"
        )
        path = os.path.realpath(os.path.join(f"/proc/{call.thread}/cwd", named))
        if self._files.is_own(path) or not os.path.exists(path):
            return 0
        is_refused = not self._files.is_allowed(path)
        if not _SYSTEM_SERVICE.match(path):
            self._record(Access(Action.CONNECT, path, is_refused))
        return errno.ECONNREFUSED if is_refused else 0

    def _reach_port(self, call: PausedCall, host: _Address, port: int) -> int:
        protocol = os.getxattr(call.descriptor(0), "system.sockprotoname")[:3].lower().decode()
        if (protocol, host, port) in self._own_servers or (port == _DNS and host in _resolvers()):
            return 0
        is_local = _is_local(host)
        servers = set(_servers(protocol, host, port)) if is_local else set[str]()
        if servers and servers <= self._own_sockets:
            self._own_servers.add((protocol, host, port))
            return 0
        is_refused = not self._is_allowed(host, port)
        if is_local and not servers and is_refused:  # Nobody listens, so nothing is withheld.
            return 0 if protocol == "udp" else errno.ECONNREFUSED
        # Programs connect a UDP socket to a far address only to learn their own, and send nothing.
        if protocol != "udp" or servers:
            name = "localhost" if is_local else f"[{host}]" if host.version == 6 else host
            self._record(Access(Action.CONNECT, f"{name}:{port}", is_refused))
        return errno.ECONNREFUSED if is_refused else 0

    def _is_allowed(self, host: _Address, port: int) -> bool:
        opened = [ip_address(each.address) for each in self._limits.servers if each.port == port]
        is_opened = host in opened or (_is_local(host) and any(map(_is_local, opened)))
        return is_opened or self._limits.allows_all


def _named_address(call: PausedCall, effect: Effect) -> bytes:
    """Returns the `sockaddr` that the call names, or nothing."""
    match effect:
        case Effect.BINDS | Effect.CONNECTS:
            pointer, size = call.arguments[1:3]
        case Effect.SENDS:
            pointer, size = call.arguments[4:6]
        case Effect.SENDS_MESSAGE:
            pointer, size = struct.unpack("=QI", call.memory(call.arguments[1], 12))
        case _:
            return b""
    return call.memory(pointer, min(size & 0xFFFFFFFF, _LONGEST_ADDRESS)) if pointer else b""


def _servers(protocol: str, host: _Address, port: int) -> Iterator[str]:
    """Yields the inode of each socket of this machine that would answer at this address."""
    for table in (f"/proc/net/{protocol}", f"/proc/net/{protocol}6"):
        with suppress(FileNotFoundError), open(table, encoding="ascii") as rows:
            for _, local, _, state, *more in (
                row.split() for row in rows if f":{port:04X} " in row
            ):
                words, _, its_port = local.partition(":")
                packed = (bytes.fromhex(words[n : n + 8])[::-1] for n in range(0, len(words), 8))
                bound = _unmapped(ip_address(b"".join(packed)))
                is_open = protocol == "udp" or state == _LISTENING
                is_there = bound == host or bound.is_unspecified or host.is_unspecified
                if int(its_port, 16) == port and is_open and is_there:
                    yield more[5]


def _unmapped(host: _Address) -> _Address:
    return (host.ipv4_mapped or host) if isinstance(host, IPv6Address) else host


@cache
def _is_local(host: _Address) -> bool:
    """Whether it is an address of this machine, which are those that a socket can be bound to."""
    if host.is_loopback or host.is_unspecified:
        return True
    family = socket.AF_INET if host.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family) as trial:
            trial.bind((str(host), 0))
    except OSError:
        return False
    return not host.is_multicast


@cache
def _resolvers() -> list[_Address]:
    """The machine's name servers. Looking up a name changes nothing, so it is allowed."""
    with suppress(OSError, ValueError), open("/etc/resolv.conf", encoding="ascii") as settings:
        return [*map(ip_address, re.findall(r"(?m)^nameserver\s+([\w.:]+)", settings.read()))]
    return []
