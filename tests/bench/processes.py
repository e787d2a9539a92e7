"""Runs commands, and measures what they cost."""

import os
import subprocess
import time
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float  # in seconds, with those of the child processes
    wall: float  # in seconds
    megabytes: float  # at the peak of the largest process


def cost(folder, command, *, fails=False):
    # As on a fresh checkout, no run finds the bytecode that an earlier one compiled.
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    quiet = subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=variables, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    if bool(status) != fails:
        raise SystemExit(f"{' '.join(map(str, command))} should {'fail' if fails else 'succeed'}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def side_by_side(repeats, *runs):
    """Returns each run's median cost. They take turns, so that a busy machine slows all alike."""
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def in_another_process(work):
    """Keeps this process small, since a child's peak memory starts at its parent's."""
    if not (child := os.fork()):
        work()
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
