"""Writes a script that takes a program's place, and passes the program its whole environment."""

import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path


def write_stand_in(file: Path, script: str, environment: Mapping[str, str]) -> None:
    """The script is for any POSIX shell.

    bash is preferred, since dash drops variables with names such as `a.b`. Under `-p` it reads no
    startup file. macOS keeps `DYLD_*` from its own shells, so the script sets those again.
    """
    bash = shutil.which("bash", path=os.defpath)
    carried = (
        f'[ -n "${{{name}+set}}" ] || export {name}={shlex.quote(value)}'
        for name, value in environment.items()
        if name.startswith("DYLD_") and name.isidentifier()
    )
    lines = [f"#!{bash} -p" if bash else "#!/bin/sh", *carried, script]
    text = os.fsencode("\n".join(lines))
    if not file.exists() or file.read_bytes() != text:
        file.write_bytes(text)
        file.chmod(0o755)
