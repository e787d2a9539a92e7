"""Makes a question from a prompt file. Change a file's text, and raise the version in its name."""

from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import json

from ...budget.schema import schema_of
from ...schemas.model import Question

_T = TypeVar("_T")
_FOLDER = Path(__file__).parent


def question(prompt: str, answer_type: type[_T], *blocks: str) -> Question[_T]:
    return Question(prompt, system(prompt, answer_type), "\n\n".join(blocks), answer_type)


@cache
def system(prompt: str, answer_type: type) -> str:
    """The schema is in the text too, since some providers take the forced one only as a hint."""
    parts = {name: _read(name) for name in ("rubric", "untrusted", "finding")}
    schema = json.encode(schema_of(answer_type)).decode()
    instructions = _read(prompt).format(**parts)
    return f"{instructions}\n\nAnswer with one JSON object that fits this schema:\n{schema}"


def _read(name: str) -> str:
    return (_FOLDER / f"{name}.md").read_text(encoding="utf-8").strip()
