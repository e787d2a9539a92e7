"""Prints the folder and the key of the install's cache, as step outputs.

The key changes with whyred's source, its pinned packages, and the kind of Python that loads them.
"""

import hashlib
import platform
import sys
import sysconfig
import tomllib
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

root = Path(__file__).parents[1]
setuptools = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
files = [root / "pyproject.toml", root / "constraints.txt"]
for folder in setuptools["package-dir"].values():
    files += (each for each in (root / folder).rglob("*") if each.is_file())

python = (EXTENSION_SUFFIXES, sysconfig.get_platform(), platform.libc_ver(), platform.mac_ver())
digest = hashlib.sha256(repr(python).encode())
for file in sorted(files):
    if file.suffix != ".pyc":
        digest.update(file.relative_to(root).as_posix().encode() + file.read_bytes())

sys.stdout.buffer.write(
    f"packages={sysconfig.get_path('purelib')}\n"
    f"key=whyred-install-{digest.hexdigest()[:32]}\n".encode()
)
