"""`whyred test` gives its command the descriptors, variables and output that it would have alone."""

import os
import subprocess
import sys
import time

import pytest
from project import process

pytestmark = pytest.mark.slow


WRAPPER = [sys.executable, "-m", "whyred.cli", "test", "--no-probe", "--"]


def test_the_command_inherits_open_descriptors(tmp_path):
    with (tmp_path / "results.tap").open("w") as file:
        write = f"import os; os.write({file.fileno()}, b'ok 1')"
        subprocess.run(
            [*WRAPPER, sys.executable, "-c", write], pass_fds=[file.fileno()], check=True
        )
    assert (tmp_path / "results.tap").read_text() == "ok 1"


def test_the_command_gets_the_variables_of_a_git_hook_and_those_that_are_no_utf_8(project):
    variables = {
        "GIT_DIR": "/a/.git",
        "GIT_INDEX_FILE": "/a/index",
        "AUTHOR": os.fsdecode(b"Ren\xe9"),
    }
    check = "assert (e[b'GIT_DIR'], e[b'GIT_INDEX_FILE'], e[b'AUTHOR']) == (b'/a/.git', b'/a/index', b'Ren\\xe9')"
    project.commit("Start", {"test_a.py": f"from os import environb as e\ndef test_a(): {check}"})
    result = process("test", "--", sys.executable, "-m", "pytest", env=variables)
    assert (result.status, result.triage["totals"]["passed"]) == (0, 1)


def test_a_slow_reader_of_a_non_blocking_pipe_gets_every_byte():
    ours, theirs = os.pipe()
    os.set_blocking(theirs, False)
    writer = [sys.executable, "-c", "print('a line of the log\\n' * 20_000)"]
    with subprocess.Popen([*WRAPPER, *writer], stdout=theirs), os.fdopen(ours, "rb", 0) as pipe:
        os.close(theirs)
        output = b""
        while chunk := pipe.read(8192):
            output += chunk
            time.sleep(0.02)
    assert output.count(b"a line of the log\n") == 20_000
