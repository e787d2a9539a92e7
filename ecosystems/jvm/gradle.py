"""Gradle."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import json

from ...checkout.files import Checkout
from ...checkout.folders import folders_above, relative, resolved
from ...checkout.paths import PathMap
from ...schemas.run import TestResult
from ..runner import Hooking
from .build_tool import BuildTool, Options, Steering, has, value_of
from .selection import Selection

_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_SOURCE = re.compile(r"(?:(?P<project>.*?)/)??src/(?P<set>\w+)/")
_REPORT = re.compile(r"(?:(?P<project>.*)/)?build/test-results/(?P<task>[\w-]+)/[^/]+")
_SHAPES_THE_BUILD = re.compile(  # Other options may be a task's, or only concern the console.
    r"-[DPIgp]|--(?:offline|(?:no-)?daemon|system-prop|project-(?:prop|dir)|init-script"
    r"|gradle-user-home|include-build|no-configuration-cache)\b"
)
_OTHER_TASKS = re.compile(r"\bandroid\s*\{|multiplatform")
_KEPT_IN_ITS_HOME = (
    "gradle.properties",
    "init.d",
    "init.gradle",
    "init.gradle.kts",
    "wrapper",
    "jdks",
)
_ANEW = ("--rerun-tasks", "--no-build-cache", "--no-configuration-cache", "--no-watch-fs")


class Gradle(BuildTool):
    program, wrapper, output = "gradle", "gradlew", "build"
    build_files = ("build.gradle", "build.gradle.kts", *_SETTINGS, "gradlew")
    valued = (
        *("-D", "--system-prop", "-P", "--project-prop", "-p", "--project-dir", "-I"),
        *("--init-script", "-g", "--gradle-user-home", "--include-build", "-x", "--exclude-task"),
        "--tests",
    )
    compile_failed = r"Execution failed for task '[^']*:compile\w*'"

    def root(self, module: str, paths: PathMap) -> str:
        return next(
            (up for up in (module, *folders_above(module)) if has(up, _SETTINGS, paths)), module
        )

    def usual_words(self, test: TestResult, folder: str, paths: PathMap) -> list[str]:
        if not (source := _SOURCE.match(test.file)):
            return []
        project, task = source["project"] or "", source["set"]
        script = _text(project, ("build.gradle", "build.gradle.kts"), paths)
        declared = rf"""(?:(?:register|create)(?:<\w+>)?\(["']|task |val ){task}\b|\b{task}\(Jvm"""
        if _OTHER_TASKS.search(script) or not (task == "test" or re.search(declared, script)):
            return []
        return self._words([], folder, project, task, paths)

    def seen_words(self, options: Options, folder: str, report: str, paths: PathMap) -> list[str]:
        if not (found := _REPORT.fullmatch(report)):
            return []
        start = resolved(folder, value_of(options, "-p", "--project-dir"))
        kept = [word for each in options if _SHAPES_THE_BUILD.match(each[0]) for word in each]
        return self._words(kept, start, found["project"] or "", found["task"], paths)

    def narrowed(self, words: Sequence[str], chosen: Selection) -> list[str]:
        filters = (word for each in _patterns(chosen) for word in ("--tests", each))
        return [*words, *filters, "--rerun"]

    def steering(
        self, hooking: Hooking, chosen: Sequence[tuple[TestResult, Selection]], copy: Checkout
    ) -> Steering:
        patterns = [pattern for _, each in chosen for pattern in _patterns(each)]
        (hooking.home / "gradle.json").write_bytes(json.encode(patterns))
        script = str(hooking.home / "whyred.gradle")
        arguments = ["--init-script", script, "--continue", "--offline", *_ANEW]
        return Steering(self.valued, arguments, outputs=self.outputs(copy))

    def _words(
        self, options: Sequence[str], start: str, project: str, task: str, paths: PathMap
    ) -> list[str]:
        root = self.root(start, paths)
        path = "" if project == root else _path_of(relative(project, root), root, paths)
        return [] if path is None else [self.program, *options, f"{path}:{task}"]


def private_gradle_home(folder: Path, outer: Mapping[str, str]) -> dict[str, str]:
    """Gives Gradle a home with the user's settings, and the user's downloads to read.

    Gradle resolves links before it writes, so it can't use a linked cache. The home is kept between
    experiments, since filling it takes Gradle many seconds.
    """
    real = Path(outer.get("GRADLE_USER_HOME") or Path(outer.get("HOME", "/"), ".gradle"))
    if not (home := folder / "gradle").exists():
        home.mkdir()
        for name in _KEPT_IN_ITS_HOME:
            if (real / name).exists():
                (home / name).symlink_to((real / name).absolute())
    variables = {"GRADLE_USER_HOME": str(home)}
    if (real / "caches/modules-2").exists():
        variables["GRADLE_RO_DEP_CACHE"] = outer.get("GRADLE_RO_DEP_CACHE", str(real / "caches"))
    return variables


def _path_of(project: str, root: str, paths: PathMap) -> str | None:
    """A subproject's Gradle path, such as `:libs:core`, where the settings spell it out."""
    settings, name = _text(root, _SETTINGS, paths), project.replace("/", ":")
    moved = rf"""project\(["'](:[^"'$]+)["']\)\.projectDir\b.*["']{re.escape(project)}/?["']"""
    if found := re.search(moved, settings):
        return found[1]
    is_included = re.search(rf"""(?<!Build[( ])["']:?{re.escape(name)}["']""", settings)
    is_renamed = re.search(r"(?<!rootProject)\.name\s*=", settings)
    return f":{name}" if is_included and not is_renamed else None


def _text(folder: str, names: Sequence[str], paths: PathMap) -> str:
    return "".join(paths.read(posixpath.join(folder, name)) or "" for name in names)


def _patterns(chosen: Selection) -> list[str]:
    return [f"{chosen.owner}.{method}" for method in chosen.methods] or [chosen.owner]
