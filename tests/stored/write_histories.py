"""Has a release record each stored report in a history, and keeps those that hold an error.

python tests/stored/write_histories.py PATH/TO/RELEASE/bin/whyred tests/stored/RELEASE.json
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

TESTS = Path(__file__).resolve().parents[1]
FOLDERS = ("reports", "ecosystems/stacks/reports", "ecosystems/go/races", "stored/reports")


def history_of(whyred, report):
    with TemporaryDirectory() as folder:
        command = [whyred, "history", "add", report]
        subprocess.run(command, cwd=folder, capture_output=True, check=False)
        file = Path(folder, ".whyred/history.json")
        return file.read_text("utf-8") if file.exists() else None


def main(whyred, out):
    files = sorted(file for folder in FOLDERS for file in (TESTS / folder).rglob("*"))
    lines = [
        f"{json.dumps(file.relative_to(TESTS).as_posix())}: {history}"
        for file in files
        if file.suffix in (".xml", ".json", ".tap", ".trx")
        and (history := history_of(whyred, file))
        and json.loads(history)["errors"]
    ]
    Path(out).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
