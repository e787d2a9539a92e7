"""Sums a history up: what is broken, what is flaky, and what has recovered."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from ...schemas.health import Break, Breakage, DistinctError, Flakes, Health, Listing, Patient, Run
from ...schemas.history import History, Outcome, RunKey
from ..shared.checkout.files import Checkout
from ..shared.text import shorten
from ..shared.text.sanitise import sanitise
from .charts import Chart, charts
from .diagnosis import Diagnosis
from .history import WORST_LAST
from .outcomes import decided
from .timeline import Timeline, serial

_WEB_ADDRESS = re.compile(r"https?://\w[!-~]{0,1000}")


class Examination:
    def __init__(
        self,
        history: History,
        checkout: Checkout,
        owners: Callable[[str], Sequence[str]],
        url: Callable[[RunKey], str],
    ) -> None:
        """`owners` are those of a file. `url` serves for a CI's runs that have no link stored."""
        order = Timeline(history.runs, checkout).order
        self._history, self._checkout, self._owners = history, checkout, owners
        self._builds = [history.runs[n].key.id for n in order]
        self._charts = sorted(charts(history, order), key=lambda each: each.id)
        self._runs = tuple(self._read_runs(order, url))

    def health(self, branch: str, limit: int) -> Health:
        """Each list counts all its tests, and holds at most `limit` of them."""
        troubled = [c for c in self._charts if c.diagnosis.is_broken or c.diagnosis.is_flaky]
        well = [c for c in self._charts if not (c.diagnosis.is_broken or c.diagnosis.is_flaky)]
        running = [each for each in troubled if each.still_runs]

        def listing(found: Iterable[Chart], rank: Callable[[Chart], tuple[int, ...]]) -> Listing:
            ranked = sorted(found, key=rank, reverse=True)
            return Listing(len(ranked), tuple(map(self._patient, ranked[:limit])))

        def harm(chart: Chart) -> tuple[int, ...]:
            flakes = self._flakes(chart.diagnosis)
            return flakes.builds, flakes.retries, *_last_trouble(chart)

        return Health(
            branch=branch,
            tests=len(self._history.tests),
            runs=self._runs,
            breakages=self._breakages([c for c in running if c.diagnosis.is_broken], limit),
            flaky=listing((c for c in running if c.diagnosis.is_flaky), harm),
            recovered=listing((c for c in well if c.still_runs), _last_trouble),
            stopped=listing((c for c in troubled if not c.still_runs), _last_trouble),
        )

    def _read_runs(self, order: list[int], url: Callable[[RunKey], str]) -> Iterator[Run]:
        rows = Counter(self._history.tests.values())  # Most tests have the same row.
        size = len(order)
        columns = [*zip(*(row.rjust(size, Outcome.ABSENT) for row in rows), strict=True)]
        flakes = Counter(n for each in self._charts for n in _flaky_failures(each.diagnosis))
        for place, n in enumerate(order):
            past, letters = self._history.runs[n], columns[n] if rows else ()
            link = past.url or (url(past.key) if serial(past.key) else "")
            yield Run(
                number=past.number,
                commit=past.key.commit if re.fullmatch("[0-9a-f]{7,64}", past.key.commit) else "",
                attempt=self._builds[: place + 1].count(past.key.id),
                time=past.time,
                url=link if _WEB_ADDRESS.fullmatch(link) else "",
                outcome=Outcome(max(decided("".join({*letters})) or "-", key=WORST_LAST.index)),
                failed=sum(each.outcomes[place] == Outcome.FAILED for each in self._charts),
                flakes=flakes[place],
            )

    def _breakages(self, broken: list[Chart], limit: int) -> tuple[Breakage, ...]:
        """They take turns at the limit, so that one which broke thousands hides no other."""
        groups: defaultdict[tuple[Run, Run | None], list[Chart]] = defaultdict(list)
        for chart in sorted(broken, key=lambda c: c.diagnosis.results[c.diagnosis.breaks[-1][0]].run):
            found = self._last_break(chart.diagnosis)
            groups[found.since, found.passed].append(chart)
        turns = filter(None, chain.from_iterable(zip_longest(*groups.values())))
        listed = {chart.id for chart in islice(turns, limit)}
        return tuple(
            Breakage(len(group), tuple(self._patient(c) for c in group if c.id in listed), *bounds)
            for bounds, group in groups.items()
        )

    def _patient(self, chart: Chart) -> Patient:
        found, file = chart.diagnosis, self._file(chart)
        ends_in_break = found.breaks and found.breaks[-1][-1] > max(found.flakes, default=-1)
        return Patient(
            id=_shown(chart.id),
            file=_shown(file),
            owners=tuple(map(_shown, self._owners(file))) if file else (),
            outcomes=chart.outcomes,
            errors=self._errors(chart),
            flakes=self._flakes(found) if found.flakes else None,
            last_break=self._last_break(found) if ends_in_break else None,
            last_ran=self._runs[found.results[-1].run],
            passing_since=self._runs[found.results[-found.passes].run] if found.passes else None,
            passes=found.passes,
        )

    def _file(self, chart: Chart) -> str:
        """The file that was stored with an error, or else the one that the id names."""
        stored = (each.file for each in self._history.errors.get(chart.id, ())[::-1])
        named = map(self._checkout.paths.locate, chart.id.split("::")[:2])
        return next(filter(None, chain(stored, named)), "")

    def _errors(self, chart: Chart) -> tuple[DistinctError, ...]:
        runs: defaultdict[int | None, list[Run]] = defaultdict(list)
        for result in reversed(chart.diagnosis.results):
            if result.outcome != Outcome.PASSED:
                runs[result.error].append(self._runs[result.run])
        return tuple(
            DistinctError("" if n is None else _shown(chart.errors[n].sample), tuple(its_runs))
            for n, its_runs in runs.items()
        )

    def _flakes(self, found: Diagnosis) -> Flakes:
        red = _flaky_failures(found)
        return Flakes(found.signs, len({self._builds[n] for n in red}), len(found.flakes) - len(red))

    def _last_break(self, found: Diagnosis) -> Break:
        stretch = found.breaks[-1]
        passed = [each for each in found.results[: stretch[0]] if each.outcome != Outcome.FAILED]
        since = self._runs[found.results[stretch[0]].run]
        return Break(since, len(stretch), self._runs[passed[-1].run] if passed else None)


def _flaky_failures(found: Diagnosis) -> list[int]:
    """The runs that a test's flakes turned red."""
    return [found.results[n].run for n in found.flakes if found.results[n].outcome == Outcome.FAILED]


def _last_trouble(chart: Chart) -> tuple[int]:
    return (chart.diagnosis.results[-1 - chart.diagnosis.passes].run,)


def _shown(text: str) -> str:
    return shorten(sanitise(text), 300)
