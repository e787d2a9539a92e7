"""Maven, with Surefire and Failsafe."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, ParseError, fromstring

from ...checkout.files import Checkout
from ...checkout.folders import folders_above, relative, resolved
from ...checkout.paths import PathMap
from ...schemas.run import TestResult
from ..runner import Hooking
from .build_tool import BuildTool, Options, Steering, value_of
from .selection import Selection

_NO_TEST = "NoSuchTest"
_SUREFIRE_MAY_FIND_NONE = "-Dsurefire.failIfNoSpecifiedTests=false"
_FAILSAFE_MAY_FIND_NONE = (
    "-Dfailsafe.failIfNoSpecifiedTests=false",
    "-Dit.failIfNoSpecifiedTests=false",  # before Failsafe 3
)
_INTEGRATION_TEST = re.compile(r"(?:^|\.)(?:IT[A-Z]\w*|\w*IT(?:Case)?)(?:\$[\w$]+)?$")
_SELECTS_OR_HIDES = re.compile(
    r"(?:-(?:pl|amd?|rf|fn|l)|--(?:projects|also-make[\w-]*|resume-from|fail-never|log-file)"
    r"|(?:-D ?|--define[ =])(?:(?:it\.)?test|\w+\.failIfNoSpecifiedTests"
    r"|maven\.test\.failure\.ignore|testFailureIgnore))(?:[ =]|$)"
)
_INSTALLED_FILES = ".//{*}plugin[{*}artifactId='maven-install-plugin']//{*}configuration"


class Maven(BuildTool):
    program, wrapper, output = "mvn", "mvnw", "target"
    build_files = ("pom.xml",)
    valued = (
        *("-D", "--define", "-P", "--activate-profiles", "-f", "--file", "-pl", "--projects"),
        *("-s", "--settings", "-gs", "--global-settings", "-t", "--toolchains", "-gt"),
        *("--global-toolchains", "-T", "--threads", "-rf", "--resume-from", "-l", "--log-file"),
        *("-b", "--builder", "--color"),
    )
    compile_failed = r"Failed to execute goal \S+:(?:compile|test-?[cC]ompile) "

    def root(self, module: str, paths: PathMap) -> str:
        for up in folders_above(module):
            listed = _pom(up, paths).iterfind("{*}modules/{*}module")
            if module in (resolved(up, (each.text or "").strip()) for each in listed):
                return self.root(up, paths)
        return module

    def usual_words(self, test: TestResult, folder: str, paths: PathMap) -> list[str]:
        module = self.module(test.file or "pom.xml", paths)
        if module is None or (not test.file and _pom(module, paths).find("{*}modules") is not None):
            return []
        return [self.program, _goal(test, paths), *_only(module, folder)]

    def seen_words(self, options: Options, folder: str, report: str, paths: PathMap) -> list[str]:
        if (module := self.module(report, paths)) is None:
            return []
        start = resolved(folder, re.sub(r"[^/]*\.xml$", "", value_of(options, "-f", "--file")))
        kept = (each for each in options if not _SELECTS_OR_HIDES.match(" ".join(each)))
        goal = "verify" if "/failsafe-reports/" in report else "test"
        return [self.program, goal, *(w for each in kept for w in each), *_only(module, start)]

    def narrowed(self, words: Sequence[str], chosen: Selection) -> list[str]:
        if words[1] == "verify":
            return [*words, *_filters([], [chosen])]
        return [*words, f"-Dtest={_pattern(chosen)}", *[_SUREFIRE_MAY_FIND_NONE] * ("-am" in words)]

    def steering(
        self, hooking: Hooking, chosen: Sequence[tuple[TestResult, Selection]], copy: Checkout
    ) -> Steering:
        modules = [posixpath.dirname(each) for each in copy.paths.named("pom.xml")]
        by_goal: dict[str, list[Selection]] = {"test": [], "verify": []}
        for test, each in chosen:
            by_goal[_goal(test, copy.paths)].append(each)
        arguments = [
            "-Dmaven.build.cache.enabled=false",
            "--fail-at-end",  # A module that is broken as a control must not stop unrelated ones.
            *(_filters(by_goal["test"], by_goal["verify"]) if chosen else ()),
            *["-Dmaven.test.failure.ignore=true"] * (len(chosen) > 1),  # Later modules run too.
        ]
        artifacts = [each for module in modules for each in _artifacts(_pom(module, copy.paths))]
        return Steering(self.valued, arguments, artifacts, self.outputs(copy))


def _pom(folder: str, paths: PathMap) -> Element:
    """A folder's POM. Empty where there is none, or a broken one."""
    try:
        return fromstring(paths.read(posixpath.join(folder, "pom.xml")) or "")
    except ParseError:
        return Element("project")


def _goal(test: TestResult, paths: PathMap) -> str:
    """`verify` for a test of Failsafe's."""
    if test.launch and test.launch.words[:1] == (Maven.program,):
        return test.launch.words[1]
    poms = (paths.read(posixpath.join(up, "pom.xml")) or "" for up in folders_above(test.file))
    is_failsafes = _INTEGRATION_TEST.search(test.scope) and "maven-failsafe" in "".join(poms)
    return "verify" if is_failsafes else "test"


def _only(module: str, root: str) -> list[str]:
    """A module, with the siblings that it needs built from their sources."""
    return [] if module == root else ["-pl", relative(module, root), "-am"]


def _pattern(chosen: Selection) -> str:
    return f"{chosen.owner}#{'+'.join(chosen.methods)}" if chosen.methods else chosen.owner


def _filters(surefires: Sequence[Selection], failsafes: Sequence[Selection]) -> list[str]:
    unit, integration = (
        ",".join(dict.fromkeys(map(_pattern, each))) or _NO_TEST for each in (surefires, failsafes)
    )
    return [
        f"-Dtest={unit}",
        f"-Dit.test={integration}",
        _SUREFIRE_MAY_FIND_NONE,
        *_FAILSAFE_MAY_FIND_NONE,
    ]


def _artifacts(pom: Element) -> Iterator[str]:
    """What its build installs. Where a property hides a name, all that the name could be."""
    for each in (pom, *pom.iterfind(_INSTALLED_FILES)):
        group = each.findtext("{*}groupId") or each.findtext("{*}parent/{*}groupId")
        if group and (name := each.findtext("{*}artifactId")):
            yield re.sub(r"\$\{.*", "*", f"{group.strip().replace('.', '/')}/{name.strip()}")
