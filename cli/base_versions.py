"""Reads the base commit's version of a stored file that the change adds or edits."""

from collections.abc import Generator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..budget.recordings import Recordings, key
from ..schemas.model import Question


@contextmanager
def at_base(file: Path, edited: Mapping[Path, bytes | None]) -> Generator[Path]:
    """Gives a file of the same name with the base's content. It is absent if the base lacks it."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, file.name)
        if (data := edited[file]) is not None:
            copy.write_bytes(data)
        yield copy


class TrustedRecordings(Recordings):
    """These are the recorded answers, without any that the change itself supplies."""

    def __init__(self, folder: Path, edited: Mapping[Path, bytes | None]) -> None:
        super().__init__(folder)
        self._edited = {file.name: file for file in edited if file.parent == folder}
        self._at_base = edited

    def find(self, model: str, question: Question[Any]) -> str | None:
        if (file := self._edited.get(key(model, question))) is None:
            return super().find(model, question)
        with at_base(file, self._at_base) as copy:
            return Recordings(copy.parent).find(model, question)
