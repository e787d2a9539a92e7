"""pytest."""

import posixpath
import re
from itertools import filterfalse
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...plumbing.same_error import has_incidentals
from ...schemas.disturbance import Kind
from ...schemas.run import Error, Launch, Status, TestResult
from ..reading.junit_errors import by_attempt
from ..reading.results import as_attempts, interrupted, joined
from ..reading.xml_cases import Case
from ..runner import Identity, Runner, Target, by_suite
from .modules import project_folder, split, top_folder

_MODULE = re.compile(r"(?:^|\.)(?:test_\w+|\w+_test)(?:\.[A-Z]\w*)*$")
_PHASE = re.compile(r'failed on (?:setup|teardown) with "(.*)"', re.DOTALL)
_IN_DOCTEST = re.compile(r": (?:DocTestFailure|UnexpectedException)$")
_UUID = re.compile(r"[0-9a-f]{8}-?[0-9a-f]{4}-?4[0-9a-f]{3}-?[0-9a-f]{4}-?[0-9a-f]{12}")
_XDIST_GROUP = re.compile(r"@[^\]]*$")


class Pytest(Runner):
    name = "pytest"
    steered_as = "pytest"
    config_files = r"pytest\.ini"
    differences = (
        r"(?:Left contains [^:\n]*|Extra items in the left set):\s*(?P<actual>.+)",
        r"(?:Right contains [^:\n]*|Extra items in the right set):\s*(?P<expected>.+)",
        r"(?:Differing items:|At index \d+ diff:)\s*(?P<actual>.{1,600}?) != (?P<expected>.+)",
    )
    stale_snapshot = r"\[[-+] snapshot\]"  # syrupy's
    updates_snapshots = "--snapshot-update"
    seed_variable = "PYTHONHASHSEED"
    disturbances = frozenset(Kind)
    suite_output = False

    def signs(self, case: Case) -> bool:
        return case.is_named("pytest", "pytest tests")

    def resembles(self, case: Case) -> bool:
        return bool(_MODULE.search(case.owner))

    def identify(self, case: Case, paths: PathMap) -> Identity:
        owner, name = case.owner, case.name
        if not (owner or name):
            return super().identify(case, paths)
        file, classes = split(owner or name, paths)
        if not owner:  # a module that failed to import
            return Identity(name, file, ())
        return Identity(f"{owner}::{name}", file, without_group((*classes, name), file))

    def errors(self, failures: list[Element]) -> tuple[Error, ...]:
        for element in failures:
            if phase := _PHASE.fullmatch(element.get("message", "").strip()):
                element.set("message", phase[1])
        return by_attempt(failures)

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        return by_suite(found, _folded)

    def ended_early(self, exit_code: int) -> bool:
        """3 is an internal error. 2 is an interruption, but also how `make` passes on a 1."""
        return exit_code == 3

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        """Its ids begin at its root folder."""
        top = top_folder(test.file, test.id.partition("::")[0])
        return project_folder(top or "") or checkout.subfolder

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        start, commands = launch.words or words[:1], (*earlier, words)
        flags = dict.fromkeys(flag for each in commands for flag in each[1:-1] if flag not in start)
        in_order = ["-p", "no:randomly"] * (bool(earlier) and "randomly_seed" in launch.seeds)
        return [*start, *flags, *in_order, *(each[-1] for each in commands)]

    def command(self, target: Target) -> list[str]:
        test, file, name = target.test, target.file, target.name
        is_guess = test.file not in target.checkout.files and file not in test.error.stack
        if not file or "[" in file or (is_guess and not target.launch.words):
            return []  # It refuses a path with a bracket.
        if test.is_renamed or has_incidentals(name) or _UUID.search(name):
            name = name.partition("[")[0]  # Its parameters would be others by then.
        names = [*test.names[:-1], name] if name and "\n" not in name else []
        return ["pytest", *_to_collect(target), "::".join([file, *names])]


def without_group(names: tuple[str, ...], file: str) -> tuple[str, ...]:
    """`--dist loadgroup` adds a test's group to its id, but only where xdist runs it."""
    if names and "@" in names[-1] and file.endswith(".py"):
        return (*names[:-1], _XDIST_GROUP.sub("", names[-1]))
    return names


def _to_collect(target: Target) -> list[str]:
    """The flag without which a doctest is not found."""
    file, function = target.file, target.name.partition("[")[0]
    if not file.endswith(".py"):
        is_text = target.name == posixpath.basename(file)
        return [f"--doctest-glob=*{posixpath.splitext(file)[1]}"] * is_text
    return ["--doctest-modules"] * bool(
        "." in function or _IN_DOCTEST.search(target.test.error.stack)
    )


def _folded(results: list[TestResult]) -> list[TestResult]:
    """An attempt that was rerun looks like a pass, and a teardown's error like another test.

    One that never ended has no name. A crash is then reported again under the test's, but
    an interruption is the suite's last word.
    """
    if len({test.id for test in results if not test.id.endswith("::")}) == len(results):
        return results
    tests: list[TestResult] = []
    last: dict[str, int] = {}
    for test in filterfalse(_is_nameless, results):
        n = last.get(test.id)
        if n is not None and tests[n].errors and test.errors:
            tests[n] = replace(tests[n], errors=(joined(tests[n].error, test.error),))
            continue
        if n is not None and tests[n].status is Status.PASSED:
            tests[n] = replace(tests[n], status=Status.FAILED)
        last[test.id] = len(tests)
        tests.append(test)
    cut_short = _is_nameless(results[-1])
    return as_attempts(tests) + [interrupted(Pytest.name)] * cut_short


def _is_nameless(test: TestResult) -> bool:
    return test.id.endswith("::") and test.status is Status.PASSED
