"""Reads a unified diff into sanitised hunks."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from unidiff.patch import Hunk as GitHunk

from ...checkout.patches import DiffError, Patch
from ...checkout.sensitive import is_sensitive
from ...ecosystems.roles import is_lock_file, role_of
from ...plumbing.sanitise import LONGEST_LINE, cap, clean, learn, redact
from ...schemas.change import DiffLine, Hunk, Role

_LARGEST = 20_000_000
_CONTEXT = 3
_LONGEST_ADDITION = 30
_PARAGRAPH = re.compile(r"\s*(?:[-*+] |\d+\. |#)")
_VERSION = re.compile(r"""\s*(?P<bare>"?version"?\s*[:= ])|\s*\S+[@ ]v?\d+\.\d+""")
_PACKAGE = re.compile(r"""\s*(?:name = "([^"]+)"|"?(?:node_modules/)?(@?[\w./-]+)[^:]*:\s*\{?$)""")


class Parsed(NamedTuple):
    hunks: list[Hunk]
    binary: list[str]
    withheld: list[str]  # the files that are sensitive or sealed, or were before they moved
    unread: dict[str, str]  # why, by path


def parse(patches: Sequence[Patch], sealed: Set[str] = frozenset()) -> Parsed:
    """Raises DiffError only if no file can be read."""
    found = Parsed([], [], [], {})
    too_large = _beyond_the_limit(patches)
    for file in patches:
        if not (file.path in too_large or file.path in sealed or is_sensitive(file.path)):
            learn(file.text)
    for file in patches:
        old, path = file.old_path, file.path
        if any(each in sealed or is_sensitive(each) for each in (old, path)):
            found.withheld.append(path)
            continue
        if old != path:  # A move breaks imports, though it changes no line.
            names = DiffLine("-", 1, clean(old)), DiffLine("+", 1, clean(path))
            found.hunks.append(Hunk(clean(path), role_of(path), names, moved_from=clean(old)))
        if file.is_binary:
            found.binary.append(path)
        if path in too_large:
            found.unread[path] = "the diff is over the limit of 20 MB"
            continue
        try:
            found.hunks.extend(_hunks(file))
        except DiffError as error:
            found.unread[path] = str(error)
    if found.unread and len(found.unread) == len(patches):
        raise DiffError(min(found.unread.values()))
    return found


def _beyond_the_limit(patches: Sequence[Patch]) -> set[str]:
    """The largest files, without which the others fit."""
    by_size = sorted(patches, key=lambda each: len(each.text))
    totals = accumulate(len(each.text) for each in by_size)
    return {each.path for each, total in zip(by_size, totals, strict=True) if total > _LARGEST}


def _hunks(file: Patch) -> Iterator[Hunk]:
    path = file.path
    for lines in map(_lines, file.hunks()):
        runs = (
            _version_changes(lines)
            if is_lock_file(path)
            else _runs(lines, role_of(path) is Role.DOCS)
        )
        yield from (Hunk(clean(path), role_of(path), tuple(run)) for run in runs)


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
