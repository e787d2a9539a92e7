"""Writes a bundle's code and hunks as text that fits a limit, for a model or a coding agent."""

from collections.abc import Collection, Iterable, Sequence

from ...ecosystems import stacks
from ...plumbing.listings import numbered, shortened
from ...plumbing.sanitise import cap_lines
from ...plumbing.text import count
from ...schemas.bundle import Bundle, Listing, Snippet
from ...schemas.change import Hunk
from ...schemas.run import TestResult


def focus(bundle: Bundle, limit: int, marked: Collection[tuple[str, int]] = ()) -> str:
    """Lists the functions that matter most. Lines at the `marked` places get a mark."""
    each_limit = limit * 2 // 3 if len(bundle.focus) > 1 else limit
    pieces = (
        listing(each, each_limit, each.around, [n for path, n in marked if path == each.path])
        for each in bundle.focus
    )
    return fitting(pieces, len(bundle.focus), limit, "function")


def shows(text: str, snippet: Snippet) -> bool:
    """Says whether a text of listings already has all of a snippet."""
    lines = (
        f"{n} {line}" for n, line in enumerate(snippet.text.split("\n"), snippet.start) if line
    )
    return snippet.path in text and all(line.rstrip() in text for line in lines)


def stack(test: TestResult) -> str:
    """Returns what the runner printed below the message, such as frames and a diff of values."""
    return stacks.without_libraries(test.error.stack).removeprefix(test.error.message).strip("\n")


def test_source(bundle: Bundle, limit: int) -> str:
    """A long test is cut around the statement at which it stopped."""
    at = [bundle.statement.line] if bundle.statement else []
    return listing(bundle.test, limit, at) if bundle.test else ""


def snippets(found: Sequence[Snippet], limit: int) -> str:
    each_limit = limit * 2 // 3 if len(found) > 1 else limit
    return fitting((listing(each, each_limit) for each in found), len(found), limit, "definition")


def listing(
    code: Snippet | Listing, limit: int, around: Collection[int] = (), marked: Collection[int] = ()
) -> str:
    text = shortened(code.text, code.start, limit - len(code.path), [*around, *marked])
    return "\n".join([code.path, *numbered(text, code.start, marked)])


def test_hunks(hunks: Sequence[Hunk], limit: int) -> str:
    each_limit = limit * 2 // 3 if len(hunks) > 1 else limit
    pieces = (cap_lines(f"{e.path}:{e.lines[0].number}\n{e.text}", each_limit) for e in hunks)
    return fitting(pieces, len(hunks), limit, "hunk")


def siblings(bundle: Bundle) -> str:
    return "\n".join(f"{each.title} ({each.file}): {each.error}" for each in bundle.siblings)


def fitting(pieces: Iterable[str], total: int, limit: int, noun: str) -> str:
    """Joins the pieces that fit whole, and says how many of the `total` are left out."""
    kept: list[str] = []
    room = limit
    for piece in pieces:
        if len(piece) <= room or not kept:
            kept.append(piece)
            room -= len(piece) + 2
    if len(kept) < total:
        kept.append(f"[… {count(total - len(kept), f'more {noun}')} cut …]")
    return "\n\n".join(kept)
