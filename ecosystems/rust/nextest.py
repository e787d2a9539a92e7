"""cargo-nextest."""

import re

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import Error, TestResult
from ..homes import file_on_stack
from ..reading.xml_cases import Case
from ..rewording import RewordingRunner
from ..runner import Identity, Target
from .binaries import TEST_FILE, packages, root_file, selection
from .language import panic_message

_PLAIN_NAME = re.compile(r"[\w:#./-]+")


class Nextest(RewordingRunner):
    name = "nextest"
    config_files = r"\.config/nextest\.toml"

    def signs(self, case: Case) -> bool:
        """A project may rename the report, which still has the run's id."""
        has_id = "uuid" in case.suites[0].attrib and "disabled" in case.suites[-1].attrib
        return has_id or case.is_named("nextest-run")

    def identify(self, case: Case, paths: PathMap) -> Identity:
        """A test that stands among the product's code has no file of its own."""
        file = root_file(case.owner, paths) or file_on_stack(case, paths, TEST_FILE)
        return replace(super().identify(case, paths), file=file)

    def message(self, error: Error) -> str:
        return panic_message(error.stack)

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        return packages(checkout.paths).get(test.scope.partition("::")[0], checkout.subfolder)

    def command(self, target: Target) -> list[str]:
        if not (built := selection(target.test.scope)) or not _PLAIN_NAME.fullmatch(target.name):
            return []
        only = ["-E", f"test(={target.name})"]
        return [
            "cargo",
            "nextest",
            "run",
            "-p",
            target.test.scope.partition("::")[0],
            *built,
            *only,
        ]
