"""The packages of one Python environment."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ...fetching import CannotFetch, Fetcher
from ...packages import Earlier, Installation, Overlay, Place, Project, Swap, Usage
from ..language import Python
from . import manifests
from .environment import Distribution, Environment, key_of, parse_requirement
from .manifests import Manifest
from .overlay import overlay_of
from .pinning import pinned
from .registry import Registry
from .resolution import Pick, Resolution, resolve

_OLDEST_RUNNER = Requirement("pytest>=7")  # that the hooks can steer
_PUBLIC = ("pytest", "setuptools")  # which projects use without asking for them
_MANAGERS = {"whyred", "pip", "uv", "poetry", "pdm", "pipenv", "hatch", "tox", "nox", "pre-commit"}
_MOST_MANIFESTS = 200
_OWN_NAME = re.compile(
    r"(?m)(?:^\[(?:project|tool\.poetry|metadata)\]\n(?:[^\[\n].*\n|\n)*?|setup\(\s*)"
    r"name *= *[\"']?([\w.-]+)"
)

_Groups = Mapping[tuple[str, str], Sequence[Requirement]]  # by their files and their names


class SitePackages(Installation):
    language = Python
    tools = ("pytest", "pluggy")

    @classmethod
    def find(cls, project: Project, usage: Usage, fetcher: Fetcher) -> Self | None:
        if not any(each.endswith(".py") for each in project.files):
            return None
        prefixes = (
            usage.prefix,
            fetcher.environment.get("VIRTUAL_ENV"),
            *(project.root / each / ".venv" for each in (project.folder, "")),
        )
        pythons = (Path(each, "bin/python3") for each in prefixes if each)
        python = next(filter(Path.exists, pythons), None) or fetcher.program("python3")
        return cls(project, str(python), usage, fetcher) if python else None

    def __init__(self, project: Project, python: str, usage: Usage, fetcher: Fetcher) -> None:
        self._project, self._python, self._usage, self._fetcher = project, python, usage, fetcher
        found = sorted(
            filter(manifests.is_manifest, project.files), key=lambda e: (e.count("/"), e)
        )
        self._paths = found[:_MOST_MANIFESTS]
        self._with_needs = cache(self._resolve_needs)

    def declares(self, path: str) -> bool:
        return path in self._paths

    def restores(self, path: str) -> bool:
        now, before = self._now[path], self._before[path]
        installed = self._environment.installed.values()
        is_built = any(self._is_own(each) or not each.is_released for each in installed)
        is_built_alike = now.packaging == before.packaging
        return now.unreleased == before.unreleased and (is_built_alike or not is_built)

    def at_base(self) -> Earlier:
        environment, now, before = self._environment, _groups(self._now), _groups(self._before)
        changed = {
            key_of(each.name)
            for group in {*now, *before}
            for each in {*now.get(group, ())} ^ {*before.get(group, ())}
        }
        affected = environment.with_needs(changed)

        def pick(key: str, allowed: SpecifierSet) -> str:
            installed = environment.version_of(key)
            if installed and (key not in affected or not self._may_fetch(key)):
                return installed if key not in changed or installed in _any(allowed) else ""
            return self._pinned(key, allowed) or "".join(self._releases(key, allowed)[-1:])

        roots = [*self._roots_at_base(now, before), *self._undeclared(now)]
        resolution = self._resolve(roots, [*self._limits_at_base(now, before)], pick)
        added = dict.fromkeys(sorted(affected & environment.installed.keys()), "")
        earlier = self._earlier({**added, **resolution.versions}, resolution.gap)
        wanted = (each for group in now.values() for each in group if key_of(each.name) in changed)
        absent = [each.name for each in wanted if not environment.satisfies(each)]
        if absent and not self._usage.prefix:  # It may have run in another environment.
            return earlier._replace(gap=f"it is not known where `{absent[0]}` is installed")
        return earlier

    def at_time(self, time: datetime) -> Earlier:
        if not (self._paths or self._usage.tool):
            return Earlier()
        environment = self._environment

        def pick(key: str, allowed: SpecifierSet) -> str:
            installed = environment.version_of(key)
            if not self._may_fetch(key):
                return installed
            if pinned := self._pinned(key, allowed):
                return pinned
            releases = self._registry.releases(key)
            if releases and not any(each.time for each in releases):
                raise CannotFetch("the index gives no dates for its releases")
            if installed and not any(installed in SpecifierSet(f"=={e.version}") for e in releases):
                return installed  # What the index has under this name is something else.
            newest = SpecifierSet(f"<={installed.partition('+')[0]}" if installed else "")
            fitting = {*self._releases(key, allowed & newest)}
            dated = [e for e in releases if str(e.version) in fitting and e.time]
            in_time = [each for each in dated if each.time and each.time <= time]
            return next((str(each.version) for each in in_time[-1:] or dated[:1]), installed)

        # A lock file that the base lacks was written by this very install.
        own = {k: v for k, v in self._now.items() if not v.is_lock or self._project.at_base(k)}
        wanted = (each for group in _groups(own).values() for each in group)
        met = [each for each in (*wanted, _OLDEST_RUNNER) if environment.satisfies(each)]
        roots = [*met, *map(Requirement, sorted(self._named))]
        return self._earlier(self._resolve(roots, (), pick).versions)

    def as_recorded(self, versions: Mapping[str, str]) -> Earlier:
        known = self._environment.with_needs(self._named)
        pins = (parse_requirement(f"{name}=={version}") for name, version in versions.items())
        wanted = {key_of(each.name): versions[each.name] for each in pins if each}
        wanted = {
            key: each for key, each in wanted.items() if key in known and self._may_fetch(key)
        }
        self._registry.fetch(wanted)
        failures = (self._registry.failures.get(each) for each in wanted.items())
        had = {key: each for key, each in wanted.items() if (key, each) in self._registry.fetched}
        return self._earlier(had, next(filter(None, failures), ""))

    def releases_between(self, swap: Swap) -> Sequence[str]:
        with suppress(ValueError):
            return self._releases(
                key_of(swap.name), SpecifierSet(f">{swap.earlier},<{swap.installed}")
            )
        return ()

    def overlay(self, swaps: Collection[Swap]) -> Overlay:
        environment, fetched = self._environment, self._registry.fetched
        versions = self._with_needs(frozenset(swaps))
        removed = [environment.installed[key] for key in versions if key in environment.installed]
        added = [fetched[each] for each in versions.items() if each[1]]
        return overlay_of(removed, added, environment, self._project.root, self._fetcher)

    def brought_along(self, swap: Swap) -> Collection[str]:
        others = self._with_needs(frozenset([swap])).items()
        return {self._name_of(*each) for each in others} - {swap.name}

    def modules_of(self, name: str) -> Collection[str]:
        versions = [
            each for (key, _), each in self._registry.fetched.items() if key == key_of(name)
        ]
        versions += filter(None, [self._environment.installed.get(key_of(name))])
        return {module for each in versions for module in each.modules}

    def manifest_of(self, name: str) -> Place:
        def rank(path: str) -> tuple[bool, bool, bool]:
            now, before = (
                [e for group in side[path].groups.values() for e in group if key_of(e.name) == key]
                for side in (self._now, self._before)
            )
            return not (now or before), self._now[path].is_lock, now == before

        key, present = key_of(name), filter(self._project.now, self._paths)
        asking = [each for each in present if any(self._now[each].groups.values())]
        return self._project.place_in(min(asking or self._paths, key=rank, default=""), name)

    def pin(self, name: str, last_good: str, first_bad: str = "") -> str:
        return f"{name}<{first_bad}" if first_bad else f"{name}=={last_good}"

    def with_pin(self, path: str, text: str, swap: Swap, pin: str, *, is_home: bool) -> str:
        return pinned(path, text, pin, swap.earlier, is_home=is_home)

    @cached_property
    def _environment(self) -> Environment:
        return Environment(self._python, self._fetcher)

    @cached_property
    def _now(self) -> Mapping[str, Manifest]:
        return self._read(self._project.now)

    @cached_property
    def _before(self) -> Mapping[str, Manifest]:
        return self._read(self._project.at_base)

    def _read(self, text_of: Callable[[str], str]) -> Mapping[str, Manifest]:
        return {e: manifests.read(e, text_of(e), self._environment.applies) for e in self._paths}

    @cached_property
    def _registry(self) -> Registry:
        both = [*self._now.values(), *self._before.values()]
        return Registry(self._project, both, self._environment, self._fetcher)

    @cached_property
    def _named(self) -> set[str]:
        """These are the installed packages that the project asks for. Others may be private."""
        texts = (*map(self._project.now, self._project.recipes), self._usage.tool, *_PUBLIC)
        words = {word for text in texts for word in re.findall(r"\w[\w.-]*\w", text)}
        words |= {each.name for group in _groups(self._now).values() for each in group}
        return {key_of(each) for each in words}.intersection(
            self._environment.installed
        ) - _MANAGERS

    def _may_fetch(self, key: str) -> bool:
        installed = self._environment.installed.get(key)
        return key not in _MANAGERS and not (
            installed and (not installed.is_released or self._is_own(installed))
        )

    def _is_own(self, package: Distribution) -> bool:
        """Whether it was built from the checkout, whose manifests then tell what it needs."""
        return self._project.root.as_uri() in package.note("direct_url.json") or (
            key_of(package.name) in self._own_names
        )

    @cached_property
    def _own_names(self) -> set[str]:
        texts = (self._project.now(each) for each in self._paths if not self._now[each].is_lock)
        return {key_of(name) for text in texts for name in _OWN_NAME.findall(text)}

    def _roots_at_base(self, now: _Groups, before: _Groups) -> Iterator[Requirement]:
        """Yields the base's requirements from the groups that are installed, by their names."""
        environment = self._environment
        for (path, name), group in before.items():
            today = now.get((path, name), ())
            is_limit = self._before[path].is_lock or "constraints" in posixpath.basename(path)
            if not is_limit and 2 * sum(map(environment.satisfies, today)) >= len(today):
                absent = {key_of(each.name) for each in today}.difference(environment.installed)
                own = (each for each in group if key_of(each.name) not in absent)
                yield from (Requirement(f"{e.name}[{','.join(e.extras)}]") for e in own)

    def _limits_at_base(self, now: _Groups, before: _Groups) -> Iterator[Requirement]:
        """A line that the installed version contradicts was not used, at the base or now."""
        for place, group in before.items():
            unmet = (each for each in now.get(place, ()) if not self._environment.satisfies(each))
            unused = {key_of(each.name) for each in unmet}.intersection(self._environment.installed)
            yield from (each for each in group if key_of(each.name) not in unused)

    def _undeclared(self, now: _Groups) -> Iterator[Requirement]:
        """Yields what was installed by some other way than the manifests, so at the base too."""
        environment = self._environment
        declared = {key_of(each.name) for group in now.values() for each in group}
        needs = (need for e in environment.installed.values() for need in environment.needs_of(e))
        others = environment.installed.keys() - declared - {key_of(each.name) for each in needs}
        others |= environment.installed.keys() & _PUBLIC
        return filter(None, map(parse_requirement, sorted(others)))

    def _pinned(self, key: str, allowed: SpecifierSet) -> str:
        """Returns the one version that is allowed, if only one is. No index need be asked."""
        pins = [e.version for e in allowed if e.operator in ("==", "===") and "*" not in e.version]
        installed = self._environment.version_of(key)
        return installed if pins and installed and installed in _any(allowed) else "".join(pins[:1])

    def _releases(self, key: str, allowed: SpecifierSet) -> list[str]:
        versions: list[Version] = [each.version for each in self._registry.releases(key)]
        return [str(each) for each in versions if each in allowed and not each.is_prerelease]

    def _resolve(
        self, roots: Collection[Requirement], limits: Collection[Requirement], pick: Pick
    ) -> Resolution:
        def is_followed(package: Distribution) -> bool:
            return not self._is_own(package)

        return resolve(roots, limits, pick, self._environment, self._registry, is_followed)

    def _resolve_needs(self, swaps: frozenset[Swap]) -> Mapping[str, str]:
        """Returns these versions, and others of the packages that they can't use as installed."""
        environment, fetched = self._environment, self._registry.fetched
        chosen = {key_of(each.name): each.earlier for each in swaps}

        def pick(key: str, allowed: SpecifierSet) -> str:
            installed = environment.version_of(key)
            if key in chosen or not self._may_fetch(key):
                return chosen.get(key, installed)
            at_hand = (installed, *(version for name, version in fetched if name == key))
            fitting = next((each for each in at_hand if each and each in _any(allowed)), "")
            return (
                fitting or self._pinned(key, allowed) or "".join(self._releases(key, allowed)[-1:])
            )

        roots = [Requirement(key) for key, version in chosen.items() if version]
        versions, gap = resolve(
            roots,
            (),
            pick,
            environment,
            self._registry,
            lambda each: each.site not in environment.sites,
        )
        if any(version and (key, version) not in fetched for key, version in chosen.items()):
            raise CannotFetch(gap)
        return {k: v for k, v in versions.items() if v != environment.version_of(k)} | chosen

    def _earlier(self, versions: Mapping[str, str], gap: str = "") -> Earlier:
        installed = self._environment.version_of
        moved = (each for each in versions.items() if each[1] != installed(each[0]))
        return Earlier([Swap(self._name_of(k, v), v, installed(k), self) for k, v in moved], gap)

    def _name_of(self, key: str, version: str) -> str:
        return (self._environment.installed.get(key) or self._registry.fetched[key, version]).name


def _groups(found: Mapping[str, Manifest]) -> _Groups:
    return {(path, name): e for path, each in found.items() for name, e in each.groups.items()}


def _any(allowed: SpecifierSet) -> SpecifierSet:
    """Returns the same range, with its prereleases."""
    return SpecifierSet(str(allowed), prereleases=True)
