"""Defines `.whyred.toml`, which lists the failures that a team has put in quarantine."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

KNOWN_FILE = ".whyred.toml"
_Part = Annotated[str, Meta(pattern=r"\S")]  # An empty one would be a part of everything.


class KnownIssue(Struct, frozen=True, forbid_unknown_fields=True):
    test: _Part  # of the id or the title
    until: date  # the last day on which it excuses, in UTC
    error: _Part | None = None  # of the message
    verdict: str | None = None
    link: str = ""


class KnownFile(Struct, frozen=True, forbid_unknown_fields=True):
    version: Literal[1] = 1
    known: tuple[KnownIssue, ...] = ()


class Quarantine(Struct, frozen=True):
    """This is what `triage.json` says of the known issue that covers a failure."""

    link: str | None
    until: date
