"""What a failed runner leaves unexplained in the command around it. Nothing is run here."""

import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyred.checkout.files import Checkout
from whyred.ecosystems.command import Invocation
from whyred.ecosystems.command.gaps import gaps
from whyred.ecosystems.command.steps import roles
from whyred.ecosystems.command.unfolding import unfold
from whyred.schemas import run

MAKEFILE = """
PYTHON ?= python3
ifeq ($(OS),Windows_NT)
FLAGS := -q
endif
.PHONY: test lint
test:
\t@$(PYTHON) -m pytest $(FLAGS) \\
\t  tests
lint:
\truff check .
lint-first: lint test
lint-last: test lint
tidy:
\t-ruff check .
\tpytest
\t@echo done
nested:
\t$(MAKE) test
\tmypy
looping:
\tfor d in a b; do pytest $$d; done
itself:
\t$(MAKE) itself
"""
SCRIPTS = {
    "test": "cross-env TZ=UTC vitest run",
    "lint": "eslint .",
    "ci": "npm run lint && npm test",
    "preunit": "tsc",
    "unit": "jest",
    "e2e": "playwright test",
    "poste2e": "size-limit",
    "cover": "jest --coverage --bail",
}
NYC_FLOOR = {".nycrc": '{"check-coverage": true}'}
FILES = {
    "Makefile": MAKEFILE,
    "package.json": json.dumps({"scripts": SCRIPTS}),
    "web/package.json": json.dumps({"scripts": {"test": "vitest run && tsc"}}),
    "ci/one.sh": '#!/bin/bash -e\ncd "$(dirname "$0")/.."  # the root\nmake lint\nexec pytest "$@"',
    "ci/two.sh": "#!/bin/sh\nset -eu\npytest unit\npytest slow\n",
    "ci/saved.sh": "status=0\nmypy || status=1\npytest || status=$?\nexit $status\n",
    "ci/unit.py": "import pytest\npytest.main()\n",
    "manage.py": "print('migrated')\n",
}


@pytest.fixture
def left_open(tmp_path):
    """Gives the gaps of a command whose runner left these reports: F is red, and P is green."""

    def find(command, runner="pytest", reports="F", status=1, log="", files=None, **variables):
        for path, text in (FILES | (files or {})).items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(text)
        statuses = {"F": run.Status.FAILED, "P": run.Status.PASSED}
        tests = [run.TestResult("a", "a", ("a",), statuses[each], runner) for each in reports]
        ran = run.TestRun(tuple(run.Report("run", [test]) for test in tests))
        invocation = Invocation(("sh", "-c", command), tmp_path, variables, log)
        return " ".join(gap.detail for gap in gaps(ran, status, invocation, Checkout(tmp_path)))

    return find


def in_action(script):
    return f"bash --noprofile --norc -eo pipefail -c {shlex.quote(script)}"


@pytest.mark.parametrize(
    "command",
    [
        "pytest",
        "A='b c' env -u X .venv/bin/python -X dev -m pytest -k 'a or b' 2>&1",
        "timeout -k 5 10m xvfb-run -a -s '-screen 0' uv run --extra dev coverage run -m pytest",
        "poetry run pytest && echo done",
        in_action("pytest"),
        in_action("pip install pytest\npython manage.py migrate\npytest | tee log\n"),
        "ruff check . && mypy && pytest",
        "mypy; pytest",
        "set -e; mypy || true; (cd web && pytest)",
        "pytest || { docker logs db; exit 1; }",
        "server & pytest",
        ". .venv/bin/activate && pytest",
        "ci/one.sh -q",
    ],
)
def test_a_failed_runner_explains_a_command_in_which_all_else_has_passed(left_open, command):
    assert left_open(command) == ""


@pytest.mark.parametrize(
    ("command", "more"),
    [
        ("pytest | tee log", {"status": 0}),
        ("pytest || exit 3", {"status": 3}),
        ("pytest || pytest --lf", {"reports": "FF"}),
        ("sh ci/two.sh", {"reports": "PF"}),
        *(
            (f"make {goal}", {"status": 2})
            for goal in ("", "test", "-k test", "lint-first", "tidy")
        ),
        *((each, {"runner": "vitest"}) for each in ("npm test", "npm run -s ci", "pnpm test")),
        *((each, {"runner": "jest"}) for each in ("yarn unit", "yarn jest", "pnpm exec jest")),
        ("npx nyc -r lcov --reporter=text npm test", {"runner": "vitest"}),
        ("c8 --100 mocha", {"runner": "mocha", "log": "All files | 100 |"}),
        ("npm ci && npx --no-install jest@30", {"runner": "jest"}),
        ("node --expose-gc node_modules/jest/bin/jest.js", {"runner": "jest"}),
        ("go vet ./... && go test ./...", {"runner": "go", "reports": "PF"}),
        ("./mvnw -B clean test", {"runner": "jvm", "reports": "FP"}),
        ("./gradlew :app:test --tests Cart --console plain", {"runner": "jvm"}),
    ],
)
def test_the_usual_commands_are_explained(left_open, command, more):
    assert left_open(command, **more) == ""


@pytest.mark.parametrize(
    ("command", "more", "said"),
    [
        ("pytest && mypy && twine check", {}, "`mypy`, `twine check` never ran"),
        (in_action("coverage run -m pytest\ncoverage report"), {}, "`coverage report` never ran"),
        ("pytest || exit 1; mypy", {}, "`mypy` never ran"),
        ("ci/two.sh", {}, "`pytest slow` never ran, since `pytest unit` failed"),
        ("make lint-last", {"status": 2}, "`ruff check .` never ran"),
        ("make nested", {"status": 2}, "`mypy` never ran"),
        ("npm run e2e", {"runner": "playwright"}, "`size-limit` never ran"),
        ("npm --prefix web test", {"runner": "vitest"}, "`tsc` never ran"),
        ("cd web && yarn test", {"runner": "vitest"}, "`tsc` never ran"),
        ("go test ./a && go test ./b", {"runner": "go", "reports": "PF"}, "`go test ./b` never"),
        ("pytest; mypy", {}, "`mypy` may have failed"),
        ("sh ci/saved.sh", {}, "`mypy` may have failed"),
        ("{ mypy || s=1; }; pytest; exit $s", {}, "`mypy` may have failed"),
        (in_action("pytest | grep -v slow"), {}, "`grep -v slow` may have failed"),
        ("make -k lint-first", {"status": 2}, "`ruff check .` may have failed"),
        ("make -j 4 lint-first", {"status": 2}, "`ruff check .` may have failed"),
        ("make lint-first", {"status": 2, "MAKEFLAGS": "-k"}, "`ruff check .` may have failed"),
        ("MAKEFLAGS=-k make lint-first", {"status": 2}, "`ruff check .` may have failed"),
        ("pytest", {"status": 10}, "exit status 10"),
        ("make test", {"status": 2, "log": "make: *** [Makefile:7: test] Error 139"}, "`make`"),
        ("make looping", {"status": 2}, "can't tell what `make looping` runs"),
        ("make itself", {"status": 2}, "can't tell"),
        ("tox", {}, "can't tell what `tox` runs"),
        ("nyc mocha", {"runner": "mocha", "files": NYC_FLOOR}, "`nyc mocha` may have failed"),
        ("c8 mocha --bail", {"runner": "mocha"}, "is set to stop"),
        ("mystery", {}, "can't tell what `mystery` runs"),
        ("python ci/unit.py && pytest", {}, "can't tell what `python ci/unit.py` runs"),
        ("if true; then pytest; fi", {}, "can't tell"),
        ("trap 'exit 1' EXIT; pytest", {}, "can't tell"),
        ("npm test --workspaces", {"runner": "vitest"}, "can't tell"),
        ("pnpm -r test", {"runner": "vitest"}, "can't tell"),
    ],
)
def test_what_else_failed_or_never_ran_is_named(left_open, command, more, said):
    assert said in left_open(command, **more)


FLOOR = {"vitest.config.ts": "export default {test: {coverage: {thresholds: {lines: 90}}}}"}
MODULES = {"pom.xml": "<modules><module>a</module></modules>"}
PROJECTS = {"settings.gradle": "include 'a', 'b'"}


@pytest.mark.parametrize(
    ("command", "runner", "log", "files", "said"),
    [
        ("vitest --coverage", "vitest", "", FLOOR, "floor"),
        ("vitest --coverage", "vitest", " % Coverage report from v8", FLOOR, ""),
        ("vitest", "vitest", "", FLOOR, ""),
        ("pytest --cov > log", "pytest", "", {".coveragerc": "fail_under = 9"}, "floor"),
        ("pytest", "pytest", "", {".coveragerc": "fail_under = 9"}, ""),
        ("go test", "go", "tests passed, but coverage is below 80%", {}, "floor"),
        ("npm test -- --bail 1", "vitest", "", {}, "stop"),
        ("jest", "jest", "", {"jest.config.js": "module.exports = {bail: 1}"}, "stop"),
        ("jest", "jest", "", {"jest.config.js": "// bail: 1\nmodule.exports = {bail: 0}"}, ""),
        ("playwright test -x", "playwright", "  1 failed\n  2 did not run\n", {}, "unrun"),
        ("go test -failfast", "go", "", {}, "stop"),
        ("mvn test", "jvm", "Reactor Summary\n[INFO] b .... SKIPPED\n", MODULES, "skipped"),
        ("mvn test", "jvm", "Reactor Summary\n[INFO] b .... FAILURE\n", MODULES, ""),
        ("mvn -q test", "jvm", "", MODULES, "skipped"),
        ("mvn verify", "jvm", "", {}, "after its tests"),
        ("gradle test", "jvm", "", PROJECTS, "--continue"),
        ("gradle test --continue", "jvm", "", PROJECTS, ""),
        ("gradle check --continue", "jvm", "", {}, "after its tests"),
        ("gradle test", "jvm", "Execution failed for task ':b:compileJava'.", {}, "outside"),
        ("cargo nextest run", "nextest", "", {}, "stop"),
    ],
)
def test_a_runner_may_stop_early_or_fail_for_more(left_open, command, runner, log, files, said):
    found = left_open(command, runner, log=log, files=files)
    assert said in found if said else found == ""


PIECES = ["pytest", "make", "npm", "sh", "-c", "exit", "1", "cd", "set", "-e", "env", "run", "a=b"]
PIECES += [
    "&&",
    "||",
    "|",
    ";",
    "&",
    "(",
    ")",
    "{",
    "}",
    "\n",
    "'",
    '"',
    '""',
    "$(",
    "\\",
    "<<",
    "$@",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_unfolds_into_steps_that_need_only_earlier_ones(tmp_path, pieces):
    invocation = Invocation(("sh", "-c", " ".join(pieces)), tmp_path, {}, "")
    earlier = set()
    for role in roles(unfold(invocation, Checkout(tmp_path))):
        assert role.needs <= earlier
        earlier.add(role.step)
