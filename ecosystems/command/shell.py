"""Unfolds a shell script of plain commands, lists, pipes and groups. It reads no `if` or loop."""

import re
import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from .steps import NOTHING, Chain, Exits, Ignored, Place, Step, Together, Tree, Unreadable

_SUBSTITUTION = r"\$\((?:[^()]|\([^()]*\))*+\)|`[^`]*`"
_WORD = (
    rf"""(?:{_SUBSTITUTION}|\\.|'[^']*'|"(?:{_SUBSTITUTION}|\\.|[^"\\])*+"|[^\s;&|()<>'"\\])++"""
)
_TOKEN = re.compile(
    rf"(?:[ \t]+|\\\n|#[^\n]*|(?:\d*(?:>>|>&|<&|[<>])|&>>?)[ \t]*{_WORD})"  # These change no step.
    rf"|(?P<token>&&|\|\||\|&|[;&|()\n]|{_WORD})|(?P<stray>.)",
    re.DOTALL,
)
_OPERATORS = frozenset({"&&", "||", "|&", "|", ";", "&", "(", ")", "\n"})
_CLOSERS = {"(": ")", "{": "}"}
_NOT_READ = frozenset({"if", "for", "while", "until", "case", "select", "function", "eval", "!"})
_OWN_FOLDER = re.compile(r'\$\(dirname (?:-- )?"?\$(?:0|\{BASH_SOURCE(?:\[0\])?\})"?\)')
_EXITS_BY_VARIABLE = re.compile(r"\bexit +\"?\$")
_MOST_TOKENS = 600
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")


def unfold_shell(words: Sequence[str], place: Place) -> Tree:
    """Unfolds a call of `sh` or `bash`, with a string or a file."""
    rest = list(words[1:])
    flags: list[str] = []
    while rest and (
        rest[0].startswith(("-", "+")) or (flags and re.fullmatch(r"[-+]\w*o", flags[-1]))
    ):
        flags.append(rest.pop(0))
    if not rest:
        raise Unreadable
    if any(re.fullmatch(r"-\w*c\w*", flag) for flag in flags):
        return unfold_script(rest[0], place, flags, rest[2:])
    return unfold_file(rest, place, flags)


def unfold_file(words: Sequence[str], place: Place, flags: Sequence[str] = ()) -> Tree:
    """Unfolds a script's file, which is the first word, with its arguments."""
    if (text := place.read(words[0])) is None:
        raise Unreadable
    text = _OWN_FOLDER.sub(lambda _: words[0].rpartition("/")[0] or ".", text)
    return unfold_script(text, place, flags, words[1:])


def unfold_script(
    text: str, place: Place, flags: Sequence[str] = (), arguments: Sequence[str] = ()
) -> Tree:
    tokens = deque(_tokens(text))
    if len(tokens) > _MOST_TOKENS:
        raise Unreadable
    shell = _Shell(tokens, place, arguments, bool(_EXITS_BY_VARIABLE.search(text)))
    shell.set_options(flags)
    return shell.script()


def _tokens(text: str) -> Iterator[str]:
    for found in _TOKEN.finditer(text):
        if found["stray"]:
            raise Unreadable
        if found["token"]:
            yield found["token"]


@dataclass
class _Shell:
    """This parser keeps the state that a shell would have at the same point of the script."""

    tokens: deque[str]
    place: Place
    arguments: Sequence[str]
    saves_status: bool  # The script exits with a variable, which any failure may have set.
    errexit: bool = False
    pipefail: bool = False
    last: Sequence[str] = ()  # the words of the command that was read last

    def set_options(self, flags: Sequence[str]) -> None:
        for before, flag in pairwise(["", *flags]):
            if flag == "pipefail":
                self.pipefail = before.startswith("-")
            elif flag == "errexit":
                self.errexit = before.startswith("-")
            elif re.fullmatch(r"[-+]\w*e\w*", flag):
                self.errexit = flag.startswith("-")

    def script(self, closer: str | None = None) -> Tree:
        statements: list[tuple[Tree, bool]] = []
        while self._skip(";", "\n") != closer:
            tree, is_fatal = self._statement()
            statements.append((Ignored(tree) if self._take("&") else tree, is_fatal))
        rest: Tree = statements.pop()[0] if statements else NOTHING
        for tree, is_fatal in reversed(statements):
            if is_fatal:
                rest = Chain((tree, rest))
            else:
                rest = Together((tree if self.saves_status else Ignored(tree), rest))
        return rest

    def _statement(self) -> tuple[Tree, bool]:
        """Reads a list with `&&` and `||`, and tells whether its failure ends the script."""
        tree, is_fatal = self._pipeline(), self.errexit
        while operator := self._take("&&", "||"):
            self._skip("\n")
            other = self._pipeline()
            if operator == "&&":
                tree, is_fatal = Chain((tree, other)), is_fatal or self.errexit
            else:
                tree, is_fatal = self._with_fallback(tree, other)
        return tree, is_fatal

    def _with_fallback(self, tree: Tree, fallback: Tree) -> tuple[Tree, bool]:
        match self.last:
            case ["exit", status] if status.isdecimal():
                return Exits(tree, int(status)) if int(status) else Ignored(tree), True
            case ["exit", *_] | ["false"]:
                return tree, self.errexit or self.last[0] == "exit"
            case _ if self.saves_status and self.last != ["true"]:
                return Together((tree, fallback)), False
            case _:
                return Together((Ignored(tree), fallback)), self.errexit

    def _pipeline(self) -> Tree:
        parts = [self._command()]
        while self._take("|", "|&"):
            self._skip("\n")
            parts.append(self._command())
        if self.pipefail or self.saves_status:
            return Together(parts)
        return Together([*map(Ignored, parts[:-1]), parts[-1]])

    def _command(self) -> Tree:
        if opener := self._take(*_CLOSERS):
            inner = replace(self) if opener == "(" else self
            tree = inner.script(_CLOSERS[opener])
            self.tokens.popleft()
            self.last = inner.last
            return tree
        words: list[str] = []
        while self.tokens and self.tokens[0] not in _OPERATORS:
            words += self._expanded(self.tokens.popleft())
        if not words or words[0] in _NOT_READ or (self.tokens and self.tokens[0] == "("):
            raise Unreadable
        self.last = words
        return self._run(words)

    def _run(self, words: list[str]) -> Tree:
        match words:
            case ["set", *flags]:
                self.set_options(flags)
                return NOTHING
            case ["cd" | "pushd" | "popd", *folder]:
                self.place = self.place.within(folder[-1] if folder else "$HOME")
                return NOTHING
            case ["export", *variables] if any(each.startswith("MAKEFLAGS") for each in variables):
                self.place = replace(self.place, keeps_going=True)
                return NOTHING
            case ["trap", action, *_] if re.search(r"\bexit\b", action):
                raise Unreadable
            case ["exit", status] if status.isdecimal() and int(status):
                return Step(tuple(words))
            case ["exit" | "trap", *_]:
                return NOTHING
            case _ if all(map(ASSIGNMENT.match, words)):
                runs_something = re.search(r"\$\((?!\()|`", " ".join(words))
                return Step(tuple(words)) if runs_something else NOTHING
            case _:
                return self.place.unfold(words, self.place)

    def _expanded(self, token: str) -> Sequence[str]:
        if re.fullmatch(r'"?\$(?:[@*]|\{[@*]\})"?', token):
            return self.arguments
        try:
            return [" ".join(shlex.split(token.replace("\\\n", "")))]
        except ValueError as error:
            raise Unreadable from error

    def _take(self, *wanted: str) -> str | None:
        return self.tokens.popleft() if self.tokens and self.tokens[0] in wanted else None

    def _skip(self, *unwanted: str) -> str | None:
        """Drops these tokens, and returns the one that follows them without taking it."""
        while self._take(*unwanted):
            pass
        return self.tokens[0] if self.tokens else None
