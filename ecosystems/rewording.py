"""Puts the assertion on an error's first line, for runners whose reports have something else."""

import re
from xml.etree.ElementTree import Element

from ..schemas.run import Error
from .runner import Runner

_SECOND_VALUE = re.compile(r"\n *(?=(?:got|Actual|right): )")
_FIRST_VALUE = re.compile(r"\n *(?=left: )")


class RewordingRunner(Runner):
    def message(self, error: Error) -> str:
        """What the error really says. Empty leaves the report's message as it is."""
        raise NotImplementedError

    def errors(self, failures: list[Element]) -> tuple[Error, ...]:
        return tuple(reworded(each, self.message(each)) for each in super().errors(failures))


def reworded(error: Error, message: str) -> Error:
    """Give the error another message. The report's own first line then opens the stack."""
    headline, _, more = error.message.partition("\n")
    first, _, rest = error.stack.partition("\n")
    if first not in (headline, f"{headline}:"):
        announced = more.strip().split("\n")[:1] if headline.endswith(":") else []
        rest = "\n".join([*announced, error.stack])
    stack = f"{headline}\n{rest}".strip("\n")
    message = _FIRST_VALUE.sub(": ", _SECOND_VALUE.sub(", ", message.strip(), 1), 1)
    return Error(message or error.message, stack, error.also)
