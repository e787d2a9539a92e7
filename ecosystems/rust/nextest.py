"""cargo-nextest."""

import posixpath
import re
import tomllib
from functools import lru_cache

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...schemas.run import Error, TestResult
from ..homes import file_on_stack
from ..reading.xml_cases import Case
from ..rewording import RewordingRunner
from ..runner import Identity, Target
from .language import panic_message

# A package alone is its library. With a name, but no kind, it is an integration test.
_BINARY = re.compile(
    r"(?P<package>\w[\w-]*)(?:::(?:(?P<kind>bin|bench|example)/)?(?P<target>\w[\w-]*))?"
)
_TEST_FILE = re.compile(r"(?:^|[/_])tests?(?:/|\.rs$)")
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
        found, binary = super().identify(case, paths), _BINARY.fullmatch(case.owner)
        if not binary or binary["kind"] or not binary["target"]:
            return replace(found, file=file_on_stack(case, paths, _TEST_FILE))
        folder = _packages(paths).get(binary["package"], "")
        files = (
            posixpath.join(folder, f"tests/{binary['target']}{end}") for end in (".rs", "/main.rs")
        )
        file = next((each for each in files if each in paths.files), "")
        return replace(found, file=file or file_on_stack(case, paths, _TEST_FILE))

    def message(self, error: Error) -> str:
        return panic_message(error.stack)

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        return _packages(checkout.paths).get(test.scope.partition("::")[0], checkout.subfolder)

    def command(self, target: Target) -> list[str]:
        binary = _BINARY.fullmatch(target.test.scope)
        if not binary or not _PLAIN_NAME.fullmatch(target.name):
            return []
        built = (
            [f"--{binary['kind'] or 'test'}", binary["target"]] if binary["target"] else ["--lib"]
        )
        only = ["-E", f"test(={target.name})"]
        return ["cargo", "nextest", "run", "-p", binary["package"], *built, *only]


@lru_cache(maxsize=4)
def _packages(paths: PathMap) -> dict[str, str]:
    """Return the folder of each package, by its name."""
    names = {each: _package_name(paths.read(each) or "") for each in paths.named("Cargo.toml")}
    return {name: posixpath.dirname(manifest) for manifest, name in names.items() if name}


def _package_name(manifest: str) -> str:
    """Return the name in a manifest. A workspace has none, and a template may not be TOML."""
    try:
        return str(tomllib.loads(manifest)["package"]["name"])
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return ""
