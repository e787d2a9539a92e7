"""Experiments change nothing outside their copy, and nothing outside it misleads them."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from loopback import Loopback, Response
from postgresql import running_server
from probing import answers, change, culprits, probe, variables
from project import SHOP, process
from toolchains import needs

pytestmark = pytest.mark.slow


PYTEST = "python -m pytest -q"
SLIP = {"shop/prices.py": (">=", ">")}
CULPRIT = ["shop/prices.py:2"]

# Drops every capability, and refuses `unshare` and any `clone` that asks for a user namespace.
UNPRIVILEGED = """
    import ctypes, os, struct, subprocess
    libc = ctypes.CDLL(None)
    def prctl(*arguments):
        return libc.prctl(*map(ctypes.c_ulong, [*arguments, 0, 0, 0][:5]))
    for capability in range(64):
        prctl(24, capability)
    assert libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24)) == prctl(38, 1) == 0
    unshare, clone = (272, 56) if os.uname().machine == "x86_64" else (97, 220)
    steps = [
        (0x20, 0, 0, 0), (0x15, 0, 1, 435), (6, 0, 0, 0x50026),
        (0x15, 1, 0, unshare), (0x15, 0, 3, clone),
        (0x20, 0, 0, 16), (0x45, 0, 1, 0x10000000), (6, 0, 0, 0x50001), (6, 0, 0, 0x7FFF0000),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *each) for each in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    assert prctl(22, 2, ctypes.addressof(program)) == 0
    assert subprocess.run(["unshare", "--user", "true"], capture_output=True).returncode
    assert subprocess.run(["grep", "-q", "CapEff:.0*$", "/proc/self/status"]).returncode == 0
"""
NO_CONFINEMENT = "import whyred.sandbox.processes as p; p.why_unconfined = lambda: 'this is a test'"


class Answering(Loopback):
    def respond(self, request):
        return Response({"total": 20})


def tolerant(statement):
    """A `conftest.py` that tries something, and carries on if it can't."""
    return f"import contextlib, pathlib, sqlite3\nwith contextlib.suppress(Exception):\n    {statement}\n"


@pytest.mark.parametrize("options", [[], ["--probe-allow", "all"]])
def test_a_step_after_the_tests_never_runs(project, tmp_path, options):
    recipe = f"ci:\n\t{PYTEST}\n\ttouch {tmp_path}/published\n"
    change(project, SHOP | {"Makefile": recipe}, SLIP)
    assert culprits(probe("make ci", *options).failure) == CULPRIT
    assert not (tmp_path / "published").exists()


@pytest.mark.parametrize("command", ["make ci", "sh ci.sh"])
def test_a_step_after_a_check_that_no_hook_steers_never_runs_either(project, command):
    check, publish = "grep -q '>=' shop/prices.py", "echo published >>$$SPOOL"
    scripts = {
        "Makefile": f"ci:\n\t{check}\n\t{publish}\n",
        "ci.sh": f"{check} || exit 3\n{publish.replace('$$', '$')}\n",
    }
    change(project, SHOP | scripts, SLIP)
    assert culprits(probe(command).failure) == CULPRIT
    assert not Path(variables()["SPOOL"]).exists()


def test_without_privileges_or_user_namespaces_it_proves_a_fault_and_harms_nothing(
    project, tmp_path
):
    """The first run alone may touch the database, the report and the checkout."""
    database, report = tmp_path / "dev.db", tmp_path / "junit.xml"
    with closing(sqlite3.connect(database)) as opened:
        opened.execute("create table runs (n)")
    insert = f"sqlite3.connect('{database}', isolation_level=None).execute('insert into runs values (1)')"
    append = f"open('{project.root}/runs.txt', 'a').write('run')"
    conftest = tolerant(insert) + tolerant(append)
    change(project, SHOP | {"conftest.py": conftest, "runs.txt": ""}, SLIP)
    result = probe(f"{PYTEST} --junitxml={report}", prelude=UNPRIVILEGED)
    with closing(sqlite3.connect(database)) as opened:
        rows = opened.execute("select * from runs").fetchall()
    assert (culprits(result.failure), rows, Path("runs.txt").read_text()) == (
        CULPRIT,
        [(1,)],
        "run",
    )
    assert 'failures="1"' in report.read_text()


@needs("npm")
def test_a_client_that_is_generated_among_the_installed_packages_stays_the_changes(project):
    generate = "require('fs').copyFileSync('fields.json', 'node_modules/client/index.json')"
    check = "require('assert').equal(require('client').length, 1)"
    scripts = {"scripts": {"test": "node generate.js && node check.js"}}
    base = {"package.json": json.dumps(scripts), "generate.js": generate, "check.js": check}
    change(project, base | {"fields.json": '["id"]\n'}, {"fields.json": '["id", "note"]\n'})
    project.write({"node_modules/client/index.json": "[]"})
    assert culprits(probe("npm test").failure) == ["fields.json:1"]
    assert "note" in Path("node_modules/client/index.json").read_text()


def test_a_server_that_may_hold_the_change_never_acquits_it_even_where_it_is_allowed(project):
    with Answering() as server:
        tests = f"""
            import json, urllib.request, shop.cart
            def test_total():
                assert json.load(urllib.request.urlopen("{server.url}"))["total"] == 15
        """
        change(project, SHOP | {"tests/test_cart.py": tests}, SLIP)
        place = f"localhost:{server.url.rpartition(':')[2]}"
        refused = probe(PYTEST).failure
        assert (len(server.requests), refused["mine"], refused["proof"]["needs"]) == (
            1,
            None,
            [place],
        )
        allowed = probe(PYTEST, "--probe-allow", place, "--fail-on", "new")
    assert (allowed.failure["mine"] is False, allowed.status) == (False, 1)
    assert f"it uses `{place}`" in allowed.failure["proof"]["stopped"]


@pytest.mark.parametrize("is_in_home", [True, False])
def test_a_cache_that_the_change_filled_never_acquits_it(project, tmp_path, is_in_home):
    (home := tmp_path / "home").mkdir()
    cache = "pathlib.Path.home() / 'total'" if is_in_home else f"pathlib.Path('{tmp_path}/total')"
    tests = f"""
        import pathlib
        from shop.cart import total
        def test_total():
            if not (cache := {cache}).exists():
                cache.write_text(str(total(2, 10)))
            assert cache.read_text() == "15"
    """
    change(project, SHOP | {"tests/test_cart.py": tests}, SLIP)
    failure = probe(PYTEST, HOME=str(home)).failure
    assert failure["mine"] is not False
    assert culprits(failure) == (CULPRIT if is_in_home else [])


def test_a_check_that_fixes_files_in_place_is_no_flake(project):
    tidy = "grep -q ' $' notes.txt || exit 0\nsed -i 's/ $//' notes.txt\necho 'Error: tidied'; exit 1\n"
    change(project, {"tidy.sh": tidy, "notes.txt": "a\n"}, {"notes.txt": "a \n"})
    assert answers(probe("sh tidy.sh").failure) == (True, False)


def test_a_pass_that_needs_what_the_first_run_left_is_no_flake(project):
    tests = """
        import os
        def test_export():
            was_there = os.path.isdir("dist")
            os.makedirs("dist/orders", exist_ok=True)
            open("dist/orders/all.csv", "w").close()
            assert was_there
    """
    change(project, {"test_export.py": tests}, {"a.py": "A = 1\n"})
    report = project.pytest()
    failure = process("run", report, "--probe", PYTEST, env=variables()).failure
    assert failure["rerun_helps"] is False


def test_a_check_that_the_copy_switches_off_is_no_flake(project):
    script = "[ -n \"$PIP_DRY_RUN\" ] || { echo 'Error: the lock file is out of date'; exit 1; }\n"
    change(project, {"check.sh": script}, {"a.txt": "a\n"})
    assert probe("sh check.sh").failure["rerun_helps"] is not True


def test_where_nothing_can_confine_them_experiments_run_only_when_all_is_allowed(project):
    change(project, SHOP, SLIP)
    counted = f"echo >>$SPOOL; {PYTEST}"
    result = probe(counted, prelude=NO_CONFINEMENT)
    assert Path(variables()["SPOOL"]).read_text() == "\n"
    assert "--probe-allow all" in result.degraded["probe_failed"]
    assert "--probe-allow all" in result.report
    assert (
        culprits(probe(counted, "--probe-allow", "all", prelude=NO_CONFINEMENT).failure) == CULPRIT
    )


@needs("psql", "pg_ctlcluster")
def test_the_report_gives_the_flag_that_opens_a_real_postgresql(project, postgresql):
    def ask(query):
        return subprocess.check_output([*postgresql.client, query], text=True).strip()

    ask("create table runs (n int)")
    tests = f"""
        import subprocess
        from shop.cart import total
        def test_total():
            query = f"insert into runs values ({{total(2, 10)}}) returning n"
            assert int(subprocess.check_output([*{postgresql.client}, query])) == 15
    """
    change(project, SHOP | {"tests/test_cart.py": tests}, SLIP)
    flag = f"--probe-allow localhost:{postgresql.port}"
    assert flag in probe(PYTEST).report
    assert ask("select count(*) from runs") == "1"
    assert culprits(probe(PYTEST, *flag.split()).failure) == CULPRIT


@pytest.fixture
def postgresql():
    with running_server() as server:
        yield server


def test_packages_that_were_installed_just_before_the_run_are_no_leftovers(project, tmp_path):
    (packages := tmp_path / "site-packages").mkdir()
    (packages / "fresh.py").write_text("")
    red = SHOP | {
        "conftest.py": "import fresh\n",
        "shop/prices.py": "def discount(n):\n    return 0\n",
    }
    change(project, red, {"shop/cart.py": ("quantity):", "quantity):  # in cents")})
    given = variables(PYTHONPATH=str(packages))
    subprocess.run(
        f"{PYTEST} --junitxml=report.xml", shell=True, env=os.environ | given, capture_output=True
    )
    assert answers(process("run", "report.xml", "--probe", PYTEST, env=given).failure) == (
        False,
        False,
    )
