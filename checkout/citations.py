"""Checks the places that a model cites."""

from collections.abc import Iterable

from ..schemas.answers import Citation
from ..schemas.bundle import Bundle
from .files import Checkout


def existing(
    citations: Iterable[Citation], bundle: Bundle, checkout: Checkout
) -> tuple[Citation, ...]:
    """Those in the checkout or, where there is none, among the lines of the diff and the stack."""
    hunks = [each.hunk for each in bundle.diff.hunks] if bundle.diff else []
    shown = {(hunk.path, line.number) for hunk in hunks for line in hunk.lines}
    shown |= {(frame.path, frame.line) for frame in bundle.frames}
    found: list[Citation] = []
    for citation in citations:
        path = checkout.paths.locate(citation.path) or citation.path
        lines = len((checkout.read(path) or "").splitlines())
        if 1 <= citation.line <= lines or (path, citation.line) in shown:
            found.append(Citation(path, citation.line))
    return tuple(found)


def is_known(path: str, bundle: Bundle, checkout: Checkout) -> bool:
    hunks = bundle.diff.hunks if bundle.diff else ()
    return path in checkout.files or any(each.hunk.path == path for each in hunks)
