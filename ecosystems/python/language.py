"""Python."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from pathlib import Path
from textwrap import dedent
from typing import ClassVar

from ...checkout.folders import is_inside
from ...checkout.paths import PathMap
from ...schemas.bundle import MissingKind, Trait
from ..language import Language
from ..outline import Import, Outline
from . import facts, outline, syntax

_MARKED_ERROR = re.compile(r"(?:^E(?: .*)?$\n?)+", re.MULTILINE)
_RAISED = re.compile(r'^ *File ".*\n(?: .*\n)*+(\S.*)', re.MULTILINE)
_DUMP = re.compile(r'(?:^ +File ".*", line \d+ in .*\n)+', re.MULTILINE)  # faulthandler's
_LIBRARY = re.compile(r"(?:site|dist)-packages/(\w+)")
_MODULE_FILES = (".py", "/__init__.py")


class Python(Language):
    suffixes = (".py",)
    confusable_methods = (
        ("append", "extend"),
        ("find", "rfind"),
        ("split", "rsplit"),
        ("strip", "lstrip", "rstrip"),
        ("partition", "rpartition"),
    )
    is_parsed = outermost_first = True

    test_files = r"(?:^|/)(?:test_[^/]*|tests|conftest)\.py$"
    declares_version: ClassVar = {
        "pyproject.toml": r"^(?:requires-)?python *=.+",
        "setup.cfg": r"^python_requires *=.+",
        "setup.py": r"python_requires *=.+",
    }
    manifests = (
        r"(?:requirements|constraints)[\w./-]*\.(?:txt|in)|pyproject\.toml|setup\.(?:py|cfg)"
        r"|Pipfile|environment\.ya?ml"
    )
    setup_files = r"tox\.(?:ini|toml)|hatch\.toml|noxfile\.py|\.python-version"
    libraries = (
        r"(?:^|/)(?:site|dist)-packages/|(?i:/lib/python[\d.]*/|/python[\d./]*(?:x64/)?lib/)"
    )
    implicit_files = r"(?:^|/)(?:migrations/|templatetags/|settings|(?:apps|signals|models)\.py)"
    package_affixes = r"^(?:python_|py(?=\w{3}))|_(?:python|py)$"
    installed = r".*/site-packages/(?P<own>.+/.+)"  # as tox and nox install the project
    compiled = r"\.(?:pyx|pxd)$"
    caches = r"__pycache__|\.(?:pytest|mypy|ruff)_cache|\.tox|\.nox"
    environment_variables = ("VIRTUAL_ENV", "CONDA_PREFIX", "pythonLocation")
    environment_marks = r"pyvenv\.cfg|conda-meta"

    frames = (
        re.compile(
            r'(?:E|\|)?\s*File "(?P<path>[^"]+)", line (?P<line>\d{1,9})(?:, in (?P<name>\S+))?'
        ),
        re.compile(
            r"(?P<path>(?:[A-Za-z]:)?[^\s:>][^:]*\.py):(?P<line>\d{1,9}):"
            r"(?: in (?P<name>\S+)| [\w.]*|)$"
        ),
    )
    stopped_at = r"(?m:^([^\s:>][^\s:]*\.(?!py:)[a-z2]{2,7}):(\d{1,9}): (?:in [\w '-]+|\w+)$)"
    chained = r"(?m:^(?:E {3,}| +\| )?((?:\w+\.)*\w*(?:Error|Exception): .+))"
    announcement = r"(?:async )?def (\w+)\("

    comment = "#"
    declarations = r"(?:async )?def [^=]*$|\) *->|@\w*\.?overload"
    imports = r"import |from \S+ import "
    defines = r"\b(?:def|class) (\w+)|(?m:^(\w+)(?::.*)? = )"
    binds = "import|def|class|for|as"
    reads_environment = r"environ|getenv"
    guards = r"\.join\(\)|\.wait\(|\bsorted\(|gather\(|mkstemp|TemporaryFile"
    dynamic = (
        r"getattr|import_module|__import__|entry_points|eval|exec|globals|reverse|call_command"
    )
    drivers = "subprocess|playwright|selenium"

    ends_in_message = r'\nE|File "'
    slips = (
        r"(?:Type|Attribute|Name|Index|Key|UnboundLocal|ZeroDivision|Syntax|Import|Recursion)Error"
    )
    unparsable = r"(?:Syntax|Indentation)Error"
    network = r"Connection(?:Refused|Reset|Aborted)?Error|gaierror|(?i:remote end closed)"
    exhausted = r"MemoryError|(?i:can't start new thread)"
    not_installed = r"(?m:No such file or directory: '[\w.+-]+'$)|ZoneInfoNotFound"
    misfit = (
        r"'(super|(?!NoneType)[A-Z]\w+)' (?:object )?has no attribute"
        r"|\b(\w+)[\w.<>]*\(\) (?:got (?:an unexpected|multiple)|takes \w|missing \d)"
    )
    comparisons = (
        r"(?i:regex): (?P<expected>.+)\n +(?:Input|Actual message): (?P<actual>.+)",
        r"\bassert (?P<actual>.{1,600}?) (?:==|is|<=?|>=?) (?P<expected>.+)",
        r"\bassert (?P<expected>.{1,600}?) in (?P<actual>.+)",
    )
    missing = {
        MissingKind.MODULE: [r"No module named '(?P<name>[\w.]+)'"],
        MissingKind.NAME: [
            r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'",
            r"module '(?P<module>[\w.]+)'.{0,300} (?:has no|have the) attribute '(?P<name>\w+)'",
            r"(?<!'NoneType' object) has no attribute '(?P<name>\w+)'",
            r"(?:name|fixture) '(?P<name>\w+)' (?:is not defined|not found)",
        ],
        MissingKind.ARGUMENT: [
            r"unexpected keyword argument '(?P<name>\w+)'",
            r"missing \d+ required [\w-]+ arguments?: '(?P<name>\w+)'",
            r"\b(?P<name>\w+)\(\) (?:takes (?:from )?\d|got multiple values)",
        ],
        MissingKind.KEY: [r"KeyError: '(?P<name>[^']+)'"],
    }

    def lines_of_frame(self, lines: Sequence[str], number: int) -> Iterable[int]:
        """pytest's long form has the source before the place. All others have it after."""
        if re.search(r", line \d|: in \S+$", lines[number]):
            after = range(number + 1, len(lines))
            return [number, *takewhile(lambda n: lines[n].startswith("    "), after)]
        before = takewhile(lambda n: not lines[n].startswith("_ _ "), range(number, -1, -1))
        return [n for n in before if not lines[n].startswith("E ")]

    def last_error(self, text: str) -> str:
        if blocks := (text.startswith("E ") or "\nE" in text) and _MARKED_ERROR.findall(text):
            text = dedent(re.sub(r"(?m)^E", "", blocks[-1]))
        raised = 'File "' in text and _RAISED.findall(text)
        return raised[-1] if raised else text

    def as_stack(self, log: str) -> str:
        def reverse(found: re.Match[str]) -> str:
            return "".join(
                line.replace(" in ", ", in ", 1) for line in found[0].splitlines(True)[::-1]
            )

        return _DUMP.sub(reverse, log)

    def parses(self, path: str, source: str) -> bool:
        return syntax.parse(source) is not None

    def outline(self, path: str, source: str) -> Outline:
        return outline.outline(path, source)

    def trait_of_call(self, callee: str) -> Trait | None:
        return Trait.UNORDERED if facts.UNORDERED.search(callee) else facts.trait_of(callee)

    def resolve(self, importer: str, imported: Import, paths: PathMap) -> list[str]:
        name = imported.module.lstrip(".")
        if level := len(imported.module) - len(name):
            roots = ["/".join(importer.split("/")[:-level])]
        else:
            roots = _import_roots(paths).get(name.partition(".")[0], [])
            roots = sorted(roots, key=lambda root: _remoteness(root, importer))
        for root in roots:
            stem = posixpath.join(root, name.replace(".", "/")).rstrip("/")
            stems = [posixpath.join(stem, imported.original)] * bool(imported.original) + [stem]
            files = (each + end for each in stems for end in _MODULE_FILES)
            if found := [file for file in files if file in paths.files]:
                return found
        return []

    def owns(self, module: str, folder: str, paths: PathMap) -> bool:
        name = module.partition(".")[0]
        beside = (posixpath.join(folder, name) + end for end in _MODULE_FILES)
        is_there = name in _import_roots(paths) or not paths.files.isdisjoint(beside)
        return is_there and name not in sys.stdlib_module_names

    def files_of_module(self, module: str, importer: str, paths: PathMap) -> list[str]:
        roots = _import_roots(paths).get(module.partition(".")[0], [posixpath.dirname(importer)])
        stems = (posixpath.join(root, *module.split(".")) for root in roots)
        return [stem + end for stem in stems for end in _MODULE_FILES]

    def package_of(self, path: str, paths: PathMap) -> str:
        folders = list(accumulate(path.split("/")[:-1], posixpath.join))
        regular = (each for each in folders if f"{each}/__init__.py" in paths.files)
        return next(regular, posixpath.dirname(path) or path)

    def library_of(self, path: str) -> str:
        return next(iter(_LIBRARY.findall(path)), "")

    def library_named(self, module: str) -> str:
        return module.partition(".")[0]

    def versions(self, root: Path, paths: PathMap, prefixes: Sequence[Path]) -> dict[str, str]:
        if not _import_roots(paths):
            return {}
        for prefix in (*prefixes, root / ".venv", root / "venv"):
            folders = (*prefix.glob("lib/*/site-packages"), prefix / "Lib/site-packages")
            notes = (note for folder in folders for note in folder.glob("*.dist-info"))
            # One with a `direct_url.json` is the project itself, or has no release behind it.
            released = (each.stem for each in notes if not (each / "direct_url.json").exists())
            if found := {name.lower(): v for name, _, v in (e.partition("-") for e in released)}:
                return {name: v for name, v in found.items() if name not in _import_roots(paths)}
        return {}

    def fixture_files(self, test_file: str) -> list[str]:
        parts = test_file.split("/")
        return ["/".join([*parts[:n], "conftest.py"]) for n in reversed(range(len(parts)))]

    def defined_name(self, test_name: str) -> str:
        return test_name.partition("[")[0]


def _remoteness(root: str, importer: str) -> tuple[int, ...]:
    """Roots that hold the importer rank first, then those that share most of its path."""
    return () if is_inside(importer, root) else (-len(posixpath.commonpath([root, importer])),)


@lru_cache(maxsize=4)
def _import_roots(paths: PathMap) -> dict[str, list[str]]:
    """For each top-level name, the folders from which it can be imported."""
    folders: defaultdict[str, set[str]] = defaultdict(set)
    for path in (path for path in paths.files if path.endswith(".py")):
        parts = path.removesuffix(".py").split("/")
        for depth, part in enumerate(parts):
            folder = "/".join(parts[:depth])
            if not folder or f"{folder}/__init__.py" not in paths.files:
                folders[part].add(folder)
    return {name: sorted(found, key=lambda f: (len(f), f)) for name, found in folders.items()}
