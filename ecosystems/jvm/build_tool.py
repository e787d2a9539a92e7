"""What Maven and Gradle each know of running the tests of the JVM."""

import os
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from ...checkout.files import Checkout
from ...checkout.folders import folders_above, relative
from ...checkout.paths import PathMap
from ...schemas.run import TestResult
from ..homes import nearest_with
from ..runner import Hooking
from .selection import Selection

_BUILT = (".java", ".kt", ".scala", ".groovy", "pom.xml")
Options = Sequence[Sequence[str]]  # each with its value, where that is a word of its own


class Steering(NamedTuple):
    """What `hooks/whyred_java.py` needs for one tool."""

    valued: Sequence[str]  # the options that take the next word
    arguments: Sequence[str] = ()  # to add
    artifacts: Sequence[str] = ()  # the project's own, as folders of a local repository
    outputs: Sequence[str] = ()  # the folders to remove before it first runs


class BuildTool:
    program = ""
    wrapper = ""
    build_files: tuple[str, ...] = ()
    output = ""  # the folder of a module into which it builds
    valued: tuple[str, ...] = ()
    compile_failed = ""  # a pattern for its own words

    def root(self, module: str, paths: PathMap) -> str:
        """The folder of the build that a module is a part of."""
        raise NotImplementedError

    def usual_words(self, test: TestResult, folder: str, paths: PathMap) -> list[str]:
        """The words that run the tests of a test's module, by the checkout. Empty if unsure."""
        raise NotImplementedError

    def seen_words(self, options: Options, folder: str, report: str, paths: PathMap) -> list[str]:
        """The words that repeat a launch in `folder`, for the module that has this report."""
        raise NotImplementedError

    def narrowed(self, words: Sequence[str], chosen: Selection) -> list[str]:
        """A module's words, narrowed to one test."""
        raise NotImplementedError

    def steering(
        self, hooking: Hooking, chosen: Sequence[tuple[TestResult, Selection]], copy: Checkout
    ) -> Steering:
        """How the hook steers this tool in an experiment on these tests. No tests means all."""
        raise NotImplementedError

    def is_used(self, checkout: Checkout) -> bool:
        return any(map(checkout.paths.named, self.build_files))

    def outputs(self, copy: Checkout) -> list[str]:
        """Where an earlier build may have left classes and resources whose sources are gone."""
        folders = {up for path in copy.files if path.endswith(_BUILT) for up in folders_above(path)}
        tracked = {up for path in copy.tracked for up in folders_above(path)}
        return sorted({posixpath.join(up, self.output) for up in folders} - folders - tracked)

    def module(self, file: str, paths: PathMap) -> str | None:
        """The nearest folder above a file that has a build file."""
        return next((up for up in folders_above(file) if has(up, self.build_files, paths)), None)

    def starter(self, folder: str, checkout: Checkout) -> list[str]:
        """The project's wrapper, or else the program."""
        if (
            home := nearest_with(checkout, posixpath.join(folder, self.wrapper), self.wrapper)
        ) is None:
            return [self.program]
        path = f"{relative(home, folder)}/{self.wrapper}"
        return [path] if os.access(checkout.root / home / self.wrapper, os.X_OK) else ["sh", path]


def has(folder: str, names: Sequence[str], paths: PathMap) -> bool:
    return any(posixpath.join(folder, name) in paths.files for name in names)


def value_of(options: Options, *flags: str) -> str:
    pairs = (each if len(each) > 1 else each[0].split("=", 1) for each in options)
    return next((each[-1] for each in pairs if each[0] in flags), "")
