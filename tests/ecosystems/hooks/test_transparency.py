"""Under the hooks, the tests give the same results and get the same variables as without them."""

import json
import os
import re
import resource
import shutil
import sys
from pathlib import Path

import pytest
from hooking import INSTALLED, PYTEST, bare, hooked, needs_runners
from toolchains import needs

from whyred.ecosystems.hooking import Hooks

pytestmark = pytest.mark.slow


JEST = "node_modules/.bin/jest"
ODD_NAMES = {"a.b": "dotted", "INPUT_MY-NAME": "hyphenated", "DYLD_LIBRARY_PATH": "/opt/lib"}
PATCHED = [
    "json.dumps",
    "json.dump",
    "os.getpid",
    "os.write",
    "os.open",
    "builtins.open",
]


@pytest.fixture
def node_project(project):
    (project.root / "node_modules").symlink_to(INSTALLED / "node_modules")
    project.write({"package.json": "{}"})
    return project


def without_times(text):
    return re.sub(r"\d+\.\d+s", "", text)


def test_a_test_that_patches_the_standard_library_keeps_its_result(project):
    tests = f"""
        import pytest

        @pytest.fixture(params={PATCHED})
        def patched(request, monkeypatch):
            name = request.param
            monkeypatch.setattr(name, (lambda: 42) if name == "os.getpid" else None)

        def test_green(patched): pass
        def test_red(patched): pytest.fail("no", pytrace=False)
    """
    project.write({"test_a.py": tests})
    alone, wrapped = bare(PYTEST), hooked(PYTEST)
    assert (wrapped.status, without_times(wrapped.output)) == (1, without_times(alone.output))
    assert wrapped.results == {
        f"test_{colour}[{name}]": status
        for colour, status in [("green", "passed"), ("red", "failed")]
        for name in PATCHED
    }


def test_a_full_disk_costs_the_report_and_not_the_result(project):
    tests = "import pytest\n@pytest.mark.parametrize('n', range(50))\ndef test_a(n): pass"
    project.write({"test_a.py": tests})
    wrapped = hooked(
        f"PYTHONDONTWRITEBYTECODE=1 {PYTEST}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert (wrapped.status, wrapped.tests) == (0, [])
    assert "50 passed" in wrapped.output
    assert "the hook for pytest stepped aside" in wrapped.output


def test_the_hook_steps_aside_for_a_pytest_that_is_too_old(project):
    start = "import _pytest; _pytest.__version__ = '6.2.5'; import pytest; exit(pytest.main())"
    project.write({"start.py": start, "test_a.py": "def test_a(): pass"})
    wrapped = hooked(PYTEST.replace("-m pytest", "start.py"))
    assert (wrapped.status, wrapped.tests) == (0, [])
    assert "stepped aside, so only the output is read: 6.2.5 is older than 7.0" in wrapped.output


@needs("node")
@pytest.mark.parametrize(("version", "why"), [("26.6.3", "older than"), ("99.0.0", "unknown way")])
def test_the_hook_steps_aside_for_a_jest_that_it_does_not_know(project, version, why):
    project.write(
        {
            "node_modules/jest/package.json": json.dumps({"version": version}),
            "node_modules/jest/bin/jest.js": "console.log(process.argv.slice(2).join(' '))",
        }
    )
    wrapped = hooked("node node_modules/jest/bin/jest.js --ci")
    assert wrapped.status == 0
    assert "--ci" in wrapped.output.splitlines()
    assert re.search(f"the hook for jest stepped aside.*{why}", wrapped.output)


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (
            "python3 -m pytest",
            {"test_a.py": "import os\ndef test_a(): os.spawnlp(0, 'bash', 'bash', 'dump.sh')"},
        ),
        pytest.param(
            JEST,
            {
                "a.test.js": "test('a', () => { require('child_process').execFileSync('bash', ['dump.sh']) })"
            },
            marks=needs_runners,
        ),
        pytest.param(
            "go test -count=1",
            {
                "go.mod": "module shop\n",
                "a_test.go": 'package shop\nimport ("os/exec"; "testing")\nfunc TestA(*testing.T) { exec.Command("bash", "dump.sh").Run() }',
            },
            marks=needs("go"),
        ),
    ],
    ids=["pytest", "jest", "go"],
)
def test_the_tests_get_the_variables_that_they_would_alone(
    node_project, monkeypatch, command, files
):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name, value in {**ODD_NAMES, "NODE_OPTIONS": "--no-warnings", "PYTHONPATH": "lib"}.items():
        monkeypatch.setenv(name, value)
    node_project.write({"dump.sh": "env -0 >variables", **files})

    def seen(run):
        assert run(command).status == 0
        pairs = (each.partition("=") for each in Path("variables").read_text().split("\0"))
        Path("variables").unlink()
        return {name: value for name, _, value in pairs if name not in ("_", "SHLVL")}

    alone = seen(bare)
    assert seen(hooked) == alone
    assert alone.items() >= ODD_NAMES.items()


def test_the_printed_command_keeps_every_variable_that_is_no_secret(project, monkeypatch):
    monkeypatch.setenv("AUTHOR", os.fsdecode(b"Ren\xe9"))
    project.write({"test_a.py": "def test_a(): assert 0"})
    (failure,) = hooked(f"AUTH_MODE=strict BYPASS_CACHE=1 LEVEL=3 {PYTEST}").failures
    assert failure.launch.environment == {"AUTH_MODE": "strict", "BYPASS_CACHE": "1", "LEVEL": "3"}


@needs_runners
def test_jest_reports_a_circular_error_and_keeps_the_projects_reporters(node_project):
    tests = """
        test('circles', () => { const error = new Error('refused'); error.self = error; throw error; });
        test('counts', () => expect(1n).toBe(2n));
        test('passes', () => {});
    """
    node_project.write(
        {
            "a.test.js": tests,
            "own.js": "module.exports = class { onRunComplete() { console.log('our own reporter') } }",
            "jest.config.js": "module.exports = { reporters: ['./own.js'] }",
        }
    )
    wrapped = hooked(f"{JEST} --runInBand")
    assert wrapped.results == {"circles": "failed", "counts": "failed", "passes": "passed"}
    assert (wrapped.status, wrapped.output) == (1, "our own reporter\n")


@needs("node")
def test_node_starts_under_its_permission_model(project):
    is_stable = bare("node --permission -e ''").status == 0
    flag = "--permission" if is_stable else "--experimental-permission"
    assert hooked(f"node {flag} -e ''").status == 0
    assert hooked(f"NODE_OPTIONS=\"$NODE_OPTIONS {flag}\" node -e ''").status == 0


@needs("node")
@pytest.mark.parametrize("command", ["node -p 1+1", "python3 -c 'print(1+1)'"])
def test_a_daemon_can_start_programs_once_the_hooks_are_gone(project, tmp_path, command):
    (folder := tmp_path / "work").mkdir()
    variables = Hooks(folder, project.root, os.environ).environment()
    shutil.rmtree(folder)
    assert bare(command, variables).output == "2\n"
