"""Applies a model's edits to the contents of files. All other bytes stay as they are."""

import re
from collections.abc import Callable, Iterable, Mapping

from ...plumbing.sanitise import clean, sanitise
from ...plumbing.secrets import REDACTED
from ...sandbox.content import Content
from ...schemas.answers import Edit
from .places import Places, Unusable

Files = Mapping[str, Content]  # A patch is the new content of each file that it changes.
Reader = Callable[[str], Content | None]


def applied(edits: Iterable[Edit], places: Places, read: Reader) -> Files:
    """Makes the edits in their order. Raises Unusable unless all are allowed, and all apply."""
    files: dict[str, Content] = {}
    for path, edit in [(places.allowed(places.located(each.path)), each) for each in edits]:
        content = files.get(path) or read(path) or Content(b"")
        files[path] = content._replace(data=_replaced(content.data, edit))
    return {path: each for path, each in files.items() if each != read(path)}


def _replaced(data: bytes, edit: Edit) -> bytes:
    old, new = (each.replace("\r\n", "\n") for each in (edit.old, edit.new))
    if REDACTED in new or clean(new) != new:
        raise _misfit(edit, "would get hidden or invisible text")
    if not old:
        if data:
            raise _misfit(edit, "already exists")
        return new.encode()
    found = _matches(old.encode(), data)
    if len(found) != 1:
        times = f"has {len(found):,} times" if found else "lacks"
        raise _misfit(edit, f"{times} the text that it replaces")
    start, end = found[0].span()
    line_end = re.search(rb"\r?\n", data[start:]) or re.search(rb"\r?\n", data)
    ending = line_end[0] if line_end else b"\n"
    return data[:start] + new.encode().replace(b"\n", ending) + data[end:]


def _matches(old: bytes, data: bytes) -> list[re.Match[bytes]]:
    """A prompt shows neither line ends nor blank lines, so a model can't know them."""
    exact = rb"\r?\n".join(map(re.escape, old.split(b"\n")))
    loose = rb"(?:[ \t]*\r?\n)+".join(map(re.escape, re.split(rb"\n+", old)))
    return [*re.finditer(exact, data)] or [*re.finditer(loose, data)]


def _misfit(edit: Edit, why: str) -> Unusable:
    return Unusable(f"It does not apply, since `{sanitise(edit.path, 200)}` {why}.")
