"""Names the programs that hold a package's tests, as cargo-nextest does."""

import posixpath
import re
import tomllib
from functools import lru_cache

from ...checkout.paths import PathMap

# A package alone is its library. With a name, but no kind, it is an integration test.
_BINARY = re.compile(
    r"(?P<package>\w[\w-]*)(?:::(?:(?P<kind>bin|bench|example|doc)/)?(?P<target>\w[\w-]*))?"
)
TEST_FILE = re.compile(r"(?:^|[/_])tests?(?:/|\.rs$)")


def selection(binary: str) -> list[str]:
    """The flags with which cargo builds only this program of its package."""
    if not (found := _BINARY.fullmatch(binary)):
        return []
    if found["kind"] == "doc":
        return ["--doc"]
    return [f"--{found['kind'] or 'test'}", found["target"]] if found["target"] else ["--lib"]


def root_file(binary: str, paths: PathMap) -> str:
    """The file of an integration test. Other programs have none that is a test's."""
    found = _BINARY.fullmatch(binary)
    if not found or found["kind"] or not found["target"]:
        return ""
    stem = posixpath.join(packages(paths).get(found["package"], ""), "tests", found["target"])
    return next((each for each in (f"{stem}.rs", f"{stem}/main.rs") if each in paths.files), "")


def package_around(file: str, paths: PathMap) -> str:
    """The name of the innermost package that holds a file."""
    folders = packages(paths)
    around = (name for name in folders if file.startswith(posixpath.join(folders[name], "")))
    return max(around, key=lambda name: len(folders[name]), default="")


@lru_cache(maxsize=4)
def packages(paths: PathMap) -> dict[str, str]:
    """Return the folder of each package, by its name."""
    names = {each: _package_name(paths.read(each) or "") for each in paths.named("Cargo.toml")}
    return {name: posixpath.dirname(manifest) for manifest, name in names.items() if name}


def _package_name(manifest: str) -> str:
    """Return the name in a manifest. A workspace has none, and a template may not be TOML."""
    try:
        return str(tomllib.loads(manifest)["package"]["name"])
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return ""
