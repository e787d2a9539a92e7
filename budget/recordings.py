"""Stores each paid answer in a file. Users keep these, so a change needs a new version."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from ..plumbing.storage import write_atomically
from ..schemas.model import Question

_VERSION = 1


class _Recording(msgspec.Struct):
    version: int
    model: str
    prompt: str
    answer: str


class Recordings:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def find(self, model: str, question: Question[Any]) -> str | None:
        """Return the recorded answer, or None if its file is missing or can't be read."""
        if self._folder:
            with suppress(OSError, msgspec.DecodeError):
                found = msgspec.json.decode(
                    (self._folder / key(model, question)).read_bytes(), type=_Recording
                )
                return found.answer if found.version == _VERSION else None
        return None

    def keep(self, model: str, question: Question[Any], answer: str) -> None:
        """Store the answer if possible. A failure to write it does not cost the run its answer."""
        if self._folder:
            with suppress(OSError):
                recording = _Recording(_VERSION, model, question.prompt, answer)
                write_atomically(
                    self._folder / key(model, question), msgspec.json.encode(recording)
                )


def key(model: str, question: Question[Any]) -> str:
    parts = [
        model,
        question.prompt,
        question.system,
        question.text,
        question.sample,
        question.tooling,
    ]
    return sha256(msgspec.json.encode(parts)).hexdigest()[:40] + ".json"
