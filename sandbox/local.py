"""The sandbox that runs experiments on this machine, in one copy of the checkout or in several."""

import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Event
from time import monotonic

from ..checkout.files import Checkout
from ..checkout.git import Git, GitError
from .content import Content
from .launcher import FETCHED, CommandLauncher
from .protocol import Leftovers, Observation, Trial
from .settings import ProbeSettings

_MOST_COPIES = 3
_FORKS_AT_ONCE = 10


class LocalSandbox:
    """Runs go side by side, each in its own copy, once a run has shown that it shares nothing."""

    def __init__(
        self, settings: ProbeSettings, checkout: Checkout, folder: Path, since: float
    ) -> None:
        """All that it writes goes into `folder`. `since` is the time when the first run began."""
        self._settings, self._checkout, self._workplace, self._since = (
            settings,
            checkout,
            folder,
            since,
        )
        self._launchers: dict[int, CommandLauncher] = {}
        self._failed_steps: dict[str, str] = {}
        began = monotonic()
        self._first = self._launcher(0)
        self._seconds_to_copy = monotonic() - began
        self._most_copies = min(os.cpu_count() or 1, _MOST_COPIES)
        self._is_worth_a_copy = False
        self.was_interrupted = False
        self.copy = self._first.copy
        self.fetched = folder / FETCHED
        self.folder = "/".join(settings.folder.relative_to(checkout.root).parts)
        self.ignored_files, self.left_out = self.copy.ignored_files, self.copy.left_out

    @property
    def width(self) -> int:
        copies = self._most_copies if self._is_worth_a_copy else 1
        return _FORKS_AT_ONCE if copies > 1 and self._first.is_warm else copies

    def read(self, path: str) -> Content | None:
        return self.copy.read(path)

    def run(self, trials: Sequence[Trial], seconds: float) -> list[Observation]:
        began = monotonic()
        is_roomy = self._is_worth_a_copy and not any(each.conditions.runs_all for each in trials)
        copies = min(len(trials), self._most_copies if is_roomy else 1)
        seen = self._run(trials, copies, began, seconds)
        if any(each.outside is None or each.outside.is_shared for each in seen):
            self._most_copies = 1
            if copies > 1:  # They may have been in each other's way.
                return self._run(trials, 1, began, seconds)
        self._is_worth_a_copy |= any(each.seconds > self._seconds_to_copy for each in seen)
        return seen

    def close(self) -> None:
        for launcher in self._launchers.values():
            launcher.close()

    def leftovers(self) -> Leftovers:
        """With a snapshot, the copy has none. Without one, only the files' times can tell."""
        outside, git, clone = self._first.outside, self._checkout.git, self.copy.clone
        files: dict[str, Content | None] = {}
        if not self._settings.snapshot and clone and isinstance(git, Git):
            head = git.resolve("HEAD") or ""
            edited = (each.path for each in git.changed_files(head))
            for path in (*git.ignored(), *self.ignored_files, *git.untracked(), *edited):
                is_copied = (self.copy.root / path).exists() and path not in self.copy.installed
                if is_copied and outside.is_recent(self._checkout.root / path):
                    is_tracked = path in self._checkout.tracked
                    files[path] = clone.file(head, path) if is_tracked else None
        # A folder counts as new only if all that it holds is.
        older = {str(up) for e in self.ignored_files if e not in files for up in Path(e).parents}
        changed = {
            path: earlier
            for path, earlier in files.items()
            if path not in older and (earlier is None or earlier != self.read(path))
        }
        return Leftovers(changed, outside.recent_home_entries())

    def _launcher(self, number: int) -> CommandLauncher:
        if number not in self._launchers:
            (folder := self._workplace / str(number)).mkdir()
            self._launchers[number] = CommandLauncher(
                self._settings, self._checkout, folder, self._since, self._failed_steps
            )
        return self._launchers[number]

    def _run(
        self, trials: Sequence[Trial], copies: int, began: float, seconds: float
    ) -> list[Observation]:
        """The first copy takes all the forks. Each whole run goes to whichever copy is free."""
        forks = deque(n for n, each in enumerate(trials) if self._first.can_fork(each))
        whole = deque(n for n in range(len(trials)) if n not in forks)
        seen: dict[int, Observation] = {}
        interrupted = Event()

        def is_called_off() -> bool:
            return interrupted.is_set() or monotonic() > began + seconds

        def work(launcher: CommandLauncher, queue: deque[int]) -> None:
            while (number := _take(queue)) is not None:
                waited = monotonic() - began
                ran = (
                    Observation()
                    if is_called_off()
                    else launcher.run(trials[number], is_called_off)
                )
                seen[number] = replace(ran, waited=waited)

        def help_out(number: int) -> None:
            try:
                launcher = self._launcher(number)
            except (OSError, GitError):  # The disk may have room for one copy only.
                self._most_copies = 1
            else:
                work(launcher, whole)

        with ThreadPoolExecutor() as pool:
            helping = [pool.submit(help_out, n) for n in range(1, min(copies, len(whole) + 1))]
            try:
                work(self._first, forks)
                work(self._first, whole)
                for each in helping:
                    each.result()
            except KeyboardInterrupt:
                self.was_interrupted = True
                raise
            finally:
                interrupted.set()
        return [seen[n] for n in range(len(trials))]


def _take(queue: deque[int]) -> int | None:
    try:
        return queue.popleft()
    except IndexError:
        return None
