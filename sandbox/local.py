"""The sandbox that runs experiments on this machine."""

from collections.abc import Sequence
from pathlib import Path

from ..stages.shared.checkout.files import Checkout
from ..stages.shared.checkout.git import Git
from .content import Content
from .launcher import CommandLauncher
from .protocol import Leftovers, Observation, Trial
from .settings import ProbeSettings


class LocalSandbox:
    width = 1

    def __init__(
        self, settings: ProbeSettings, checkout: Checkout, folder: Path, since: float
    ) -> None:
        """All that it writes goes into `folder`. `since` is the time when the first run began."""
        self._settings, self._checkout = settings, checkout
        self._launcher = CommandLauncher(settings, checkout, folder, since)
        self.copy = self._launcher.copy
        self.ignored_files, self.left_out = self.copy.ignored_files, self.copy.left_out

    def read(self, path: str) -> Content | None:
        return self.copy.read(path)

    def run(self, trials: Sequence[Trial]) -> list[Observation]:
        return [self._launcher.run(each) for each in trials]

    def leftovers(self) -> Leftovers:
        """With a snapshot, the copy has none. Without one, only the files' times can tell."""
        outside, git, clone = self._launcher.outside, self._checkout.git, self.copy.clone
        files: dict[str, Content | None] = {}
        if not self._settings.snapshot and clone and isinstance(git, Git):
            head = git.resolve("HEAD") or ""
            edited = (each.path for each in git.changed_files(head))
            for path in (*git.ignored(), *self.ignored_files, *git.untracked(), *edited):
                is_copied = (self.copy.root / path).exists() and path not in self.copy.installed
                if is_copied and outside.is_recent(self._checkout.root / path):
                    files[path] = clone.file(head, path)
        # A folder counts as new only if all that it holds is.
        older = {str(up) for e in self.ignored_files if e not in files for up in Path(e).parents}
        changed = {
            path: earlier
            for path, earlier in files.items()
            if path not in older and (earlier is None or earlier != self.read(path))
        }
        return Leftovers(changed, outside.recent_home_entries())
