"""Whose race is it? The trigger is kept, and the test is made to wait longer.

The place of the pause does not tell: most tests that forget to wait are provoked in the product.
"""

import re
from collections.abc import Iterator

from ....ecosystems.roles import role_of
from ....schemas.bundle import Snippet, Trait
from ....schemas.change import Role
from ....schemas.disturbance import MAIN, Disturbance, Kind, Pause
from ....schemas.proof import Race
from ..interventions import Disturb
from ..outcomes import Outcome
from .search import LONG_DELAY, Search

_PATIENCE = 10
_LINES_BEFORE = 3  # of the test, in which a call of the product may have promised to wait
_COMPARISON = re.compile(r"([\[(].+) (?:[=!]=|to \w* ?equal) (.+)")
_BLOCKING_NAME = re.compile(
    r"(?:^|_)(?:flush|join|a?close|drain|wait|stop|shutdown|finish|sync|settle)(?![a-z])"
)
_DOES_NOT_BLOCK = re.compile(
    r"(?i)(?:not|n't|never|without) (?:wait|block)|returns? (?:at once|immediately)|no_?wait"
)
_SIGNAL = re.compile(r"(\w+)\.set\(\)|\.(set_result|task_done)\(")
_AWAITS = {"set_result": r"\.result\(|\bawait \w+$", "task_done": r"\.join\("}
_POLLS = re.compile(r"(?m)^\s*while\b")
_TIME_LIMIT = re.compile(r"(?i)timeout|deadline|\.(?:join|wait)\(\d")
_PROMISES_TO_WAIT = re.compile(
    r"(?i)\b(?:blocks?|waits?|returns?)(?: only)? (?:until|once|after)\b"
)
_PROMISES_AN_ORDER = re.compile(
    r"(?i)\bin (?:the )?(?:same |input |submission |given |original )?order\b"
    r"(?! (?:to|of (?:arr|com)|(?:in which )?they (?:come|arrive|finish|complete)))"
    r"|\bFIFO\b|\b(?:keep|preserv)\w* .{0,20}order"
)
_SLEEPS = re.compile(r"(?i)sleep\(|(?:set|waitFor)Timeout\(|delay\(")


def is_mere_slowness(search: Search, trigger: Disturbance) -> bool:
    """Whether it took a long pause to use up a timeout, as it would in a healthy test.

    If only a long pause works and waiting cures it, then something did wait for a long time.
    That is healthy, unless it was a fixed sleep.
    """
    test = search.case.bundle.test
    has_fixed_sleep = test and _SLEEPS.search(test.text) and not _POLLS.search(test.text)
    if search.delay(trigger.pauses) < LONG_DELAY or has_fixed_sleep:
        return False
    if trigger.pauses[0].seconds >= 1 and not search.is_timeout and search.mentions(_TIME_LIMIT):
        return True
    cured = Race.WAITS_TOO_BRIEFLY, Race.DOES_NOT_WAIT, Race.RETURNS_EARLY
    return _race_of(search, trigger) in cured


def race_of(search: Search, trigger: Disturbance) -> Race | None:
    """Returns None if the time ran out, or the runner's hook can't make the test wait."""
    race = _race_of(search, trigger)
    can_wait = Kind.PATIENCE in search.kinds or Kind.WAIT in search.kinds
    is_unknown = search.case.experiments.budget.is_spent or not can_wait
    return None if is_unknown and race is Race.NO_WAIT_CURES else race


def _race_of(search: Search, trigger: Disturbance) -> Race:
    bundle = search.case.bundle
    if is_reordering(search.case.test.error.message):
        is_promised = any(_PROMISES_AN_ORDER.search(each.text) for each in bundle.product)
        return Race.NO_WAIT_CURES if is_promised else Race.DEMANDS_AN_ORDER
    if _is_cured_by_patience(search, trigger):
        return Race.WAITS_TOO_BRIEFLY
    crash = bundle.crash
    if crash and not (bundle.raised_in_library or re.match(r"\s*(?:raise|throw)\b", crash.text)):
        return Race.NO_WAIT_CURES  # Whenever it is called, the product must not stumble.
    seconds = round(2 * search.delay(trigger.pauses) + 0.2, 2)
    for path, line in _readings(search) if Kind.WAIT in search.kinds else ():
        if _passes(search, Disturbance(trigger.pauses, wait=Pause(path, line, seconds))):
            is_broken_promise = _has_asked_to_wait(search, line) or _was_told_too_early(
                search, trigger.pauses[0], line
            )
            return Race.RETURNS_EARLY if is_broken_promise else Race.DOES_NOT_WAIT
    return Race.MUST_BE_QUICK if _must_be_quick(search, trigger) else Race.NO_WAIT_CURES


def is_reordering(message: str) -> bool:
    """Whether a comparison failed between the same items in two orders."""
    removed, added = (
        sorted(re.findall(rf"(?m)^{sign}  +(\S.*)", message)) for sign in ("-", r"\+")
    )
    if removed and removed == added and message.startswith(("expect(", "Error: expect(")):
        return True  # Jest shows only a diff.
    found = _COMPARISON.search(message.partition("\n")[0])
    one, other = (re.findall(r"\w+", side) for side in found.groups()) if found else ([], [])
    is_list = bool(found and "," in found[1])
    return is_list and one != other and sorted(one) == sorted(other)


def _passes(search: Search, disturbance: Disturbance) -> bool:
    outcome = search.case.quick_outcome("whose race is it?", Disturb(disturbance))
    return outcome is Outcome.PASSED


def _is_cured_by_patience(search: Search, trigger: Disturbance) -> bool:
    patient = Disturbance(trigger.pauses, patience=_PATIENCE)
    return Kind.PATIENCE in search.kinds and _passes(search, patient)


def _test_lines_before(search: Search, line: int) -> list[tuple[int, str]]:
    """Returns the test's own lines above this one, the nearest first."""
    test = search.case.bundle.test
    numbers = range(line - 1, test.start, -1) if test and line <= test.end else ()
    lines = ((n, search.text(test.path, n)) for n in numbers if test)
    return [(n, text) for n, text in lines if text and not text.startswith(("#", "//"))]


def _readings(search: Search) -> Iterator[tuple[str, int]]:
    """Yields the failing statement, and the latest line that assigns a name which it uses."""
    if not (statement := search.case.bundle.statement):
        return
    yield statement.path, statement.line
    names = set(re.findall(r"\w+", statement.text))
    for number, text in _test_lines_before(search, statement.line):
        target = re.match(r"(?:const |let )?([\w, ]+?) = ", text)
        if target and names & set(re.findall(r"\w+", target[1])):
            yield statement.path, number
            return


def _has_asked_to_wait(search: Search, line: int) -> bool:
    """Whether the test's last call of the product, before this line, is one that should block."""
    product = search.case.bundle.product
    before = _test_lines_before(search, line)
    for _, text in before[:_LINES_BEFORE]:
        called = re.findall(r"(\w+)\(", text)
        if own := [each for each in product if each.name.rpartition(".")[2] in called]:
            if any(map(_should_block, own)) and not re.search(r"(?i)(?:wait|block)\W+false", text):
                return True
            if not re.search(r"assert|expect", text):
                break
    is_after_a_block = any(re.match(r"(?:async )?with ", text) for _, text in before)
    exits = (each for each in product if re.search(r"def __a?exit__", each.text))
    return is_after_a_block and _has_left_the_block(search, line) and any(exits)


def _was_told_too_early(search: Search, pause: Pause, line: int) -> bool:
    """Whether the test waited for a signal that the product gives just before the paused line."""
    waits = [text for _, text in _test_lines_before(search, line)[:_LINES_BEFORE]]
    above = (search.text(pause.path, pause.line - n) for n in range(1, _LINES_BEFORE + 1))
    signals = filter(None, map(_SIGNAL.search, above))
    patterns = (
        _AWAITS[found[2]] if found[2] else rf"\.{found[1]}\.wait\("
        for found in signals
        if not re.search(r"start|beg[aiu]n|running", found[0])
    )
    is_awaited = any(re.search(pattern, text) for pattern in patterns for text in waits)
    return is_awaited and role_of(pause.path) is not Role.TEST


def _has_left_the_block(search: Search, line: int) -> bool:
    test = search.case.bundle.test
    lines = [each for each in search.lines(test.path)[:line] if each.strip()] if test else []
    depths = [len(each) - len(each.lstrip()) for each in lines[-2:]]
    return depths[0] > depths[-1]


def _should_block(function: Snippet) -> bool:
    name = function.name.rpartition(".")[2]
    waits = any(each.trait in (Trait.WAIT, Trait.POLL, Trait.SLEEP) for each in function.marks)
    is_named_so = _BLOCKING_NAME.search(name) and (waits or "stop" not in name)
    is_promised = is_named_so or _PROMISES_TO_WAIT.search(function.text)
    return bool(is_promised) and not _DOES_NOT_BLOCK.search(function.text)


def _must_be_quick(search: Search, trigger: Disturbance) -> bool:
    """Whether it fails too where only the test is held, between two of its own lines."""
    first, *others = trigger.pauses
    own = [each for each in search.record.sites if each.thread == MAIN]
    places = [(each.path, each.line) for each in own]
    if others or (first.path, first.line) not in places or first.thread not in ("", MAIN):
        return False
    if role_of(first.path) is Role.TEST:
        return True
    later = own[places.index((first.path, first.line)) :]
    if not (site := next((e for e in later if role_of(e.path) is Role.TEST), None)):
        return False
    held = Disturbance((Pause(site.path, site.line, first.seconds, MAIN),))
    return search.is_the_failure(search.run("whose race is it?", held))
