"""Puts the evidence about one cause into sentences."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import chain

from ...checkout.files import Checkout
from ...ecosystems import stacks
from ...ecosystems.roles import role_of
from ...plumbing.text import count, shorten
from ...schemas.analysis import Course, Rerun
from ...schemas.bundle import Bundle, Link, Quote, RankedHunk
from ...schemas.change import DiffLine, Hunk, Role
from ...schemas.proof import Culprit
from ...schemas.run import Status
from ...schemas.triage import Reported
from ...schemas.verdict import Owner, Quadrant, Suspect
from . import failed_command, packages
from .causes import EXCERPT_LINES, Blame, is_settled
from .grouping import FailureGroup

_MOST_OTHER_ERRORS = 2
_MOST_UPGRADES = 3
_SHOWN_RANKED = 3
_EXCERPT_HUNKS = 3
_BOTH_WAYS = "fix the code, or update the test if you meant it"
_SIDES = {
    Owner.APP_CODE: "fix the code",
    Owner.TEST_CODE: "update the test",
    Owner.ENVIRONMENT: "fix the setup or the dependencies",
}

_DEPENDS_ON = {
    "seed": "random values",
    "hash-seed": "the order of a set",
    "clock": "the time of the run",
    "zone": "the machine's time zone",
}


def next_step(group: FailureGroup) -> str:
    """Says what the developer should do about a cause."""
    findings, known = group.findings, group.first.entry.known
    if not known and (step := packages.next_step(findings, is_mine=group.blame is Blame.MINE)):
        return step
    if findings and findings.proof.needs and group.blame is Blame.UNKNOWN:
        return "let the experiments use what the test needs, with `--probe-allow`"
    if group.is_unexplained and group.blame is not Blame.MINE:
        return "read the command's log"
    if group.first.bundle and group.first.bundle.ignored_file and not known:
        return "commit the ignored file with `git add -f`, or have the job make it"
    if findings and findings.after and group.blame is not Blame.OLDER:
        return "undo what the earlier test leaves behind"
    if step := _step_for_a_race(group):
        return step
    match group.blame:
        case Blame.MINE:
            return _step_to_fix(group)
        case Blame.UNKNOWN:
            return _step_to_learn_more(group)
        case Blame.FLAKY:
            return "rerun"
        case Blame.RETRIED if _is_product_race(group):
            return "if it is a race in the product, the bug would ship"
        case Blame.RETRIED:
            return "no rerun is needed"
        case Blame.OLDER:
            is_mended = group.precedent.course is Course.RED_AT_BASE
            return "rebase" if is_mended else "nothing to do in this change"
        case Blame.QUARANTINED:
            return f"in quarantine until {known and known.until}"


def _step_for_a_race(group: FailureGroup) -> str:
    trigger, verdict = group.findings and group.findings.proof.trigger, group.opinion
    if not (trigger and verdict) or group.blame is Blame.QUARANTINED:
        return ""
    if not trigger.race:
        cause = _DEPENDS_ON.get(trigger.kind)
        return f"it depends on {cause}" if cause and group.blame is not Blame.MINE else ""
    if verdict.owner is not Owner.APP_CODE:
        return "a race, likely in the test"
    hides = "the retry hid" if group.blame is Blame.RETRIED else "a rerun would hide"
    return f"a race, likely in the product, so {hides} a real bug"


def _step_to_fix(group: FailureGroup) -> str:
    entry, findings = group.first.entry, group.findings
    if entry.rerun_helps:
        return "a rerun may pass, but this change makes it flaky"
    error = group.first.failure.test.error
    if error.message.startswith("SyntaxError") and stacks.stopped_at(error.stack):
        return "fix the syntax error"
    if failed_command.last_lines(group.first):
        return failed_command.NEXT_STEP
    if group.first.advice.disagrees and not group.first.advice.side:
        return "the new code and its new test disagree"
    if findings and {at.path for at in findings.proof.culprits} == {entry.file}:
        return "fix the edited test, or the code that it checks"
    if side := group.first.advice.side:
        return _SIDES[side]
    is_setup = group.opinion and group.opinion.owner is Owner.ENVIRONMENT
    return _SIDES[Owner.ENVIRONMENT] if is_setup else _BOTH_WAYS


def _step_to_learn_more(group: FailureGroup) -> str:
    rerun_helps, bundle = group.first.entry.rerun_helps, group.first.bundle
    if rerun_helps is False and _is_product_race(group):
        return "fix the race, which a rerun can only hide"
    if rerun_helps:
        return "rerun, but this change may have made it flaky"
    if rerun_helps is None and not (bundle and bundle.analysis.failed_reruns):
        return "rerun once, to see whether it fails every time"
    if group.findings and group.findings.fails_without_change:
        return "see whether CI is red on the base commit too, as whyred can't redo the job's setup"
    return "run it on the base commit: if it passes there, this change is the cause"


def _is_product_race(group: FailureGroup) -> bool:
    verdict = group.opinion
    return bool(verdict and not verdict.unclear and verdict.quadrant is Quadrant.PRODUCT_RACE)


def proved(group: FailureGroup) -> Iterator[str]:
    """Says what experiments showed, and claims no more than that."""
    findings = group.findings
    if not findings:
        return
    proof, several = findings.proof, len(group.members) > 1
    undone = f"as in `{findings.commit[:7]}`" if findings.commit else "undone"
    yield from packages.proved(findings, *(("They pass", "these tests") if several else ()))
    if proof.culprits:
        hunks = "this hunk" if len(proof.culprits) == 1 else f"these {len(proof.culprits)} hunks"
        yield f"{'They pass' if several else 'It passes'} with {hunks} {undone}."
    elif findings.is_lead:
        places = ", ".join(f"`{at.path}:{at.line}`" for at in proof.leads) or "the change"
        among = " among the hunks that were" if len(proof.leads) > 1 else ""
        yield f"This is only a lead: it passed with {places}{among} {undone}."
    elif findings.mine and proof.base and not proof.packages:
        yield f"It passes with the change {undone}."
    if trigger := proof.trigger:
        also = ", also at the base" if findings.mine is False else ""
        yield f"It fails {trigger.failed} of {trigger.of} times with {trigger.description}{also}."
        if trigger.race:
            yield trigger.race.sentence
    if proof.head.of:
        times = f"{proof.head.failed or proof.head.of} of {proof.head.of} times"
        times = "once" if proof.head.of == 1 else times
        did = "failed" if proof.head.failed else "passed"
        has_passed = proof.packages or proof.culprits or proof.commit or findings.mine
        subject = "one of them" if several else "it"
        subject = f"Left alone, {subject}" if trigger or has_passed else subject.capitalize()
        yield f"{subject} {did} {times}."
    if rate := proof.base_rate:
        yield f"With the change undone, it failed {rate.failed} of {rate.of} times."
    if findings.mine is False and not trigger:
        yield "It fails in the same way without your change."
    if findings.after:
        polluter, *others = findings.after
        more = f" and {len(others):,} more" if others else ""
        yield f"It passes alone, and fails after `{shorten(polluter.title, 80)}`{more}."
    if proof.stopped and not group.first.advice.disagrees:  # New code has no version to go back to.
        yield f"{proof.stopped[:1].upper()}{proof.stopped[1:]}."


def observed(reported: Reported, branch: str) -> Iterator[str]:
    """Says what other runs showed, in one sentence for each fact."""
    test = reported.failure.test
    if test.status is Status.FAILED and test.attempts > 1:
        yield f"It failed in all {test.attempts} attempts."
    if reported.bundle is None:
        return
    analysis = reported.bundle.analysis
    if file := reported.bundle.ignored_file:
        rule = f"the rule `{file.pattern}` at `{file.source}:{file.line}`"
        yield f"`{file.path}` is missing, and {rule} makes git ignore it."
    if analysis.rerun is Rerun.PASSED:
        yield "It passed in another attempt at this commit."
    elif analysis.rerun is Rerun.PASSED_ALONE:
        yield "It passed in a rerun without the tests before it."
    elif analysis.failed_reruns:
        yield f"It failed again in {count(analysis.failed_reruns, 'rerun')}."
    yield from _upgrades(reported.bundle)
    times, commit = analysis.precedent.times, analysis.precedent.commit[:7]
    same = "The same error" if analysis.precedent.same_values else "This error, with other values,"
    match analysis.precedent.course:
        case Course.RED:
            runs = f"last {times:,} runs" if times > 1 else "last run"
            yield f"{same} is in the {runs} on {branch}{commit and f', since `{commit}`'}."
        case Course.RED_AT_BASE:
            mended = f"`{commit}` mended it" if commit else "it is mended since"
            yield f"{same} was on {branch} where you branched off, and {mended}."
        case Course.ONCE | Course.ON_AND_OFF:
            runs = count(len(analysis.outcomes), "run")
            yield f"{same} is in {times} of {runs} on {branch}."
        case Course.NONE:
            pass


def _upgrades(bundle: Bundle) -> Iterator[str]:
    """Names the upgrades nearest to the failure, unless a hunk explains it better."""
    if bundle.findings and (bundle.findings.proof.packages or bundle.findings.proof.commit):
        return
    if bundle.culprits and all(role_of(at.path) is not Role.DEPENDENCIES for at in bundle.culprits):
        return
    is_explained = any(each.link >= Link.REACHED for each in bundle.hunks)
    least = Link.ON_STACK if is_explained else max((e.link for e in bundle.upgrades), default=0)
    shown = [each.upgrade for each in bundle.upgrades if each.link >= least]
    yield from (f"{each}." for each in shown[:_MOST_UPGRADES])


def inferred(group: FailureGroup) -> str:
    """States the verdict with its reasons, unless it is a mere guess.

    Beside a proof it would only cast doubt, so there just a model's explanation is left.
    """
    verdict = group.opinion
    proof = group.first.entry.proof
    if verdict is None or verdict.unclear or (proof and proof.after):
        return ""
    if group.first.entry.known:
        return ""
    if is_settled(group.basis, disagrees=group.first.advice.disagrees):
        return "" if verdict.classifier == "rules" else verdict.reasoning
    source = "" if group.first.entry.verdict else " (by the rules, as the model gave no verdict)"
    name = f"{verdict.quadrant.label}, {verdict.confidence:.0%}{source}"
    return f"{name}. {group.first.advice.inference}".strip()


def error_line(reported: Reported) -> str:
    if reported.bundle:
        keys = reported.bundle.analysis.keys
        return keys.spaced_sample or keys.sample
    return reported.entry.message.partition("\n")[0]


def other_errors(reported: Reported) -> list[str]:
    """Lists an attempt's further errors: causes, subtests, threads and soft assertions."""
    error = reported.failure.test.error
    lines = (
        each.strip().partition("\n")[0] for each in (*stacks.chained(error.stack), *error.also)
    )
    return [line for line in dict.fromkeys(lines) if line not in error.message][:_MOST_OTHER_ERRORS]


def ranked_lines(group: FailureGroup, checkout: Checkout) -> Iterator[Quote]:
    main = group.findings and group.findings.proof.main
    if main and main.is_skew and main.hunks:  # The clash is named, and no line need hold a slip.
        return
    for at in group.first.bundle.ranked[:_SHOWN_RANKED] if group.first.bundle else ():
        text = "".join(checkout.lines(at.path)[at.line - 1 : at.line])
        yield Quote(text.strip()[:160], at.path, at.line)


def raised_at(reported: Reported) -> Suspect | None:
    """Returns the innermost place on the stack that lies in the project."""
    frames = reported.bundle.frames if reported.bundle else ()
    return Suspect(frames[0].path, frames[0].line or None) if frames else None


def blamed_hunk(group: FailureGroup) -> RankedHunk | None:
    """Finds the hunk of the first culprit or suspect, or the one that made a test stale."""
    bundle, suspects = group.first.bundle, group.first.entry.suspects
    if not bundle or not suspects or group.first.entry.mine is False:
        return None
    if bundle.culprits:
        return next(iter(_culprit_hunks(bundle)), None)
    if bundle.ignored_file:
        return None
    for each in bundle.hunks:
        if _holds(each, suspects[0].path, suspects[0].line):
            return each
    if group.opinion and group.opinion.quadrant is Quadrant.STALE_TEST:
        product = (each for each in bundle.hunks if each.hunk.role is Role.PRODUCT)
        return next((each for each in product if each.bears_on_failure), None)
    return None


def _culprit_hunks(bundle: Bundle) -> list[RankedHunk]:
    held = (
        n
        for at in bundle.culprits
        for n, each in enumerate(bundle.hunks)
        if each.hunk.overlaps(at.path, at.line, at.end)
    )
    return [bundle.hunks[n] for n in dict.fromkeys(held)]


def _holds(ranked: RankedHunk, path: str, line: int | None) -> bool:
    return line is not None and ranked.hunk.overlaps(path, line, line)


def excerpt(group: FailureGroup) -> list[str]:
    """Quotes the blamed hunk and the next culprits, since any of them may hold the mistake.

    For a provoked race, it quotes both sides.
    """
    trigger = group.findings and group.findings.proof.trigger
    sides = [f"  {at.path}:{at.line}  {at.text}" for at in trigger.sides] if trigger else []
    sides = ["  These lines race:", *sides] if len(sides) > 1 else sides
    bundle = group.first.bundle
    if not (bundle and (blamed := blamed_hunk(group))) or (bundle.ranked and not bundle.culprits):
        return sides
    others = _culprit_hunks(bundle)[1:_EXCERPT_HUNKS]
    more = [line for each in others for line in ("  …", *_lines_of(each, bundle))]
    return [*_lines_of(blamed, bundle), *more, *sides]


def _lines_of(changed: RankedHunk, bundle: Bundle) -> list[str]:
    """Quotes a few lines of each side of a hunk, around its most telling line."""
    removed, added = _narrowed(changed.hunk, bundle.culprits)
    at = next((n for n, line in enumerate(added) if line.number == changed.at.line), 0)
    start = max(0, at - EXCERPT_LINES + 2)
    removed = removed[max(0, min(start, len(removed) - EXCERPT_LINES)) :]
    lines = [
        line
        for line in removed[:EXCERPT_LINES] + added[start : start + EXCERPT_LINES]
        if line.text.strip()
    ]
    indent = min((len(line.text) - len(line.text.lstrip()) for line in lines), default=0)
    return [f"{line.sign} {line.text[indent:][:160]}" for line in lines]


def _narrowed(hunk: Hunk, culprits: Sequence[Culprit]) -> tuple[list[DiffLine], list[DiffLine]]:
    """Returns both sides of a hunk. If only some statements are culprits, just those."""
    own = [at for at in culprits if at.path == hunk.path]
    added = [e for e in hunk.added if any(at.line <= e.number <= at.end for at in own)]
    if len(added) in (0, len(hunk.added)):
        return hunk.removed, hunk.added
    old = {line.text.strip(): line for line in hunk.removed}
    alike = (get_close_matches(line.text.strip(), old, n=1) for line in added[:EXCERPT_LINES])
    return [old[text] for text in dict.fromkeys(chain.from_iterable(alike))], added
