"""Wrapping and triage work on Windows. Other systems run these with what Windows lacks hidden."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from project import process

from whyred.cli import tee

pytestmark = pytest.mark.slow

IS_WINDOWS = sys.platform == "win32"
# The libraries that have code of their own for Windows still take this for the system that it is.
LIKE_WINDOWS = """
    import os, select, shutil, signal, socket, subprocess, sys, tempfile, types
    import asyncio, git, psutil, ssl

    for name in ("fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"):
        sys.modules[name] = None
    lacking = "chown fchmod fork getpgid getpgrp getuid geteuid killpg mkfifo nice openpty pread"
    lacking += " sched_getaffinity setsid statvfs sysconf uname wait O_NOFOLLOW O_NONBLOCK WNOHANG"
    for name in lacking.split():
        vars(os).pop(name, None)
    for name in [each for each in vars(signal) if each.startswith("SIG") and each[3] != "_"]:
        if name not in ("SIGABRT", "SIGFPE", "SIGILL", "SIGINT", "SIGSEGV", "SIGTERM"):
            delattr(signal, name)
    for name in [each for each in os.environ if each != each.upper()]:
        os.environ[name.upper()] = os.environ.pop(name)
    del socket.AF_UNIX, select.poll
    subprocess.Popen.kill = subprocess.Popen.terminate

    def refuse(event, arguments):
        if event == "os.symlink" or (event == "open" and str(arguments[0]).startswith("/proc/")):
            raise PermissionError(f"Windows has no {event} {arguments[0]}")

    sys.addaudithook(refuse)
    import filelock
    for name, module in list(sys.modules.items()):
        if name.startswith(("filelock", "shutil")) and "sys" in vars(module):
            module.sys = types.SimpleNamespace(**vars(sys))
    sys.platform = "win32"
"""


def on_windows(*arguments):
    result = process(*arguments, prelude="" if IS_WINDOWS else LIKE_WINDOWS)
    assert "an error in whyred" not in result.everything
    assert "an error of its own" not in result.stderr
    return result


def test_a_red_run_is_wrapped_triaged_and_recorded(shop):
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    result = on_windows("test", "--write-history", "--", sys.executable, "-m", "pytest")
    assert (result.status, result.failure["mine"]) == (1, True)
    assert result.failure["suspects"][0] == {"path": "shop/prices.py", "line": 2}
    assert result.failure["command"] == "python -m pytest tests/test_cart.py::test_bulk_order"
    assert "experiments need Linux or macOS" in result.degraded["probe_failed"]
    assert Path(".whyred/history.json").exists()


@pytest.mark.skipif(IS_WINDOWS, reason="it spells the names as Node does on Windows")
def test_the_printed_command_sets_no_variable_of_windows_itself(project, monkeypatch):
    project.commit("Start", {"test_a.py": "def test_a(): assert 1 == 2"})
    monkeypatch.setenv("SYSTEMROOT", "C:/Windows")
    as_under_npm = ["SystemRoot=C:/Windows", "NODE_EXE=node.exe", "LEVEL=2"]
    result = on_windows("test", "--", *as_under_npm, sys.executable, "-m", "pytest")
    assert result.failure["command"] == "LEVEL=2 python -m pytest test_a.py::test_a"


def test_a_report_is_triaged(shop):
    shop.edit("shop/prices.py", ">=", ">")
    result = on_windows("run", shop.pytest(), "--fail-on", "new")
    assert result.status == 1
    assert result.failure["suspects"][0] == {"path": "shop/prices.py", "line": 2}


def test_a_machine_without_git_still_gets_its_triage(tmp_path):
    Path("test_a.py").write_text("def test_a(): assert 1 == 2")
    result = process("test", "--", sys.executable, "-m", "pytest", env={"PATH": str(tmp_path)})
    assert (result.status, result.failure["title"]) == (1, "test_a")


@pytest.fixture
def started(monkeypatch):
    """Runs `tee` as on Windows, and returns what it would have asked the system to start."""

    def started(*words, path):
        asked = []

        def refuse(command, **_):
            asked.append(command)
            raise FileNotFoundError

        with monkeypatch.context() as windows:
            windows.setattr(subprocess, "Popen", refuse)
            windows.setattr(shutil, "which", lambda name, **_: path.get(name))
            windows.setattr(sys, "platform", "win32")
            tee.tee(words, {"COMSPEC": "cmd.exe"})
        return asked[0]

    return started


def test_a_program_is_the_one_on_the_path(started):
    path = {"npm": r"C:\node\npm.cmd", "bash": r"C:\Git\bin\bash.exe"}
    assert started("npm", "test", path=path) == [path["npm"], "test"]
    assert started("bash", "-c", "true", path=path)[0] == path["bash"]


def test_a_line_for_a_shell_goes_to_cmd_where_there_is_no_sh(started):
    line = 'npm test -- -t "a b"'
    assert started("sh", "-c", line, path={}) == f'"cmd.exe" /d /s /c "{line}"'
    assert started("sh", "-c", line, path={"sh": "sh.exe"}) == ["sh.exe", "-c", line]


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows runs a .cmd file")
def test_a_cmd_file_runs_with_its_two_streams_apart(tmp_path):
    (tmp_path / "check.cmd").write_text("@echo out\n@echo err 1>&2\n@exit /b 3\n")
    result = process("test", "--", "check", env={"PATH": f"{tmp_path};{os.environ['PATH']}"})
    assert result.status == 3
    assert (result.stdout.split()[0], result.stderr.split()[0]) == ("out", "err")


def test_a_cancelled_job_is_not_sent_a_signal_that_windows_cannot_send(monkeypatch):
    def wait(_):
        signal.raise_signal(signal.SIGINT)
        return 1

    sent = []
    monkeypatch.setattr(subprocess.Popen, "wait", wait)
    monkeypatch.setattr(subprocess.Popen, "send_signal", lambda _, number: sent.append(number))
    monkeypatch.setattr(signal, "getsignal", lambda _: signal.SIG_DFL)
    monkeypatch.setattr(sys, "platform", "win32")
    assert (tee.tee([sys.executable, "-c", ""], os.environ).was_aborted, sent) == (True, [])
