"""Reads what a project asks for, from its manifests, requirements files and lock files."""

import ast
import configparser
import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from packaging.markers import Marker
from packaging.requirements import Requirement

from .environment import key_of, parse_requirement

_Table = dict[str, Any]
_LISTS = re.compile(
    r"(?:^|/)(?:[\w.-]*(?:requirements|constraints)[\w.-]*|requirements/[\w./-]+)\.(?:txt|in|lock)$"
)
_OPTION = re.compile(r"(--?[a-z-]+)[ =]*(\S*)")
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url")
_BUILDERS = ("setuptools", "hatch", "flit", "maturin", "poetry", "pdm", "uv")
_IDENTITY = (
    *("version", "scripts", "description", "readme", "authors", "maintainers", "keywords"),
    *("classifiers", "urls", "license", "license-files", "gui-scripts", "dynamic", "homepage"),
    *("repository", "documentation", "packages", "include", "exclude", "build", "build-backend"),
    *("package-dir", "package-data", "include-package-data", "py-modules", "zip-safe"),
    *("long-description", "long-description-content-type", "author", "author-email", "url"),
    *("maintainer", "maintainer-email", "project-urls", "python-requires", "setup-requires"),
)
_SETUP_KEYWORDS = ("install_requires", "extras_require", "tests_require")
_POETRY_RANGE = re.compile(r"(\^|~(?!=)|)\s*(\d[\w.*]*)")


@dataclass
class Manifest:
    groups: dict[str, list[Requirement]] = field(default_factory=dict[str, list[Requirement]])
    is_lock: bool = False  # It fixes versions, and does not say which packages are installed.
    indexes: list[str] = field(default_factory=list[str])
    links: list[str] = field(default_factory=list[str])  # folders or pages that list files
    homes: dict[str, str] = field(default_factory=dict[str, str])  # the index of some packages
    unreleased: object = None  # what else it has the installer do, such as to install a path
    packaging: object = None  # what else it says of the project's build, such as its plugins
    name: str = ""  # of the project
    identity: object = None  # what only the project's own installed files are made from
    pythons: object = None  # the versions of Python that it allows

    @property
    def rest(self) -> object:
        """This is all that bears on what gets installed, beside its requirements and identity."""
        return self.unreleased, self.packaging

    def add(self, group: str, lines: Iterable[object]) -> list[object]:
        """Returns the lines that name no release, such as paths and addresses."""
        found = [(e, parse_requirement(e) if isinstance(e, str) else None) for e in lines]
        self.groups.setdefault(group, []).extend(e for _, e in found if e and not e.url)
        return [line for line, each in found if not each or each.url]


def is_manifest(path: str) -> bool:
    return bool(_LISTS.search(path)) or posixpath.basename(path) in _READERS


def read(path: str, text: str, applies: Callable[[Marker | None], bool]) -> Manifest:
    """A file that can't be read asks for nothing, and all of it counts as unreleased."""
    try:
        found = _READERS.get(posixpath.basename(path), _requirements)(text)
    except (ValueError, TypeError, LookupError, AttributeError, SyntaxError, configparser.Error):
        return Manifest(unreleased=text)
    for group in found.groups.values():
        group[:] = [each for each in group if applies(each.marker)]
    return found


def _requirements(text: str) -> Manifest:
    found = Manifest()
    lines = (re.sub(r"(?:^|\s)#.*", "", e).strip() for e in text.replace("\\\n", " ").splitlines())
    found.unreleased = others = found.add("", (re.sub(r"\s--hash.*", "", e) for e in lines if e))
    options = [*filter(None, (_OPTION.match(str(each)) for each in others))]
    found.links = [each[2] for each in options if each[1] in ("-f", "--find-links")]
    found.indexes = [each[2] for each in options if each[1] in _INDEX_OPTIONS]
    return found


def _pyproject(text: str) -> Manifest:
    """It takes the requirements out of the tables, so that the packaging is what remains."""
    found, whole = Manifest(), tomllib.loads(text)
    project, tools = whole.get("project", {}), whole.get("tool", {})
    poetry, pdm, uv = (tools.get(each, {}) for each in ("poetry", "pdm", "uv"))
    tables = [poetry.pop(each, {}) for each in ("dependencies", "dev-dependencies")]
    tables += (each.get("dependencies", {}) for each in poetry.pop("group", {}).values())
    found.pythons = project.pop("requires-python", None), tables[0].pop("python", None)
    groups: _Table = {
        "": project.pop("dependencies", []),
        "uv": uv.pop("dev-dependencies", []),
        **{f"extra {k}": v for k, v in project.pop("optional-dependencies", {}).items()},
        **{f"group {k}": v for k, v in whole.get("dependency-groups", {}).items()},
        **{f"pdm {k}": v for k, v in pdm.pop("dev-dependencies", {}).items()},
        **{f"poetry {n}": [*_from_poetry(each)] for n, each in enumerate(tables)},
    }
    others = [line for name, lines in groups.items() for line in found.add(name, lines)]
    sources = (*poetry.get("source", ()), *pdm.get("source", ()), *uv.get("index", ()))
    found.indexes = [each["url"] for each in sources if "url" in each]
    found.name = project.get("name") or poetry.get("name", "")
    builders = [tools.get(each, {}) for each in _BUILDERS]
    found.identity = (
        [_identity_from(each) for each in (project, *builders)],
        whole.get("build-system"),
        tools.get("setuptools_scm"),
    )
    managers = [tools.get(each, {}) for each in ("uv", "pdm", "hatch")]
    found.unreleased = others, managers, sources
    found.packaging = project, builders
    return found


def _identity_from(table: _Table) -> _Table:
    """Takes those keys out of the table. Under `dynamic`, setuptools may find requirements."""
    kept = "dynamic" if "dependencies" in str(table.get("dynamic")) else ""
    keys = [key for key in table if key.replace("_", "-") in _IDENTITY and key != kept]
    return {key: table.pop(key) for key in keys}


def _from_poetry(table: _Table) -> Iterator[object]:
    for name, wanted in table.items():
        details: Any = {"version": wanted} if isinstance(wanted, str) else wanted
        if "version" not in details:
            yield name, details
            continue
        extras, versions = ",".join(details.get("extras", ())), details["version"].strip()
        yield f"{name}[{extras}]{_poetry_range(versions)}"


def _poetry_range(text: str) -> str:
    if not (found := _POETRY_RANGE.fullmatch(text)):
        return "" if text == "*" or "|" in text else text
    sign, version = found.groups()
    parts = version.split(".")
    fixed = next((n for n, each in enumerate(parts, 1) if each != "0"), len(parts))
    series = ".".join(parts[: fixed if sign == "^" else 2])
    return f">={version},=={series}.*" if sign else f"=={version}"


def _setup_cfg(text: str) -> Manifest:
    found, parser = Manifest(), configparser.RawConfigParser()
    parser.read_string(text)
    sections = {k: dict(v) for k, v in parser.items() if k.startswith(("options", "metadata"))}
    groups = {"": sections.get("options", {}).pop("install_requires", "")}
    groups |= sections.pop("options.extras_require", {})
    others = [found.add(k, filter(None, v.split("\n"))) for k, v in groups.items()]
    own = (
        sections.pop(e, {}) for e in ("metadata", "options.packages.find", "options.package_data")
    )
    found.identity = *own, _identity_from(sections.get("options", {}))
    found.unreleased, found.packaging = [line for each in others for line in each], sections
    return found


def _setup_py(text: str) -> Manifest:
    """It reads the lists under a keyword or a name for requirements, and runs nothing."""
    found, tree = Manifest(), ast.parse(text)
    for node in ast.walk(tree):
        match node:
            case ast.keyword(name, value) if name in _SETUP_KEYWORDS:
                pass
            case ast.Assign([ast.Name(name)], value) if re.search(r"(?i)req|dep|extra", name):
                pass
            case _:
                continue
        for n, each in enumerate(e for e in ast.walk(value) if isinstance(e, ast.List | ast.Tuple)):
            each.elts = [
                item
                for item in each.elts
                if not isinstance(item, ast.Constant) or found.add(f"{name} {n}", [item.value])
            ]
    for call in (e for e in ast.walk(tree) if isinstance(e, ast.Call)):
        if ast.unparse(call.func).endswith("setup"):
            rest = {each.arg or "": ast.dump(each.value) for each in call.keywords}
            found.identity = _identity_from(rest)
            call.keywords = [each for each in call.keywords if (each.arg or "") in rest]
    found.packaging = ast.dump(tree)
    return found


def _lock(text: str) -> Manifest:
    """The lock files of uv, Poetry and PDM all have a table for each package."""
    found, packages = Manifest(is_lock=True), tomllib.loads(text).get("package", [])
    names = [each["name"] for each in packages]
    unreleased: list[object] = []
    for each in packages:
        source: _Table = each.get("source", {})
        home = source.get("registry") or (source.get("type") == "legacy" and source["url"])
        if not home and (source or {"git", "path", "url"} & each.keys()):
            unreleased.append((each["name"], source, each.get("revision"), each.get("url")))
            continue
        marker = _marker_of(each) if names.count(each["name"]) > 1 else ""
        found.add("", [f"{each['name']}=={each['version']}{marker and f'; {marker}'}"])
        found.homes |= {key_of(each["name"]): home} if home else {}
    found.unreleased = unreleased
    return found


def _marker_of(package: _Table) -> str:
    """Says where this version is used, of a package that is locked in several."""
    markers: Any = package.get("resolution-markers") or package.get(
        "markers", package.get("marker")
    )
    cases: Any = [markers] if isinstance(markers, str) else markers or ()
    return " or ".join(f"({e})" for e in (cases.values() if hasattr(cases, "values") else cases))


def _pipenv_lock(text: str) -> Manifest:
    found, whole = Manifest(), json.loads(text or "{}")
    found.indexes = [each["url"] for each in whole.pop("_meta", {}).get("sources", ())]
    found.unreleased = [
        found.add(
            group,
            (
                f"{name}{each['version']}; {each.get('markers', '')}".rstrip("; ")
                if "version" in each
                else each
                for name, each in packages.items()
            ),
        )
        for group, packages in whole.items()
    ]
    return found


_READERS: dict[str, Callable[[str], Manifest]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup_cfg,
    "setup.py": _setup_py,
    "Pipfile.lock": _pipenv_lock,
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock"), _lock),
}
