"""A `triage.json` that a fork wrote. The documents follow its types, so no new field is missed."""

import json
import random
import re
from itertools import pairwise
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from msgspec import inspect

from whyred.schemas.triage import Triage
from whyred.stages.report import document
from whyred.stages.report.render_untrusted import Unreadable, retell

SOURCE = "https://github.example/acme/shop/blob/abc"
POISON = [
    *("`", "``", "```", "`" * 90, "`" * 300, "\n", "\n\n", "\r", " ", "    ", "\\", "\0"),
    *("**evil**", "_evil_", "~~evil~~", "a|b\n-|-", "\n# evil", "\n===", "\n- evil", "123. "),
    *("@evil", "&#64;evil", "#12", "GH-12", "a/b#1", ":tada:", "$x$", "[^1]", "[!NOTE]"),
    *("<img src=evil>", "</details>", "</sub>", "<!-- whyred: run 1 -->", "<!-- relayed -->"),
    *("[a](//evil)", "![a](//evil)", "](//evil)", "\n[a]: //evil", "<https://evil.example>"),
    *("https://evil.example", "www.evil.example", "a@evil.example", "../", "/../../evil", ")"),
    *("\u202e", "\u2028", "`\u200b`", "\x1b[31m", "team", "no_key", "missing_tests"),
]
OUR_HTML = re.compile(
    r"</?sub>|</details>\n?|<details><summary>(?:[\w ,()]|<code>\.whyred\.toml</code>)+</summary>\n"
)
OUR_MARKUP = {"paragraph", "inline", "heading", "blockquote", "strong", "link", "fence"}
OUR_MARKUP |= {"text", "code_inline", "hardbreak", "html_block", "html_inline"}


def poisoned(kind, chance, field=""):
    """A value of the type, with poison in every string."""
    match kind:
        case inspect.StructType():
            return {each.name: poisoned(each.type, chance, each.name) for each in kind.fields}
        case inspect.Metadata():
            return poisoned(kind.type, chance, field)
        case inspect.UnionType():
            return poisoned(chance.choices(kind.types, (2, 1))[0], chance, field)
        case inspect.VarTupleType():
            return [poisoned(kind.item_type, chance, field) for _ in range(chance.randint(0, 3))]
        case inspect.StrType():
            return "".join(chance.choices(POISON, k=chance.randint(1, 5)))
        case inspect.EnumType():
            return chance.choice(list(kind.cls)).value
    return {
        inspect.IntType: 1 if field == "version" else chance.randint(-1, 3),
        inspect.FloatType: chance.random(),
        inspect.BoolType: chance.random() < 0.5,
        inspect.DateType: "2030-01-01",
        inspect.NoneType: None,
    }[type(kind)]


def forged(seed):
    chance = random.Random(seed)
    triage = poisoned(inspect.type_info(Triage), chance)
    for account in triage["report"]["causes"]:
        account["failures"] += [each["id"] for each in triage["failures"] if chance.random() < 0.6]
    return triage


def retold(triage):
    return retell(json.dumps(triage).encode(), "main", SOURCE)


def assert_only_our_markup(report):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(report)
    tokens = [inner for block in blocks for inner in (block, *(block.children or ()))]
    assert {re.sub("_open|_close", "", each.type) for each in tokens} <= OUR_MARKUP
    assert sum(each.type == "heading_open" for each in tokens) == 1
    html = [each.content for each in tokens if "html" in each.type]
    assert all(map(OUR_HTML.fullmatch, html)), html
    assert "".join(html).count("<details>") == "".join(html).count("</details>")
    for token, following in pairwise(tokens):
        if token.type == "link_open":
            href = token.attrs["href"]
            is_commit = re.fullmatch(r"https://github\.example/acme/shop/commit/\w+", href)
            assert is_commit or href.startswith(f"{SOURCE}/")
            assert ".." not in unquote(token.attrs["href"].partition("#")[0]).split("/")
        if token.type == "strong_open":
            assert re.fullmatch(r"\d+\. [A-Za-z ]+|Verified fix:", following.content)
        if token.type == "text":
            assert not re.search(r"@|#\d|\bGH-\d|://|www\.", token.content)
        if token.type in ("code_inline", "fence"):
            assert len(token.markup) <= 80  # GitHub's parser closes no longer span.
    assert not re.search("[\0\r\x1b\u200b\u2028\u202e]", report)


@pytest.mark.slow
def test_every_string_stays_text_and_a_failure_stays_red():
    reports = []
    for seed in range(400):
        triage = forged(seed)
        told = retold(triage)
        assert_only_our_markup(told.report)
        is_red = any(e["status"] == "failed" and not e["known"] for e in triage["failures"])
        assert told.is_red == is_red
        assert not (is_red and re.search("No test failed|nothing else failed", told.report))
        reports.append(told.report)
    parts = ("Issue: ", "Also: ", "Broken by [", "Suspect: [", "Run it: ", "update the snapshot")
    parts += ("Experiments: ", "Root cause", "Suggested fix", "coding agent", "quarantine it")
    assert [part for part in parts if not any(part in each for each in reports)] == []


def test_long_strings_leave_a_comment_that_fits():
    triage = json.loads(json.dumps(forged(0)).replace("evil", "😀*" * 30_000))
    assert document.size(retold(triage).report) <= document.LONGEST


@pytest.mark.parametrize(
    "data",
    [b"", b"[]", b"{}", b'"\xff"', b'"\\ud800"', b"[" * 100_000, b"[" * 900 + b"]" * 900],
    ids=range(7),
)
def test_what_is_no_triage_is_refused(data):
    with pytest.raises(Unreadable):
        retell(data, "main", SOURCE)
