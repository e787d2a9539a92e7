"""Defines the keys of `tools.toml`, and loads it."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct, toml

_NEVER = "(?!)"


class Reach(StrEnum):
    """This says what a tool's finding depends on, besides the tool's settings."""

    FILE = "file"
    WHOLE_FILE = "whole file"  # Likewise, but one finding stands for all that is wrong in it.
    PROJECT = "project"  # It follows imports.
    TESTS = "tests"  # It is a coverage floor.


class Format(Struct, frozen=True, forbid_unknown_fields=True):
    """A format is one way in which a tool prints a finding.

    Its groups are `path`, `line`, `rule`, `message`, `detail` (the lines to show below the
    message), `percent` (of coverage) and `warning`, which matches if the finding does not fail the
    tool by default. All are optional.
    """

    pattern: str
    within: str = ""  # A block that holds several findings, and gives them its own groups.
    message: str = ""  # if the tool prints none; without either, it is the detail's first line
    lead: str = ""  # the words to put before the message
    when: str = ""  # It applies only if this is in the log or in the command's steps.
    is_last_resort: bool = False  # It applies only to text that holds no other finding.


class Tool(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """A tool is one check. Its patterns are looked for in the log and in the command's steps."""

    name: str
    formats: tuple[Format, ...]
    program: str = _NEVER  # the start of its command line
    launcher: str = ""  # which finds its program outside a package's scripts
    statuses: tuple[int, ...] = (1,)  # with which it says that it has findings
    reach: Reach = Reach.PROJECT
    runs_others: bool = False  # It names each tool that it started and that failed.
    passed: str = _NEVER  # It ran to its end, and may have found nothing.
    lenient: str = _NEVER  # With this option, no finding fails it.
    strict: str = _NEVER  # Its warnings fail it too.
    partial: str = _NEVER  # It has not looked for all findings, or not shown `hidden` of them.
    stops: tuple[str, str] = (_NEVER, _NEVER)  # a file, and its setting that stops the tool early
    usual: str = ""  # its command line before the files, for where the user's own is not known
    fix: tuple[tuple[str, str], ...] = ()  # the substitutions that make a command line fix findings
    fixable: str = ""  # in the text of a finding that it can fix
    fixable_when: str = ""
    table: str = _NEVER  # a line of its table of coverage that is worth showing

    @property
    def is_local(self) -> bool:
        return self.reach in (Reach.FILE, Reach.WHOLE_FILE)

    def is_started_by(self, line: str) -> bool:
        return bool(re.match(rf"(?:{self.program})(?: |$)", line))


class Catalogue(Struct, frozen=True, forbid_unknown_fields=True):
    settings: str
    summaries: str
    asides: str
    hook: str
    quiet: tuple[tuple[str, str], ...]
    tools: tuple[Tool, ...]


@cache
def catalogue() -> Catalogue:
    return toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=Catalogue)


@lru_cache(256)
def tool_named(name: str) -> Tool:
    """Returns the tool of this name, or else the nameless one that stands for any other."""
    tools = {each.name: each for each in catalogue().tools}
    return tools.get(name, tools[""])


@lru_cache(8192)
def may_configure_a_check(path: str) -> bool:
    return bool(re.search(catalogue().settings, path))


def shows(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.MULTILINE))
