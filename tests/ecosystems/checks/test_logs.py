"""Which lines of a log are findings, and what they say about the command's steps."""

import pytest

from whyred.checkout.files import Checkout
from whyred.ecosystems.command import Invocation
from whyred.ecosystems.command.checks import with_checks
from whyred.ecosystems.command.gaps import gaps
from whyred.ecosystems.log import completed
from whyred.ecosystems.reading.printed import error_in
from whyred.schemas import run as schema

FILES = {
    "a.py": "",
    "tests/test_a.py": "",
    "package.json": '{"name": "all"}',
    **{f"packages/{each}/package.json": f'{{"name": "@shop/{each}"}}' for each in ("api", "web")},
    **{f"packages/{each}/src/a.ts": "" for each in ("api", "web")},
}
TSC = "src/a.ts(2,7): error TS2322: Wrong."
FLAKE8 = "a.py:1:1: F401 'os' imported but unused\n"
MYPY = "a.py:4: error: Wrong  [return-value]\nFound 1 error in 1 file (checked 1 source file)\n"


def run_of(status, output=""):
    errors = (schema.Error("assert 0", output),) if status == "failed" else ()
    test = schema.TestResult(
        "t", "tests/test_a.py", ("t",), schema.Status(status), "pytest", errors=errors
    )
    return [schema.Report("run 1", [test])]


@pytest.fixture
def read(project):
    """Returns the titles of the failures other than tests, and what is left unexplained."""
    project.write(FILES)
    checkout = Checkout(project.root)

    def titles_and_gaps(line, log, reports=(), status=1):
        log = log.replace("ROOT", str(checkout.root))
        invocation = Invocation(("sh", "-c", line), project.root, {}, log)
        reports = completed([*reports], status, log, checkout.paths)
        run = schema.TestRun(tuple(with_checks(reports, invocation, checkout)))
        titles = [test.title for each in run.reports for test in each.tests if not test.names]
        return titles, " ".join(each.detail for each in gaps(run, status, invocation, checkout))

    return titles_and_gaps


@pytest.mark.parametrize(
    ("line", "log"),
    [
        (
            "turbo lint",
            f"@shop/api:lint: ok\n@shop/web:lint: {TSC}\n ERROR  run failed: exited (1)",
        ),
        ("turbo lint", f"::group::@shop/web:lint\n{TSC}\n::endgroup::"),
        ("nx run-many -t lint", f"> nx run @shop/web:lint\n\n{TSC}"),
        ("pnpm -r lint", f"packages/web lint$ tsc\npackages/web lint: {TSC}"),
        ("npm run lint --workspaces", f"> @shop/api@1.0.0 lint\n> @shop/web@1.0.0 lint\n{TSC}"),
        ("make all", f"make[1]: Entering directory 'ROOT/packages/web'\n{TSC}"),
        (
            "tox",
            f"lint: commands[0] ROOT/packages/web> tsc\n{TSC}\n  lint: FAIL code 2 (1 seconds)",
        ),
        ("cd packages/web && tsc", f"\x1b[96m{TSC}\x1b[0m\r\n"),
    ],
)
def test_a_file_is_found_in_the_package_that_printed_it(read, line, log):
    assert read(line, log)[0] == ["tsc packages/web/src/a.ts:2"]


@pytest.mark.parametrize(
    "line", ["flake8 --exit-zero; mypy .", "flake8 || true; mypy .", "flake8 && mypy ."]
)
def test_what_a_step_printed_without_failing_the_command_is_no_finding(read, line):
    assert read(line, FLAKE8 + MYPY) == (["mypy a.py:4"], "")


def test_what_a_step_printed_before_the_tests_ran_is_no_finding(read):
    assert read("flake8 && pytest", FLAKE8, run_of("failed")) == ([], "")


@pytest.mark.parametrize("line", ["pytest", "tox", "pytest || s=1; ./lint || s=1; exit $s"])
def test_what_a_test_printed_is_no_finding(read, line):
    log = f"=== FAILURES ===\n{FLAKE8}tests/test_a.py:3: AssertionError\n1 failed in 0.1s\n"
    assert read(line, log, run_of("failed"))[0] == []
    assert read(line, MYPY, run_of("failed", MYPY))[0] == []


def test_a_finding_stands_beside_a_failed_test_and_both_explain_the_run(read):
    line = "pytest || s=1; mypy . || s=1; exit $s"
    assert read(line, f"1 failed in 0.1s\n{MYPY}", run_of("failed")) == (["mypy a.py:4"], "")


def test_the_steps_after_a_failed_check_never_ran(read):
    _, left = read("flake8 && mypy . && pytest", FLAKE8)
    assert left == "`mypy .`, `pytest` never ran, since `flake8` failed."


def test_any_other_tool_is_read_but_does_not_explain_its_step(read):
    log = "a.py:1:0: C0114: Missing docstring\na.py:2: warning: mild\n"
    titles, left = read("pylint a.py", log, status=16)
    assert (titles, "may have failed for more" in left) == (["pylint a.py:1"], True)


def test_an_error_besides_the_findings_is_kept(read):
    assert read("tox", f"{FLAKE8}sh: 1: mypy: not found\n")[0] == ["flake8 a.py:1", "test run"]


def test_a_tool_that_stopped_early_does_not_explain_the_run(read):
    log = (
        "a.py:1: error: Bad  [syntax]\nFound 1 error in 1 file (errors prevented further checking)"
    )
    assert "`mypy` may have more findings" in read("mypy .", log)[1]


def test_another_exit_status_is_not_explained_by_findings(read):
    assert "exit status 3" in read("mypy .", MYPY, status=3)[1]


def test_a_missing_program_is_named():
    assert error_in("building\nsh: 1: go: not found\n").message == "sh: 1: go: not found"


def test_the_findings_that_a_tool_held_back_are_counted(read):
    log = "a.py:1:1 lint/a ━━━\n\n  × No.\n\nDiagnostics not shown: 7.\n"
    assert read("biome lint", log)[1] == "`biome` has 7 more findings than it has shown."


def test_a_floor_is_that_of_the_runner_which_left_a_report(read):
    log = "FAIL Required test coverage of 90% not reached. Total coverage: 50.00%\n"
    _, left = read("pytest a && pytest b", log, run_of("passed"))
    assert left == "`pytest b` never ran, since `pytest a` failed."


def test_the_floor_of_nyc_explains_its_failure(read):
    log = "ERROR: Coverage for lines (50%) does not meet global threshold (90%)\n"
    assert read("nyc --check-coverage pytest", log, run_of("passed")) == (["nyc"], "")


TOX_LOG = f"""lint: commands[0]> flake8
{FLAKE8}lint: exit 1 (0.1 seconds) ROOT> flake8 pid=7
lint: commands[1]> mypy .
{MYPY}lint: exit 1 (0.1 seconds) ROOT> mypy . pid=8
  lint: FAIL code 1 (0.3=setup[0.1]+cmd[0.1,0.1] seconds)
  evaluation failed :( (0.4 seconds)
"""
TOX_INI = "[testenv:lint]\ncommands =\n  - flake8\n  mypy \\\n    .\n"
TOX_TOML = '[tool.tox.env.lint]\ncommands = [["-", "flake8"], ["mypy", "."], ["pyright"]]\n'
UNREAD = "`tox -e lint` may have failed for more than the findings in its output."


@pytest.mark.parametrize(
    ("files", "left"),
    [
        ({"tox.ini": TOX_INI}, ""),
        ({"tox.ini": f"{TOX_INI}  pyright\n"}, "`pyright` never ran, since `mypy .` failed."),
        ({"pyproject.toml": TOX_TOML}, "`pyright` never ran, since `mypy .` failed."),
        ({"tox.ini": f"{TOX_INI}  py39: pyright\n"}, UNREAD),
        ({"tox.ini": f"{TOX_INI}  {{[base]commands}}\n"}, UNREAD),
        ({"tox.ini": f"{TOX_INI}ignore_errors = true\n"}, UNREAD),
        ({}, UNREAD),
    ],
)
def test_the_steps_of_tox_are_known_where_its_settings_are_plain(project, read, files, left):
    project.write(files)
    titles, said = read("tox -e lint", TOX_LOG)
    assert (titles[-1], len(titles), said) == ("mypy a.py:4", 1 + (left == UNREAD), left)


def test_an_environment_of_tox_that_failed_before_its_commands_is_not_explained(project, read):
    project.write({"tox.ini": TOX_INI})
    log = TOX_LOG.replace("  evaluation", "  docs: FAIL code 1 (0.1 seconds)\n  evaluation")
    assert "may have failed for more" in read("tox", log)[1]


def test_the_files_that_oxfmt_lists_are_findings(read):
    log = "packages/web/src/a.ts (0ms)\n\nFormat issues found in above 1 files."
    titles, gap = read("oxfmt --check . && vitest run", log)
    assert titles == ["oxfmt packages/web/src/a.ts"]
    assert "`vitest run` never ran" in gap
