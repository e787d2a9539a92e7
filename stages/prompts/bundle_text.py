"""A bundle as text. What we computed stands apart from what came out of the repository."""

from collections.abc import Iterable, Sequence

from ...ecosystems import stacks
from ...plumbing.sanitise import cap, cap_lines
from ...plumbing.text import count, fenced
from ...schemas.analysis import Rerun
from ...schemas.bundle import Diff, Link, RankedHunk, Snippet
from ...schemas.change import Role
from ...schemas.proof import Culprit, Findings
from ...schemas.run import Status
from ...schemas.state import Bundled

_LINKS = {
    Link.AT_FRAME: " (wrote a line that is on the stack)",
    Link.ON_STACK: " (in a function that is on the stack)",
    Link.REACHED: " (in code that the test seems to run)",
}
_RERUNS = {
    Rerun.NONE: "none known",
    Rerun.PASSED: "passed",
    Rerun.PASSED_ALONE: "passed without the tests before it",
    Rerun.FAILED: "failed again",
}
_ROLE_ORDER = (Role.PRODUCT, Role.DEPENDENCIES, Role.SETUP, Role.TEST, Role.DOCS)


def render(value: Bundled) -> str:
    bundle = value.bundle
    test, diff = bundle.failure.test, bundle.diff
    later = [error.message for result in (test, *bundle.failure.reruns) for error in result.errors][
        1:
    ]
    earlier = [f"{e.times}×: {e.sample or '(no text)'}" for e in bundle.analysis.earlier_errors]
    stack = stacks.without_libraries(test.error.stack).removeprefix(test.error.message).strip("\n")
    statement = bundle.statement
    sections = (
        ("Test", f"{test.file}\n{test.title}", 400),
        ("Error", test.error.message, 1200),
        ("Stack", stack, 1400),
        (
            "Failing statement",
            f"{statement.path}:{statement.line}: {statement.text}" if statement else "",
            400,
        ),
        ("Errors of other attempts", "\n\n".join(dict.fromkeys(later)), 600),
        ("Errors of earlier runs", "\n".join(earlier), 700),
        ("Captured output", test.output, 500),
        ("The test's source", _code([bundle.test] if bundle.test else [], 2000), 2000),
        ("Its fixtures and helpers", _code(bundle.helpers, 1900), 2000),
        ("Product code that it reaches, nearest first", _code(bundle.product, 3400), 3500),
        ("Commit messages", "\n\n".join(diff.messages) if diff else "", 600),
        (
            "The change, most relevant first",
            _hunks(diff, bundle.culprits, 3000) if diff else "",
            3100,
        ),
        ("Changed files", "\n".join(diff.files) if diff else "", 700),
        ("Packages in other versions", "\n".join(str(e.upgrade) for e in bundle.upgrades), 500),
        (
            "Earlier tests that write what it reads",
            _code([each for each in bundle.neighbours if each.marks], 700),
            800,
        ),
    )
    return "\n\n".join(
        [_facts(value), *(block(title, cap(text, limit)) for title, text, limit in sections)]
    )


def block(title: str, text: str) -> str:
    return f"## {title}\n" + (fenced(text, "untrusted") if text.strip() else "Absent.")


def _facts(value: Bundled) -> str:
    bundle, test, analysis = value.bundle, value.failure.test, value.analysis
    ended = "passed on a retry" if test.status is Status.FLAKY else "never passed"
    history = f"{analysis.outcomes or 'the test is new'} (P passed, F failed, R passed on retry)"
    pace = f"{analysis.slowdown}× as slow as earlier runs" if analysis.slowdown else "unknown"
    facts = {
        "Runner": test.runner,
        "This run": f"{count(test.attempts, 'attempt')}, {ended}",
        "Other attempts at this commit": _RERUNS[analysis.rerun],
        "On the default branch, oldest first": history if analysis.has_history else "no history",
        "Flakiness (0 steady, 1 alternating)": analysis.flakiness,
        "Latest runs there that failed in a row": analysis.streak,
        "Origin of this error": analysis.origin,
        "Tests with this cause": analysis.cluster_size,
        "The whole run's pace": pace,
        "Diff": count(bundle.diff.total, "hunk") if bundle.diff else "not available",
    }
    if bundle.findings:
        facts["Proved by running it, which overrules all else"] = _proved(bundle.findings)
    return "\n".join(["## Facts that whyred computed", *(f"- {k}: {v}" for k, v in facts.items())])


def _proved(findings: Findings) -> str:
    proof = findings.proof
    facts = [f"with the change it failed {proof.head.failed} of {proof.head.of} times"]
    if proof.base:
        facts.append(f"without it {proof.base.failed} of {proof.base.of} times")
    if proof.culprits:
        facts.append("it passes with the hunks marked as culprits undone")
    if proof.after:
        facts.append(f"it fails only after {count(len(proof.after), 'other test')}")
    if proof.trigger:
        facts.append(f"it fails every time with {proof.trigger.description}")
    if proof.trigger and (race := proof.trigger.race):
        facts.append(f"under that trigger: {race.sentence.lower().rstrip('.')}")
    if rate := proof.base_rate:
        facts.append(f"without the change it failed {rate.failed} of {rate.of} times")
    return "; ".join(facts)


def _code(snippets: Sequence[Snippet], limit: int) -> str:
    def numbered(snippet: Snippet) -> str:
        lines = enumerate(snippet.text.split("\n"), snippet.start)
        shown = (f"{number} {line}" for number, line in lines if line.strip())
        return cap_lines("\n".join([snippet.path, *shown]), limit)

    return _fitting(map(numbered, snippets), len(snippets), limit, "definition")


def _hunks(diff: Diff, culprits: Sequence[Culprit], limit: int) -> str:
    def headed(ranked: RankedHunk) -> str:
        hunk = ranked.hunk
        is_culprit = any(hunk.overlaps(at.path, at.line, at.end) for at in culprits)
        tie = " (a proved culprit)" if is_culprit else _LINKS.get(ranked.link, "")
        return f"{hunk.path}:{hunk.lines[0].number}{tie}\n{hunk.text}"

    # Within each degree of bearing, a product's hunk comes before the tests that came with it.
    ranked = sorted(
        diff.hunks, key=lambda e: (not e.bears_on_failure, _ROLE_ORDER.index(e.hunk.role))
    )
    return _fitting(map(headed, ranked), diff.total, limit, "hunk")


def _fitting(pieces: Iterable[str], total: int, limit: int, noun: str) -> str:
    kept: list[str] = []
    room = limit
    for piece in pieces:
        piece = cap_lines(piece, limit * 2 // 3) if total > 1 else piece
        if len(piece) <= room or not kept:
            kept.append(piece)
            room -= len(piece) + 2
    if len(kept) < total:
        kept.append(f"[… {count(total - len(kept), f'more {noun}')} cut …]")
    return "\n\n".join(kept)
