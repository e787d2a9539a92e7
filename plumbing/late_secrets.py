"""Learns secrets from tests' results, and hides them in values that were made before that."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, TypeVar, cast

from msgspec import json, structs

from ..schemas.history import History, Outcome, PastError
from ..schemas.run import TestResult
from . import sanitise
from .secrets import REDACTED

_T = TypeVar("_T")
_ID_FIELDS = ("id", "failure", "lead")
_HIDDEN_ID = re.compile(r"(?P<shown>.*\[redacted\].*) #(?P<digest>[0-9a-f]{8})", re.DOTALL)


def learn_from_results(tests: Sequence[TestResult]) -> None:
    """Read all their raw text, that of passing tests too, before any of it is sanitised."""
    ids = "\n".join([test.id for test in tests])
    sanitise.known().spare(ids)
    texts = [ids, *(test.output for test in tests if test.output)]
    texts += (text for t in tests for e in t.errors for text in (e.message, e.stack, *e.also))
    for text in dict.fromkeys(texts):
        sanitise.learn(text)


def redacted(test: TestResult) -> TestResult:
    """Return a raw result with its secrets hidden, and with nothing cut."""
    return _changed(test, sanitise.redact)


def hidden(value: _T) -> _T:
    """Return a schema's value with the known secrets hidden in all its text."""
    known = sanitise.known()
    is_exposed = known.has_learnt and known.may_be_in(json.encode(value).decode())
    return _changed(value, sanitise.hide_known) if is_exposed else value


def hidden_in_history(history: History) -> History:
    """Move each test whose id holds a known secret to its hidden id, with its whole past."""
    known = sanitise.known()
    tests, errors = history.tests, history.errors
    if known.may_be_in("\n".join(tests)):
        tests = dict[str, str]()
        for test, row in history.tests.items():
            name = _hidden_id(test)
            tests[name] = _joined(tests[name], row) if name in tests else row
    if known.may_be_in(json.encode(errors).decode()):
        errors = dict[str, list[PastError]]()
        for test, past in history.errors.items():
            errors.setdefault(_hidden_id(test), []).extend(map(_with_hidden_text, past))
    return structs.replace(history, tests=tests, errors=errors)


def hidden_ids(history: History) -> dict[str, str]:
    """Return what the history shows of each id that held a secret, by the id's digest."""
    found = (_HIDDEN_ID.fullmatch(test) for test in history.tests if REDACTED in test)
    return {each["digest"]: each["shown"] for each in found if each}


def recall(stored: Mapping[str, str], test_ids: Iterable[str]) -> None:
    """Learn what an earlier run hid in these ids, since a test that passes shows no stack."""
    for whole in map(sanitise.clean, test_ids):
        if shown := stored.get(sanitise.digest_of(whole)):
            pattern = "(.+?)".join(map(re.escape, shown.split(REDACTED, 3)))
            if found := re.fullmatch(pattern, whole):
                for value in found.groups():
                    sanitise.known().learn(value)


def _changed(node: Any, change: Callable[[str], str], field: str = "") -> Any:
    """Apply a change to every string in a value."""
    kind = cast("Any", type(node))
    if kind is str:
        return change(_hidden_id(node) if field in _ID_FIELDS else node)
    if kind is dict:
        return {name: _changed(each, change) for name, each in node.items()}
    if hasattr(kind, "__struct_fields__"):
        fields = structs.asdict(node).items()
        return structs.replace(node, **{name: _changed(e, change, name) for name, e in fields})
    is_named_tuple = hasattr(kind, "_make")
    if is_named_tuple or kind.__name__ in ("tuple", "list", "set", "frozenset"):
        return (kind._make if is_named_tuple else kind)(_changed(each, change) for each in node)
    return node


def _hidden_id(test_id: str) -> str:
    """An id that was hidden in part keeps its digest, which is that of the whole."""
    if (shown := sanitise.hide_known(test_id)) == test_id or _HIDDEN_ID.fullmatch(test_id):
        return shown
    return sanitise.identity(test_id)


def _with_hidden_text(error: PastError) -> PastError:
    trigger = _changed(error.trigger, sanitise.hide_known)
    return structs.replace(error, sample=sanitise.hide_known(error.sample), trigger=trigger)


def _joined(row: str, other: str) -> str:
    """Merge the rows of a test that was stored under two ids. Both end with the newest run."""
    pairs = zip_longest(reversed(row), reversed(other), fillvalue=Outcome.ABSENT.value)
    return "".join(second if first == Outcome.ABSENT else first for first, second in pairs)[::-1]
