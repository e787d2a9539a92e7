"""Tells which files of a virtual environment are an installer's work, and so none of the change's.

A command such as `uv run` makes the environment itself, so the age of its files tells nothing.
"""

import hashlib
import os
import re
from base64 import urlsafe_b64encode
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..checkout.files import Checkout
from .venvs import SCAFFOLDING, is_built_from_checkout, is_local, records_of

# Of a package from a local folder, only these hold none of its code or data.
_POINTERS = re.compile(r"[^/]*\.pth|__editable__[^/]*|[^/]*\.dist-info/.*")


class FreshVenvs:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._digests = checkout, cache(self._read_digests)

    def is_installers_own(self, path: str) -> bool:
        """Says whether it is a part of the environment itself, or a release's unaltered file."""
        file = Path(path)
        venv = next((e for e in file.parents if (e / "pyvenv.cfg").exists()), None)
        if venv is None:
            return False
        if (digest := self._digests(venv).get(path)) is not None:
            return digest == _digest_of(file)
        return file.is_dir() or bool(SCAFFOLDING.fullmatch(f"{file.relative_to(venv)}"))

    def _read_digests(self, venv: Path) -> dict[str, str]:
        """Maps each installed file to its recorded digest. The project's own match no file."""
        digests: dict[str, str] = {}
        for notes in venv.glob("lib/*/site-packages/*.dist-info"):
            records = records_of(notes)
            is_own = is_local(notes) or is_built_from_checkout(notes, [*records], self._checkout)
            for name, digest in records.items():
                path = os.path.normpath(notes.parent / name)
                if is_own and not (_POINTERS.fullmatch(name) or _is_launcher(Path(path))):
                    digests[path] = "the project's"
                elif digest:
                    digests.setdefault(path, digest)
        return digests


def _is_launcher(file: Path) -> bool:
    """Says whether it is the script that an installer writes for an entry point."""
    with suppress(OSError):
        if file.parent.name == "bin" and file.stat().st_size < 600:
            return b"sys.argv[0] = " in file.read_bytes()
    return False


def _digest_of(file: Path) -> str:
    with suppress(OSError):
        digest = hashlib.sha256(file.read_bytes()).digest()
        return f"sha256={urlsafe_b64encode(digest).decode().rstrip('=')}"
    return ""
