"""Has git write a patch, so that `git apply` reads it back byte for byte."""

import os
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ...plumbing.sanitise import clean, learn, redact, sanitise
from ...sandbox.content import text_of
from .edits import Files, Reader
from .places import Unusable

_DIFF = ("git", "diff", "--no-index", "--no-prefix", "--no-renames", "--binary")
_HEADING = re.compile(rb"^(@@ [^@]+ @@).*", re.MULTILINE)  # Git ends it with a distant line.
_WITHOUT_SETTINGS = {"PATH": os.pathsep.join(os.get_exec_path()), "GIT_CONFIG_NOSYSTEM": "1"}


def diff(files: Files, read: Reader) -> bytes:
    """Returns the patch, with less context if that keeps a secret out of it."""
    with TemporaryDirectory() as folder:
        for side, version in (("a", read), ("b", files.get)):
            Path(folder, side).mkdir()
            for path, content in ((path, each) for path in files if (each := version(path))):
                learn(text_of(content))
                file = Path(folder, side, path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.data)
                file.chmod(content.mode & 0o777)
        patch = _compared(folder, context=3)
        return _compared(folder, context=1) if shows_a_secret(patch) else patch


def shows_a_secret(patch: bytes) -> bool:
    text = patch.decode(errors="replace")
    return redact(text) != "\n".join(map(clean, text.split("\n")))


def shown(patch: bytes) -> str:
    """Returns a patch as the report and `triage.json` have it."""
    return sanitise(patch.decode(errors="replace"))


def _compared(folder: str, context: int) -> bytes:
    words = (*_DIFF, f"--unified={context}", "a", "b")
    try:
        done = subprocess.run(
            words, cwd=folder, env=_WITHOUT_SETTINGS, capture_output=True, check=False
        )
    except OSError as error:
        raise Unusable(f"It takes git to write a patch ({error.strerror}).") from error
    return _HEADING.sub(rb"\1", done.stdout)
