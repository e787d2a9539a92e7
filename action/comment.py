"""Posts the report of an earlier step, which had no token: `comment.py OUT NAME`."""

import sys
from pathlib import Path

from whyred import forges
from whyred.cli import environment, forge
from whyred.machine.outputs import read_triage

out, name = Path(sys.argv[1]), sys.argv[2]
report, is_red = (
    (out / "report.md").read_text(encoding="utf-8"),
    read_triage(out).needs_attention,
)
forge.comment(forges.detect(environment.variable), report, name, red=is_red)
