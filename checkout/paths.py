"""Maps the paths and class names of a report, written on another machine, into the checkout."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from urllib.parse import unquote

from .sensitive import is_sensitive

_DEEPEST = 100
_URL = re.compile(r"(?:file://(?:/(?=[A-Za-z]:))?|https?://[^/]*/|webpack://[^/]*/)([^?#]*)")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_HOSTED_CHECKOUT = re.compile(
    r"(?:.*/(?:_?work|__w)|[A-Za-z]:/a)/([^/]+)/\1/"  # GitHub Actions
    r"|/builds/[^/]+/[^/]+/|/github/workspace/|/home/circleci/project/|.*/jenkins\w*/workspace/[^/]+/"
)
_FROM_CONVENTIONAL_FOLDER = re.compile(
    r"(?<=/)(?:(?:packages|apps|libs)/[^/]+/)?(?:(?:src|tests?|specs?|e2e|__tests__)/)+"
    r"(?!.*/src/).*"
)


class PathMap:
    def __init__(
        self,
        files: frozenset[str],
        root: str = "",
        subfolder: str = "",
        read: Callable[[str], str | None] = lambda _: None,
    ) -> None:
        self.read = read
        self.files = files
        self._root = root + "/"
        self._subfolder = subfolder
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in files:
            self._by_name[posixpath.basename(path)].append(path)
        self._by_ending = cache(self._index_endings)
        self.locate = cache(self._locate)
        self.guess = cache(self._guess)
        self.place = cache(self._place)
        self.containing = cache(self._containing)

    def named(self, name: str) -> list[str]:
        return sorted(self._by_name.get(name, ()))

    def _containing(self, part: str) -> list[str]:
        """The files whose paths have this in them. One search of a listing is quicker than many."""
        listing, found = self._listing, set[str]()
        at = listing.find(part)
        while 0 <= at < len(listing):
            end = listing.index("\0", at)
            found.add(listing[listing.rfind("\0", 0, at) + 1 : end])
            at = listing.find(part, end + 1)
        return sorted(found)

    @cached_property
    def _listing(self) -> str:
        return "".join(f"{file}\0" for file in self.files)

    def _locate(self, reported: str) -> str | None:
        """The file of the checkout that shares the longest suffix with a path, if only one does."""
        path = _tidy(reported)
        for known in (self._under_known_root(path), posixpath.join(self._subfolder, path), path):
            if known in self.files:
                return known
        name = posixpath.basename(path)
        namesakes = self._by_ending(name)
        ending = next((each for each in _endings(path) if each in namesakes), name)
        if ending == name != path:  # A shared name alone is chance, but for a file at the root.
            return name if name in self.files else None
        best = namesakes.get(ending, [])
        nearby = [file for file in best if file.startswith(self._subfolder + "/")] or best
        return nearby[0] if len(nearby) == 1 else None

    def _index_endings(self, name: str) -> dict[str, list[str]]:
        """The files of one name, of which a monorepo has thousands, by their paths' endings."""
        index: defaultdict[str, list[str]] = defaultdict(list)
        for file in self._by_name.get(name, ()):
            for ending in _endings(file):
                index[ending].append(file)
        return index

    def _guess(self, reported: str) -> str | None:
        """A path from the repository's root, by its form alone."""
        path = _tidy(reported)
        if is_sensitive(path) or path.startswith("../"):
            return None
        if not _ABSOLUTE.match(path):
            return path
        conventional = _FROM_CONVENTIONAL_FOLDER.search(path)
        return self._under_known_root(path) or (conventional[0] if conventional else None)

    def _place(self, reported: str) -> str:
        """The best name for a test's file, with or without a checkout."""
        return self.locate(reported) or self.guess(reported) or posixpath.basename(_tidy(reported))

    def _under_known_root(self, path: str) -> str | None:
        if hosted := _HOSTED_CHECKOUT.match(path):
            return path[hosted.end() :]
        return path.removeprefix(self._root) if path.startswith(self._root) else None


def _endings(path: str) -> Iterator[str]:
    """`a/b/c`, `b/c` and `c`, each of at most `_DEEPEST` parts."""
    parts = path.split("/")[-_DEEPEST:]
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _tidy(reported: str) -> str:
    path = reported.replace("\\", "/")
    if url := _URL.match(path):
        path = unquote(url[1])
    return posixpath.normpath(path) if path else ""
