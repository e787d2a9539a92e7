"""Experiments under pytest are forked from a warm process, and run side by side, where that is sound."""

import socket
from pathlib import Path

import pytest
from probing import change, culprits, probe, variables
from project import SHOP

pytestmark = pytest.mark.slow


SLIP = {"shop/prices.py": (">=", ">")}
COUNTED = "echo >>$SPOOL; python -m pytest -q"


def starts():
    return len(Path(variables()["SPOOL"]).read_text())


def test_most_runs_do_not_start_the_command(project):
    change(project, SHOP, SLIP)
    failure = probe(COUNTED).failure
    assert culprits(failure) == ["shop/prices.py:2"]
    assert 5 <= starts() <= failure["proof"]["runs"] - 4


def test_a_step_that_builds_something_is_repeated_for_each_run(project):
    base = SHOP | {"prices.in": SHOP["shop/prices.py"], "shop/prices.py": ""}
    change(project, base, {"prices.in": (">=", ">")})
    failure = probe(f"cp prices.in shop/prices.py; {COUNTED}").failure
    assert culprits(failure) == ["prices.in:2"]
    assert starts() > failure["proof"]["runs"]


def test_a_hunk_that_acts_before_pytest_starts_is_found(project):
    tests = "import os\n\ndef test_mode():\n    assert os.environ['MODE'] == 'strict'\n"
    base = SHOP | {"test_mode.py": tests, "ci.sh": "MODE=strict python -m pytest -q\n"}
    head = {"ci.sh": ("strict", "loose"), "shop/cart.py": ("quantity):", "quantity):  # cents")}
    change(project, base, head)
    assert culprits(probe("sh ci.sh").failure) == ["ci.sh:1"]


def test_runs_that_listen_on_one_port_take_turns(project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    conftest = f"import socket, time\nSERVER = socket.create_server(('127.0.0.1', {port}))\ntime.sleep(0.2)\n"
    change(project, SHOP | {"conftest.py": conftest}, SLIP)
    failure = probe("python -m pytest -q").failure
    assert (culprits(failure), failure["rerun_helps"]) == (["shop/prices.py:2"], False)
