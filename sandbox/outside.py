"""Sorts what a run touched beyond its copy: what it was refused, and what it depended on."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..ecosystems.installed import INSTALLED, TOOL_DATA, is_installed
from .home import PrivateHome
from .limits import Access, Action, is_within
from .protocol import Outside


class OutsideWorld:
    def __init__(
        self,
        home: PrivateHome,
        tools: Iterable[str],
        allowed: Sequence[str],
        since: float,
        holds_change: Callable[[str], bool | None] = lambda _: None,
        *,
        is_exact: bool = True,
        is_installers_own: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """`tools` are folders of installed programs, and `since` is the first run's start.

        `holds_change` says whether an installed file was built from the change, if it knows.
        Unless `since` is exact, it may lie before the step that installed the packages.
        `is_installers_own` says whether a new file is just as a release or an installer has it.
        """
        self._is_installers_own = is_installers_own
        self._holds_change, self._is_exact = holds_change, is_exact
        self._home, self._allowed, self._since = home, allowed, since
        self._tools = [each for each in tools if not home.real.is_relative_to(each)]

    def sort(self, accesses: Sequence[Access]) -> Outside:
        refused = sorted((e for e in accesses if e.is_refused), key=self._is_installed)
        inputs = list(filter(self._is_input, accesses))
        files = [
            each.target
            for each in inputs
            if each.action is Action.READ and not is_within(each.target, self._allowed)
        ]
        return Outside(
            needs=tuple(dict.fromkeys(map(_allowance_for, refused))),
            inputs=tuple(dict.fromkeys(each.target for each in inputs)),
            recent_inputs=tuple(filter(self.is_recent, files)),
            home_entries=tuple(dict.fromkeys(filter(None, map(self._home.entry_of, files)))),
            is_shared=any(
                each.action in (Action.LISTEN, Action.WRITE, Action.CONNECT) and not each.is_refused
                for each in accesses
            ),
            installed=tuple(e.target for e in accesses if e.action is Action.READ),
        )

    def recent_home_entries(self) -> tuple[str, ...]:
        """Returns the entries of the home folder, other than a tool's, that the first run wrote."""
        places = {entry: f"{self._home.real / entry}" for entry in self._home.entries()}
        return tuple(
            entry
            for entry, place in places.items()
            if self.is_recent(place)
            and not (INSTALLED.search(place) or INSTALLED.search(f"{place}/"))
            and not any(is_within(each, [place]) for each in self._tools)
        )

    def is_recent(self, path: str | Path) -> bool:
        """Whether it was written after the first run began."""
        with suppress(OSError):
            return os.lstat(path).st_mtime >= self._since
        return False

    def _is_input(self, access: Access) -> bool:
        """Whether the outcome may depend on it in a way that no edit of the copy can change."""
        match access.action:
            case Action.CONNECT:
                return True
            case Action.WRITE:
                return access.is_refused and not self._is_installed(access)
            case Action.READ if (is_built := self._holds_change(access.target)) is not None:
                return is_built
            case Action.READ if self._is_installed(access) and not access.is_refused:
                # The command may have installed the change's own code.
                is_new = self._is_exact and self.is_recent(access.target)
                is_suspect = is_new and not TOOL_DATA.search(access.target)
                return is_suspect and not self._is_installers_own(access.target)
            case other:
                return other is Action.READ

    def _is_installed(self, access: Access) -> bool:
        if is_within(access.target, self._allowed):
            return False
        return is_installed(access.target) or is_within(access.target, self._tools)


def _allowance_for(access: Access) -> str:
    """A file that the first run did not leave may have a new name each time, so name its folder."""
    is_passing = access.action is Action.WRITE and not os.path.lexists(access.target)
    return str(Path(access.target).parent) if is_passing else access.target
