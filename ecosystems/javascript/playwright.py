"""Playwright."""

import posixpath
import re
from textwrap import dedent
from xml.etree.ElementTree import Element

from ...checkout.paths import PathMap
from ...schemas.run import TITLE_SEPARATOR, Error, Launch, TestResult
from ..reading.junit_errors import FINAL, body_of, by_attempt
from ..reading.results import as_attempts, as_namesakes, error_from, identify
from ..reading.xml_cases import Case
from ..runner import SCRIPT, Identity, Target, with_earlier_titles
from .npm import NpmRunner, titles_pattern

_HEADING = re.compile(r"^ *(?:Retry #\d+ ─*|(?:\[.*\] › )?\S+:\d+:\d+ › .*)$", re.MULTILINE)
_SOUGHT = re.compile(
    r"(?:Locator: +|waiting for )((?:getBy|locator).*)|Unable to find [^:\n]{0,80}: (.+)"
)
_LOCATOR_SYNTAX = re.compile(
    r"getByRole\('\w+'|getBy\w+|locator|\b(?:name|exact|hasText): (?:true)?"
    r"|\.(?:first|last|nth|filter)\("
)


class Playwright(NpmRunner):
    name = "playwright"
    steered_as = "Playwright"
    drives_a_server = True
    retrying_comparison = r"expect\((?:locator|page)\)"
    config_files = r"playwright\.config\.\w+"
    stale_snapshot = (
        r"\.(?:toHaveScreenshot|toMatch(?:Aria)?Snapshot)\((?!(?s:.*)(?:Timeout|not found))"
        r"|A snapshot doesn't exist at|(?:Screenshot|Snapshot) comparison failed"
    )
    updates_snapshots = "--update-snapshots"
    program = ("playwright", "test")
    in_script = r"(?:.*/)?playwright"
    settings = r"-c|--(?:config|timeout|tsconfig)"

    def signs(self, case: Case) -> bool:
        has_ids = "id" in case.suites[0].attrib and "hostname" in case.suites[-1].attrib
        return has_ids and bool(SCRIPT.search(case.owner))

    def identify(self, case: Case, paths: PathMap) -> Identity:
        if not SCRIPT.search(case.owner):
            return super().identify(case, paths)
        file, project = paths.place(case.owner), case.suites[-1].get("hostname", "")
        names = () if case.name == case.owner else tuple(case.name.split(TITLE_SEPARATOR))
        test_id = identify(case.owner.replace("\\", "/"), names, project)
        return Identity(test_id, file, names, project, worker=file)

    def errors(self, failures: list[Element]) -> tuple[Error, ...]:
        """The body has every attempt, each under a heading, and the `message` only the title."""
        body = "\n".join(body_of(element) for element in failures if element.tag in FINAL)
        attempts = [dedent(text) for text in _HEADING.split(body) if text.strip()]
        return tuple(map(error_from, attempts)) or by_attempt(failures, trust_message=False)

    def fold(self, found: list[tuple[TestResult, Element]]) -> list[TestResult]:
        """Each repeat of `--repeat-each` is a suite of its own."""
        named = self.repeats([test for test, _ in found if test.names])
        return named + as_namesakes([test for test, _ in found if not test.names])

    def repeats(self, tests: list[TestResult]) -> list[TestResult]:
        return as_attempts(tests, ordered=False)

    def sought(self, error: str) -> str:
        searched = any(word in error for word in ("Locator", "waiting for", "Unable to find"))
        found = searched and _SOUGHT.search(error)
        return _LOCATOR_SYNTAX.sub("", found[1] or found[2]).strip("(), {}") if found else ""

    def is_started_by(self, words: list[str]) -> bool:
        return "test" in words and super().is_started_by(words)

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        """Tests share a process only in one worker, and so in one project."""
        if not earlier:
            return words
        project = [word for word in words if word.startswith("--project=")]
        own, *others = ([w for w in each if w not in project] for each in (words, *earlier))
        widened = with_earlier_titles(own, others)
        return widened and [*widened, *project, "--workers=1"]

    def command(self, target: Target) -> list[str]:
        """It seeks the pattern in the project, the file and the titles, each with its tags."""
        test, file = target.test, target.file
        if not file:
            return []
        tags = r"( @\S+)*" * _may_have_tags(target)
        titles = titles_pattern([posixpath.basename(file), *test.names], f"{tags} ")
        return [
            *self.start(target),
            re.sub(r"[\[\]()+$]", r"\\\g<0>", file),
            *["-g", f"[ /]{titles}{tags}$"] * bool(target.name),
            *[f"--project={test.scope}"] * bool(test.scope),
        ]


def _may_have_tags(target: Target) -> bool:
    checkout = target.checkout
    configs = (file for file in checkout.paths.containing("playwright") if ".config." in file)
    texts = map(checkout.read, (target.test.file, *configs))
    return any(text is None or re.search(r"\btag\b|[\"'`]@\w+[\"'`]", text) for text in texts)
