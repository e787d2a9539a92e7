"""The known issues that hold for one run."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from unicodedata import normalize

from ...schemas.known import KNOWN_FILE, KnownIssue
from ...schemas.run import UNEXPLAINED_ID, TestResult
from ...schemas.verdict import QUADRANTS, Verdict


@dataclass(frozen=True)
class Register:
    issues: Sequence[KnownIssue] = ()
    today: date = date.min
    trouble: str = ""  # why the file excuses nothing
    notices: Sequence[str] = ()

    def covering(self, test: TestResult) -> KnownIssue | None:
        """The issue that excuses a failure. Every error of every attempt must be a known one."""
        if not self.issues or test.id == UNEXPLAINED_ID or test.is_unfinished:
            return None
        issues = [each for each in self.issues if self.today <= each.until and names(each, test)]
        found = [
            next((each for each in issues if _is_part(each.error or "", message)), None)
            for message in test.messages or [""]
        ]
        return found[0] if all(found) else None


def names(issue: KnownIssue, test: TestResult) -> bool:
    """Whether an issue is about this test.

    An error of a whole file hides all its tests, so only an issue with an `error` can name it.
    """
    spellings = (test.id, test.title, "::".join((test.file, *test.names)))
    return any(_is_part(issue.test, each) for each in spellings) and bool(test.names or issue.error)


def _is_part(part: str, whole: str) -> bool:
    """Say whether one text is in another, however their accents are composed."""
    return normalize("NFC", part) in normalize("NFC", whole)


def verdict_of(issue: KnownIssue) -> Verdict | None:
    if issue.verdict is None:
        return None
    owner, determinism = QUADRANTS[issue.verdict].value
    return Verdict(owner, determinism, 1.0, f"The team's own, from `{KNOWN_FILE}`.", (), "team")
