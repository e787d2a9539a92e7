"""Puts the history's runs in the order of their commits. They are stored as they arrived."""

from collections.abc import Callable, Sequence

from ..checkout.files import Checkout
from ..checkout.git import Git
from ..schemas.history import PastRun, RunKey

_DIGEST_LENGTH = 16  # An id of this length is a hash of reports, even if it has only digits.


class Timeline:
    def __init__(self, runs: Sequence[PastRun], checkout: Checkout, base: str = "") -> None:
        self._keys = [run.key for run in runs]
        commits = {key.commit for key in self._keys if key.commit}
        git = checkout.git if commits else None
        known = git.in_order(commits | {base}) if isinstance(git, Git) else []
        self._places = {commit: place for place, commit in enumerate(known)}
        self._base = base
        self.order = list(range(len(runs)))  # indices into `runs`, oldest first
        self._sort(serial)
        self._sort(lambda key: (self._places[key.commit],) if key.commit in self._places else ())

    def around_base(self, indices: Sequence[int]) -> list[int]:
        """Pick the last run at the change's base, or else the two runs on either side of it."""
        if at_base := [n for n in indices if self._base and self._keys[n].commit == self._base]:
            return at_base[-1:]
        if (base := self._places.get(self._base)) is None:
            return []
        placed = [(self._places.get(self._keys[n].commit), n) for n in indices]
        before = [n for place, n in placed if place is not None and place < base]
        after = [n for place, n in placed if place is not None and place > base]
        return [before[-1], after[0]] if before and after else []

    def _sort(self, rank: Callable[[RunKey], tuple[int, ...]]) -> None:
        """Sort the runs that have a rank among themselves. The others keep their places."""
        ranks = [rank(key) for key in self._keys]
        ranked = iter(sorted((n for n in self.order if ranks[n]), key=lambda n: ranks[n]))
        self.order = [next(ranked) if ranks[n] else n for n in self.order]


def serial(key: RunKey) -> tuple[int, ...]:
    """Return a CI's run id and attempt, which count up. Any other run gives an empty tuple."""
    return (int(key.id), key.attempt) if key.id.isdecimal() and len(key.id) < _DIGEST_LENGTH else ()
