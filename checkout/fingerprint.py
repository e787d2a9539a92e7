"""Tells whether the working tree is still the one that a run tested."""

import hashlib
from collections.abc import Callable

from .files import Checkout
from .git import Git, GitError


def fingerprint(checkout: Checkout, is_source: Callable[[str], bool]) -> str | None:
    """Hashes the commit, the edits to it and the untracked sources. It takes git.

    Other untracked files are left out, since runs write their reports among them.
    """
    git = checkout.git
    try:
        if not (isinstance(git, Git) and (head := git.resolve("HEAD"))):
            return None
        edited = {each.path for each in git.changed_files(head)}
    except GitError:
        return None
    added = filter(is_source, checkout.files - checkout.tracked)
    texts = [(path, checkout.read(path)) for path in sorted({*edited, *added})]
    return hashlib.sha256(ascii((head, texts)).encode()).hexdigest()[:16]
