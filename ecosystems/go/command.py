"""The `go test` command that runs chosen tests."""

import re
from collections.abc import Iterable

from ...schemas.disturbance import Disturbance
from ..runner import Target, literal
from .modules import modules_of
from .results import ancestors

_IMPORT_PATH = re.compile(r"(?!command-line-arguments$)\w[\w.~+/-]*")
_CONSTRAINT = re.compile(r"^//go:build (.*)", re.MULTILINE)
_REQUIRED_TAG = re.compile(r"(?<![!\w.])[\w.]+")
_SET_BY_GO = re.compile(
    r"aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|unix|wasip1|windows"
    r"|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|cgo|gc|race|go(?:1|experiment)\..*"
)


def pattern(names: Iterable[str]) -> str:
    """The pattern for `-run`, which matches each level of a subtest's name apart."""
    chosen = dict.fromkeys(names)
    return "|".join(
        "/".join(f"^{literal(level)}$" for level in name.split("/"))
        for name in chosen
        if chosen.keys().isdisjoint(ancestors(name))
    )


def flags_for(disturbance: Disturbance) -> list[str]:
    """Gives the flags that repeat a test until it fails, and that look for data races."""
    repeating = [f"-count={disturbance.repeats}", "-failfast"] if disturbance.repeats > 1 else []
    return ["-race", *repeating] if disturbance.detects_races else repeating


def words_for(target: Target) -> list[str]:
    test, modules = target.test, modules_of(target.checkout.paths)
    package = test.scope or (test.file and modules.package_of(test.file))
    is_elsewhere = modules.names and modules.folder_of(package) is None
    flags = list(target.launch.words[2:]) if target.launch.words else _evident_flags(target)
    if flags is None or not _IMPORT_PATH.fullmatch(package):
        return []
    if (is_elsewhere and not target.launch.words) or target.name.startswith("Benchmark"):
        return []
    name = target.name or "".join(test.names).partition("/")[0]
    if provoking := flags_for(target.disturbance):
        flags = [*provoking, *(each for each in flags if not each.startswith("-count="))]
    once = [] if any(each.startswith("-count=") for each in flags) else ["-count=1"]
    return ["go", "test", package, *(["-run", pattern([name])] if name else []), *once, *flags]


def with_earlier(words: list[str], earlier: list[list[str]]) -> list[str]:
    """Tests of one package run in the order of their source, as they did."""
    if not earlier:
        return words
    if any(each[:4] != [*words[:3], "-run"] for each in (*earlier, words)):
        return []
    return [*words[:4], "|".join(each[4] for each in (*earlier, words)), *words[5:]]


def _evident_flags(target: Target) -> list[str] | None:
    """The flags that a run which whyred did not see must have had. None if they can't be told."""
    source = target.checkout.read(target.test.file) or ""
    constraint = "".join(_CONSTRAINT.findall(source.partition("\npackage ")[0]))
    if "!(" in constraint:
        return None
    required = _REQUIRED_TAG.findall(constraint)
    tags = ",".join(each for each in required if not _SET_BY_GO.fullmatch(each))
    has_race = "race" in required or "WARNING: DATA RACE" in target.test.error.stack
    return ["-race"] * has_race + [f"-tags={tags}"] * bool(tags)
