"""The test frameworks of the JVM, under Maven or Gradle. Their reports look alike."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.folders import folders_above, resolved
from ...checkout.paths import PathMap
from ...plumbing.sanitise import COLOUR
from ...schemas.run import RED, Error, Launch, Report, Status, TestResult
from ..reading.refusal import Malformed
from ..reading.results import as_retries, broken
from ..reading.xml_cases import Case
from ..runner import Hooking, Runner, Target
from . import steering
from .build_tool import BuildTool, Steering, has
from .compiler import compile_errors
from .gradle import Gradle, private_gradle_home
from .maven import Maven
from .selection import Selection, selection

_TOOLS = {each.program: each for each in (Gradle(), Maven())}
_MOST_METHODS = 300  # beyond which whole classes are run, since a command line has a limit
_CLASS = re.compile(r"(?:[a-z]\w*\.)+[A-Z][\w$]*")
_SUFFIXES = (".java", ".kt", ".scala", ".groovy", ".cs", ".php", ".rb")


class Jvm(Runner):
    name = "jvm"
    steered_as = "Maven, Gradle"
    config_files = (
        r"(?:mvn|gradle)w|[^/]*\.gradle(?:\.kts)?|gradle\.properties|[^/]*\.versions\.toml"
        r"|(?:\.mvn|gradle/wrapper|buildSrc|build-logic)/.*|pom-[\w.-]+\.xml|[\w.-]+-pom\.xml"
    )
    builds = r"\.(?:java|kt|scala)$"

    def resembles(self, case: Case) -> bool:
        return bool(_CLASS.fullmatch(case.owner or case.suites[-1].get("name", "")))

    def group(self, owner: str) -> str:
        return owner.rpartition(".")[2]

    def file_of(self, owner: str, paths: PathMap) -> str:
        stem = owner.partition("$")[0].replace(".", "/")
        return next(filter(None, (paths.locate(stem + suffix) for suffix in _SUFFIXES)), "")

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        """A method's name is unique in its class. A display name, or a parameter's, is not."""
        return as_retries(tests, lambda test: re.search(r"::\w+(?:\(\))?$", test.id))

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        tool, module = _built_by(test, checkout)
        return tool.root(module, checkout.paths) if tool else checkout.subfolder

    def command(self, target: Target) -> list[str]:
        test, launch, checkout = target.test, target.launch, target.checkout
        if launch.words:
            tool, words = _TOOLS.get(launch.words[0]), launch.words
        else:
            tool, _ = _built_by(test, checkout)
            words = tool.usual_words(test, launch.folder, checkout.paths) if tool else []
        chosen = selection(test, checkout.read(test.file) or "")
        if not (tool and words and chosen):
            return []
        narrowed = tool.narrowed(words, chosen if target.name else Selection(chosen.owner))
        return [*tool.starter(launch.folder, checkout), *narrowed[1:]]

    def build_failures(self, log: str, paths: PathMap) -> list[TestResult]:
        log = COLOUR.sub("", log).replace("\r\n", "\n")
        has_failed = any(re.search(each.compile_failed, log) for each in _TOOLS.values())
        return compile_errors(log, self.name, paths) if has_failed else []

    def hook(self, hooking: Hooking) -> dict[str, str]:
        if os.name != "posix" or not any(e.is_used(hooking.original) for e in _TOOLS.values()):
            return {}
        checkout = Checkout(hooking.root)
        chosen = _chosen(hooking, checkout)
        steerings = {
            name: tool.steering(hooking, chosen, checkout)
            if hooking.is_experiment
            else Steering(tool.valued)
            for name, tool in _TOOLS.items()
        }
        return steering.stand_in(hooking, steerings)

    def confine(
        self, folder: Path, outer: Mapping[str, str], confined: Mapping[str, str]
    ) -> dict[str, str]:
        """Java reads neither `HOME` nor `TMPDIR`, and keeps its counters in `/tmp`."""
        if confined.get("JAVA_HOME") == outer.get("JAVA_HOME"):  # The project builds with neither.
            return {}
        options = (
            outer.get("JAVA_TOOL_OPTIONS", ""),
            f'"-Duser.home={confined["HOME"]}" "-Djava.io.tmpdir={confined["TMPDIR"]}"',
            "-XX:-UsePerfData",
        )
        return {"JAVA_TOOL_OPTIONS": " ".join(options).strip()} | private_gradle_home(folder, outer)

    def reports(self, hooking: Hooking, paths: PathMap) -> list[Report]:
        """One for each module and task, since those have a process of their own."""
        by_folder: dict[str, list[TestResult]] = {}
        for build, file in steering.written(hooking):
            path = file.relative_to(hooking.root).as_posix()
            folder = resolved("", os.path.relpath(build.folder, hooking.root))
            words = _TOOLS[build.tool].seen_words(build.options, folder, path, paths)
            launch = Launch(build.folder, tuple(words), build.variables) if words else None
            by_folder.setdefault(posixpath.dirname(path), []).extend(
                replace(
                    test,
                    file=test.file or _source_beside(path, test.scope, paths),
                    launch=launch if test.status in RED else None,
                )
                for test in _read(hooking, file, paths)
            )
        reports = [Report(folder, tests) for folder, tests in by_folder.items() if tests]
        compiled = [*_compiled(hooking)]
        return reports + [Report("the build", compiled)] * bool(compiled)


def _built_by(test: TestResult, checkout: Checkout) -> tuple[BuildTool | None, str]:
    """The tool whose build file is nearest to a test, and the folder of that."""
    folders = folders_above(test.file or posixpath.join(checkout.subfolder, "test"))
    found = (
        (tool, up)
        for up in folders
        for tool in _TOOLS.values()
        if has(up, tool.build_files, checkout.paths)
    )
    return next(found, (None, ""))


def _chosen(hooking: Hooking, copy: Checkout) -> list[tuple[TestResult, Selection]]:
    """An experiment's tests with their selections. Empty, to run all, unless each has one."""
    chosen: list[tuple[TestResult, Selection]] = []
    for test in hooking.tests:
        found = selection(test, copy.read(test.file) or "")
        if not found or test.runner != Jvm.name:
            return []
        is_one_of_many = len(hooking.tests) > _MOST_METHODS
        chosen.append((test, Selection(found.owner) if is_one_of_many else found))
    return chosen


def _read(hooking: Hooking, file: Path, paths: PathMap) -> list[TestResult]:
    try:
        tests = hooking.read_junit(file.read_text(encoding="utf-8", errors="replace"), paths)
    except (OSError, Malformed) as error:
        return [broken("", Jvm.name, Error(f"{file.name} can't be read: {error}"))]
    return [replace(test, runner=Jvm.name) for test in tests]


def _source_beside(report: str, owner: str, paths: PathMap) -> str:
    """Of a class that several modules have, the one in the module that holds this report."""
    stem = "/" + owner.partition("$")[0].replace(".", "/")
    files = (file for end in _SUFFIXES for file in paths.named(posixpath.basename(stem) + end))
    modules = {f.partition("src/")[0]: f for f in files if posixpath.splitext(f)[0].endswith(stem)}
    return next(
        (modules[m] for up in folders_above(report) if (m := posixpath.join(up, "")) in modules), ""
    )


def _compiled(hooking: Hooking) -> Iterator[TestResult]:
    """A pass for each file of an experiment that had failed to compile, and now has its class."""
    for test in (each for each in hooking.tests if each.is_unbuilt and each.runner == Jvm.name):
        module, _, source = test.file.rpartition("src/")
        name = posixpath.splitext(source.split("/", 2)[-1])[0] + ".class"
        if steering.has_started(hooking) and any((hooking.root / module).rglob(name)):
            yield replace(test, status=Status.PASSED, errors=(), is_unbuilt=False, launch=None)
