"""Unfolds a call of nyc or c8 into the command that it measures, and its floor if it has one."""

import re
from collections.abc import Sequence

from .steps import Place, Step, Together, Tree, Unreadable

_VALUED = re.compile(
    r"-[ceinortx]|--(?:reporter|exclude|include|extension|require|lines|branches|functions"
    r"|statements|temp-dir(?:ectory)?|reports?-dir|src|config|nycrc-path)"
)
_OWN_COMMANDS = ("report", "check-coverage", "instrument", "merge")
_SETTINGS = (
    "package.json",
    *(f".{name}rc{end}" for name in ("nyc", "c8") for end in ("", ".json", ".yml", ".yaml")),
    *(f"nyc.config.{end}" for end in ("js", "cjs", "mjs")),
)
_FLOOR_IN_OPTIONS = re.compile(r"--(?:check-coverage|100|config|nycrc-path)\b|-c$")
_FLOOR_IN_SETTINGS = re.compile(
    r"(?<!-)\b(?:check-coverage|checkCoverage|extends|100)[\"']?\s*:|\brequire\(|^import ",
    re.MULTILINE,
)


def unfold_coverage(words: Sequence[str], place: Place) -> Tree:
    rest = list(words[1:])
    while rest and rest[0].startswith("-"):
        del rest[: 2 if _VALUED.fullmatch(rest[0]) else 1]
    if not rest:
        raise Unreadable
    own = Step(tuple(words), place.folder, wrappers=place.wrappers)
    if rest[0] in _OWN_COMMANDS:
        return own
    folders = (place.within("/".join([".", *[".."] * up])) for up in range(_depth(place) + 1))
    settings = "\n".join(each.read(name) or "" for each in folders for name in _SETTINGS)
    has_floor = any(map(_FLOOR_IN_OPTIONS.match, words[1 : -len(rest)]))
    measured = place.unfold(rest, place)
    may_fail = has_floor or place.folder is None or _FLOOR_IN_SETTINGS.search(settings)
    return Together((measured, own)) if may_fail else measured


def _depth(place: Place) -> int:
    return place.folder.count("/") + 1 if place.folder else 0
