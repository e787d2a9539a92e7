"""Unfolds a call of `make` into the recipes of its goals and of their prerequisites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from .shell import unfold_script
from .steps import NOTHING, Chain, Exits, Ignored, Place, Step, Together, Tree, Unreadable

KEEPS_GOING = re.compile(r"(?:^|\s)(?:-?[a-zA-Z]*[kj]|--keep-going|--jobs)")
# Its own status is always the same, so only its log shows that a recipe crashed or was killed.
ODD_ENDING = re.compile(r"^g?make(?:\[\d+\])?: \*\*\* \[.*\] (?!Error [12]$)(.+)", re.MULTILINE)
_NAMES = ("GNUmakefile", "makefile", "Makefile")
_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(\?|\+|!|:{0,3})=\s*(.*)")
_RULE = re.compile(r"([^:=]+?)\s*::?([^;]*)(?:;(.*))?")
_REFERENCE = re.compile(r"\$(?:\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*+)\)|\{([^{}]*)\}|(.))")
_QUIET = re.compile(r"-[skBwrR]+|-j\d*|\d+|--(?:silent|quiet|keep-going|jobs.*|no-print-directory)")
_NOT_KNOWN = "$UNKNOWN"  # To the shell's reader, this is a word whose value it can't tell.
_DEEPEST = 8
FAILED = 2


def unfold_make(words: Sequence[str], place: Place) -> Tree:
    goals: list[str] = []
    given: dict[str, str] = {}
    names, rest = _NAMES, iter(words[1:])
    for word in rest:
        if word == "-C":
            place = place.within(next(rest, _NOT_KNOWN))
        elif word == "-f":
            names = (next(rest, _NOT_KNOWN),)
        elif _QUIET.fullmatch(word):
            place = replace(place, keeps_going=place.keeps_going or bool(KEEPS_GOING.match(word)))
        elif word.startswith("-"):
            raise Unreadable
        elif found := _ASSIGNMENT.fullmatch(word):
            given[found[1]] = found[3]
        else:
            goals.append(word)
    text = next(filter(None, map(place.read, names)), None)
    if text is None:
        raise Unreadable
    makefile = _Makefile(place, given)
    makefile.read(text)
    return Exits(makefile.unfold(goals), FAILED)


@dataclass
class _Rule:
    prerequisites: list[str] = field(default_factory=list[str])
    recipe: list[str] = field(default_factory=list[str])
    is_conditional: bool = False


class _Makefile:
    def __init__(self, place: Place, given: dict[str, str]) -> None:
        self._place, self._given = place, given
        self._variables = {"MAKE": "make"}
        self._rules: dict[str, _Rule] = {}
        self._made: set[str] = set()

    def read(self, text: str, depth: int = 0) -> None:
        current: list[_Rule] = []
        conditions = 0
        text = re.sub(r"(?ms)^(?:export )?define\s+(\S+).*?^endef", r"\1 != ", text)
        for raw in re.sub(r"\\\n\s*", " ", text).split("\n"):
            line = raw.partition("#")[0].strip()
            first, _, others = line.partition(" ")
            if raw.startswith("\t") and current:
                for rule in current:
                    rule.recipe.append(raw.strip())
                    rule.is_conditional |= conditions > 0
            elif re.match(r"ifn?(?:eq|def)\b", line):
                conditions += 1
            elif first == "endif":
                conditions -= 1
            elif found := _ASSIGNMENT.fullmatch(line):
                self._assign(found[1], "!" if conditions else found[2], found[3])
            elif first in ("include", "-include", "sinclude"):
                self._include(others, depth, is_optional=first != "include" or conditions > 0)
            elif found := _RULE.fullmatch(line):
                current = list(self._add_rules(found, is_conditional=conditions > 0))

    def _assign(self, name: str, operator: str, value: str) -> None:
        if operator == "+":
            value = f"{self._variables.get(name, '')} {value}"
        if operator != "?" or name not in self._variables:
            self._variables[name] = f"${_NOT_KNOWN}" if operator == "!" else value

    def _include(self, names: str, depth: int, *, is_optional: bool) -> None:
        for name in self._expanded(names).split():
            text = self._place.read(name)
            if depth > _DEEPEST or (text is None and ("$" in name or not is_optional)):
                raise Unreadable
            self.read(text or "", depth + 1)

    def _add_rules(self, found: re.Match[str], *, is_conditional: bool) -> Iterator[_Rule]:
        if "=" in found[2]:  # It sets a variable for these targets.
            return
        for target in self._expanded(found[1]).split():
            rule = self._rules.setdefault(target, _Rule())
            rule.prerequisites += self._expanded(found[2]).replace("|", " ").split()
            rule.recipe += filter(None, [found[3]])
            rule.is_conditional |= is_conditional
            yield rule

    def _expanded(self, text: str, target: str = _NOT_KNOWN, depth: int = 0) -> str:
        def value(found: re.Match[str]) -> str:
            name = found[1] or found[2] or found[3] or ""
            if name in ("$", "@"):
                return target if name == "@" else name
            known = self._given.get(name, self._variables.get(name))
            if known is None or depth > _DEEPEST:
                return _NOT_KNOWN
            return self._expanded(known, target, depth + 1)

        return _REFERENCE.sub(value, text)

    def unfold(self, goals: Sequence[str]) -> Tree:
        if KEEPS_GOING.search(self._variables.get("MAKEFLAGS", "")):
            self._place = replace(self._place, keeps_going=True)
        usual = self._variables.get(".DEFAULT_GOAL", "").split()
        usual = usual or [name for name in self._rules if not re.match(r"\.|.*%", name)][:1]
        return self._targets(goals or usual, 0)

    def _targets(self, names: Sequence[str], depth: int) -> Tree:
        parts = [self._target(name, depth) for name in names]
        return Together(parts) if self._place.keeps_going else Chain(parts)

    def _target(self, name: str, depth: int) -> Tree:
        rule = self._rules.get(name)
        if name in self._made or (rule is None and self._place.read(name) is not None):
            return NOTHING
        self._made.add(name)
        if rule is None or rule.is_conditional or depth > _DEEPEST:
            return Step(("make", name), is_unknown=True)
        before = self._targets(rule.prerequisites, depth + 1)
        return Chain([before, *(self._line(line, name) for line in rule.recipe)])

    def _line(self, line: str, target: str) -> Tree:
        line = self._expanded(line, target)
        script = line.lstrip("@+- \t")
        flags = f"{self._variables.get('SHELL', '')} {self._variables.get('.SHELLFLAGS', '')}"
        try:
            tree = unfold_script(script, self._place, flags.split())
        except Unreadable:
            tree = Step(("make", target), is_unknown=True)
        return Ignored(tree) if "-" in line.removesuffix(script) else tree
