"""Vitest."""

import posixpath
import re
from xml.etree.ElementTree import Element

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import Error, TestResult
from ..reading.junit_errors import error_of
from ..reading.results import as_namesakes, attempts_among, identify
from ..reading.xml_cases import Case
from ..runner import SCRIPT, SCRIPTS, Identity, Target
from .npm import NpmRunner, titles_pattern

_OTHER_ROOT = re.compile(r"(?:-r|--root|--dir)(?:=|$)")


class Vitest(NpmRunner):
    name = "vitest"
    steered_as = "Vitest"
    config_files = r"vitest\.config\.\w+"
    timed_out = "STACK_TRACE_ERROR"
    stale_snapshot = r"Snapshot `.*` mismatched"
    updates_snapshots = "-u"
    program = ("vitest", "run")
    in_script = r"(?:.*/)?vitest(?:\.mjs)?"
    settings = r"-[cr]|--(?:config|root|dir|environment|mode|pool|testTimeout|workspace)"
    switches = r"--(?:globals|dom|no-isolate)"

    def signs(self, case: Case) -> bool:
        has_host = "hostname" in case.suites[-1].attrib
        return case.is_named("vitest tests") or (has_host and bool(SCRIPT.search(case.owner)))

    def identify(self, case: Case, paths: PathMap) -> Identity:
        owner, name = case.owner, case.name
        if not owner.endswith(SCRIPTS):
            return super().identify(case, paths)
        file = paths.place(owner)
        names = () if name == owner else tuple(name.split(" > "))
        return Identity(identify(owner.replace("\\", "/"), names), file, names, worker=file)

    def errors(self, failures: list[Element]) -> tuple[Error, ...]:
        return attempts_among([*map(error_of, failures)], has_retries=False)

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        return self.repeats([test for test, _ in found])

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        return as_namesakes(tests)

    def is_configured_in(self, folder: str, checkout: Checkout) -> bool:
        of_vite = (f"{folder}/vite.config.{suffix}" for suffix in ("js", "mjs", "ts", "mts"))
        return super().is_configured_in(folder, checkout) or any(
            "test:" in (checkout.read(file) or "") for file in of_vite
        )

    def command(self, target: Target) -> list[str]:
        if not target.file:
            return []
        start = self.start(target)
        once = ["--run"] * (start[-1] != "run")  # Nor can a flag then take the file for its value.
        # A bare path is also sought from its root, where it may be a part of many.
        file = f"./{target.file}" if any(map(_OTHER_ROOT.match, start)) else target.file
        others = (f"--exclude={each}" for each in _lookalikes(target))
        return [*start, *once, file, *others, *["-t", _pattern(target)] * bool(target.name)]


def _pattern(target: Target) -> str:
    """Its versions differ in how they join titles. With `preParse`, the file comes first."""
    checkout, suffix = target.checkout, posixpath.splitext(target.file)[1]
    configs = (file for file in checkout.paths.containing("vite") if ".config." in file)
    is_parsed = any("preParse" in (checkout.read(file) or "") for file in configs)
    before = rf"(^|\{suffix}( >)? )" if is_parsed else "^ ?"
    return f"{before}{titles_pattern(target.test.names, '( >)? ')}$"


def _lookalikes(target: Target) -> list[str]:
    """Other files with such a test, which Vitest would run since their path contains this one."""
    folder, checkout = posixpath.join(target.launch.folder, ""), target.checkout
    return [
        file.removeprefix(folder)
        for file in checkout.paths.containing(target.file)
        if file != target.test.file and file.startswith(folder)
        if SCRIPT.search(file) and target.name in (checkout.read(file) or "")
    ]
