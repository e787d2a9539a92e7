"""Judges a check's finding. The tool has said what is wrong, so only whose it is remains open."""

from ...ecosystems.checks.tools import Reach, tool_named
from ...plumbing.text import shorten
from ...schemas.advice import Advice, Basis, Known
from ...schemas.bundle import Bundle, Link
from ...schemas.state import Bundled
from ...schemas.verdict import Determinism, Owner, Suspect, Verdict


def weigh(bundle: Bundle) -> Bundled:
    """Calls each finding a regression, so that no gate which asks for those lets it through."""
    evidence = shorten(bundle.analysis.keys.headline, 200)
    verdict = Verdict(
        Owner.APP_CODE, Determinism.DETERMINISTIC, 1.0, "A check reports it.", (evidence,), "rules"
    )
    return Bundled(bundle, (), verdict)


def advise(bundle: Bundle) -> Advice:
    """Only a run at the base can acquit. Without one, the diff can at most accuse."""
    findings, rerun_helps = bundle.findings, _rerun_helps(bundle)
    if findings and findings.mine is not None:
        return Advice(Known(findings.mine, Basis.PROVED), rerun_helps, is_excused=not findings.mine)
    link = max((each.link for each in bundle.hunks), default=Link.NONE)
    is_old = bool(findings and findings.fails_without_change)
    if link is Link.AT_FRAME:
        return Advice(Known(True, Basis.INFERRED if is_old else Basis.OBSERVED), rerun_helps)
    return Advice(Known(True, Basis.INFERRED) if link and not is_old else None, rerun_helps)


def suspects(bundle: Bundle) -> tuple[Suspect, ...]:
    """Returns the place that the tool has named, and then the change's part in it."""
    named = (Suspect(each.path, each.line or None) for each in bundle.frames)
    blamed = (Suspect(each.path, each.line) for each in bundle.culprits)
    guessed = (Suspect(each.at.path, each.at.line) for each in bundle.hunks if not each.link)
    return tuple(dict.fromkeys((*named, *blamed, *guessed)))


def _rerun_helps(bundle: Bundle) -> Known | None:
    test, findings = bundle.failure.test, bundle.findings
    if findings and findings.repeats:
        return Known(False, Basis.PROVED)
    assert test.check
    tool = tool_named(test.check.tool)
    if tool.reach is Reach.TESTS:  # A flaky test that stops early covers less.
        return None if findings or test.check.follows_failed_tests else Known(False, Basis.INFERRED)
    # A hook or an unknown program may have failed for a passing reason, such as the network.
    is_vague = not (test.file or test.check.fix_command) if tool.name else not test.check.rule
    return None if is_vague else Known(False, Basis.INFERRED)
