"""What an experiment may touch, and the record of what it did touch."""

import os
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Server(NamedTuple):
    address: str
    port: int


class Limits(NamedTuple):
    """The limits of one run. All paths are absolute, and have no links in them."""

    own: tuple[str, ...]  # the folders that it may write, which no other run sees
    checkout: str  # the original, whose source it may not read
    installed: tuple[str, ...] = ()  # the folders within the checkout that it may read
    paths: tuple[str, ...] = ()  # that the user allowed
    servers: tuple[Server, ...] = ()  # likewise
    allows_all: bool = False  # Nothing is refused, and everything is still recorded.
    is_audited: bool = False  # Looking at a file without opening it is recorded too, which is slow.


class Order(NamedTuple):
    """A command to run under some limits."""

    words: tuple[str, ...]  # the first of which is the program's whole path
    folder: str
    variables: dict[str, str]
    log: str  # the file for its output
    limits: Limits
    step_runners: str = ""  # Where this pattern is given, `linux/steps.py` follows the command.
    last_step: str = ""  # after which the run ends, if it passes


class Action(StrEnum):
    READ = "read"
    WRITE = "write"
    CONNECT = "connect"
    LISTEN = "listen"  # on a port of its own choice, which another run may want too
    COPY = "copy"  # A link out of its own folders was replaced by a private copy.
    FAIL = "fail"  # The target is the step of the command that failed.


class Access(NamedTuple):
    """Something that a run did, or tried to do, beyond its own folders and servers."""

    action: Action
    target: str  # a path, or `HOST:PORT`
    is_refused: bool = False


def is_within(path: str, folders: Iterable[str]) -> bool:
    """Whether the path is one of these folders, or lies below one."""
    return f"{path}{os.sep}".startswith(tuple(each.rstrip(os.sep) + os.sep for each in folders))
