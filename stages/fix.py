"""Asks a model how to mend a root cause. The fix is text, and is never applied."""

import re

from ..checkout.citations import existing, is_known
from ..checkout.files import Checkout
from ..plumbing.sanitise import sanitise
from ..schemas.answers import FixAnswer
from ..schemas.bundle import Bundle
from ..schemas.model import Question
from ..schemas.remedy import Fix, RootCause
from ..schemas.state import Bundled
from . import prompts
from .prompts import bundle_text

PROMPT = "fix.v1"

_FILE_PATCH = re.compile(
    r"^(?:diff --git .*\n(?:index .*\n)?)?--- (?:a/)?([^\t\n]+).*\n\+\+\+ ", re.MULTILINE
)


def question(value: Bundled, cause: RootCause) -> Question[FixAnswer]:
    places = [f"{each.path}:{each.line}" for each in cause.files]
    said = "\n".join([f"{cause.mechanism}: {cause.hypothesis}", *places])
    return prompts.question(
        PROMPT, FixAnswer, bundle_text.render(value), bundle_text.block("Root cause", said)
    )


def checked(answer: FixAnswer, bundle: Bundle, checkout: Checkout) -> Fix:
    files = existing(answer.files, bundle, checkout)
    patch, invented = _of_real_files(sanitise(answer.patch, 4000), bundle, checkout)
    return Fix(
        summary=sanitise(answer.summary, 700),
        approach=sanitise(answer.approach, 700),
        files=files[:6],
        patch=patch,
        risks=tuple(sanitise(risk, 500) for risk in answer.risks[:6]),
        test_gap=sanitise(answer.test_gap, 700),
        dropped_citations=len(answer.files) - len(files) + invented,
    )


def _of_real_files(patch: str, bundle: Bundle, checkout: Checkout) -> tuple[str, int]:
    """The patch without its edits of files that don't exist, and how many those were."""
    headers = list(_FILE_PATCH.finditer(patch))
    ends = [header.start() for header in headers[1:]] + [len(patch)]
    kept = [
        patch[header.start() : end]
        for header, end in zip(headers, ends, strict=False)
        if header[1] == "/dev/null" or is_known(header[1].strip(), bundle, checkout)
    ]
    return "".join(kept) if headers else patch, len(headers) - len(kept)
