"""A pull request is tested as its merge with the base, but shown as its author's commit."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache

from .files import Checkout
from .git import Git


class Renumbering:
    """Finds the lines of the checkout in another commit."""

    def __init__(self, checkout: Checkout, commit: str, fetch: Callable[[str], str | None]) -> None:
        """`fetch` gives a file of that commit, for a clone that lacks it."""
        self._checkout, self._commit, self._fetch = checkout, commit, fetch
        self._edits = cache(self._edits_of)

    def line(self, path: str, number: int) -> int:
        """The same line or, if the commit lacks it, the nearest. `number` if nothing is known."""
        for _, start, end, new_start, new_end in self._edits(path):
            if start < number <= end:
                return max(min(number - start + new_start, new_end), 1)
        return number

    def _edits_of(self, path: str) -> list[tuple[str, int, int, int, int]]:
        git, tested = self._checkout.git, self._checkout.read(path)
        if not (tested and self._commit):
            return []
        if isinstance(git, Git) and (commit := git.resolve(self._commit)):
            shown = (git.data(commit, path) or b"").decode(errors="replace")
        else:
            shown = self._fetch(path)
        if not shown:
            return []
        ours, theirs = tested.split("\n"), shown.replace("\r\n", "\n").split("\n")
        return [*SequenceMatcher(None, ours, theirs).get_opcodes()]
