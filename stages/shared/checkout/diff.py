"""Reads a unified diff into sanitised hunks."""

import codecs
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk as GitHunk
from unidiff.patch import PatchedFile, PatchSet

from ....schemas.change import DiffLine, Hunk, Role
from ..text.sanitise import COLOUR, LONGEST_LINE, cap, clean, redact
from .roles import is_lock_file, role_of
from .sensitive import is_sensitive

_LARGEST = 20_000_000
_CONTEXT = 3
_LONGEST_ADDITION = 30
_PARAGRAPH = re.compile(r"\s*(?:[-*+] |\d+\. |#)")
_VERSION = re.compile(r"""\s*(?P<bare>"?version"?\s*[:= ])|\s*\S+[@ ]v?\d+\.\d+""")
_PACKAGE = re.compile(r"""\s*(?:name = "([^"]+)"|"?(?:node_modules/)?(@?[\w./-]+)[^:]*:\s*\{?$)""")


class DiffError(Exception):
    pass


class Parsed(NamedTuple):
    hunks: list[Hunk]
    binary: list[str]
    withheld: list[str]  # the files that are sensitive, or were before they moved


def parse(text: str) -> Parsed:
    if len(text) > _LARGEST:
        raise DiffError("the diff is over the limit of 20 MB")
    try:
        patch = PatchSet(COLOUR.sub("", text).replace("\r\n", "\n"))
    except UnidiffParseError as error:
        raise DiffError(f"the diff is cut off or broken ({str(error).strip()[:100]})") from error
    if text.strip() and (not patch or ("@@ -" in text and not any(patch))):
        raise DiffError("the file is no unified diff")
    hunks: list[Hunk] = []
    binary: list[str] = []
    withheld: list[str] = []
    for file in patch:
        old, path = _paths(file)
        if is_sensitive(old) or is_sensitive(path):
            withheld.append(path)
            continue
        if file.is_rename and old != path:  # A move breaks imports, though it changes no line.
            names = DiffLine("-", 1, clean(old)), DiffLine("+", 1, clean(path))
            hunks.append(Hunk(clean(path), role_of(path), names, moved_from=clean(old)))
        if file.is_binary_file:
            binary.append(path)
        for lines in map(_lines, file):
            runs = (
                _version_changes(lines)
                if is_lock_file(path)
                else _runs(lines, role_of(path) is Role.DOCS)
            )
            hunks += (Hunk(clean(path), role_of(path), tuple(run)) for run in runs)
    return Parsed(hunks, binary, withheld)


def _paths(file: PatchedFile) -> tuple[str, str]:
    def plain(name: str) -> str:
        if name.startswith('"'):  # git quotes odd names, and writes their bytes in octal
            escaped = codecs.decode(name[1:-1].encode(), "unicode_escape")
            name = escaped.encode("latin-1", "replace").decode(errors="replace")
        return re.sub(r"^[abciw]/", "", name)

    old, new = plain(file.source_file.rstrip()), plain(file.target_file.rstrip())
    return old, old if new == "/dev/null" else new


def _lines(hunk: GitHunk) -> list[DiffLine]:
    real = [line for line in hunk if line.line_type in ("+", "-", " ")]
    texts = redact("\n".join(line.value.rstrip("\n") for line in real)).split("\n")
    lines: list[DiffLine] = []
    number = max(hunk.target_start, 1)
    for line, text in zip(real, texts, strict=False):
        lines.append(DiffLine(line.line_type, number, cap(text, LONGEST_LINE)))
        number += not line.is_removed
    return lines


def _runs(lines: list[DiffLine], is_prose: bool) -> Iterator[list[DiffLine]]:
    """Split git's hunk at unchanged lines, and long additions too, so that each is ranked alone."""
    groups = [list(group) for _, group in groupby(lines, lambda line: line.sign == " ")]
    for index, group in enumerate(groups):
        if group[0].sign == " ":
            continue
        before = groups[index - 1][-_CONTEXT:] if index else []
        after = groups[index + 1][:_CONTEXT] if index + 1 < len(groups) else []
        removed = sum(line.sign == "-" for line in group)
        if is_prose and len(group) > 2 * removed + 2:
            cuts = [n for n in range(2 * removed + 1, len(group)) if _starts_paragraph(group, n)]
        else:
            cuts = range(2 * removed + _LONGEST_ADDITION, len(group), _LONGEST_ADDITION)
        for start, end in pairwise([0, *cuts, len(group)]):
            yield (
                ([] if start else before) + group[start:end] + (after if end == len(group) else [])
            )


def _starts_paragraph(lines: list[DiffLine], index: int) -> bool:
    text, before = lines[index].text.strip(), lines[index - 1].text.strip()
    return bool(text and (not before or _PARAGRAPH.match(text)))


def _version_changes(lines: list[DiffLine]) -> Iterator[list[DiffLine]]:
    """Of a lock file, only which package went to which version."""
    changes: list[DiffLine] = []
    package = ""
    for line in lines:
        if line.sign != " " and (found := _VERSION.match(line.text)):
            version = re.sub(r" h1:\S+", "", line.text.strip())
            text = f"{package} {version}".strip() if found["bare"] else version
            changes.append(DiffLine(line.sign, line.number, text))
        elif named := _PACKAGE.match(line.text):
            package = named[1] or named[2]
    if changes:
        yield changes
