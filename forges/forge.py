"""What whyred asks of a forge. Each one overrides what it can do."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from ..checkout.files import Checkout
from ..schemas.change import NoDiff
from ..schemas.ci import Annotation, Ci, ForgeDiff

Variables = Callable[[str], str]  # the environment's, each empty where it is unset


class ForgeError(Exception):
    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait  # the seconds after which another attempt could succeed, if one could


class NotFound(ForgeError):
    """The forge has no such thing, or hides it from the token."""


class Refused(ForgeError):
    """This file is too large, or is not what was asked for. Another may do."""


class StoredHistory(Protocol):
    """The place at the forge where one history is kept between jobs."""

    def download(self) -> bytes | None:
        """Returns None where nothing is kept yet."""

    def upload(self, data: bytes) -> None: ...


class Forge:
    flag = ""  # the variable that is "true" in its CI
    channels: tuple[str, ...] = ()  # variables through which a process can write to the job
    secrets: tuple[str, ...] = ()  # variables for the comment, which no step keeps from the tests
    has_summary = False  # whether it shows what `hand_over` gives it
    proposal = "pull request"  # its name for a proposed change
    report_place = "the job summary"  # where a reader finds the report without a comment

    def __init__(self, variable: Variables) -> None:
        self.variable = variable
        self.ci = self.describe()

    def describe(self) -> Ci | None:
        return None

    def diff(self) -> ForgeDiff:
        """The change under test, for a checkout that can't give it."""
        raise NoDiff("the forge can't be asked for it")

    def comment(self, report: str, *, red: bool, slug: str) -> str | None:
        """Keep one comment on the pull request, if there is one. Returns what was done."""
        return None

    def stored_history(self, file_name: str) -> StoredHistory | None:
        """Where `--keep-history` keeps the history of this name, if the forge has a place."""
        return None

    def invitation(self) -> str | None:
        """How to get the comment, where it lacks a token that only the user can give."""
        return None

    def code_quality(self, findings: Iterable[tuple[str, Annotation]]) -> bytes | None:
        """The findings, given by fingerprint, as a file that the forge can show."""
        return None

    def annotate(
        self, annotations: Iterable[Annotation], checkout: Checkout | None = None
    ) -> Iterable[str]:
        """The lines to print. The annotations' line numbers are those of the checkout."""
        return ()

    def hand_over(self, summary: str, outputs: Mapping[str, int]) -> None:
        """Give the job its summary, and later steps their numbers and booleans."""


def integer(text: str = "") -> int:
    return int(text) if text.isdecimal() and len(text) < 20 else 0
