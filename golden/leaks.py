"""Finds words that would give a case's answer away."""

import re
from collections.abc import Iterator

from .case import Case

_TELLING = re.compile(
    r"(?<![a-z])(?<!promise\.)(?:flak[ey]\w*|rac(?:e|es|y|ing)|regress\w*|stale|intermittent\w*|bug(?:gy|s)?"
    r"|(?:non-?)?deterministic|unsynchroni[sz]ed|culprit|leak[sy]?|deliberate\w*"
    r"|on purpose|oops|fixme|app_code|test_code)(?![a-z])"
)


def leaks(case: Case) -> Iterator[str]:
    """Searches all that a classifier can see: paths, source, diffs and the commit message."""
    texts = {"the commit message": case.label.commit_message, "its name": case.name}
    for file in (*(case.app / "base").rglob("*"), *case.folder.glob("*.diff")):
        if file.is_file():
            name = file.relative_to(case.app).as_posix()
            texts[name] = f"{name}\n{file.read_text(errors='replace')}"
    for place, text in texts.items():
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
        yield from (
            f"{case.name}: {word!r} in {place}" for word in sorted({*_TELLING.findall(spaced)})
        )
