"""Unfolds a call of tox 4. Its log names the commands that ran, and its settings the others."""

import re
import shlex
from collections.abc import Sequence
from configparser import ConfigParser
from configparser import Error as IniError
from dataclasses import replace

from msgspec import DecodeError, Struct, toml

from .steps import NOTHING, Chain, Ignored, Place, Step, Together, Tree, Unreadable

_PLAIN_CALL = re.compile(
    r"(?: run| r)?(?: -e ?(?P<names>\S+)| -[vr]+| --(?:recreate|skip-pkg-install)"
    r"| --(?:colored|skip-missing-interpreters)(?:[= ]\w+)?)*(?: --(?: .*)?)?"
)
_VERDICT = re.compile(r"^  ([\w.-]+): (OK|FAIL|SKIP|IGNORED FAIL)\b.*\(.*seconds\)$", re.MULTILINE)
_ENDING = re.compile(r"^  (?:evaluation failed|congratulations) :", re.MULTILINE)
# With any of these, the last command that an environment announced need not be what failed it.
_OTHER_COURSE = re.compile(
    r"\b(?:commands_post|ignore_errors|fail_fast|commands_retry)\b|^base *=", re.MULTILINE
)
_CHOSEN_BY_TOX = re.compile(r"^[\w{},!.-]+:(?:\s|$)|\{\[|^\{[^}]*\}$")  # by factor or by reference


class _Environment(Struct):
    commands: list[list[str | dict[str, object]]] | None = None


class _Settings(Struct):
    env_run_base: _Environment | None = None
    env: dict[str, _Environment] = {}
    legacy_tox_ini: str = ""


class _Tools(Struct):
    tox: _Settings | None = None


class _Project(Struct):
    tool: _Tools


def unfold_tox(words: Sequence[str], place: Place) -> Tree:
    call = _PLAIN_CALL.fullmatch("".join(f" {word}" for word in words[1:]))
    verdicts: dict[str, str] = dict(_VERDICT.findall(place.log))
    if not (call and verdicts) or len(_ENDING.findall(place.log)) != 1:
        raise Unreadable
    if call["names"] and not verdicts.keys() >= set(call["names"].split(",")):
        raise Unreadable  # The log is that of another call.
    start = (*place.wrappers, words[0], "exec", "-e")
    return Together(
        [
            _environment(name, (*start, name, "--"), place, has_failed=verdict == "FAIL")
            for name, verdict in verdicts.items()
            if verdict != "SKIP"
        ]
    )


def _environment(name: str, entry: tuple[str, ...], place: Place, *, has_failed: bool) -> Tree:
    def step(line: str) -> Tree:
        words = _words(line)
        found = place.unfold(words, place)
        if found is NOTHING:
            return found
        if not isinstance(found, Step):
            found = Step(words, place.folder, is_unknown=True)
        return replace(found, entry=entry)

    own = rf"^{re.escape(name)}: "
    started: list[str] = re.findall(rf"{own}commands\[\d+\]> (.+)", place.log, re.MULTILINE)
    if not started:
        raise Unreadable
    if not has_failed:
        return Ignored(Chain([*map(step, started)]))
    ending = rf"{own}exit -?[1-9].*> {re.escape(started[-1])}(?: pid=\d+)?$"
    written = _commands(name, place)
    if len(written) < len(started) or not re.search(ending, place.log, re.MULTILINE):
        raise Unreadable
    *passed, failed = map(step, started)
    unrun = (Step(_words(line), is_unrun=True) for line in written[len(started) :])
    return Chain([*map(Ignored, passed), failed, *unrun])


def _words(line: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(line))
    except ValueError as error:
        raise Unreadable from error


def _commands(name: str, place: Place) -> list[str]:
    """Reads an environment's commands from the first file that holds settings of tox."""
    for file in ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml"):
        text = place.read(file) or ""
        try:
            found = (_in_toml if file.endswith(".toml") else _in_ini)(name, file, text)
        except (IniError, DecodeError) as error:
            raise Unreadable from error
        if found is not None:
            if _OTHER_COURSE.search(text) or any(map(_CHOSEN_BY_TOX.search, found)):
                raise Unreadable
            return found
    raise Unreadable


def _in_ini(name: str, file: str, text: str) -> list[str] | None:
    ini = ConfigParser(interpolation=None)
    ini.read_string(text, file)
    if any("{" in section for section in ini.sections()):
        raise Unreadable
    for section in (f"testenv:{name}", "testenv"):
        if ini.has_option(section, "commands"):
            lines = ini[section]["commands"].replace("\\\n", " ").split("\n")
            return [line.lstrip("-! ") for line in lines if line]
    return None


def _in_toml(name: str, file: str, text: str) -> list[str] | None:
    if file == "tox.toml":
        settings = toml.decode(text, type=_Settings)
    elif "[tool.tox" in text and (found := toml.decode(text, type=_Project).tool.tox):
        settings = found
    else:
        return None
    for each in (settings.env.get(name), settings.env_run_base):
        if each and each.commands is not None:
            lines = ([word for word in line if isinstance(word, str)] for line in each.commands)
            return [shlex.join(line) or "{}" for line in lines]
    return _in_ini(name, file, settings.legacy_tox_ini)
