"""Defines what a hook records about the lines that a test ran."""

from msgspec import Struct

from .run import TestResult


class Covered(Struct, frozen=True):
    """These lines ran during one test. Without a title, they ran outside any, as imports do."""

    file: str = ""
    title: str = ""  # the test's groups and its name, joined by spaces
    lines: dict[str, frozenset[int]] = {}  # by path

    def is_of(self, test: TestResult) -> bool:
        """A subtest counts as its test. So does a name to which the runner adds a suffix."""
        title = " ".join(test.names)
        is_named = f"{title} ".startswith(f"{self.title} ") if self.title else not title
        return is_named and self.file in ("", test.file)
