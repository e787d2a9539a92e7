"""Generates small projects whose tests the benchmark really runs."""

import sys
from pathlib import Path
from typing import NamedTuple

from releases import ROOT
from reports import commit_all

_NODE_MODULES = ROOT / "tests/runners/node_modules"
_PYTEST = [sys.executable, "-m", "pytest", "-q"]
_MODULES = 12
_BROKEN = 7


class Project(NamedTuple):
    folder: Path
    command: list[str]
    base: str = "HEAD~1"
    culprit: str | None = None  # the file that holds it, where that is known


def green(folder, files=30, tests=100):
    """Commits 3,000 trivial tests that pass."""
    source = "".join(f"def test_{n}():\n    assert {n} == {n}\n\n\n" for n in range(tests))
    _commit(folder, {f"tests/test_part{n}.py": source for n in range(files)})
    return Project(folder, _PYTEST)


def pytest(folder):
    _commit(folder, {"pytest.ini": "[pytest]\npythonpath = .\n"})
    module = "shop/part{n}.py", "def total(amount):\n    return {expression}\n"
    test = (
        "tests/test_part{n}.py",
        "from shop.part{n} import total\n\n\ndef test_total():\n    assert total(2) == 4\n",
    )
    return Project(folder, _PYTEST, culprit=_commit_a_fault(folder, module, test))


def vitest(folder):
    header = "import {{ expect, it }} from 'vitest'\nimport {{ total }} from '../src/part{n}.js'"
    return _javascript(folder, ["vitest", "run"], "module", "export const total", header)


def jest(folder):
    header = "const {{ total }} = require('../src/part{n}.js')"
    return _javascript(folder, ["jest"], "commonjs", "exports.total", header)


def _javascript(folder, runner, kind, export, header):
    if not _NODE_MODULES.exists():
        raise SystemExit("Vitest and Jest are not installed. Run `make runners`.")
    (folder / "node_modules").symlink_to(_NODE_MODULES.resolve())
    _commit(folder, {"package.json": f'{{"type": "{kind}"}}\n', ".gitignore": "node_modules\n"})
    module = "src/part{n}.js", export + " = (amount) => {{\n  return {expression}\n}}\n"
    test = (
        "tests/part{n}.test.js",
        header + "\n\nit('doubles', () => {{\n  expect(total(2)).toBe(4)\n}})\n",
    )
    return Project(folder, ["npx", *runner], culprit=_commit_a_fault(folder, module, test))


def _commit_a_fault(folder, module, test):
    """Commits modules with tests, and then a change to each that breaks one. Returns its path.

    `module` and `test` are each a pair of templates, for a file's path and for its text.
    """

    def files(template, expression, numbers=range(_MODULES)):
        path, text = template
        return {path.format(n=n): text.format(n=n, expression=expression) for n in numbers}

    _commit(folder, files(module, "amount + amount") | files(test, ""))
    broken = files(module, "amount * 3", [_BROKEN])
    _commit(folder, files(module, "amount * 2") | broken)
    return next(iter(broken))


def _commit(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text)
    commit_all(folder)
