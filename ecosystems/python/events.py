"""The events that whyred's hooks for Python's runners log, through `whyred_log.py`."""

from msgspec import Struct, json

from ...schemas.run import Error
from ..reading.documents import without_lone_surrogates

UNFINISHED = Error("The test never ended: its process crashed, or was killed.")
INTERRUPTED = 2  # a run's status


class Event(Struct, gc=False):
    when: str
    file: str = ""
    names: tuple[str, ...] = ()
    subtest: str = ""  # what its id adds to its test's
    outcome: str = ""
    worker: str = ""
    seconds: float = 0
    type: str = ""
    message: str = ""
    stack: str = ""
    output: str = ""
    row: int = 0  # from 1, among the parameters or subtests of its test
    rows: int = 0
    renamed: int = 0  # 1 if it was found by its position, and is logged under the planned name
    status: int = 0
    collected: int = 0  # set where pytest stopped early, as with `-x`
    unrun: int = 0  # likewise for unittest

    @property
    def position(self) -> tuple[int, int] | None:
        return (self.row, self.rows) if self.row else None


def events_in(text: str) -> list[Event]:
    lines = without_lone_surrogates(text).rpartition("\n")[0]  # A crash may cut the last one short.
    return json.Decoder(Event).decode_lines(lines)
