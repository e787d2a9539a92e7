"""Node's own runner, `node --test`."""

from collections import defaultdict

from msgspec import json
from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import Launch, TestResult
from ..languages import language_of
from ..outline import Definition, Kind
from ..reading.xml_cases import Case
from ..runner import SCRIPT, Hooking, Identity, Runner, Target
from .npm import NpmRunner, file_argument, test_file, titles_pattern

_BY_NAME = "--test-name-pattern="


class NodeTest(NpmRunner):
    name = "node:test"
    steered_as = "node:test"
    in_script = r"node|tsx"
    settings = r"-r|--(?:import|require|(?:experimental-)?loader|env-file|conditions|test-timeout)"
    switches = r"--experimental-(?!test-coverage|loader)[\w-]+|--expose-gc|--test-force-exit"

    def resembles(self, case: Case) -> bool:
        root = case.suites[0]
        return case.owner == "test" and root.tag == "testsuites" and not root.attrib

    def identify(self, case: Case, paths: PathMap) -> Identity:
        """A Node that names the file is new enough to select a test by its groups too."""
        found = super().identify(case, paths)
        titles = (*(suite.get("name", "") for suite in case.suites[1:]), *found.names)
        names = tuple(title.replace("&quot;", '"') for title in titles)  # It escapes them twice.
        return replace(found, names=names, scope=" ".join(names[:-1]) if case.file else "")

    def is_started_by(self, words: list[str]) -> bool:
        return "--test" in words and super().is_started_by(words)

    def started_by(self, word: str, checkout: Checkout) -> list[str]:
        return ["npx", "tsx", "--test"] if word == "tsx" else ["node", "--test"]

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        if any(each[-1] != words[-1] or not each[-2].startswith(_BY_NAME) for each in earlier):
            return []
        return [*words[:-1], *(each[-2] for each in earlier), words[-1]]

    def command(self, target: Target) -> list[str]:
        test, name = target.test, target.name
        if SCRIPT.search(name) and (broken := target.checkout.paths.locate(name)):
            return [*self.start(target), "./" + broken.removeprefix(f"{target.launch.folder}/")]
        if not (file := file_argument(target)):
            return []
        by_name = [_BY_NAME + _pattern(test, target.checkout)] if name else []
        return [*self.start(target), *by_name, file]

    def hook(self, hooking: Hooking) -> dict[str, str]:
        """Lists the patterns that select the tests of each file. An empty one selects them all."""
        if not hooking.tests:
            return super().hook(hooking)
        patterns = defaultdict[str, list[str]](list)
        for test in (each for each in hooking.tests if each.runner in (self.name, Runner.name)):
            pattern = _pattern(test, hooking.original) if test.names else ""
            patterns[test.file and str(hooking.root / test.file)].append(pattern)
        (plan := hooking.home / "node-test-plan.json").write_bytes(json.encode(patterns))
        return super().hook(hooking) | {"WHYRED_HOOK_NODE_TEST_PLAN": str(plan)}


def _pattern(test: TestResult, checkout: Checkout) -> str:
    titles = _selectable(test, checkout)
    return f"^{titles_pattern(titles if test.scope else titles[-1:])}$"


def _selectable(test: TestResult, checkout: Checkout) -> tuple[str, ...]:
    """The titles down to the outermost that is no plain group: a subtest runs only in its test."""
    names, file = test.names, test_file(test, checkout)
    source = checkout.read(file)
    definitions = language_of(file).outline(file, source).definitions if source else []
    groups = {group.name for each in definitions for group in _groups_around(each)}
    return next((names[: n + 1] for n, name in enumerate(names) if name not in groups), names)


def _groups_around(definition: Definition) -> list[Definition]:
    owner = definition.owner
    return [owner] * (owner.kind is Kind.CLASS) + _groups_around(owner) if owner else []
