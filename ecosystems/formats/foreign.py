"""Names a file that whyred recognises but does not read, and says how to get one that it does."""

import re
import tomllib
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from ...plumbing.sanitise import COLOUR

_SAMPLE = 20_000


class Foreign(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of `foreign.toml`, which explains the fields."""

    name: str
    advice: str = "Give the test runner's own report"
    roots: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    magic: tuple[str, ...] = ()
    folder: str = ""

    @property
    def refusal(self) -> str:
        return f"this is {self.name}, which whyred does not read. {self.advice}"


@cache
def listed() -> list[Foreign]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return convert(tables["format"], list[Foreign])


def of_root(root: str) -> str:
    return next((each.refusal for each in listed() if root in each.roots), "")


def of_text(text: str) -> str:
    ends = text if len(text) <= 2 * _SAMPLE else f"{text[:_SAMPLE]}\n{text[-_SAMPLE:]}"
    sample = COLOUR.sub("", ends)
    for each in listed():
        if each.patterns and all(re.search(p, sample, re.MULTILINE) for p in each.patterns):
            return each.refusal
    return ""


def of_bytes(data: bytes) -> str:
    if b"\0" not in data[:512]:  # Text needs no look at the list.
        return ""
    start = data[:512].hex()
    return next((e.refusal for e in listed() if any(re.match(m, start) for m in e.magic)), "")


def of_folder(path: str) -> str:
    return next((each.refusal for each in listed() if each.folder == Path(path).suffix != ""), "")
