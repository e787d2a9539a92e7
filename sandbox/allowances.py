"""What `--probe-allow` opens to experiments."""

import os
import re
import shlex
import socket
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from .limits import Server

EVERYTHING = "all"
MOST_NEEDS = 3  # that are named

_SERVER = re.compile(r"(?P<host>[\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})")


@dataclass(frozen=True)
class Allowances:
    paths: tuple[str, ...] = ()
    servers: tuple[tuple[str, int], ...] = ()  # each by its host's name and its port
    everything: bool = False

    @staticmethod
    def parse(values: Iterable[str]) -> "Allowances":
        """Each value is a path, `HOST:PORT` or `all`. Raises ValueError for a URL or a port."""
        paths: list[str] = []
        servers: list[tuple[str, int]] = []
        everything = False
        for value in values:
            if value == EVERYTHING:
                everything = True
            elif server := _SERVER.fullmatch(value):
                servers.append((server["host"].strip("[]"), int(server["port"])))
            elif "://" in value or value.lstrip(":").isdecimal():
                raise ValueError(f"{value} is not a path, and a server is written as HOST:PORT")
            else:
                paths.append(os.path.realpath(os.path.expanduser(value)))  # noqa: PTH111
        return Allowances(tuple(paths), tuple(servers), everything)

    def addresses(self) -> Iterator[Server]:
        """Yields each address of each server. A name that does not resolve opens nothing."""
        for host, port in self.servers:
            with suppress(OSError):
                found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
                yield from (Server(str(address[0]), port) for *_, address in found)


def flags_for(needs: Sequence[str]) -> str:
    return " ".join(f"--probe-allow {shlex.quote(each)}" for each in needs[:MOST_NEEDS])


def advice_on(needs: Sequence[str]) -> str:
    """Returns a sentence, without its full stop, with the flags that would open these."""
    return (
        "The tests tried to use something outside the sandbox. If they may use it a dozen more"
        f" times, with parts of the change undone, pass `{flags_for(needs)}`"
    )
