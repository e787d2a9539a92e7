"""Maven's Surefire, and Gradle."""

import re

from ....schemas.run import TestResult
from ..checkout.paths import PathMap
from ..formats.results import as_retries
from ..formats.xml_cases import Case
from .runner import Runner, Target

_CLASS = re.compile(r"(?:[a-z]\w*\.)+[A-Z][\w$]*")
_SUFFIXES = (".java", ".kt", ".scala", ".groovy", ".cs", ".php", ".rb")


class Jvm(Runner):
    name = "jvm"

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

    def command(self, target: Target) -> list[str]:
        test, name = target.test, target.name
        if not re.fullmatch(r"[\w.$]+", test.scope):
            return []
        method = re.fullmatch(r"(\w+)(?:[(\[].*)?", name)
        words = [test.scope, method[1]] if method else [test.scope]
        if "gradlew" in target.checkout.paths.files:
            return ["./gradlew", "test", "--tests", ".".join(words)]
        return ["mvn", "test", f"-Dtest={'#'.join(words)}"]
