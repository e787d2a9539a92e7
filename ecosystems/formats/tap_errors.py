"""The error and the place of a failed TAP point, from its YAML or from the comments around it."""

import re
from textwrap import dedent

from ...schemas.run import Error
from ..reading.results import error_from, thrown
from .tap_streams import Point

_FIELD = re.compile(r"^(\w+): *(.*(?:\n(?: .*|$))*)", re.MULTILINE)
_BLOCK = re.compile(r"[|>][-+\d]*\n")
_QUOTED = re.compile(r"(['\"`])(.*)\1", re.DOTALL)
_COMMENT = re.compile(r"^ *# ?", re.MULTILINE)
_EXCEPTION = re.compile(r"^\w*Error\b.*: ", re.MULTILINE)
_BARE_FRAME = re.compile(r"^(?!at )(?=\S.*:\d+:\d+\)?$)", re.MULTILINE)
_LOCATION = re.compile(r"([^(]+?):(\d{1,9})(?::\d+)?\)?")
# As Test::More and Bats say where a test failed.
_PLACE = re.compile(r"^ *(?:at|\(?in test file) (.+?),? line (\d{1,9})[.)]$\n?", re.MULTILINE)
_TALLY = re.compile(r"^(?:Looks like you|(?:tests|pass|fail) +\d+$).*\n?", re.MULTILINE)


def fields_of(yaml: str) -> dict[str, str]:
    """The outermost keys, with their values as text. Few producers write YAML that is valid."""
    return {key: _scalar(value) for key, value in _FIELD.findall(dedent(yaml))}


def _scalar(value: str) -> str:
    if block := _BLOCK.match(value):
        return dedent(value[block.end() :]).strip()
    quoted = _QUOTED.fullmatch(value.strip())
    return re.sub(r"\\([\\'\"])", r"\1", quoted[2]) if quoted else dedent(value).strip()


def comments(lines: list[str]) -> str:
    return dedent(_TALLY.sub("", _COMMENT.sub("", "\n".join(lines)))).strip()


def error_of(point: Point, fields: dict[str, str]) -> Error:
    if "exitCode" in fields and (crash := _EXCEPTION.search(said := comments(point.before))):
        return Error(error_from(said[crash.start() :]).message, said)
    if not fields:
        said = comments(point.after)
        return Error(error_from(dedent(_PLACE.sub("", said))).message, said)
    if (nested := fields_of(fields.get("error", ""))).get("message"):
        fields = {**fields, "error": "", **nested}
    message = fields.get("error") or fields.get("message", "")
    if message and (name := fields.get("name")):
        message = f"{name}: {message}"
    stack = _BARE_FRAME.sub("    at ", fields.get("stack") or fields.get("at", ""))
    found = thrown(message, stack)
    if message:
        return Error(_PLACE.sub("", found.message).strip(), found.stack)
    compared = (key for key in ("expected", "wanted", "actual", "found", "diff") if key in fields)
    lines = [found.message, *(f"{key}: {fields[key]}" for key in compared)]
    return Error("\n".join(lines).strip(), found.stack or "\n".join(point.yaml))


def place_of(error: Error, fields: dict[str, str]) -> tuple[str, int]:
    at = (fields.get("location") or fields.get("at", ""))[:1000].rpartition(" (")[2]
    found = _LOCATION.fullmatch(at) or _PLACE.search(error.stack)
    return (found[1], int(found[2])) if found else ("", 0)
