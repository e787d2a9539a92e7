"""pytest."""

import re
from functools import lru_cache
from itertools import filterfalse, takewhile
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ....schemas.run import Error, Launch, Status, TestResult
from ..checkout.paths import PathMap
from ..formats.junit_errors import by_attempt
from ..formats.results import as_attempts, interrupted, joined
from ..formats.xml_cases import Case
from .runner import Identity, Runner, Target, by_suite

_MODULE = re.compile(r"(?:^|\.)(?:test_\w+|\w+_test)(?:\.[A-Z]\w*)*$")
_PHASE = re.compile(r'failed on (?:setup|teardown) with "(.*)"', re.DOTALL)


class Pytest(Runner):
    name = "pytest"
    steered_as = "pytest"
    config_files = r"pytest\.ini"
    differences = (
        r"(?:Left contains [^:\n]*|Extra items in the left set):\s*(?P<actual>.+)",
        r"(?:Right contains [^:\n]*|Extra items in the right set):\s*(?P<expected>.+)",
        r"(?:Differing items:|At index \d+ diff:)\s*(?P<actual>.{1,600}?) != (?P<expected>.+)",
    )
    has_hash_seed = True
    suite_output = False

    def signs(self, case: Case) -> bool:
        return case.is_named("pytest", "pytest tests")

    def resembles(self, case: Case) -> bool:
        return bool(_MODULE.search(case.owner))

    def identify(self, case: Case, paths: PathMap) -> Identity:
        owner, name = case.owner, case.name
        if not (owner or name):
            return super().identify(case, paths)
        file, classes = _split(owner or name, paths)
        if not owner:  # a module that failed to import
            return Identity(name, file, ())
        return Identity(f"{owner}::{name}", file, (*classes, name))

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

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        in_order = ["-p", "no:randomly"] * (bool(earlier) and "randomly_seed" in launch.seeds)
        return [*(launch.words or words[:1]), *in_order, *(each[-1] for each in (*earlier, words))]

    def command(self, target: Target) -> list[str]:
        test, file, name = target.test, target.file, target.name
        words = "::".join([file, *test.names]) if name and "\n" not in name else file
        return ["pytest", words] if file else []


def _folded(results: list[TestResult]) -> list[TestResult]:
    """An attempt that was rerun looks like a pass, and a teardown's error like another test.

    One that never ended has no name. A crash is then reported again under the test's, but
    an interruption is the suite's last word.
    """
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


@lru_cache(maxsize=256)
def _split(dotted: str, paths: PathMap) -> tuple[str, list[str]]:
    """The file that `package.module.Class` names, and the classes in it."""
    parts = dotted.split(".")
    for end in range(len(parts), 0, -1):
        if found := paths.locate("/".join(parts[:end]) + ".py"):
            return found, parts[end:]
    classes = list(takewhile(lambda part: part[:1].isupper(), parts[:0:-1]))[::-1]
    return "/".join(parts[: len(parts) - len(classes)]) + ".py", classes
