"""Reads the diffs with which formatters and pre-commit show what they would change."""

import re
from collections.abc import Iterator

_DIFF = re.compile(
    r"^--- (?:a/)?(?P<path>[^\t\n]+).*\n\+\+\+ .*(?P<hunks>(?:\n(?:[-+@\\ ](?!-- ).*|$))+)",
    re.MULTILINE,
)
_HUNK = re.compile(r"^@@ -(\d{1,9}).*((?:\n(?!@@).*)*)", re.MULTILINE)


def diffs_in(log: str) -> Iterator[tuple[str, str]]:
    """Yields each file's path as it is printed, and its changed lines under their places."""
    for diff in _DIFF.finditer(log):
        shown: list[str] = []
        for start, body in _HUNK.findall(diff["hunks"]):
            lines = enumerate(body.split("\n")[1:], int(start))
            if changed := [(n, line) for n, line in lines if line.startswith(("-", "+"))]:
                shown += f"{diff['path']}:{changed[0][0]}", *(line for _, line in changed)
        yield diff["path"], "\n".join(shown)
