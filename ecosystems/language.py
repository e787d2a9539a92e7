"""What whyred can know about a language. Each one overrides what it has to say."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from ..checkout.paths import PathMap
from ..schemas.analysis import Frame
from ..schemas.bundle import MissingKind, Trait
from .outline import Import, Outline


class Race(NamedTuple):
    """Two accesses to the same memory that nothing orders: their stacks, innermost first."""

    one: tuple[Frame, ...]
    other: tuple[Frame, ...]


class Language:
    """Its strings, but for the suffixes, are regular expressions."""

    suffixes: tuple[str, ...] = ()
    confusable_methods: Sequence[tuple[str, ...]] = ()  # plain names, in families
    is_parsed = False
    outermost_first = False  # the order in which it prints a stack

    # Paths
    test_files = ""
    manifests = ""  # whole names of files, as are the next two
    lock_files = ""
    setup_files = ""
    implicit_files = ""  # that a framework loads without an import
    libraries = ""
    package_affixes = ""  # that a package's name has, and its module's lacks
    installed = ""  # a library's path, with the part that may be the project's own as `own`

    # By a file's name, the line with which a project says what version of the language it needs.
    declares_version: ClassVar[Mapping[str, str]] = {}

    compiled = ""  # sources that take a build step, which no experiment repeats
    caches = ""  # names of folders, as is the next
    link_farms = ""  # installed packages, among which links may lead back into the project
    temporary_caches = ""  # tools' folders in the temporary one, which are keyed by content
    environment_marks = ""  # a file by which a folder of installed packages is known
    environment_variables: tuple[str, ...] = ()  # that name such a folder

    # Stacks
    frames: Sequence[re.Pattern[str]] = ()  # with `path`, `line` and perhaps `name`
    # Where a template or a compiler stopped. It lies within all frames, wherever it is printed.
    stopped_at = ""  # with the path and the line as its two groups
    chained = ""  # with another error's message as its one group
    announcement = ""  # a line whose one group names the function of the next frame

    # Source
    comment = r"//|/\*"  # what begins one
    declarations = ""  # lines that hold no logic
    imports = ""
    defines = ""  # with a name that other files could use as its one group
    binds = ""  # words after which a line gives names a meaning
    reads_environment = ""
    guards = ""  # against concurrency and disorder
    dynamic = ""  # names with which code runs what it does not name
    drivers = ""  # modules with which a test drives another process

    # Error messages
    ends_in_message = ""  # in a stack whose message follows its frames
    message_prefix = ""
    values = ""  # lines below the first that give what an assertion compared
    slips = ""  # errors that no program raises on purpose
    unparsable = ""
    network = ""
    exhausted = ""
    not_installed = ""
    misfit = ""  # a call or an attribute that does not fit, with its owner's name as the one group
    comparisons: Sequence[str] = ()  # with `expected` and `actual`
    missing: ClassVar[Mapping[MissingKind, Sequence[str]]] = {}  # with `name`, perhaps `module`

    def frame(self, line: str) -> Frame | None:
        found = next(filter(None, (pattern.match(line) for pattern in self.frames)), None)
        if found is None:
            return None
        name = found.groupdict().get("name") or ""
        return Frame(found["path"].replace("\\", "/"), int(found["line"]), name)

    def lines_of_frame(self, lines: Sequence[str], number: int) -> Iterable[int]:
        """The lines of a stack that the frame on this one takes up, with its source."""
        return [number]

    def last_error(self, text: str) -> str:
        """The message at the end of a stack of this language. Other text stays as it is."""
        return text

    def as_stack(self, log: str) -> str:
        """A log, with this language's dump of a crash put as its usual stack."""
        return log

    def races(self, text: str) -> list[Race]:
        """The data races that a detector reports in a test's output."""
        return []

    def parses(self, path: str, source: str) -> bool:
        return self.outline(path, source).is_whole

    def outline(self, path: str, source: str) -> Outline:
        return Outline(is_whole=False)

    def trait_of_call(self, callee: str) -> Trait | None:
        """Says what a call does, by its dotted name alone, for code that can't be parsed."""
        return None

    def resolve(self, importer: str, imported: Import, paths: PathMap) -> list[str]:
        """The files of the project that an import loads."""
        return []

    def owns(self, module: str, folder: str, paths: PathMap) -> bool:
        """Whether a module that code in `folder` could not load is the project's own."""
        return False

    def files_of_module(self, module: str, importer: str, paths: PathMap) -> list[str]:
        """Returns the paths at which a module of the project would lie, if it were there."""
        return []

    def embeds(self, path: str, paths: PathMap) -> bool:
        """Whether its build may put a file that is no source into the program."""
        return False

    def package_of(self, path: str, paths: PathMap) -> str:
        """The folder of the files that are installed or built together with this one."""
        return ""

    def build_command(self, packages: Sequence[str], paths: PathMap, start: str) -> str:
        """Returns a shell command that builds these packages from the folder `start`, if any."""
        return ""

    def library_of(self, path: str) -> str:
        """The installed package that a frame's file belongs to."""
        return ""

    def library_named(self, module: str) -> str:
        """The package that an import would load, if it is not the project's."""
        return ""

    def versions(self, root: Path, paths: PathMap, prefixes: Sequence[Path]) -> dict[str, str]:
        """The versions of the project's installed packages. `prefixes` are where they may lie."""
        return {}

    def fixture_files(self, test_file: str) -> list[str]:
        """Where fixtures may stand that a test gets without importing them, nearest first."""
        return []

    def defined_name(self, test_name: str) -> str:
        """A test's name in its source, from its name in a report."""
        return test_name


def place(suffix: str) -> str:
    """A pattern for `path:line`."""
    return rf"(?P<path>(?:[A-Za-z]:)?[^\s:\"'<>()]+\.{suffix}):(?P<line>\d{{1,9}})"
