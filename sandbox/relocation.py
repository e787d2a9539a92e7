"""Rewrites the paths in a command and its variables, so that it runs in the copy."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .limits import is_within

_UPWARDS = re.compile(r"(?<![^\s=])\.\./[\w./-]+")


@dataclass(frozen=True)
class Relocation:
    original: Path
    copy: Path
    folder: Path  # in which the command runs, from the root of either
    installed: Sequence[str]  # the original's folders of packages, which stay where they are

    def command(self, text: str) -> str:
        return _UPWARDS.sub(self._beside_the_original, self._into_the_copy(text))

    def variable(self, name: str, value: str) -> str:
        if name.startswith("WHYRED_HOOK_") or str(self.original) not in value:
            return value
        if name != "PATH":
            return self._into_the_copy(value)
        return os.pathsep.join(
            each if is_within(each, self.installed) else self._into_the_copy(each)
            for each in value.split(os.pathsep)
        )

    def _into_the_copy(self, text: str) -> str:
        original = rf"(?<![\w./-]){re.escape(str(self.original))}(?![\w.-])"
        return re.sub(original, lambda _: str(self.copy), text)

    def _beside_the_original(self, found: re.Match[str]) -> str:
        """Makes a path such as `../venv` absolute, since the copy has other neighbours."""
        place = Path(os.path.normpath(self.original / self.folder / found[0]))
        is_outside = place.exists() and not place.is_relative_to(self.original)
        return shlex.quote(str(place)) if is_outside else found[0]
