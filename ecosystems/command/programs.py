"""Knows programs by their words: wrappers, test runners, and those that decide nothing."""

import posixpath
import re
from collections.abc import Sequence

from .endings import ENDINGS
from .shell import ASSIGNMENT

_PYTHON = r"(?:python[\d.]*|py|pypy[\d.]*|\$\S+)"
# A wrapper passes on the exit status of the rest of its words. Each pattern matches the words
# that start one, and stands with the wrapper's options that take a value.
_WRAPPERS = {
    r"env|cross-env|exec|command|time|nohup": "-u --unset",
    r"nice|stdbuf": "-n",
    r"timeout(?: -[sk] \S+| -\S+)* [\d.]+[smhd]?": "",
    r"xvfb-run": "-s -n -e -f -p -w --server-args --server-num",
    r"(?:uv|poetry|pipenv) run|uvx": "--with --extra --group --only-group --python -p --env-file",
    r"coverage run": "--source --rcfile --omit --include --data-file --context --concurrency",
    r"npx|pnpx|corepack|bundle exec": "-p --package",
    rf"{_PYTHON}(?: -[XW] \S+| -[^m\s]\S*)* -m": "",
    r"node(?= (?:--\S+ )*\S*node_modules/)": "",
}
# These print, or tidy up. Nobody runs them to learn whether a change is sound.
HARMLESS = frozenset(
    {"true", ":", "echo", "printf", "tee", "cat", "tail", "head", "export", "unset"}
    | {"mkdir", "rm", "touch", "sleep", "date", "pwd", "ls"}
)
_TASK_RUNNERS = frozenset(
    {"tox", "nox", "hatch", "pdm", "poe", "invoke", "just", "task", "rake", "xargs", "bun"}
    | {"turbo", "nx", "lerna", "run-s", "run-p", "npm-run-all", "concurrently", "gotestsum"}
)
# Matches the command line of a process that only runs steps, and fails where one of them does.
STEP_RUNNER = (
    rf"(?:(?:{_PYTHON}|node) (?:-m )?)?"
    r"(?:(?:ba|da|z)?sh|g?make|env|timeout|time|uvx?|poetry|pipenv|p?npm|npx|yarn|corepack|"
    rf"{'|'.join(sorted(_TASK_RUNNERS))})(?:-cli)?(?:\.c?js)?(?: |$)"
)
_NAMES_A_RUNNER = re.compile(
    r"\b(?:pytest|vitest|jest|playwright\W+test|go\W+test|mvnw?|gradlew?)\b"
)
_INTERPRETER = re.compile(rf"{_PYTHON}|node|tsx|ts-node")


def name_of(word: str) -> str:
    return re.sub(r"\.(?:exe|cmd|[cm]?js)$|(?<=\w)@.*", "", posixpath.basename(word))


def unwrapped(words: Sequence[str]) -> list[str]:
    """Drops the variables and the wrappers that stand before a program."""
    rest = list(words)
    while rest:
        if ASSIGNMENT.match(rest[0]):
            del rest[0]
        elif inner := _within_wrapper(rest):
            rest = inner
        else:
            break
    return rest


def _within_wrapper(words: list[str]) -> list[str]:
    for pattern, valued in _WRAPPERS.items():
        if found := re.match(rf"(?:{pattern})(?= )", _line(words)):
            rest = words[found[0].count(" ") + 1 :]
            while rest and rest[0].startswith("-"):
                del rest[: 2 if rest[0] in valued.split() else 1]
            return rest
    return []


def runner_of(words: Sequence[str]) -> str:
    """Names the test runner that these words start, or gives the empty string."""
    line = _line(words)
    return next((each.runner for each in ENDINGS if each.is_started_by(line)), "")


def script_of(words: Sequence[str]) -> str:
    """Names the file that holds the program's source, if the words give one."""
    if _INTERPRETER.fullmatch(name_of(words[0])):
        return next((word for word in words[1:] if not word.startswith("-")), "")
    return words[0] if "/" in words[0] else ""


def may_start_tests(words: Sequence[str], source: str) -> bool:
    """Whether a program that is no runner may start one, going by its words and its source."""
    name = name_of(words[0])
    if name in _TASK_RUNNERS or name.startswith("$") or name.endswith(".sh"):
        return True
    mentions = any(_NAMES_A_RUNNER.match(word) and "." not in word for word in words[1:])
    return (mentions and "install" not in words) or bool(_NAMES_A_RUNNER.search(source))


def _line(words: Sequence[str]) -> str:
    """Joins the words for a pattern to match, with a space only between two of them."""
    return " ".join(re.sub(r"\s", "_", word) for word in (name_of(words[0]), *words[1:]))
