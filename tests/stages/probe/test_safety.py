"""`whyred test` runs the command as it is, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from model_server import message
from probing import change, culprits, probe, variables
from project import SHOP, process, whyred

pytestmark = pytest.mark.slow


SLIP = {"shop/prices.py": (">=", ">")}


def snapshot(root):
    kept = (file for file in root.rglob("*") if file.is_file() and ".whyred" not in file.parts)
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in kept}


def test_the_checkout_and_its_repository_stay_as_they_were(project):
    writes = "import pathlib, subprocess\npathlib.Path(__file__).with_name('audit.log').write_text('x')\nsubprocess.run(['git', 'tag', '-f', 'seen'])\n"
    change(project, SHOP | {"conftest.py": writes}, SLIP, commit=False)
    report = project.pytest()
    before = snapshot(project.root)
    result = process(
        "run", report, "--probe", f"python -m pytest {project.root}/tests", env=variables()
    )
    assert culprits(result.failure) == ["shop/prices.py:2"]
    assert snapshot(project.root) == before


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_no_process_or_folder_outlives_a_kill(project, number):
    stays = """
        import os, pathlib, subprocess, time
        def test_stays():
            spool = pathlib.Path(os.environ["SPOOL"])
            if spool.exists():
                spool.write_text(f"{os.getpid()} {subprocess.Popen(['sleep', '99'], start_new_session=True).pid}")
                time.sleep(99)
            spool.touch()
            assert False
    """
    change(project, {"test_stays.py": stays}, {"a.py": "A = 1\n"})
    given = variables()
    spool, command = Path(given["SPOOL"]), [sys.executable, "-m", "whyred.cli", "test", "pytest"]

    def wait_until(holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with subprocess.Popen(command, env=os.environ | given, stdout=subprocess.DEVNULL) as running:
        wait_until(lambda: spool.exists() and spool.read_text())
        started = [psutil.Process(int(pid)) for pid in spool.read_text().split()]
        running.send_signal(number)
    assert running.returncode == (-9 if number == signal.SIGKILL else 1)
    wait_until(lambda: not list(Path(given["TMPDIR"]).glob("whyred-*")))
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in started))


@pytest.mark.parametrize(
    ("command", "status"),
    [("exit 0", 0), ("exit 7", 7), ("kill -KILL $$", 137), ("no-such-program", 127)],
)
def test_the_status_is_the_commands(command, status):
    assert probe(command).status == status


def test_the_status_is_the_commands_whatever_goes_wrong_in_whyred():
    fault = "import whyred.cli.test as t; t.Hooks = t.run = None"
    result = process("test", "--", "sh", "-c", "echo ran; exit 3", prelude=fault)
    assert (result.status, result.stdout) == (3, "ran\n")


def test_output_streams_as_usual_and_an_unknown_command_gets_a_hint():
    result = probe("echo out; echo 'src/a.go:3:1: undefined: x' >&2; exit 1", "--no-probe")
    assert result.stdout.startswith("out\n")
    assert result.stderr.startswith("src/a.go:3:1: undefined: x\n")
    assert (
        "undefined: x" in result.failure["message"],
        "only its output is read" in result.stderr,
    ) == (True, True)


def test_a_green_run_runs_once_and_is_recorded(project):
    change(project, SHOP, {})
    result = probe("echo >>$SPOOL; python -m pytest", "--write-history")
    assert (result.status, Path(variables()["SPOOL"]).read_text()) == (0, "\n")
    assert "1 run, 2 tests." in whyred("history", "show").stdout


def test_without_leave_nothing_is_executed(project, monkeypatch):
    change(project, SHOP, SLIP)
    monkeypatch.setenv("WHYRED_PROBE", "touch ran")
    assert whyred("batch", project.pytest()).status == 0
    monkeypatch.delenv("WHYRED_PROBE")
    assert whyred("run", "report.xml").failure["proof"] is None
    assert not Path("ran").exists()


def test_trouble_in_an_experiment_costs_only_the_proof(project, monkeypatch):
    change(project, SHOP, SLIP)
    monkeypatch.setattr("whyred.sandbox.local.LocalSandbox.run", lambda *_: 1 / 0)
    result = whyred("run", project.pytest(), "--probe", "true")
    assert "ZeroDivisionError" in result.degraded["probe_failed"]
    assert result.failure["states"][-4:] == ["probe_failed", "no_key", "triaged", "reported"]


def test_a_proof_overrules_a_model(project, anthropic):
    change(project, SHOP, SLIP)
    said = {
        "evidence": [],
        "explanation": "Noise.",
        "owner": "environment",
        "determinism": "intermittent",
        "confidence": 0.1,
    }
    anthropic.script = [message(said)]
    verdict = whyred("run", project.pytest(), "--probe", f"{sys.executable} -m pytest").failure[
        "verdict"
    ]
    assert (verdict["owner"], verdict["determinism"], verdict["reasoning"]) == (
        "app_code",
        "deterministic",
        "Noise.",
    )


def test_a_secret_in_the_command_reaches_no_output(project):
    change(project, SHOP, SLIP)
    secret = "s3cr3t-Passw0rd"
    result = probe(
        f"DB_PASSWORD={secret} python -m pytest -q -o cache_dir=.db://me:{secret}@db", "--no-probe"
    )
    assert result.failure["command"] is None
    assert not any(secret in file.read_text() for file in result.out.iterdir())
