"""Runs a little Python under the sandbox's limits, among files that the test made."""

import sys
from textwrap import dedent

from whyred.sandbox import processes
from whyred.sandbox.janitor import MARK
from whyred.sandbox.limits import Limits, Order


class Confined:
    """`own` is the run's folder, `checkout` stands for the original, and `outside` for the rest."""

    def __init__(self, folder):
        self.own, self.checkout, self.outside = (
            folder.resolve() / name for name in ("own", "checkout", "outside")
        )
        for each in (self.own, self.checkout, self.outside):
            each.mkdir()

    def run(self, script, **limits):
        """Returns the script's output, and keeps what it touched in `accesses`."""
        places = (
            f"OUTSIDE = pathlib.Path('{self.outside}'); CHECKOUT = pathlib.Path('{self.checkout}')"
        )
        code = f"import os, pathlib, socket, subprocess\n{places}\n{dedent(script)}"
        log = self.own / "log"
        order = Order(
            (sys.executable, "-S", "-B", "-u", "-c", code),
            str(self.own),
            {MARK: str(self.own), "TMPDIR": str(self.own), "PATH": "/usr/bin:/bin"},
            str(log),
            Limits((str(self.own),), str(self.checkout), **limits),
        )
        with processes.start(order) as process:
            self.status = process.wait(until=lambda: False)
        self.accesses = process.accesses()
        return log.read_text()

    @property
    def refused(self):
        return [(each.action, each.target) for each in self.accesses if each.is_refused]
