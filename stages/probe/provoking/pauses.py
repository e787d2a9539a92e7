"""Provokes a race by holding a thread, a task or a job at one line, or at two.

Short pauses are tried before long ones. A pause that is spread over all lines of a thread finds
out at once whether that thread can be too slow. But an earlier pause can close the window that a
later one opens, so the likeliest lines are also tried singly, and then in pairs.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from ....ecosystems.roles import role_of
from ....plumbing.sanitise import sanitise
from ....plumbing.text import shorten
from ....schemas.change import Role
from ....schemas.disturbance import MAIN, Disturbance, Kind, Pause, Site, is_request, length_of
from .search import LONG_DELAY, Candidate, Search

Pauses = tuple[Pause, ...]

_SHORT, _MEDIUM, _LONG = 0.05, 0.3, 1.5  # seconds
_LENGTHS = (_SHORT, 0.1, _MEDIUM, 0.6)  # to which a pause that works may be shortened
_MARGIN = 0.7  # A pause must also work at this share of its length, for faster machines.
_MOST_THREADS, _MOST_THREADS_BRIEFLY, _MOST_SPREAD = 5, 16, 150
_FIRST_LINES, _MOST_LINES, _MOST_PAIRS, _MOST_LONG = 16, 70, 30, 3
_FEW_SITES = 5  # which take no more runs singly than by halves
_CONCURRENCY = {"threads", "tasks", "processes"}
_TIME = {"clock", "stopwatch"}
_PURPOSE = "does a pause provoke it?"
_OPENS_A_WINDOW = re.compile(
    r"^(?:if|elif|while)\b|\.(?:start|submit|set|put\w*|release|notify\w*|clear|pop\w*|cancel|close"
    r"|create_task|ensure_future|call_soon\w*)\(|= .*\b(?:self|this)\."
)
_ASSET = re.compile(r"\.(?!json)\w+$")
_TOUCHES_STATE = re.compile(r"\b(?:self|cls|this)\.|\w\[|\bawait\b|\.(?:append|add|write)\(")


def likely_pauses(search: Search) -> Iterator[Candidate]:
    if Kind.PAUSE in search.kinds and _CONCURRENCY.intersection(search.record.uses):
        yield from _among(search, _Groups(search).likely())


def further_pauses(search: Search) -> Iterator[Candidate]:
    """A test with one thread can only race against the clock."""
    if Kind.PAUSE in search.kinds and _CONCURRENCY.intersection(search.record.uses):
        yield from _among(search, _Groups(search).further())
    elif Kind.PAUSE in search.kinds and _TIME.intersection(search.record.uses):
        yield from _among(search, chain(*map(_Groups(search).spread, (_SHORT, _MEDIUM))))


def _among(search: Search, groups: Iterator[Pauses]) -> Iterator[Candidate]:
    for group in groups:
        if search.is_over:
            return
        if _fails(search, group) and (few := _narrowed(search, group)):
            few = _shortest(search, _plainest(search, few))
            harmless = (e for e in reversed(search.harmless) if len(e.pauses) == 1)
            controls = [Disturbance(), *islice(harmless, 6)]
            yield Candidate(Kind.PAUSE, describe(few), Disturbance(few), controls)


class _Groups:
    """Chooses the groups of pauses that are worth a run."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._by_thread = defaultdict[str, list[Site]](list)
        self._threads_at = defaultdict[tuple[str, int], set[str]](set)
        for site in search.record.sites:
            self._by_thread[site.thread].append(site)
            self._threads_at[site.path, site.line].add(site.thread)
        self._files_off_main = {e.path for e in search.record.sites if e.thread != MAIN}
        self._score = {
            site: self._suspicion(site, earlier)
            for sites in self._by_thread.values()
            for earlier, site in zip([None, *sites], sites, strict=False)
        }
        self._ranked = sorted(search.record.sites, key=self._score.__getitem__)[::-1]

    def likely(self) -> Iterator[Pauses]:
        """Where each run starts anew, a pause costs little and a run much, so few are tried."""
        is_slow = not self._search.recording.observation.was_forked
        for seconds in (_MEDIUM, _SHORT) if is_slow else (_SHORT, _MEDIUM):
            if not is_slow or len(self._ranked) > _FEW_SITES:
                yield from self.spread(seconds)
            yield from islice(self._single(seconds), _FIRST_LINES)

    def further(self) -> Iterator[Pauses]:
        yield from self.spread(_LONG)
        yield from islice(self._single(_SHORT), _FIRST_LINES, _MOST_LINES)
        yield from islice(self._pairs(), _MOST_PAIRS)
        yield from islice(self._single(_LONG), _MOST_LONG)

    def _suspicion(self, site: Site, earlier: Site | None) -> int:
        """`earlier` is the line that the same thread ran before it."""
        text, frames = self._search.text, self._search.case.bundle.frames
        is_product = role_of(site.path) is not Role.TEST
        is_near_the_stack = any(e.path == site.path and 0 <= e.line - site.line < 4 for e in frames)
        suspicion = (
            (3 if is_product else 1) * is_near_the_stack
            + 2 * bool(earlier and _OPENS_A_WINDOW.search(text(earlier.path, earlier.line)))
            + is_product
            + bool(_TOUCHES_STATE.search(text(site.path, site.line)))
        )
        if not self._search.pauses_block:  # There is one thread, and the test awaits its own work.
            return suspicion + 3 * is_product
        return (
            suspicion
            + (site.thread != MAIN)
            + (site.path in self._files_off_main)
            + (len(self._threads_at[site.path, site.line]) > 1)
        )

    def spread(self, seconds: float) -> Iterator[Pauses]:
        """A short pause is cheap, so it also reaches threads that only look like the others."""
        most = _MOST_THREADS_BRIEFLY if seconds == _SHORT else _MOST_THREADS
        threads = dict.fromkeys(each.thread for each in self._ranked if each.thread != MAIN)
        threads = (each for each in threads if not is_request(each))
        in_order = sorted(islice(threads, most), key=list(self._by_thread).index)
        if not self._search.pauses_block:  # A test that is late too would miss the product's race.
            own = [e for e in self._by_thread[MAIN] if role_of(e.path) is not Role.TEST]
            yield from self._spread_over(own, seconds)
        for thread in (*in_order, MAIN):
            yield from self._spread_over(self._by_thread[thread], seconds)

    def _spread_over(self, sites: Sequence[Site], seconds: float) -> Iterator[Pauses]:
        likeliest = {*sorted(sites, key=self._score.__getitem__)[-_MOST_SPREAD:]}
        if group := [Pause(e.path, e.line, 0, e.thread, hit=1) for e in sites if e in likeliest]:
            yield _sharing(group, seconds)

    def _single(self, seconds: float) -> Iterator[Pauses]:
        """A line that several threads run is tried for all of them, and for the first alone.

        Where pauses do not block, one that names no thread holds `main`, so the other is named.
        """
        sites = self._search.record.sites
        named = (each for each in sites if self._search.pauses_block or each.thread != MAIN)
        first = {(each.path, each.line): each for each in reversed([*named])}
        yield from self._requests(seconds)
        lines = (each for each in self._ranked if not is_request(each.thread))
        for place in dict.fromkeys((each.path, each.line) for each in lines):
            yield (Pause(*place, seconds),)
            if len(self._threads_at[place]) > 1 and not is_request(first[place].thread):
                yield (Pause(*place, seconds, first[place].thread),)

    def _requests(self, seconds: float) -> Iterator[Pauses]:
        """A browser's run is slow, and a short pause is lost in it. The last requests go first."""
        first = [sites[0] for thread, sites in self._by_thread.items() if is_request(thread)]
        first.reverse()
        data_first = sorted(first, key=lambda site: bool(_ASSET.search(site.thread)))
        for site in data_first if seconds > _SHORT else ():
            yield (Pause(site.path, site.line, seconds, site.thread),)

    def _pairs(self) -> Iterator[Pauses]:
        """One thread is held in a window, and another just long enough to arrive within it."""
        ranked = list(enumerate(self._ranked[:_FIRST_LINES]))
        pairs = [(m + n, a, b) for m, a in ranked for n, b in ranked if a.thread != b.thread]
        for _, held, late in sorted(pairs, key=lambda each: each[0]):
            yield (
                Pause(held.path, held.line, 3 * _SHORT, held.thread),
                Pause(late.path, late.line, _SHORT, late.thread, hit=1),
            )


def _fails(search: Search, group: Pauses) -> bool:
    return search.fails(_PURPOSE, Disturbance(group))


def _works(search: Search, group: Pauses) -> bool:
    return _fails(search, group) and search.always_fails(Disturbance(group))


def _sharing(group: Sequence[Pause], seconds: float) -> Pauses:
    return tuple(replace(each, seconds=round(seconds / len(group), 5)) for each in group)


def _narrowed(search: Search, group: Pauses) -> Pauses:
    """Halves a spread pause towards one line. A line of the product says more than a test's."""
    if len({each.thread for each in group}) > 1 or len(group) == 1:
        return group if search.always_fails(Disturbance(group)) else ()
    seconds, middle = round(sum(each.seconds for each in group), 2), len(group) // 2
    product = [each for each in group if role_of(each.path) is not Role.TEST]
    parts = [group[middle:], group[:middle]]
    if 0 < len(product) < len(group):
        parts = [product, [each for each in group if each not in product]]
    shared = (_sharing(part, seconds) for part in parts)
    return next(filter(None, (_narrowed(search, e) for e in shared if _fails(search, e))), ())


def _plainest(search: Search, group: Pauses) -> Pauses:
    """Drops a second pause, a thread's label and an arrival's number, where they are not needed."""
    singles = [(each,) for each in group] if len(group) > 1 else []
    group = next((each for each in singles if _works(search, each)), group)
    is_repeated = any(search.arrivals(each) > 1 and not each.hit for each in group[:1])
    if is_repeated and search.delay(group) >= LONG_DELAY:
        return _at_one_arrival(search, group)
    for plainer in (
        tuple(replace(each, thread="", hit=0) for each in group),
        tuple(replace(each, hit=0) for each in group),
    ):
        if search.delay(plainer) <= search.delay(group) and _works(search, plainer):
            return plainer
    return group


def _at_one_arrival(search: Search, group: Pauses) -> Pauses:
    """Pauses at a line that runs often add up, which would hide how short one may be."""
    first, *others = group
    single = ((replace(first, hit=hit), *others) for hit in (1, 2, search.arrivals(first)))
    return next((each for each in single if _works(search, each)), group)


def _shortest(search: Search, group: Pauses) -> Pauses:
    def lasting(seconds: float) -> Pauses:
        return (replace(group[0], seconds=round(seconds, 3)), *group[1:])

    shorter = (each for each in _LENGTHS if each < group[0].seconds)
    safe = (e for e in shorter if _fails(search, lasting(e * _MARGIN)))
    return next((lasting(each) for each in safe if _works(search, lasting(each))), group)


def describe(group: Pauses) -> str:
    return " and ".join(map(_in_words, group))


def _in_words(pause: Pause) -> str:
    length, place = length_of(pause.seconds, " "), f"`{pause.path}:{pause.line}`"
    if is_request(pause.thread):
        request = shorten(sanitise(pause.thread), 100).replace("`", "'")
        return f"a {length} delay of the request `{request}`, which follows {place}"
    return f"a {length} pause {'after' if pause.thread == 'result' else 'at'} {place}"
