"""Narrows a suite of unittest's to the tests of an experiment's plan."""

from __future__ import annotations

import os
import re
import sys
from fnmatch import fnmatch

from whyred_watch import file_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from whyred_plan import Plan

FAILED_IMPORT = "unittest.loader._FailedTest"
FIXTURE = re.compile(r"(?:setUp|tearDown)(?:Class|Module) \((.+)\)$")  # the id of its error
_NO_CLASS = re.compile(r"(?:doctest|unittest\.(?:suite|case))\.\w+$")
_FRAME = re.compile(r'^ *File "([^<"][^"]*)"', re.MULTILINE)


class Selection:
    """The planned tests, by unittest's own ids. Until it is closed, discovery skips other files."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._by_id: dict[str, list[tuple[int, Any]]] = {}  # Subtests stand under their test.
        self._groups: list[tuple[int, Any]] = []  # errors of a fixture or of an import
        for turn, planned in enumerate(plan.tests):
            label = planned["label"] = _label(planned["id"])
            if FIXTURE.match(label) or not planned["names"]:
                self._groups.append((turn, planned))
            else:
                self._by_id.setdefault(label.partition(" ")[0], []).append((turn, planned))
        self.files: set[str] = set()  # of the planned tests that were found
        self._loader: Any = sys.modules["unittest.loader"].TestLoader
        self._find = find = self._loader._find_test_path

        def find_if_planned(
            loader: Any, path: str, pattern: str, *more: Any, **options: Any
        ) -> Any:
            # Where discovery would not load a test's file, some other file must bring the test in.
            is_direct = all(fnmatch(os.path.basename(each), pattern) for each in plan.files)
            if is_direct and "site-packages" not in path and not plan.loads(path):
                return None, False
            return find(loader, path, pattern, *more, **options)

        self._loader._find_test_path = find_if_planned

    def close(self) -> None:
        self._loader._find_test_path = self._find

    def narrow(self, suite: Any) -> int | None:
        """Keep the planned tests, in their order and in their suites. Return the first's turn."""
        if not hasattr(suite, "_tests"):
            return self._turn(suite)
        turns = [(self.narrow(each), n, each) for n, each in enumerate(suite._tests) if each]
        kept = sorted((turn, n, each) for turn, n, each in turns if turn is not None)
        suite._tests[:] = [each for _, _, each in kept]
        return kept[0][0] if kept else None

    def subtests_of(self, test: Any) -> dict[str, Any]:
        """The planned subtests of a test, by what their ids add to the test's."""
        own = id_of(test)
        labels = ((planned["label"], planned) for _, planned in self._matches(test))
        return {label[len(own) :]: planned for label, planned in labels if label != own}

    def groups_of(self, test: Any) -> list[Any]:
        """The planned errors that would have kept this test from running, or would follow it."""
        return [planned for _, planned in self._groups if _holds(planned, test)]

    def _matches(self, test: Any) -> list[tuple[int, Any]]:
        own = id_of(test)
        return [
            (turn, planned)
            for turn, planned in self._by_id.get(own.partition(" ")[0], ())
            if (planned["label"] + " ").startswith(own + " ")
            and not _is_namesake(planned["file"], source_of(test))
        ]

    def _turn(self, test: Any) -> int | None:
        found = self._matches(test) + [each for each in self._groups if _holds(each[1], test)]
        if id_of(test).startswith(FAILED_IMPORT):
            file = source_of(test)
            found += [each for each in enumerate(self.plan.tests) if _is_in(each[1]["file"], file)]
        self.files.update(planned["file"] for _, planned in found)
        return min((turn for turn, _ in found), default=None)


def cases_in(suite: Any) -> Iterator[Any]:
    for each in getattr(suite, "_tests", ()):
        yield from cases_in(each) if hasattr(each, "_tests") else [each]


def id_of(test: Any) -> str:
    name: str = test.id()
    return name[len("__main__.") :] if name.startswith("__main__.") else name


def source_of(test: Any) -> str:
    """The file that defines a test, or whose fixture or import failed."""
    name: str = test.id()
    fixture = FIXTURE.match(name)
    if name.startswith(FAILED_IMPORT):
        loader = os.path.dirname(file_of(sys.modules["unittest"]))
        frames = (e for e in _FRAME.findall(str(test._exception)) if not e.startswith(loader))
        file = next(frames, "") or file_of(sys.modules.get(test._testMethodName))
    elif fixture:
        module = fixture.group(1)
        while module and module not in sys.modules:
            module = module.rpartition(".")[0]
        file = file_of(sys.modules.get(module))
    elif hasattr(test, "_dt_test"):
        file = test._dt_test.filename or ""
    else:
        file = file_of(sys.modules.get(getattr(test, "_testFunc", test).__module__))
    return file and os.path.abspath(file)


def _label(reported_id: str) -> str:
    """Turn the id under which whyred reports a test into unittest's."""
    head, space, rest = re.sub(r" #\d+$", "", reported_id).partition(" ")
    return (
        ".".join(each for each in head.split("::")[-2:] if not _NO_CLASS.match(each)) + space + rest
    )


def _holds(group: Any, test: Any) -> bool:
    fixture = FIXTURE.match(group["label"])
    if fixture:
        return test.id().startswith(fixture.group(1) + ".")
    return _is_in(source_of(test), group["file"])


def _is_in(file: str, module: str) -> bool:
    """Whether a file is a module's own, or lies in that package."""
    if os.path.basename(module) == "__init__.py":
        return file.startswith(os.path.join(os.path.dirname(module), ""))
    return os.path.exists(file) and os.path.exists(module) and os.path.samefile(file, module)


def _is_namesake(planned: str, file: str) -> bool:
    """Two projects of one repository may each have a test with the same id."""
    is_alike = os.path.basename(planned) == os.path.basename(file) and os.path.exists(planned)
    return is_alike and "site-packages" not in file and not _is_in(file, planned)
