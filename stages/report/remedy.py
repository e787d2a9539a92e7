"""Writes a root cause and a fix as part of an entry."""

import re
import shlex

from ...plumbing.text import count
from ...schemas.remedy import Fix, RootCause, Source
from ...schemas.triage import Entry, Triage
from .causes import Cause
from .markdown import block, details, place, prose

_OPEN_LINES = 20  # of a patch
_STANDINGS = {
    True: "Verified fix",
    False: "Suggested fix, which did not work",
    None: "Suggested fix, which could not be tried",
}
_CAUTIONS = {
    Source.SNAPSHOT: "That accepts the new snapshots, so read them first.",
    Source.PIN: "Then update any lock file, and install anew.",
}
_FOR_GIT = re.compile(
    r"^(?:diff --git .*\n(?=(?:.*\n){1,2}--- )|(?:index|new file mode) .*\n"
    r"|literal \d+\n(?:.+\n)*)",
    re.MULTILINE,
)


def render(cause: Cause, source_url: str) -> str:
    entry = cause.first
    return _paragraphs(
        _root_cause(entry.root_cause, source_url) if entry.root_cause else "",
        *map(_fix, cause.fixes),
        _dropped(entry),
    )


def standing(fix: Fix) -> str:
    return _STANDINGS[fix.verified]


def outcome(fix: Fix) -> str:
    again = " An earlier patch had failed too." if fix.first_try and not fix.verified else ""
    return fix.verification + again


def lines_of(fix: Fix) -> list[str]:
    """Returns the lines of a patch without those that only git needs."""
    return _FOR_GIT.sub("", fix.patch).strip("\n").splitlines()


def how_to_apply(triage: Triage) -> str:
    """Returns a sentence with the command that applies the verified fixes, if there are any."""
    fixes = {each.fix for each in triage.failures if each.fix and each.fix.in_patch_file}
    if not (fixes and (file := triage.report.patch_file)):
        return ""
    which = "the verified fix" if len(fixes) == 1 else f"the {len(fixes):,} verified fixes"
    command = f"git apply {shlex.quote(re.sub('^-', './-', file))}"
    sources = {each.source for each in fixes}
    texts = dict(_CAUTIONS)
    if steps := triage.report.locks:
        texts[Source.PIN] = f"Then update {' and '.join(steps)}, and install anew."
    cautions = (text for source, text in texts.items() if source in sources)
    return " ".join([f"To apply {which}, run `{command}` in the repository's root.", *cautions])


def _root_cause(cause: RootCause, source_url: str) -> str:
    places = ", ".join(place(each.path, each.line, source_url) for each in cause.files[:3])
    kind = f"{cause.mechanism.replace('_', ' ')}, {cause.confidence:.0%}"
    text = f"Root cause ({kind}): {prose(cause.hypothesis)} {places}".rstrip()
    return f"{text}  \nOr else: {prose(cause.alternative)}" if cause.alternative else text


def _fix(fix: Fix) -> str:
    """A patch that was not shown to work stays folded, and so does a long one."""
    lines = lines_of(fix)
    patch = block("\n".join(lines), "diff") if lines else ""
    remarks = (
        "Risks: " + " ".join(prose(risk) for risk in fix.risks) if fix.risks else "",
        f"Test gap: {prose(fix.test_gap)}" if fix.test_gap.strip() else "",
    )
    if not fix.verified:
        change = f"Change: {prose(fix.summary)} {prose(fix.approach)}"
        return details(standing(fix), _paragraphs(prose(outcome(fix)), change, patch, *remarks))
    reasons = _paragraphs(prose(fix.approach), *remarks)
    return _paragraphs(
        f"**{standing(fix)}:** {prose(fix.summary)} {prose(outcome(fix))}",
        patch if len(lines) <= _OPEN_LINES else details("The patch", patch),
        reasons and details("Why, and at what risk", reasons),
    )


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _dropped(entry: Entry) -> str:
    quotes = entry.verdict.dropped_quotes if entry.verdict else 0
    citations = sum(each.dropped_citations for each in (entry.root_cause, entry.fix) if each)
    found = [
        count(number, noun)
        for number, noun in ((quotes, "quote"), (citations, "citation"))
        if number
    ]
    return f"<sub>Dropped as invented: {' and '.join(found)}.</sub>" if found else ""
