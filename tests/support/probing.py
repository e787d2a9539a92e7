"""`whyred test` in a process of its own, on a repository with one change."""

import json
import os
import subprocess
import sys
from pathlib import Path

from project import process

IGNORED = "__pycache__/\n.pytest_cache/\nnode_modules\ndist/\ntest-results/\n"


def change(project, base, head, *, commit=True):
    """Commit `base` on main. A value of `head` is a file's text, None to delete it, or (old, new)."""
    project.commit("Start", {".gitignore": IGNORED, **base})
    project.git("switch", "-c", "feature")
    for path, edit in head.items():
        if edit is None:
            (project.root / path).unlink()
        elif isinstance(edit, tuple):
            project.edit(path, *edit)
        else:
            project.write({path: edit})
    if commit:
        project.commit("Tidy up")


def variables(**more):
    temp = Path.cwd().with_name("temp")
    temp.mkdir(exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    spool = str(temp.with_name("spool"))  # A test may count its runs in this file.
    return {"PATH": path, "TMPDIR": str(temp), "SPOOL": spool, "WHYRED_PROBE_ALLOW": spool} | more


def probe(command, *options, prelude="", **more):
    result = process("test", *options, "--", command, prelude=prelude, env=variables(**more))
    assert "an error in whyred" not in result.everything.lower(), result.stderr
    assert list(Path(variables(**more)["TMPDIR"]).glob("whyred-*")) == []
    return result


def shell(command):
    return subprocess.run(
        command,
        shell=True,
        env=os.environ | variables(),
        capture_output=True,
        text=True,
        check=False,
    )


def answers(failure):
    return failure["mine"], failure["rerun_helps"]


def culprits(failure):
    return sorted(f"{each['path']}:{each['line']}" for each in failure["proof"]["culprits"])


def experiments(result, dest="probed"):
    steps = map(json.loads, (result.out / "trace.jsonl").read_text().splitlines())
    return [each for step in steps if step["dest"] == dest for each in step.get("experiments", ())]
