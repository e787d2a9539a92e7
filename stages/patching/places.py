"""Says which files a patch may change."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ...checkout.files import Checkout
from ...checkout.folders import folders_above
from ...checkout.sensitive import is_sensitive
from ...ecosystems.roles import is_workflow
from ...plumbing.sanitise import sanitise


class Unusable(Exception):
    """A patch can't be tried. The text says why, in whole sentences."""


class Places:
    def __init__(self, checkout: Checkout, own: Iterable[Path] = ()) -> None:
        """`own` are whyred's files and folders. One that holds the whole project is left out."""
        self.checkout = checkout
        self._own = [e for e in map(Path.resolve, own) if not checkout.folder.is_relative_to(e)]

    def located(self, path: str) -> str:
        """A stack shows a path from the folder of `--repo`, and a model may copy that."""
        within, files = f"{self.checkout.subfolder}/{path}", self.checkout.files
        return within if within in files and path not in files else path

    def allowed(self, path: str) -> str:
        """Returns the path from the root, behind any links. Raises Unusable if it is forbidden."""
        root = self.checkout.root
        if not path.isprintable() or "\\" in path:
            raise _refusal(path, "is no valid path")
        file = Path(os.path.realpath(root / path))
        if root not in file.parents:
            raise _refusal(path, "is outside the checkout")
        real = file.relative_to(root).as_posix()
        if why := self._why_forbidden(real, file):
            raise _refusal(path, why)
        return real

    def _why_forbidden(self, path: str, file: Path) -> str:
        parts = path.casefold().split("/")
        if ".git" in parts:
            return "is git's own"
        if any(e.startswith(".whyred") for e in parts) or any(map(file.is_relative_to, self._own)):
            return "is whyred's own"
        if is_workflow(path):
            return "is part of a workflow"
        if is_sensitive(path) or path in self.checkout.filtered:
            return "is held back, as it may hold secrets"
        return "" if self._is_the_projects(path) else "is no file of the project"

    def _is_the_projects(self, path: str) -> bool:
        """An installed or ignored file is not, and nor is a new file among such."""
        root = self.checkout.root
        if os.path.lexists(root / path):
            return path in self.checkout.files and os.path.isfile(root / path)  # noqa: PTH113
        existing = (each for each in folders_above(path) if each and os.path.lexists(root / each))
        return all(each in self._folders for each in existing)

    @cached_property
    def _folders(self) -> set[str]:
        return {folder for path in self.checkout.files for folder in folders_above(path)}


def _refusal(path: str, why: str) -> Unusable:
    return Unusable(f"It was refused, since `{sanitise(path, 200)}` {why}.")
