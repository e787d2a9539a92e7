"""Bazel, whose test is a whole target where the target's own runner wrote no report."""

import re
from pathlib import Path

from msgspec.structs import replace

from ..checkout.paths import PathMap
from .reading.junit_errors import output_of
from .reading.xml_cases import Case
from .runner import Identity, Runner, Target

_LABEL = re.compile(r"^Executing tests from ((?:@@?[\w.+~-]*)?//\S+)$", re.MULTILINE)


class Bazel(Runner):
    name = "bazel"

    def signs(self, case: Case) -> bool:
        return "Generated test.log" in case.suites[-1].findtext("system-out", "")[:100]

    def identify(self, case: Case, paths: PathMap) -> Identity:
        label = _LABEL.search(output_of(case.suites[-1]))
        return replace(super().identify(case, paths), scope=label[1] if label else "")

    def final_report(self, report: Path) -> Path | None:
        is_attempt = report.parent.name == "test_attempts" and report.stem.startswith("attempt_")
        return report.parent.with_name("test.xml") if is_attempt else None

    def command(self, target: Target) -> list[str]:
        label = target.test.scope
        return ["bazel", "test", label, "--nocache_test_results"] if label else []
