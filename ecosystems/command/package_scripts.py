"""Unfolds a call of npm, pnpm or Yarn into the scripts of `package.json` that it runs."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from msgspec import DecodeError, Struct, json

from .shell import unfold_script
from .steps import Chain, Place, Step, Tree, Unreadable

_SILENT = frozenset({"-s", "--silent", "-q", "--quiet"})
_QUIET = _SILENT | {"--if-present", "--no-install", "--no"}
_TO_FOLDER = frozenset({"--prefix", "-C", "--dir", "--cwd"})
_OWN_COMMANDS = frozenset({"ci", "i", "install", "add", "audit", "publish", "pack", "rebuild"})


class _Manifest(Struct):
    scripts: dict[str, str] = {}


def unfold_package_script(words: Sequence[str], place: Place) -> Tree:
    manager, rest = words[0].rpartition("/")[2], list(words[1:])
    named: list[str] = []
    arguments: list[str] = []
    while rest:
        word = rest.pop(0)
        is_named = bool(named) and named[-1] not in ("run", "run-script", "exec", "dlx")
        if word == "--":
            arguments += rest
            break
        if is_named and (manager != "npm" or not word.startswith("-")):
            arguments.append(word)
        elif word in _TO_FOLDER and rest:
            place = place.within(rest.pop(0))
        elif not word.startswith("-"):
            named.append(word)
        elif word not in _QUIET and _OWN_COMMANDS.isdisjoint(words):  # It may choose workspaces.
            raise Unreadable
    if not named or named[0] in _OWN_COMMANDS:
        return Step(tuple(words), place.folder)
    if named[0] in ("exec", "dlx"):
        return place.unfold([*named[1:], *arguments], place)
    name = "test" if named == ["t"] else named[-1]
    place, scripts = _nearest_package(place)
    if name not in scripts:
        if manager == "npm" or name.startswith("workspace"):
            raise Unreadable
        return place.unfold([name, *arguments], place)
    headings = dict(scripts) if _SILENT.isdisjoint(words) else {}
    scripts[name] += f" {shlex.join(arguments)}"
    return Chain(
        [
            unfold_script(scripts.get(each, ""), replace(place, heading=headings.get(each, "")))
            for each in (f"pre{name}", name, f"post{name}")
        ]
    )


def _nearest_package(place: Place) -> tuple[Place, dict[str, str]]:
    while (text := place.read("package.json")) is None:
        if not place.folder or place.folder.startswith(("/", "..")):
            raise Unreadable
        place = place.within("..")
    try:
        return place, json.decode(text, type=_Manifest).scripts
    except DecodeError as error:
        raise Unreadable from error
