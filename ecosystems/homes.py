"""Finds the file and the folder that a test belongs to, where its report does not say."""

import posixpath
import re

from ..checkout.files import Checkout
from ..checkout.folders import folders_above
from ..checkout.paths import PathMap
from . import stacks
from .reading.xml_cases import Case

_TESTS = re.compile(r"(?:^|/)(?:spec|tests?)/")


def file_on_stack(case: Case, paths: PathMap, test_files: re.Pattern[str]) -> str:
    """The outermost test file among the frames of a case's failures."""
    text = "\n".join(
        child.text or "" for child in case.element if not child.tag.startswith("system")
    )
    own = (paths.place(frame.path) for frame in reversed(stacks.parse(text)) if not frame.library)
    return next(filter(test_files.search, own), "")


def nearest_with(checkout: Checkout, path: str, *names: str) -> str | None:
    """The nearest folder above a path that holds a file of one of these names."""
    for folder in folders_above(path):
        if any(posixpath.join(folder, name) in checkout.files for name in names):
            return folder
    return None


def home_of(checkout: Checkout, path: str, *names: str) -> str:
    """A test's project: the nearest folder with such a file, else above its tests, else ours."""
    if path not in checkout.files:
        return checkout.subfolder
    if (found := nearest_with(checkout, path, *names)) is not None:
        return found
    tests = _TESTS.search(path)
    return path[: tests.start()] if tests else checkout.subfolder
