"""Follows requirements down to a version of each package.

An installer's own resolver would ask every index for every name, would build old releases from
source, and in most versions of pip knows no dates. This one never backtracks. It need not, since an
experiment and not the resolver says whether the packages work together.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from .environment import Distribution, Environment, key_of
from .registry import Registry

_MOST_ROUNDS = 12

Pick = Callable[[str, SpecifierSet], str]  # gives a version of a package, or nothing


class Resolution(NamedTuple):
    versions: Mapping[str, str]
    gap: str  # why some package is not in the version that was wanted


def resolve(
    roots: Collection[Requirement],
    limits: Collection[Requirement],
    pick: Pick,
    environment: Environment,
    registry: Registry,
    is_followed: Callable[[Distribution], bool],
) -> Resolution:
    """`limits` bound a package's version if it is needed. One that can't be had stays as it is."""

    def package(key: str, version: str) -> Distribution | None:
        return registry.fetched.get((key, version)) or environment.installed.get(key)

    def needed(versions: Mapping[str, str]) -> dict[str, SpecifierSet]:
        needs, seen = [*roots], set[tuple[str, frozenset[str]]]()
        ranges = defaultdict[str, SpecifierSet](SpecifierSet)
        for need in needs:
            ranges[key := key_of(need.name)] &= need.specifier
            found = package(key, versions.get(key, ""))
            if found and is_followed(found) and (key, frozenset(need.extras)) not in seen:
                seen.add((key, frozenset(need.extras)))
                own = [*environment.needs_of(found, need.extras)]
                # Until a package's version is picked, its needs give only names.
                needs += own if key in versions else map(_in_any_version, own)
        for limit in limits:
            if (key := key_of(limit.name)) in ranges:
                ranges[key] &= limit.specifier
        return ranges

    versions: dict[str, str] = {}
    gaps: list[str] = []
    for _ in range(_MOST_ROUNDS):
        ranges = needed(versions)
        picked = {key: pick(key, each) for key, each in ranges.items()}
        other = {k: v for k, v in picked.items() if v and v != environment.version_of(k)}
        registry.fetch(other)
        gaps = [registry.failures[pin] for pin in other.items() if pin in registry.failures]
        gaps += (f"no wheel of `{k}{ranges[k]}` can be had" for k, v in picked.items() if not v)
        had = {key: version for key, version in other.items() if (key, version) in registry.fetched}
        latest = {key: had.get(key) or environment.version_of(key) for key in picked}
        if latest == versions:
            return Resolution(versions, next(iter(gaps), ""))
        versions = latest
    return Resolution(versions, "their requirements contradict each other")


def _in_any_version(requirement: Requirement) -> Requirement:
    return Requirement(f"{requirement.name}[{','.join(requirement.extras)}]")
