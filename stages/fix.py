"""Suggests a fix: a model's for a root cause, or a tool's own. The checkout is never changed."""

from ..checkout.citations import existing, is_known
from ..plumbing.sanitise import sanitise
from ..sandbox.content import Content, content_of
from ..schemas.answers import Edit, FixAnswer
from ..schemas.bundle import Bundle
from ..schemas.model import Question
from ..schemas.remedy import FailedTry, Fix, RootCause, Source
from ..schemas.state import Bundled
from . import prompts
from .patching.diff import diff, shown
from .patching.edits import applied
from .patching.places import Places, Unusable
from .prompts import bundle_text

PROMPT = "fix.v2"

_NO_EXPERIMENTS = "It takes `whyred test`, or `--probe`, to try a fix."
_SUMMARIES = {
    Source.CHECK: "Let {tool} fix its own findings.",
    Source.SNAPSHOT: "If the change was meant, update the snapshot.",
    Source.PIN: "Pin the versions that pass.",
}


def question(
    value: Bundled, cause: RootCause, first_try: FailedTry | None = None
) -> Question[FixAnswer]:
    places = [f"{each.path}:{each.line}" for each in cause.files]
    blocks = {"Root cause": "\n".join([f"{cause.mechanism}: {cause.hypothesis}", *places])}
    if first_try:
        blocks["The patch that was already tried"] = first_try.patch
        blocks["Its outcome"] = f"{first_try.verification}\n\n{first_try.new_error}".strip()
    more = (bundle_text.block(*each) for each in blocks.items())
    return prompts.question(PROMPT, FixAnswer, bundle_text.render(value), *more)


def checked(answer: FixAnswer, bundle: Bundle, places: Places) -> tuple[Fix, tuple[Edit, ...]]:
    """Returns the fix as it is before any trial, and its edits."""
    checkout = places.checkout
    files, edits = existing(answer.files, bundle, checkout), tuple(answer.edits)
    real = [
        each
        for each in edits
        if not each.old or is_known(places.located(each.path), bundle, checkout)
    ]

    def read(path: str) -> Content | None:
        return content_of(checkout.root / path)

    try:
        patch, why = shown(diff(applied(edits, places, read), read)), _NO_EXPERIMENTS
    except Unusable as error:
        patch, why = sanitise("".join(map(_sketch, real))), str(error)
    fix = Fix(
        summary=sanitise(answer.summary, 700),
        approach=sanitise(answer.approach, 700),
        files=files[:6],
        patch=patch,
        risks=tuple(sanitise(risk, 500) for risk in answer.risks[:6]),
        test_gap=sanitise(answer.test_gap, 700),
        dropped_citations=len(answer.files) - len(files) + len(edits) - len(real),
        verification=why,
    )
    return fix, edits


def of_a_tool(source: Source, tool: str = "") -> Fix:
    """Returns a fix whose patch is known only once it is tried."""
    return Fix(_SUMMARIES[source].format(tool=tool), "", (), "", (), "", 0, source=source)


def _sketch(edit: Edit) -> str:
    """Shows an edit that does not apply in the manner of a diff."""
    sides = (("-", edit.old), ("+", edit.new))
    lines = (f"{sign}{line}\n" for sign, text in sides for line in text.splitlines())
    return f"--- a/{edit.path}\n+++ b/{edit.path}\n{''.join(lines)}"
