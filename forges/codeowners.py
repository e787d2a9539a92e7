"""Who owns a file, by the checkout's CODEOWNERS."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from wcmatch import glob

from ..checkout.files import Checkout
from .sites import GitLabSite, Site

_ON_GITHUB = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_ON_GITLAB = ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX
_COMMENT = re.compile(r"(?:^|(?<!\\)\s)#.*")
_SECTION = re.compile(r"\^?\[([^]]+)\](?:\[\d*\])?(\s.*|)")
_ENTRY = re.compile(r"(!?)((?:\\.|[^\s\\])+)(.*)")


class _Rule(NamedTuple):
    paths: glob.WcMatcher[str]
    owners: list[str]
    excludes: bool


class CodeOwners:
    """In each section the last match wins, and a file has the owners of every section."""

    def __init__(self, checkout: Checkout, site: Site) -> None:
        on_gitlab = isinstance(site, GitLabSite)
        places = _ON_GITLAB if on_gitlab else _ON_GITHUB + _ON_GITLAB
        place = next((each for each in places if each in checkout.files), "")
        text = checkout.read(place) or ""
        lines = [_COMMENT.sub("", line).strip() for line in text.splitlines()]
        if not site.project:
            on_gitlab = place.startswith(".gitlab") or any(map(_SECTION.fullmatch, lines))
        self._sections: defaultdict[str, list[_Rule]] = defaultdict(list)
        section, defaults = "", ""
        for line in lines:
            if on_gitlab and (heading := _SECTION.fullmatch(line)):
                section, defaults = heading[1].casefold(), heading[2]
            elif (entry := _ENTRY.fullmatch(line)) and (on_gitlab or not entry[1]):
                paths = glob.compile([*_globs(entry[2], on_gitlab=on_gitlab)], flags=_FLAGS)
                owners = [word for word in (entry[3] or defaults).split() if "@" in word]
                self._sections[section].append(_Rule(paths, owners, bool(entry[1])))
        self.of = cache(self._of)

    def _of(self, path: str) -> tuple[str, ...]:
        owners: list[str] = []
        for rules in self._sections.values():
            matching = [rule for rule in rules if rule.paths.match(path)]
            if matching and not any(rule.excludes for rule in matching):
                owners += matching[-1].owners
        return tuple(dict.fromkeys(owners))


def _globs(pattern: str, *, on_gitlab: bool) -> Iterator[str]:
    """GitHub also anchors at a slash in the middle, takes brackets as they are, and needs no
    slash after a folder's name.
    """
    is_anchored = pattern.startswith("/") or (not on_gitlab and "/" in pattern.rstrip("/"))
    name = pattern.strip("/") if on_gitlab else re.sub(r"(?<!\\)\[", r"\\[", pattern.strip("/"))
    name = name if is_anchored else f"**/{name}"
    if not pattern.endswith("/"):
        yield name
    if pattern.endswith("/") or not (on_gitlab or pattern.endswith("/*")):
        yield f"{name}/**".removeprefix("/")
