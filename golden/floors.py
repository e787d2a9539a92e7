"""Checks an evaluation against the floors of `floors.toml`, so that no verdict is traded away.

python -m whyred.golden.floors GROUP EVAL_JSON
"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from msgspec import convert, json

from ..schemas.evaluation import Evaluation
from ..schemas.verdict import QUADRANTS

FLOORS_FILE = Path(__file__).with_name("floors.toml")
Floors = dict[str, dict[str, int]]  # by classifier, then by verdict


def floors_of(group: str) -> Floors:
    return convert(tomllib.loads(FLOORS_FILE.read_text(encoding="utf-8"))[group], Floors)


def shortfalls(evaluation: Evaluation, floors: Floors) -> Iterator[str]:
    """Yields a sentence for each verdict that is under its floor, and for false acquittals."""
    scored = {each.classifier: each for each in evaluation.columns}
    for classifier, least in floors.items():
        for name, quadrant in QUADRANTS.items():
            right, of = scored[classifier].recall(quadrant.label)
            if right < least[name]:
                yield f"{classifier}: {name} is right in {right} of {of}, under {least[name]}."
        if acquitted := scored[classifier].false_acquittals.hits:
            yield f"{classifier}: {acquitted} falsely acquitted."


def main(group: str, file: str) -> str | None:
    evaluation = json.decode(Path(file).read_bytes(), type=Evaluation)
    return "\n".join(shortfalls(evaluation, floors_of(group))) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
