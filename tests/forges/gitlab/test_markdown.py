import html
import re

import pytest
from gitlab_server import quick_actions
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from whyred.forges.gitlab.markdown import escaped
from whyred.plumbing.text import fenced
from whyred.stages.report.markdown import code, details, place, prose, verbatim

BREAKS = ["\n", "\r", "\r\n", "\n\r", "\n\n", "\v", "\f", "\x85", "\u2028", "\u2029"]
BLANKS = [" ", "\t", "    ", "\xa0", "\u200b", "\ufeff"]
MARKUP = ["`", "```", "````", "~~~", ">>>", "\\", "</pre>", "</details>", "&#47;", "](", ")", '"']
REFERENCES = [
    "@all",
    "!1",
    "#1",
    "~label",
    "%v1",
    '%"a b"',
    "$1",
    "&1",
    "[issue:1]",
    "*iteration:1",
]
REFERENCE = re.compile(r'[@!#~%$&]["\w]|[\[*]\w+:\w')

slashes = st.tuples(*map(st.sampled_from, (BREAKS, ["", *BLANKS], ["/merge"]))).map("".join)
words = st.sampled_from(["/close", "x", *BREAKS, *BLANKS, *MARKUP, *REFERENCES])
texts = st.lists(slashes | words, min_size=1, max_size=10).map("".join)
blocks = st.one_of(
    st.builds(prose, texts),
    st.builds(code, texts, st.integers(2, 60)),
    st.builds(place, texts, st.just(1), st.just("https://gitlab.example/a%20b")),
    st.builds(fenced, texts, st.just("diff")),
)
reports = st.lists(blocks | blocks.map(lambda each: details("More", each)), max_size=4).map(
    "\n\n".join
)


def rendered(markdown):
    page = html.unescape(MarkdownIt().render(markdown))
    page = page.replace('<pre><code class="language-diff">', '<pre lang="diff"><code>')
    return page.replace("<span>:</span>", ":")


def open_to_references(markdown):
    """The runs of text outside code and links. An escaped sigil ends one, as it does on GitLab."""
    page = MarkdownIt().disable("text_join")
    page.add_render_rule(
        "text_special",
        lambda _, tokens, at, *__: (
            "<span>" if tokens[at].content in "$%#&@!~^" else html.escape(tokens[at].content)
        ),
    )
    outside = re.sub(r"(?s)<(code|a)\b.*?</\1>", "<span>", page.render(markdown))
    return [html.unescape(each) for each in re.split("<.*?>", outside)]


@pytest.mark.slow
@settings(max_examples=300)
@given(reports)
def test_a_note_renders_like_its_report_with_no_quick_action_and_no_reference(report):
    note = escaped(report)
    assert quick_actions(note) == []
    assert rendered(note) == rendered("\n".join(report.splitlines()))
    assert not any(map(REFERENCE.search, open_to_references(note)))


@pytest.mark.slow
@settings(max_examples=200)
@given(texts | reports, st.integers(0, 200))
def test_no_text_holds_a_quick_action_wherever_it_was_cut(text, length):
    assert quick_actions(escaped(text[:length]) + escaped(text[length:] and f"\n{text}")) == []


@pytest.mark.parametrize("text", ["%v1", "[issue:1]", "[work_item:1]", "*iteration:1"])
def test_a_reference_that_only_gitlab_has_is_open_in_a_report_and_closed_in_a_note(text):
    assert any(map(REFERENCE.search, open_to_references(prose(text))))
    assert not any(map(REFERENCE.search, open_to_references(escaped(prose(text)))))


def test_commands_and_harmless_diffs_are_sent_as_they_are():
    command, diff = verbatim("/bin/pytest -k '100%d'"), fenced("- // a %s\n+ b", "diff")
    assert escaped(f"{command}\n{diff}") == f"{command}\n{diff}"


def test_a_command_of_several_lines_stays_one_span():
    assert escaped(verbatim("jest -t 'a\n\n/merge'")) == "`jest -t 'a  /merge'`"
