"""Finds the ignore rule that may have kept a missing file out of the commit."""

import os
import posixpath
import re
from collections.abc import Iterator

from ...checkout.files import Checkout
from ...checkout.git import Git
from ...ecosystems.languages import language_of
from ...plumbing.sanitise import sanitise
from ...schemas.bundle import Bundle, IgnoredFile, MissingKind
from ...schemas.change import Change

_IS_MISSING = re.compile(
    r"(?i)no such file|ENOENT|not (?:be )?found|does(?:n't| not) exist|cannot (?:find|open)"
    r"|could not (?:find|open)|unable to open|failed to (?:resolve|load)"
)
_QUOTED = re.compile(r"""(['"`])([^'"`\n]{1,400})\1""")
_BARE = re.compile(r"(?<![\w./@-])[\w./@-]{1,400}\.\w{1,10}\b")
_INSTALLED = re.compile(r"(?:^|/)(?:node_modules|site-packages|\.?venv|__pycache__)/")
_MOST_NAMES = 10


def ignored_file(bundle: Bundle, checkout: Checkout, change: Change | None) -> IgnoredFile | None:
    """An ignored file may also be one that the code should have made, so the rule is only named
    where the change brings the file's name, or where nothing in the change bears on the failure.
    """
    if not isinstance(git := checkout.git, Git):
        return None
    paths = [
        each for each in dict.fromkeys(_candidates(bundle, checkout)) if _is_lacking(each, checkout)
    ]
    if not paths:
        return None
    added = "\n".join(line.text for hunk in (change.hunks if change else ()) for line in hunk.added)
    is_apart = not any(each.bears_on_failure for each in bundle.hunks)
    for path, source, line, pattern in git.ignore_rules(paths):
        stems = (each.partition(".")[0] for each in path.split("/")[-2:])
        is_new = any(stem and re.search(rf"\b{re.escape(stem)}\b", added) for stem in stems)
        if source in checkout.files and (is_new or is_apart):
            return IgnoredFile(sanitise(path), source, line, sanitise(pattern, 200))
    return None


def _candidates(bundle: Bundle, checkout: Checkout) -> Iterator[str]:
    """Yields the paths that the error may mean, from the checkout's root."""
    test, missing = bundle.failure.test, bundle.missing
    message = test.error.message[:2000]
    names: list[str] = []
    if _IS_MISSING.search(message):
        names = [name for _, name in _QUOTED.findall(message)] + _BARE.findall(message)
    sources = [
        *filter(None, map(checkout.paths.locate, names)),
        *(e.path for e in bundle.frames[:1]),
    ]
    folders = [*map(posixpath.dirname, (*sources, test.file)), checkout.subfolder]
    for name in names[:_MOST_NAMES]:
        if posixpath.isabs(name):
            yield from _within(name, checkout)
        elif "." in posixpath.basename(name) or "/" in name:
            ordered = folders if name.startswith(".") else folders[::-1]
            yield from (posixpath.normpath(posixpath.join(each, name)) for each in ordered)
    if missing and missing.kind is MissingKind.MODULE and missing.ours:
        importer = next(iter(sources), test.file)
        yield from language_of(importer).files_of_module(missing.name, importer, checkout.paths)


def _within(name: str, checkout: Checkout) -> Iterator[str]:
    """A report from another machine has another root, so any ending in a known folder will do."""
    path, root = posixpath.normpath(name), f"{checkout.root.as_posix()}/"
    if path.startswith(root):
        yield path.removeprefix(root)
    elif f"/{checkout.root.name}/" in path or "/work/" in path:
        parts = path.split("/")
        endings = (parts[n:] for n in range(1, len(parts) - 1))
        yield from ("/".join(e) for e in endings if e[0] and (checkout.root / e[0]).is_dir())


def _is_lacking(path: str, checkout: Checkout) -> bool:
    is_inside = not path.startswith(("/", "..")) and path.isprintable()
    return is_inside and not (_INSTALLED.search(path) or os.path.lexists(checkout.root / path))
