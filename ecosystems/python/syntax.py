"""Parses Python, also where it is newer than the interpreter that whyred runs on."""

import ast
import re
import warnings

_MOST_REPAIRS = 40
_TYPE_PARAMETERS = re.compile(r"(\b(?:def|class) \w+)\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\]")
_ALIAS = re.compile(r"(?m)^([ \t]*)type (\w+)(?:\[.*?\])? *=")
# For the line that fails, in this order: templates and f-strings that nest their quotes,
# several exceptions without brackets, and a keyword before an import.
_REPAIRS = (
    (re.compile(r"""\b[rR]?[tT][rR]?(?=["'])"""), "f"),
    (re.compile(r"""\b[rR]?[fF][rR]?(["']).*\1"""), '""'),
    (re.compile(r"(?<=\bexcept )(.+,.+):"), r"(\1):"),
    (re.compile(r"^(\s*)\w+ (?=(?:import|from) )"), r"\1"),
)


def parse(source: str) -> ast.Module | None:
    found = _parse(source)
    return found if isinstance(found, ast.Module) else None


def parse_newer(source: str) -> ast.Module | None:
    """With newer syntax put in older words, and every line in its place. Some names are lost."""
    source = _TYPE_PARAMETERS.sub(_without_brackets, _ALIAS.sub(r"\1\2 =", source))
    lines = source.split("\n")
    for _ in range(_MOST_REPAIRS):
        found = _parse("\n".join(lines))
        if isinstance(found, ast.Module):
            return found
        if not 0 < found <= len(lines):
            break
        repaired = (pattern.sub(older, lines[found - 1]) for pattern, older in _REPAIRS)
        if (line := next((each for each in repaired if each != lines[found - 1]), None)) is None:
            break
        lines[found - 1] = line
    return None


def _without_brackets(found: re.Match[str]) -> str:
    return found[1] + " \\\n" * found[0].count("\n")


def _parse(source: str) -> ast.Module | int:
    """The tree, or else the line that fails, or 0."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError as error:
        return error.lineno or 0
    except (ValueError, RecursionError, MemoryError):
        return 0
