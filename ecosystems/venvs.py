"""Makes an environment that holds a build of the change run the copy's code instead.

tox, nox and Hatch install such a build, and so does `pip install .` in an earlier step. Building
anew would need the network, so each experiment gets a mirror of that build: the same files under
the same names, each with the content that its source has in the copy. A file that the build left
out stays out, so a fault of packaging shows in experiments too. `whyred_imports.py` puts the mirror
on the import path.
"""

import csv
import os
import posixpath
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from filecmp import cmp
from itertools import takewhile
from pathlib import Path

from ..checkout.files import Checkout
from ..schemas.change import Role
from ..schemas.run import TestResult
from .roles import role_of

_CONFIGURATIONS = ("tox.ini", "tox.toml", "setup.cfg", "pyproject.toml", "noxfile.py")
_SITES = "lib/*/site-packages"
# These files only tell Python where things are. None holds code or data of the project.
SCAFFOLDING = re.compile(
    r"pyvenv\.cfg|bin/[^/]*|\.[^/]*|CACHEDIR\.TAG"
    r"|.*/site-packages/(?:_virtualenv\.(?:py|pth)|[^/]*\.dist-info/(?:entry_points\.txt|RECORD))"
)


class _Site:
    """One folder of installed packages, sorted by where they came from."""

    def __init__(self, folder: Path, checkout: Checkout, original: Path) -> None:
        self.folder = folder
        self.released: set[str] = set()  # by their paths from the folder, as are the next two
        self.built: set[str] = set()
        for notes in folder.glob("*.dist-info"):
            files = [*records_of(notes)]
            is_built = is_built_from_checkout(notes, files, checkout)
            (self.built if is_built else self.released).update(files)
        importable = (e for e in self.built if not re.match(r"\.\./|[^/]*\.dist-info/|.*\.pyc$", e))
        # Each has its source in the checkout, or nothing if the build made or changed it.
        self.sources = {e: _source_of(e, folder / e, checkout, original) for e in importable}

    @property
    def is_of_the_product(self) -> bool:
        return any(
            source and role_of(source) is Role.PRODUCT and (self.folder / name).stat().st_size
            for name, source in self.sources.items()
        )

    def place_for(self, source: str) -> str:
        """Where the build would put a file that the change has deleted, going by its neighbours."""
        homes: dict[str, str] = {}
        for installed, neighbour in filter(all, self.sources.items()):
            while posixpath.basename(installed) == posixpath.basename(neighbour) != "":
                installed, neighbour = posixpath.dirname(installed), posixpath.dirname(neighbour)
                homes[neighbour] = installed
        home = max((each for each in homes if source.startswith(f"{each}/")), key=len, default="")
        return home and posixpath.join(homes[home], source[len(home) + 1 :])


class Venvs:
    def __init__(
        self, checkout: Checkout, original: Path, copy: Path, mirrors: Path, own: Iterable[str] = ()
    ) -> None:
        """The environments were built from `original`. Their mirrors go into `mirrors`.

        `own` are those in which the user ran the tests, with no manager in between.
        """
        self._checkout, self._original = checkout, original
        self._copy, self._mirrors = copy, mirrors
        self._sites: dict[str, list[_Site]] = {}  # of each environment that has been mirrored
        self._source_of_mirrored: dict[str, str] = {}
        files = (path for name in _CONFIGURATIONS for path in checkout.paths.named(name))
        homes = {original / posixpath.dirname(each) for each in files}
        self.folders = _venvs_in(home / name for home in homes for name in (".tox", ".nox"))
        for venv in map(os.path.realpath, own):
            sites = (
                _Site(e, checkout, original) for e in Path(venv).glob(_SITES) if _has_a_build(e)
            )
            # A local wheel may also be another project's.
            if builds := [each for each in sites if each.is_of_the_product]:
                self._sites[venv] = builds

    def mirror(self, tests: Sequence[TestResult], edited: Collection[str]) -> str:
        """Mirror each build as the copy now is. Return the value that tells the hooks where."""
        if not all(each.launch and not each.venv for each in tests):
            self._find_managed(tests)
        shutil.rmtree(self._mirrors, ignore_errors=True)
        restored = [each for each in edited if each not in self._checkout.files]
        lines: list[str] = []
        for number, site in enumerate(self._with_builds()):
            # Under this name, a stack reads as it did in the first run.
            mirror = self._mirrors / str(number) / "site-packages"
            places = {place: each for each in restored if (place := site.place_for(each))}
            for name, source in (places | site.sources).items():
                target = self._copy / source if source else site.folder / name
                _link(mirror / name, target, self._copy)
                self._source_of_mirrored[str(mirror / name)] = source
            lines += [str(site.folder), str(mirror)]
        return "\n".join(lines)

    def _find_managed(self, tests: Sequence[TestResult]) -> None:
        prefixes = {each.launch.prefix for each in tests if each.launch and each.launch.prefix}
        self.folders |= _venvs_in(Path(each).parent for each in prefixes)
        for venv in self.folders - self._sites.keys():
            folders = Path(venv).glob(_SITES)
            self._sites[venv] = [_Site(each, self._checkout, self._original) for each in folders]

    def source_of(self, path: str) -> str:
        """The copy's file for which a mirrored one stands. Any other path stays as it is."""
        source = self._source_of_mirrored.get(path)
        return str(self._copy / source) if source else path

    def holds_change(self, path: str) -> bool | None:
        """Whether an installed file was made from the change. None where the records don't say."""
        for venv, sites in self._sites.items():
            if not path.startswith(f"{venv}/"):
                continue
            if venv not in self.folders:  # Any step may have written to the user's own.
                return any(os.path.relpath(path, e.folder) in e.sources for e in sites) or None
            if SCAFFOLDING.fullmatch(path.removeprefix(f"{venv}/")):
                return False
            for site in sites:
                name = os.path.relpath(path, site.folder)
                if name in site.built or name in site.released:
                    return name in site.built
        return None

    def stale_builds(self, edited: Iterable[str]) -> list[str]:
        """The builds that these edits may have changed, in a way that their mirrors can't show."""
        sites = self._with_builds()
        mirrored = {source for site in sites for source in site.sources.values()}
        if all(path in mirrored or role_of(path) is not Role.PRODUCT for path in edited):
            return []
        return [str(site.folder / min(site.sources).partition("/")[0]) for site in sites]

    def _with_builds(self) -> list[_Site]:
        return [site for sites in self._sites.values() for site in sites if site.sources]


def _venvs_in(parents: Iterable[Path]) -> set[str]:
    return {str(e.parent.resolve()) for parent in parents for e in parent.glob("*/pyvenv.cfg")}


def records_of(notes: Path) -> dict[str, str]:
    """Maps each file of an installed package to its digest, which may be empty."""
    rows = csv.reader(_text(notes / "RECORD").splitlines())
    return {row[0]: "".join(row[1:2]) for row in rows if row}


def is_local(notes: Path) -> bool:
    return '"file:' in _text(notes / "direct_url.json")


def _has_a_build(site: Path) -> bool:
    return any(is_local(each) and not _is_editable(each) for each in site.glob("*.dist-info"))


def _is_editable(notes: Path) -> bool:
    return bool(re.search(r'"editable": ?true', _text(notes / "direct_url.json")))


def is_built_from_checkout(notes: Path, files: Sequence[str], checkout: Checkout) -> bool:
    """An editable install is no build. A wheel that was found by its name leaves no address."""
    if _text(notes / "direct_url.json"):
        return is_local(notes) and not _is_editable(notes)
    shared = (e for e in files if e in checkout.files or f"src/{e}" in checkout.files)
    return any(each.endswith(".py") and role_of(each) is Role.PRODUCT for each in shared)


def _source_of(name: str, installed: Path, checkout: Checkout, original: Path) -> str:
    """The file of the checkout that has the same content, and the most similar path."""

    def likeness(path: str) -> tuple[int, bool, int]:
        pairs = zip(path.split("/")[::-1], name.split("/")[::-1], strict=False)
        return (
            len([*takewhile(lambda pair: pair[0] == pair[1], pairs)]),
            path in checkout.tracked,
            -len(path),
        )

    def namesakes() -> Iterator[str]:
        for path in sorted(checkout.paths.named(installed.name), key=likeness, reverse=True):
            with suppress(OSError):
                if cmp(installed, original / path, shallow=False):
                    yield path

    return next(namesakes(), "")


def _link(place: Path, target: Path, copy: Path) -> None:
    """A hard link keeps a module from finding the files beside its source. None leaves the copy."""
    if target.is_file():
        place.parent.mkdir(parents=True, exist_ok=True)
        if target.is_relative_to(copy) and target.resolve() == target:
            place.hardlink_to(target)
        else:
            place.symlink_to(target)


def _text(file: Path) -> str:
    return file.read_text("utf-8", errors="replace") if file.is_file() else ""
