"""Paths from the repository's root, which is itself the empty folder."""

import posixpath
from pathlib import PurePosixPath


def folders_above(path: str) -> list[str]:
    """Nearest first."""
    return ["/".join(each.parts) for each in PurePosixPath(path).parents]


def is_inside(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def relative(path: str, folder: str) -> str:
    """The way from a folder to a path."""
    return posixpath.relpath(f"/{path}", f"/{folder}")


def resolved(folder: str, path: str) -> str:
    """Where a way from a folder leads."""
    return posixpath.normpath(posixpath.join("/", folder, path)).lstrip("/")
