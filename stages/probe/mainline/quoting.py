"""Quotes a commit's hunks, and finds where their lines are today."""

from collections.abc import Sequence

from ....checkout.files import Checkout
from ....checkout.sensitive import is_sensitive
from ....plumbing.sanitise import redact
from ....sandbox.content import text_of
from ....schemas.proof import Culprit
from ..hunks import Hunk

_MOST_HUNKS = 3
_MOST_LINES = 4  # of each side


def excerpt(hunks: Sequence[Hunk]) -> tuple[str, ...]:
    quoted = [_lines(each) for each in hunks[:_MOST_HUNKS] if not is_sensitive(each.file.path)]
    return tuple(line for each in quoted if each for line in ("  …", *each))[1:]


def place_today(hunk: Hunk, checkout: Checkout) -> Culprit:
    """Later commits may have moved the hunk's lines. It looks for the nearest that are alike."""
    at, lines = hunk.place, (checkout.read(hunk.file.path) or "").split("\n")
    added = hunk.added.decode(errors="replace").splitlines()[:_MOST_LINES]
    starts = (
        n + 1
        for n, line in enumerate(lines)
        if added[:1] == [line] and lines[n : n + len(added)] == added
    )
    line = min(starts, key=lambda n: abs(n - at.line), default=at.line)
    return Culprit(at.path, line, line + at.end - at.line)


def _lines(hunk: Hunk) -> list[str]:
    """Each file is redacted as a whole, since a hunk may hold only the middle of a secret."""
    sides = [("-", hunk.removed, hunk.file.old), ("+", hunk.added, hunk.file.new)]
    found: list[tuple[str, str]] = []
    for sign, part, content in (each for each in sides if each[1]):
        assert content
        start = content.data[: content.data.find(part)].count(b"\n")
        lines = redact(text_of(content)).split("\n")[start : start + len(part.splitlines())]
        found += [(sign, each.rstrip()) for each in lines if each.strip()][:_MOST_LINES]
    indent = min((len(line) - len(line.lstrip()) for _, line in found), default=0)
    return [f"{sign} {line[indent:][:160]}" for sign, line in found]
