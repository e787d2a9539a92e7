"""Writes a script that takes a program's place, and passes the program its whole environment."""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from .runner import Hooking


def stand_in_for(program: str, template: str, hooking: Hooking) -> bool:
    """Puts a script in a program's place on the PATH. Returns False where that can't be done.

    The template may name `{here}`, `{python}` and `{reports}`, which become quoted paths.
    """
    if os.name != "posix" or not shutil.which(program, path=hooking.outer.get("PATH")):
        return False
    places = {"here": hooking.home, "python": sys.executable, "reports": hooking.reports}
    quoted = {name: shlex.quote(str(place)) for name, place in places.items()}
    write_stand_in(hooking.home / "bin" / program, template.format_map(quoted), hooking.outer)
    return True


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
