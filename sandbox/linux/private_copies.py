"""Gives a run a private copy of a linked file at the moment when it first writes to it.

Installed packages and the home folder are too large to copy, so a run gets links to them. Before a
write passes through such a link, a link to a folder becomes a folder of links, and a link to a file
becomes a copy. The write then stays within the run's own folders.
"""

import os
import shutil
from collections.abc import Iterator, Sequence

from ..limits import is_within
from . import kernel
from .syscalls import RENAMEAT2


def make_private(path: str, own: Sequence[str]) -> Iterator[str]:
    """Replaces each link on the way to `path` that leads out of `own`, and yields its place."""
    reached = "/"
    for name in filter(None, path.split("/")):
        step = os.path.join(reached, name)
        reached = os.path.realpath(step) if os.path.islink(step) else os.path.normpath(step)
        is_way_out = is_within(os.path.normpath(step), own) and not is_within(reached, own)
        if is_way_out and (os.path.isdir(reached) or os.path.isfile(reached)):
            _replace_link(step, reached)
            yield (reached := step)


def _replace_link(link: str, target: str) -> None:
    draft = f"{link}.whyred-draft"
    if os.path.isdir(target):
        names = os.listdir(target)
        os.mkdir(draft)
        for name in names:
            os.symlink(os.path.join(target, name), os.path.join(draft, name))
    else:
        shutil.copy2(target, draft)
    kernel.exchange(RENAMEAT2, draft, link)  # The run's other threads never find it missing.
    os.unlink(draft)
