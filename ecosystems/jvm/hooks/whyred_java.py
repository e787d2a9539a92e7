"""Stands where `java` starts a build tool: notes the launch, steers an experiment, and steps aside.

    python whyred_java.py TOOL JAVA ARGUMENT...

It runs before any wrapper's or tool's own code, so it sees the command line that they end in.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

_LAST_OF_JAVAS_OWN = re.compile(r".*\.(?:Launcher|\w+WrapperMain|GradleMain)")
_CLASS = re.compile(rb'<testcase [^>]*?\bclassname="([^"]*)"')
_NO_REPORTS = {"node_modules", "classes", "test-classes", "resources"}


def reports_in(root: str) -> dict[str, int]:
    """The times at which they were written. Those among classes are some test's data."""
    found: dict[str, int] = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [each for each in folders if each not in _NO_REPORTS and each[0] != "."]
        files = (Path(folder, name) for name in names if re.fullmatch(r"TEST-.*\.xml", name))
        found |= {str(file): file.lstat().st_mtime_ns for file in files}
    return found


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Java's arguments, and the tool's."""
    for n, word in enumerate(words):
        if words[n - 1] == "-jar" or _LAST_OF_JAVAS_OWN.fullmatch(word):
            return words[: n + 1], words[n + 1 :]
    return words, []


def _parsed(words: list[str], valued: list[str]) -> tuple[list[list[str]], list[str]]:
    """The options, each with its value, and the goals."""
    options: list[list[str]] = []
    goals: list[str] = []
    for word in (rest := iter(words)):
        if word.startswith("-"):
            options.append([word, next(rest, "")] if word in valued else [word])
        else:
            goals.append(word)
    return options, goals


def _remove(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _run_and_hold(words: list[str], given: tuple[str, ...], root: str) -> int:
    """A build that failed before it wrote any report stands for all the tests."""
    from whyred_end import Launch

    launch = Launch("jvm", given)
    earlier = reports_in(root)
    status = subprocess.run(words, close_fds=False, check=False).returncode
    status = 128 - status if status < 0 else status
    written = (Path(file) for file, time in reports_in(root).items() if earlier.get(file) != time)
    classes = {name for file in written for name in _CLASS.findall(file.read_bytes())}
    places = [[name.decode(errors="replace")] for name in classes]
    launch.hold_if_reported(status, places or ([[]] if status else []), ())
    return status


def _leave(note: object, file: Path) -> None:
    try:
        file.with_suffix(".pending").write_text(json.dumps(note), encoding="utf-8")
        file.with_suffix(".pending").replace(file)
    except OSError as error:
        said = "whyred: the hook for Java stepped aside, so only the output is read"
        print(f"{said}: {error}", file=sys.stderr)


def main(tool: str, *command: str) -> None:
    from whyred_environment import step_out, without_coerced_locale

    plan: dict[str, Any] = json.loads(Path(__file__).with_name("java.json").read_bytes())
    own, reports = plan["tools"][tool], Path(plan["reports"])
    java, words = _split(list(command))
    options, goals = _parsed(words, own["valued"])
    if not any(reports.glob(f"*.{tool}.build")):
        for folder in own["outputs"]:
            _remove(Path(plan["root"], folder))
    note = {
        "tool": tool,
        "folder": str(Path.cwd()),
        "options": options,
        "environment": dict(os.environ),
        "earlier": reports_in(plan["root"]),
    }
    _leave(note, reports / f"{os.getpid()}.{tool}.build")
    if plan["is_experiment"] and tool == "mvn" and goals:
        from whyred_maven import contained

        words = contained(java, options, goals, reports, own["artifacts"])
    if "WHYRED_HOOK_END" in os.environ and goals:
        sys.exit(_run_and_hold([*java, *words, *own["arguments"]], command, plan["root"]))
    for each in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and Java would inherit it.
        signal.signal(each, signal.SIG_DFL)
    step_out()
    os.execvpe(java[0], [*java, *words, *own["arguments"]], without_coerced_locale(os.environ))


if __name__ == "__main__":
    main(*sys.argv[1:])
