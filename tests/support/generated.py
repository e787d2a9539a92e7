"""What the docs take from the code. `make docs` writes it, and a test notices drift."""

import json
import re
from contextlib import chdir
from tempfile import TemporaryDirectory

import by_kind
import msgspec
from project import ROOT, whyred

from whyred.machine.diagram import mermaid
from whyred.schemas.fix_pack import FixPack
from whyred.schemas.triage import Triage


def schema(struct):
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(struct), indent=2) + "\n"


def with_block(path, language, text):
    block = re.compile(rf"(?<=```{language}\n).*?(?=```)", re.DOTALL)
    page, found = block.subn(lambda _: text.rstrip("\n") + "\n", (ROOT / path).read_text("utf-8"))
    assert found == 1
    return page


def with_kinds(page):
    page, found = re.subn(r"\| Kind of cause \|.*\n(?:\|.*\n)*", lambda _: by_kind.table(), page)
    assert found == 1
    return page


def demo():
    with TemporaryDirectory() as scratch, chdir(scratch):
        return f"$ whyred demo --probe\n{whyred('demo', '--probe').stdout}"


FILES = {
    "README.md": lambda path: with_kinds(with_block(path, "console", demo())),
    "docs/architecture.md": lambda path: with_block(path, "mermaid", mermaid()),
    "docs/schemas/fixes.schema.json": lambda _: schema(FixPack),
    "docs/schemas/triage.schema.json": lambda _: schema(Triage),
}

if __name__ == "__main__":
    for path, make in FILES.items():
        (ROOT / path).write_text(make(path), encoding="utf-8")
