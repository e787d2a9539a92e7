"""Prints what the inputs `reports` and `shards` ask whyred to read, one argument a line."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path


def unquoted(line: str) -> str:
    """YAML needs quotes around a leading `*` on one line, and keeps them in a block."""
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", line.strip())


def newest_of_each_shard(folder: Path, shards: int) -> Iterator[Path]:
    """A shard that left no `NAME-SHARD-ATTEMPT` gets a path that whyred will report as missing."""
    attempts: dict[tuple[int, str], dict[int, Path]] = {}
    for path in folder.glob("*"):
        if found := re.fullmatch(r"(.+)-(\d+)-(\d+)", path.name):
            attempts.setdefault((int(found[2]), found[1]), {})[int(found[3])] = path
    yield from (paths[max(paths)] for _, paths in sorted(attempts.items()))
    dead = set(range(1, shards + 1)) - {shard for shard, _ in attempts}
    yield from (folder / f"shard {shard} of {shards}" for shard in sorted(dead))


lines = os.environ["WHYRED_STEP_REPORT_LINES"].splitlines()
reports = [unquoted(line) for line in lines if line.strip()]
if shards := os.environ["WHYRED_STEP_SHARDS"].strip():
    if not re.fullmatch(r"[1-9]\d{0,3}", shards):
        sys.exit("::error title=whyred::`shards` must be the number of shards, such as 3.")
    reports = [
        str(path) for each in reports for path in newest_of_each_shard(Path(each), int(shards))
    ]
sys.stdout.buffer.write(os.fsencode("\n".join(reports)))
