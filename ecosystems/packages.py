"""What whyred can know about a project's installed packages, and about other versions of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from .fetching import Fetcher
from .language import Language

_PROSE = re.compile(r'\s*(?:#|"?(?:description|keywords)\b)')


@dataclass(frozen=True)
class Project:
    """The files that say which packages a project wants. A file that is absent has no text."""

    root: Path  # in which the packages were installed
    folder: str  # in which the command runs, from the root
    files: Collection[str]  # that the base or the change has
    recipes: Collection[str]  # those among them that may install something, such as workflows
    now: Callable[[str], str]
    at_base: Callable[[str], str]

    def place_in(self, path: str, name: str) -> "Place":
        """Finds the line of a file that asks for a package. Of several, a changed one is best."""
        spelling = "[-_.]".join(map(re.escape, re.split(r"[-_.]", name)))
        names = re.compile(rf"(?i)(?<![\w./-]){spelling}(?![\w./-])")
        asks = re.compile(rf"""(?i)(?:^\s*|["']){spelling}(?:"\s*:|\s*[\[=<>~!@;]|\s*$)""")
        now, old = (read(path).split("\n") if path else [] for read in (self.now, self.at_base))
        unchanged = set(old)
        ranks = (
            (not asks.search(line), line in unchanged, bool(_PROSE.match(line)), number)
            for number, line in enumerate(now, 1)
            if names.search(line)
        )
        return Place(path, min(ranks, default=[None])[-1])


class Place(NamedTuple):
    path: str
    line: int | None


class Usage(NamedTuple):
    """What is known of how a test or a check was run. It tells one installation from another."""

    folder: str = ""  # of the test's file
    prefix: str = ""  # of its interpreter, if its runner reported that
    tool: str = ""  # the name of a check


@dataclass(frozen=True)
class Swap:
    """One package in another version. An empty version means that the package is absent."""

    name: str
    earlier: str
    installed: str
    installation: "Installation" = field(repr=False)


class Earlier(NamedTuple):
    """How an earlier installation differed from today's."""

    swaps: Sequence[Swap] = ()
    gap: str = ""  # why some of the difference can't be put back


@dataclass(frozen=True)
class Overlay:
    """What makes a run use other versions. The installed packages themselves are never touched."""

    variables: Mapping[str, str] = field(default_factory=dict[str, str])
    programs: Sequence[str] = ()  # folders that go first on the PATH
    links: Mapping[str, str | None] = field(default_factory=dict[str, str | None])  # in the copy
    replaced: Sequence[str] = ()  # the installed files and folders that the run should not read


class Installation(ABC):
    """The packages that one ecosystem has installed. Any method may raise `CannotFetch`."""

    language: type[Language]
    tools: Collection[str] = ()  # the packages that run the tests

    @classmethod
    @abstractmethod
    def find(cls, project: Project, usage: Usage, fetcher: Fetcher) -> Self | None:
        """Returns None if the project has no such packages."""

    @abstractmethod
    def declares(self, path: str) -> bool:
        """Whether this file is one of its manifests or lock files."""

    @abstractmethod
    def restores(self, path: str) -> bool:
        """Whether `at_base` undoes all that the change to such a file did to other packages."""

    @abstractmethod
    def at_base(self) -> Earlier:
        """Finds the packages that the base's manifests and lock files would have installed."""

    @abstractmethod
    def at_time(self, time: datetime) -> Earlier:
        """Finds the packages that today's manifests would have installed at that time."""

    @abstractmethod
    def as_recorded(self, versions: Mapping[str, str]) -> Earlier:
        """Picks out its own packages among the versions that an earlier run has recorded."""

    @abstractmethod
    def releases_between(self, swap: Swap) -> Sequence[str]:
        """Lists the releases after the earlier version and before the installed one, in order."""

    @abstractmethod
    def overlay(self, swaps: Collection[Swap]) -> Overlay:
        """Fetches these versions, and whatever they need that the installed packages lack."""

    @abstractmethod
    def brought_along(self, swap: Swap) -> Collection[str]:
        """Names the other packages that the overlay of this one replaces too."""

    @abstractmethod
    def modules_of(self, name: str) -> Collection[str]:
        """Returns the names by which code imports a package, and by which a stack shows it."""

    @abstractmethod
    def manifest_of(self, name: str) -> Place:
        """Returns the file that asks for a package, or else the one that could."""

    @abstractmethod
    def pin(self, name: str, last_good: str, first_bad: str = "") -> str:
        """Writes the requirement that keeps a package from failing, as its installer takes it."""

    @abstractmethod
    def with_pin(self, path: str, text: str, swap: Swap, pin: str, *, is_home: bool) -> str:
        """Writes a pin into a manifest, if it can. The home is the one that `manifest_of` names."""
