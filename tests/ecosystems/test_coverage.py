"""Each runner's hook records the lines of the source that each test runs."""

import os
import subprocess
from pathlib import Path

import pytest
from probing import variables
from project import ROOT
from toolchains import needs

from whyred.checkout.files import Checkout
from whyred.ecosystems.hooking import Hooks
from whyred.schemas.run import Launch, Status

INSTALLED = ROOT / "tests/runners/node_modules"
TYPED = """\
interface Parcel {
  weight: number;
}
export function fee(parcel: Parcel): number {
  if (parcel.weight > 10) {
    return 5;
  }
  return 2;
}
"""
PLAIN = "\n\n\nexports.fee = (parcel) => {\n" + TYPED.partition("number {\n")[2]
PYTHON = "\n\n\ndef fee(weight):\n    if weight > 10:\n        return 5\n\n    return 2\n"
SUITE = """
describe('Fees', () => {
  it('test_heavy', () => { fee({ weight: 11 }); });
  it('test_light', async () => { await 0; fee({ weight: 1 }); });
});
"""
IMPORT = "import { fee } from './fee';"
CASES = """\
import unittest
from fee import fee

class Fees(unittest.TestCase):
    def test_heavy(self):
        fee(11)

    def test_light(self):
        fee(1)
"""
IN_PYTHON = {"fee.py": PYTHON, "test_fee.py": CASES}
RUNS = {
    "python -m pytest": IN_PYTHON,
    "python -m unittest": IN_PYTHON,
    "node_modules/.bin/vitest run --globals": {"fee.ts": TYPED, "fee.test.ts": IMPORT + SUITE},
    "node_modules/.bin/jest": {
        "fee.js": PLAIN,
        "fee.test.js": "const { fee } = require('./fee');" + SUITE,
    },
    "node_modules/.bin/mocha --require tsx/cjs fee.test.ts": {
        "fee.ts": TYPED,
        "fee.test.ts": IMPORT + SUITE,
    },
    "node --import tsx --test fee.test.ts": {
        "fee.ts": TYPED,
        "fee.test.ts": f"import {{ describe, it }} from 'node:test'; {IMPORT}{SUITE}",
    },
}


@needs(INSTALLED)
@pytest.mark.parametrize("command", RUNS)
def test_each_test_has_its_own_lines(project, tmp_path_factory, command):
    root, (source, _) = project.root, RUNS[command]
    project.commit(files={"package.json": "{}"})
    for name, text in RUNS[command].items():
        Path(name).write_text(text)
    Path("node_modules").mkdir()
    for each in INSTALLED.iterdir():
        Path("node_modules", each.name).symlink_to(each)
    hooks = Hooks(tmp_path_factory.mktemp("hooks"), root, os.environ | variables())

    def run(tests, *covers):
        plan = hooks.plan(
            root, root, tests, Launch(), collects_all=False, watches=False, covers=covers
        )
        subprocess.run(command, shell=True, env=plan, check=True, capture_output=True)
        paths = Checkout(root).paths
        return [test for report in hooks.reports(paths, root, root) for test in report.tests]

    tests = run(run([]) if "unittest" in command else [], source)
    assert [each.status for each in tests] == [Status.PASSED] * 2
    records = hooks.coverage(root)
    ran = [{n for e in records if e.is_of(test) for n in e.lines.get(source, ())} for test in tests]
    assert [each - {4} for each in ran] == [{5, 6}, {5, 8}]
