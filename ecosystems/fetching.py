"""Runs installers and asks registries, outside the sandbox and within a limit of time."""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from time import monotonic

from ..plumbing.text import decode, shorten

SECONDS = 300  # for all fetching together


class CannotFetch(Exception):
    """Other versions of packages can't be had. The text says why."""


class Fetcher:
    def __init__(
        self,
        folder: Path,
        environment: Mapping[str, str],
        *,
        is_offline: bool,
        seconds: float = SECONDS,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        """All that it fetches goes into `folder`, which experiments can read but not write."""
        self.environment, self.is_offline = environment, is_offline
        self._folder, self._progress = folder, progress
        self._seconds = self._seconds_left = seconds

    def new_folder(self) -> Path:
        self._folder.mkdir(exist_ok=True)
        return Path(mkdtemp(dir=self._folder))

    def program(self, name: str) -> str | None:
        return shutil.which(name, path=self.environment.get("PATH"))

    @contextmanager
    def online(self, purpose: str) -> Generator[float]:
        """Every use of the network happens in this context, which gives the seconds left."""
        if self.is_offline:
            raise CannotFetch("`--offline` fetches no packages")
        if self._seconds_left <= 0:
            raise CannotFetch(f"fetching took more than {self._seconds:g} seconds")
        self._progress(purpose)
        began = monotonic()
        try:
            yield self._seconds_left
        finally:
            self._seconds_left -= monotonic() - began

    def fetch(self, words: Sequence[str], folder: Path, variables: Mapping[str, str]) -> str:
        """Runs a command that uses a registry, and returns its output."""
        with self.online("fetching other versions of packages"):
            return self.run(words, folder, variables)

    def run(self, words: Sequence[str], folder: Path, variables: Mapping[str, str]) -> str:
        """Runs a command that needs no network, and returns its output."""
        try:
            with subprocess.Popen(
                words,
                cwd=folder,
                env={**self.environment, "NO_COLOR": "1", **variables},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            ) as process:
                try:
                    output, errors = process.communicate(timeout=max(self._seconds_left, 1))
                finally:
                    with suppress(OSError):
                        os.killpg(process.pid, signal.SIGKILL)
        except subprocess.TimeoutExpired as error:
            raise CannotFetch(f"fetching took more than {self._seconds:g} seconds") from error
        except OSError as error:
            raise CannotFetch(
                f"`{Path(words[0]).name}` did not start ({error.strerror})"
            ) from error
        if process.returncode:
            raise CannotFetch(f"the installer said `{_complaint(decode(errors + output))}`")
        return decode(output)


def _complaint(output: str) -> str:
    """Leaves out the warnings that come before an installer's error."""
    lines = [line for line in output.splitlines() if line.strip()]
    start = next((n for n, line in enumerate(lines) if "err" in line[:12].lower()), 0)
    if "Traceback (most recent call last):" in lines:  # The installer itself has crashed.
        start = -1
    return shorten(" ".join(lines[start:]).replace("`", "'"), 200)
