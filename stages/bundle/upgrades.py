"""Finds the packages whose version changed, and how closely each is tied to a failure."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from ...ecosystems.languages import in_any_language, language_of
from ...schemas.analysis import Frame, Upgrade
from ...schemas.bundle import Link, TiedUpgrade
from ...schemas.change import Change, Role
from .sources import Sources

_MOST = 5
_PIN = re.compile(
    r"""^\W*?(?P<package>@?\w[\w./-]*?)(?:\[[\w,]*\])?["']?"""
    r"""(?: "?version"?)?[\s:=@"'^~<>]+v?(?P<version>\d+(?:\.[^\W_]+)+)"""
)
_AFFIX = in_any_language(lambda each: each.package_affixes)


class Upgrades:
    def __init__(self, sources: Sources, change: Change | None) -> None:
        self._sources, self._hunks = sources, change.hunks if change else ()

    def tied(
        self, installed: Sequence[Upgrade], stack: Sequence[Frame], error: str, files: Sequence[str]
    ) -> tuple[TiedUpgrade, ...]:
        """Lists the upgrades, the closest to the failure first. The test loads `files`."""
        known = {_key(each.package): each for each in (*installed, *self._in_change)}
        if not known:
            return ()
        on_stack = _keys(language_of(each.path).library_of(each.path) for each in stack)
        named = _keys(re.findall(r"[\w@/-]+", error))
        modules = (
            language_of(path).library_named(each.module)
            for path in files
            for each in self._sources.outline(path).imports
        )
        links = ((on_stack | named, Link.ON_STACK), (_keys(modules), Link.IMPORTED))
        found = (
            TiedUpgrade(upgrade, next((link for keys, link in links if key in keys), Link.NONE))
            for key, upgrade in known.items()
        )
        return tuple(sorted(found, key=lambda each: -each.link))[:_MOST]

    @cached_property
    def _in_change(self) -> list[Upgrade]:
        return list(self._pins_moved())

    def _pins_moved(self) -> Iterator[Upgrade]:
        for hunk in (each for each in self._hunks if each.role is Role.DEPENDENCIES):
            waiting: defaultdict[str, list[Upgrade]] = defaultdict(list)
            for line in hunk.removed + hunk.added:
                if not (pin := _PIN.match(line.text)) or pin["package"] == "version":
                    continue
                package, version = pin["package"], pin["version"]
                if line.sign == "-":
                    waiting[package].append(Upgrade(package, version, "", hunk.path))
                elif waiting[package] and (before := waiting[package].pop(0)).old != version:
                    yield replace(before, new=version, line=line.number)


def _keys(names: Iterable[str]) -> set[str]:
    return {_key(name) for name in names if name}


def _key(name: str) -> str:
    """Returns a key that a package shares with its module, as `PyYAML` does with `yaml`."""
    return _AFFIX.sub("", re.sub(r"[-.]", "_", name.lower()).lstrip("_"))
