"""Other versions of the project's packages, as interventions.

`Packages.at_base` gives the base's, or says why they can't be had. `Packages.earlier` gives those
of earlier days. All of them are fetched outside the sandbox, and only once for all failures.
"""

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from ...checkout.files import Checkout
from ...checkout.git import Git
from ...ecosystems.fetching import SECONDS, CannotFetch, Fetcher
from ...ecosystems.installations import INSTALLATIONS
from ...ecosystems.languages import language_of
from ...ecosystems.packages import Earlier, Installation, Overlay, Project, Swap, Usage
from ...ecosystems.roles import role_of
from ...sandbox.conditions import Conditions, Interventions
from ...sandbox.content import Content, settings_text_of
from ...sandbox.janitor import MARK
from ...sandbox.settings import ProbeSettings
from ...schemas.analysis import Upgrade
from ...schemas.change import Role
from ...schemas.proof import Package
from ...schemas.run import TestResult, TestRun
from .hunks import CutChange, NoChange

# The default branch may have been red for a while by the time of the base commit.
_LOOKS_BACK = (timedelta(0), timedelta(days=30))


@dataclass(frozen=True)
class UsePackages:
    swaps: frozenset[Swap]
    overlays: tuple[Overlay, ...] = field(compare=False)

    @staticmethod
    def of(swaps: Collection[Swap]) -> "UsePackages":
        """Raises CannotFetch."""
        owners = dict.fromkeys(each.installation for each in swaps)
        overlays = (e.overlay([swap for swap in swaps if swap.installation is e]) for e in owners)
        return UsePackages(frozenset(swaps), tuple(overlays))

    @property
    def label(self) -> str:
        first = min(self.swaps, key=lambda each: each.name)
        words = f"with {first.name} {first.earlier}" if first.earlier else f"without {first.name}"
        return f"{words} and {len(self.swaps) - 1:,} more" if len(self.swaps) > 1 else words

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, packages=self.overlays)


class BasePackages(NamedTuple):
    swaps: Sequence[Swap] = ()  # all that could be had
    interventions: Interventions = ()  # that put those in place
    restored: frozenset[str] = frozenset()  # the changed files whose effect those undo in full
    gap: str = ""  # why some packages of the base's can't be had


class Packages:
    """These are the installations that one test or check may have used."""

    def __init__(
        self,
        installations: Sequence[Installation] = (),
        changed: Collection[str] = (),
        base_time: datetime | None = None,
        own: Collection[type[Installation]] = (),
    ) -> None:
        """Only the kinds in `own`, if there are any, are suspected of drift."""
        self._installations, self._changed, self._base_time = installations, changed, base_time
        self._drifting = [each for each in installations if not own or type(each) in own]
        self._at_time, self.use = cache(self._find_at_time), cache(UsePackages.of)
        self.pinned: dict[Package, Swap] = {}  # what the pin of each proof would install

    @cached_property
    def at_base(self) -> BasePackages:
        swaps, restored, gaps = list[Swap](), set[str](), list[str]()
        for each in self._installations:
            if own := [*filter(each.declares, self._changed)]:
                earlier = _or_gap(each.at_base)
                swaps += earlier.swaps
                gaps += filter(None, [earlier.gap])
                restored.update(() if earlier.gap else filter(each.restores, own))
        try:
            interventions = (self.use(frozenset(swaps)),) if swaps else ()
        except CannotFetch as error:
            return BasePackages(gap=str(error))
        return BasePackages(swaps, interventions, frozenset(restored), next(iter(gaps), ""))

    def earlier(self, upgrades: Sequence[Upgrade]) -> Iterator[Earlier]:
        """Yields the packages of the test's last pass, and then those of the base commit's day."""
        recorded = {each.package: each.old for each in upgrades}
        for each in self._drifting if recorded else ():
            yield _or_gap(partial(each.as_recorded, recorded))
        for span in _LOOKS_BACK:
            for each in self._drifting if self._base_time else ():
                yield self._at_time(each, span)

    def _find_at_time(self, installation: Installation, span: timedelta) -> Earlier:
        assert self._base_time
        return _or_gap(partial(installation.at_time, self._base_time - span))


class PackageSource:
    """It finds the installations of a run, and keeps what was fetched for them."""

    def __init__(
        self,
        settings: ProbeSettings,
        checkout: Checkout,
        change: CutChange | NoChange,
        run: TestRun,
        read: Callable[[str], Content | None],
        folder: Path,
    ) -> None:
        """`read` gives a file as the tests found it. All that is fetched goes into `folder`."""
        files = [each.file for each in change.hunks] if isinstance(change, CutChange) else []
        old = {each.path: None for each in files} | {each.old_path: each.old for each in files}
        paths = checkout.files.union(old)
        self._changed = frozenset(old)

        def now(path: str) -> str:
            return settings_text_of(read(path))

        def at_base(path: str) -> str:
            return settings_text_of(old[path]) if path in old else now(path)

        self._project = Project(
            settings.installed_from or checkout.root,
            "/".join(settings.folder.relative_to(checkout.root).parts),
            paths,
            sorted(each for each in checkout.files if role_of(each) is Role.SETUP),
            cache(now),
            cache(at_base),
        )
        self._fetcher = Fetcher(
            folder,
            {**settings.environment, MARK: str(folder)},
            is_offline=not settings.may_fetch,
            seconds=max(SECONDS, settings.seconds or 0),
            progress=settings.progress,
        )
        self._run, self._found = run, dict[tuple[Usage, str], Packages]()
        git = checkout.git if isinstance(checkout.git, Git) else None
        base = git and (change.base if isinstance(change, CutChange) else git.resolve("HEAD"))
        self._base_time = git.time_of(base) if git and base and settings.may_fetch else None

    def of(self, test: TestResult) -> Packages:
        prefixes = {each.prefix for each in self._run.reports if each.prefix}
        prefix = (test.launch and test.launch.prefix) or (
            min(prefixes) if len(prefixes) == 1 else ""
        )
        folder = test.launch.folder if test.launch else posixpath.dirname(test.file)
        usage = Usage(folder, tool=test.check.tool) if test.check else Usage(folder, prefix)
        own = [each for each in INSTALLATIONS if isinstance(language_of(test.file), each.language)]
        if (key := (usage, repr(own))) not in self._found:
            found = (each.find(self._project, usage, self._fetcher) for each in INSTALLATIONS)
            self._found[key] = Packages([*filter(None, found)], self._changed, self._base_time, own)
        return self._found[key]

    def pinned(self, package: Package) -> Swap:
        return next(e.pinned[package] for e in self._found.values() if package in e.pinned)


def _or_gap(find: Callable[[], Earlier]) -> Earlier:
    try:
        return find()
    except CannotFetch as error:
        return Earlier(gap=str(error))
