"""Finds the class and the method behind the name that a report gives a test of the JVM."""

import re
from typing import NamedTuple

from ...schemas.run import TestResult

_NAME = re.compile(r"(?P<method>[^\W\d]\w*)(?P<types>\([^()]*\)|\{[^{}]*\})?(?P<case>\[.*)?")
_OF_THE_CLASS = ("initializationError", "executionError", "classMethod")
_ANNOTATIONS = r'(?:\s*@[\w.]+(?:\((?:"(?:\\.|[^"\\])*+"|[^()"]|\([^()]*+\))*+\))?)'
_METHOD = re.compile(rf"(?P<marks>{_ANNOTATIONS}++)[\w\s<>,.?\[\]]*?\b(?P<name>\w+)\s*\(")


class Selection(NamedTuple):
    owner: str
    methods: tuple[str, ...] = ()  # patterns for one method and its cases; none means the class


def selection(test: TestResult, source: str) -> Selection | None:
    """The narrowest selection that surely holds a test. None where even its class is unsure."""
    if not re.fullmatch(r"[\w.$]+", test.scope):
        return None
    name = test.names[-1] if test.names else ""
    marks = [(each["name"], each["marks"]) for each in _METHOD.finditer(source)]
    shown_as = [method for method, text in marks if f'DisplayName("{name}")' in text]
    if shown_as and f" {name}(" not in source:
        return Selection(test.scope, tuple(shown_as) if len(shown_as) == 1 else ())
    plain = _NAME.fullmatch(name)
    is_made_up = f'"{name}"' in source or "NameGenerat" in source or "@TestFactory" in source
    is_declared = bool(plain) and any(plain["method"] == method for method, _ in marks)
    if plain and name not in _OF_THE_CLASS and (is_declared or not is_made_up):
        method = plain["method"]
        has_numbered_cases = plain["case"] and not plain["types"]
        if is_declared or plain["types"] or "ParameterizedTest(" not in source:
            return Selection(
                test.scope, (method, f"{method}[*]") if has_numbered_cases else (method,)
            )
    called = re.findall(rf"\b{re.escape(test.scope)}\.(\w+)\(", test.error.stack)[-1:]
    is_test = any([each] == called and re.search(r"@\w*Test\b", text) for each, text in marks)
    return Selection(test.scope, tuple(called) if is_test else ())
