"""A file's content, as git sees it."""

import os
from pathlib import Path
from typing import NamedTuple

from ..plumbing.text import decode

PLAIN, EXECUTABLE, LINK = 0o100644, 0o100755, 0o120000


class Content(NamedTuple):
    data: bytes
    mode: int = PLAIN


def content_of(file: Path) -> Content | None:
    """Reads a file or a link. Returns None for anything else."""
    if file.is_symlink():
        return Content(os.fsencode(file.readlink()), LINK)
    if not file.is_file():
        return None
    return Content(file.read_bytes(), EXECUTABLE if file.stat().st_mode & 0o100 else PLAIN)


def text_of(content: Content | None) -> str:
    return content.data.decode(errors="replace") if content else ""


def settings_text_of(content: Content | None) -> str:
    """Reads a manifest or a workflow, in which a byte order mark and line ends mean nothing."""
    return decode(content.data) if content else ""
