"""Unfolds a command into its steps, without running it. What it can't read is an unknown step."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, filterfalse

from ...checkout.files import Checkout
from ..checks.streams import plain
from . import Invocation, programs
from .coverage import unfold_coverage
from .make import KEEPS_GOING, unfold_make
from .package_scripts import unfold_package_script
from .shell import ASSIGNMENT, unfold_file, unfold_shell
from .steps import NOTHING, Place, Step, Tree, Unreadable
from .tox import unfold_tox

_READERS = {
    **dict.fromkeys(("sh", "bash", "dash", "zsh"), unfold_shell),
    **dict.fromkeys(("make", "gmake"), unfold_make),
    **dict.fromkeys(("npm", "pnpm", "yarn"), unfold_package_script),
    **dict.fromkeys(("nyc", "c8"), unfold_coverage),
    "tox": unfold_tox,
}
_SHEBANG = re.compile(r"#!.*\b(?:ba|da|z)?sh\b(.*)")
_BUILD_WRAPPERS = ("mvnw", "gradlew")
_MOST_PROGRAMS = 500
_DEEPEST = 12


def unfold(invocation: Invocation, checkout: Checkout) -> Tree:
    started, open_calls = count(), list[Sequence[str]]()

    def guarded(written: Sequence[str], place: Place) -> Tree:
        """Makes an unknown step of what can't be read, and of scripts that call each other."""
        if any(_sets_make_going(word) for word in written):
            place = replace(place, keeps_going=True)
        if not (words := programs.unwrapped(written)):
            return NOTHING
        unknown = Step(tuple(words), place.folder, is_unknown=True)
        if len(open_calls) > _DEEPEST or next(started) > _MOST_PROGRAMS:
            return unknown
        wrappers = tuple(filterfalse(ASSIGNMENT.match, written[: -len(words)]))
        open_calls.append(words)
        try:
            tree = _program(words, replace(place, wrappers=wrappers))
        except (Unreadable, RecursionError):
            tree = unknown
        open_calls.pop()
        if isinstance(tree, Step) and tree.words == tuple(words):
            return replace(tree, wrappers=wrappers, heading=place.heading)
        return tree

    def read(path: str) -> str | None:
        return checkout.read(path.removeprefix(f"{checkout.root.as_posix()}/"))

    here, root = invocation.folder.resolve(), checkout.root
    folder = "/".join(here.relative_to(root).parts) if here.is_relative_to(root) else None
    keeps_going = bool(KEEPS_GOING.search(invocation.variables.get("MAKEFLAGS", "")))
    place = Place(folder, read, guarded, keeps_going, log=plain(invocation.log))
    return guarded(invocation.words, place)


def _sets_make_going(word: str) -> bool:
    name, _, value = word.partition("=")
    return name == "MAKEFLAGS" and bool(KEEPS_GOING.search(value))


def _program(words: Sequence[str], place: Place) -> Tree:
    name = programs.name_of(words[0])
    source = place.read(programs.script_of(words)) or ""
    if (shebang := _SHEBANG.match(source)) and name not in _BUILD_WRAPPERS:
        return unfold_file(words, place, shebang[1].split())
    if reader := _READERS.get(name):
        return reader(words, place)
    if name in ("source", ".") and len(words) > 1:
        return NOTHING if words[1].endswith("/activate") else unfold_file(words[1:], place)
    if name in programs.HARMLESS:
        return NOTHING
    if runner := programs.runner_of(words):
        return Step(tuple(words), place.folder, runner)
    return Step(tuple(words), place.folder, is_unknown=programs.may_start_tests(words, source))
