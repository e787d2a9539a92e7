"""The report formats. Each is a module with `claims` and `read`.

A format made of lines may claim the whole text, which is offered first: neither XML nor with keys.
"""

import msgspec

from ....schemas.run import TestResult
from ..checkout.paths import PathMap
from . import ctrf, jest, junit, playwright
from .documents import Document, documents
from .refusal import Malformed, NotAReport

FORMATS = (junit, playwright, jest, ctrf)


def read(text: str, paths: PathMap) -> list[TestResult]:
    if not text or text.isspace():
        raise Malformed("the file is empty")
    try:
        claimed = [(each, text) for each in FORMATS if each.claims(Document(text))] or [
            (each, d.text) for d in documents(text) for each in FORMATS if each.claims(d)
        ]
        if not claimed:
            raise NotAReport("no Playwright, Vitest, Jest or CTRF report is in it")
        return [test for each, document in claimed for test in each.read(document, paths)]
    except msgspec.DecodeError as error:
        raise Malformed(f"the report's JSON is broken: {error}") from error
    except RecursionError as error:
        raise Malformed("the JSON is nested too deeply") from error
