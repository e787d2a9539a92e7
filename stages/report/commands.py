"""The shell command that runs one test again."""

import re
import shlex

from ...schemas.run import Runner, TestResult
from ..shared.text.sanitise import REDACTED

_LONGEST_NAME = 300


def rerun_command(test: TestResult, subfolder: str, directory: str, *, gradle: bool) -> str | None:
    """`subfolder` is the package's place in the repository, and `directory` the way to it."""
    file = test.file.removeprefix(f"{subfolder}/")
    file = f"./{file}" if file.startswith(("-", "@")) else file
    name = test.names[-1] if test.names else ""
    if (
        REDACTED in name
        or len(name) > _LONGEST_NAME
        or (test.runner is Runner.PYTEST and "\n" in name)
    ):
        name = ""  # It would select nothing, so run the whole file.
    files = [file] if file else []
    by_title = ["-t", _literal(name)] if name else []
    match test.runner:
        case Runner.PYTEST if file:
            words = ["pytest", "::".join([file, *test.names]) if name else file]
        case Runner.VITEST if file:
            words = ["npx", "vitest", "run", file, *by_title]
        case Runner.JEST if file or name:
            words = ["npx", "jest", *(["--runTestsByPath", file] if file else []), *by_title]
        case Runner.MOCHA if name:
            words = ["npx", "mocha", *files, "-g", _literal(name)]
        case Runner.PLAYWRIGHT:
            patterns = [re.sub(r"[\[\]()+$]", r"\\\g<0>", each) for each in files]
            words = [
                "npx",
                "playwright",
                "test",
                *patterns,
                *(["-g", _literal(name)] if name else []),
            ]
            words += [f"--project={test.scope}"] if test.scope else []
        case Runner.GO if name and not test.scope.startswith("-"):
            levels = "/".join(f"^{_literal(level)}$" for level in name.split("/"))
            words = ["go", "test", test.scope or "./...", "-run", levels]
        case Runner.JVM if re.fullmatch(r"[\w.$]+", test.scope):
            method = re.fullmatch(r"(\w+)(?:[(\[].*)?", name)
            target = [test.scope, method[1]] if method else [test.scope]
            words = (
                ["./gradlew", "test", "--tests", ".".join(target)]
                if gradle
                else ["mvn", "test", f"-Dtest={'#'.join(target)}"]
            )
        case _:
            return None
    command = (f"cd {shlex.quote(directory)} && " if directory else "") + shlex.join(words)
    return command if command.isprintable() and len(command) < 1000 else None


def _literal(text: str) -> str:
    """A regular expression for the text, on one line, that can't be taken for an option."""
    escaped = re.sub(r"[\\^$.*+?()\[\]{}|]|^-|^/", r"\\\g<0>", text)
    return escaped.replace("\n", r"\n").replace("\t", r"\t")
