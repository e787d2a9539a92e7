"""A bundle as text. What we computed stands apart from what came out of the repository."""

from collections.abc import Sequence

from ...plumbing.sanitise import cap, cap_lines
from ...plumbing.text import count, fenced
from ...schemas.analysis import Rerun
from ...schemas.bundle import Diff, Link, RankedHunk
from ...schemas.change import Role
from ...schemas.proof import Culprit, Findings
from ...schemas.run import Status
from ...schemas.state import Bundled
from . import code_text

TO_JUDGE, TO_MEND = 4500, 12_000  # characters of code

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


def render(value: Bundled, room: int = TO_MEND) -> str:
    """`room` is for the functions that matter most, in characters."""
    bundle = value.bundle
    test, diff = bundle.failure.test, bundle.diff
    later = [error.message for result in (test, *bundle.failure.reruns) for error in result.errors][
        1:
    ]
    earlier = [f"{e.times}×: {e.sample or '(no text)'}" for e in bundle.analysis.earlier_errors]
    at = bundle.statement
    focus = code_text.focus(bundle, room)
    rest = [each for each in bundle.product if not code_text.shows(focus, each)]
    change = _hunks(diff, bundle.culprits, 3000) if diff else ""
    test_hunks = [each for each in bundle.test_hunks if each.text not in change]
    writers = [each for each in bundle.neighbours if each.marks]
    ranked = "\n".join(f"{e.path}:{e.line}: {e.reason}" for e in bundle.ranked[:5])
    sections = {
        "Test": cap(f"{test.file}\n{test.title}", 400),
        "Error": cap(test.error.message, 1200),
        "Stack": cap(code_text.stack(test), 1400),
        "Failing statement": cap(f"{at.path}:{at.line}: {at.text}", 400) if at else "",
        "The code that matters most, best first": focus,
        **({"Changed lines, ranked and not proved": ranked} if ranked else {}),
        "Errors of other attempts": cap("\n\n".join(dict.fromkeys(later)), 600),
        "Errors of earlier runs": cap("\n".join(earlier), 700),
        "Captured output": cap(test.output, 500),
        "The test's source": code_text.test_source(bundle, 2000),
        "Its fixtures and helpers": code_text.snippets(bundle.helpers, 1900),
        "More product code that it reaches, nearest first": code_text.snippets(rest, room // 2),
        "Commit messages": cap("\n\n".join(diff.messages), 600) if diff else "",
        "The change, most relevant first": change,
        "More of the change's own tests": code_text.test_hunks(test_hunks, room // 4),
        "Other tests that failed in this run": cap_lines(code_text.siblings(bundle), room // 6),
        "Changed files": cap("\n".join(diff.files), 700) if diff else "",
        "The language's version": "\n".join(bundle.versions),
        "Packages in other versions": cap("\n".join(str(e.upgrade) for e in bundle.upgrades), 500),
        "Earlier tests that write what it reads": code_text.snippets(writers, 700),
    }
    return "\n\n".join([_facts(value), *(block(*each) for each in sections.items())])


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
    for each in proof.packages:
        facts.append(f"it passes with {each.name} {each.passes or 'removed'} and no other change")
    if proof.after:
        facts.append(f"it fails only after {count(len(proof.after), 'other test')}")
    if proof.trigger:
        facts.append(f"it fails every time with {proof.trigger.description}")
    if proof.trigger and (race := proof.trigger.race):
        facts.append(f"under that trigger: {race.sentence.lower().rstrip('.')}")
    if rate := proof.base_rate:
        facts.append(f"without the change it failed {rate.failed} of {rate.of} times")
    return "; ".join(facts)


def _hunks(diff: Diff, culprits: Sequence[Culprit], limit: int) -> str:
    def headed(ranked: RankedHunk) -> str:
        hunk = ranked.hunk
        is_culprit = any(hunk.overlaps(at.path, at.line, at.end) for at in culprits)
        tie = " (a proved culprit)" if is_culprit else _LINKS.get(ranked.link, "")
        text = f"{hunk.path}:{hunk.lines[0].number}{tie}\n{hunk.text}"
        return cap_lines(text, limit * 2 // 3 if diff.total > 1 else limit)

    # Within each degree of bearing, a product's hunk comes before the tests that came with it.
    ranked = sorted(
        diff.hunks, key=lambda e: (not e.bears_on_failure, _ROLE_ORDER.index(e.hunk.role))
    )
    return code_text.fitting(map(headed, ranked), diff.total, limit, "hunk")
