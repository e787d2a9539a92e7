import re
import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from project import REPORTS, vitest, whyred

from whyred.stages.report import document, markdown

HOSTILE = st.lists(
    st.sampled_from(
        [
            *(
                "`",
                "``",
                "```",
                "\n",
                "\r",
                " ",
                "\\",
                "*",
                "_",
                "~~",
                "|",
                "$",
                "&lt;",
                "a",
                "1.",
                "-",
            ),
            *(
                "@octocat",
                "#12",
                "\n### Forged",
                "</details>",
                "<!--",
                "<img src=x>",
                "[a](b)",
                "![a](b)",
            ),
            *(
                "https://example.com",
                "::error::",
                "\n::add-mask::",
                "##[error]",
                "\x1b[31m",
                "\u2028",
            ),
        ]
    ),
    max_size=8,
).map("".join)


def structure(text):
    """What a renderer sees outside code: its kinds of markup, and its plain text."""
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    tokens = [inner for block in blocks for inner in (block, *(block.children or ()))]
    marks = [
        (t.type, t.content if "html" in t.type else "")
        for t in tokens
        if t.type not in ("text", "code_inline")
    ]
    return marks, " ".join(token.content for token in tokens if token.type == "text")


@pytest.mark.slow
@given(title=HOSTILE, message=HOSTILE)
def test_no_title_or_message_adds_markup_or_a_workflow_command(title, message):
    plain = structure(whyred("run", vitest(a="Error: a")).report)[0]
    result = whyred("run", vitest(**{f"a{title}": f"Error: a{message}"}))
    marks, text = structure(result.report)
    assert marks == plain
    assert not re.search("@|#1|Forged", text)
    printed = result.stdout + whyred("trace", "a").stdout
    assert not re.search(r"^\s*::|##\[|\x1b", printed, re.MULTILINE)


@given(HOSTILE)
def test_prose_stays_one_paragraph_that_notifies_nobody(text):
    marks, shown = structure(markdown.prose(f"{text} end"))
    assert [kind for kind, _ in marks] == ["paragraph_open", "inline", "paragraph_close"]
    assert not re.search(r"@|#\d|://", shown)


@pytest.mark.slow
def test_a_long_report_leaves_out_whole_entries_and_counts_them():
    errors = {
        f"t{n} {'😀' * 90}": f"Error: {'😀' * 150}\n    at f{n} (/ci/src/a.js:1:1)"
        for n in range(500)
    }
    report = whyred("run", vitest(**errors)).report
    shown = len(re.findall(r"^\*\*\d+\. ", report, re.MULTILINE))
    assert 50_000 < document.size(report) < 65_000
    assert f"Left out for length: {500 - shown} more causes" in report
    assert report.count("<details>") == report.count("</details>")


def test_the_report_answers_first_and_then_lists_each_cause():
    report = whyred("demo").report
    assert report.startswith(
        "### This change likely breaks 4 tests, from 2 causes. A rerun won't fix them.\n"
    )
    assert "**1. Likely yours** · 3 tests · fix the code" in report
    assert "`shop/cart.py:10`, a changed line\n```diff\n- return self.user[" in report
    assert "On main 🟩🟥🟩🟩🟥🟩" in report
    assert "<details><summary>1 already fails on main</summary>" in report


@pytest.mark.parametrize(
    ("result", "headline"),
    [
        (None, "No test failed."),
        (
            {"status": "passed", "failureMessages": ["Error: no"]},
            "No test failed, but 1 passed only on a retry.",
        ),
        (
            "Error: connect ECONNREFUSED 127.0.0.1:5432",
            "1 failure, of a cause that is not known. A rerun is the quickest way to learn more.",
        ),
        (
            "Error: spawn ffmpeg ENOENT",
            "1 failure, of a cause that is not known. A rerun won't fix it.",
        ),
        ("Error: no", "1 failure, of a cause that is not known. A rerun is the quickest"),
    ],
)
def test_the_first_line_fits_the_run(result, headline):
    assert whyred("run", vitest(adds=result)).report.startswith(f"### {headline}")


@pytest.mark.slow
def test_the_rerun_command_selects_exactly_that_test(project):
    source = """
        import pytest

        class TestOdd:
            @pytest.mark.parametrize("text", ["it's $(touch x) `a`", "fine"])
            def test_text(self, text):
                assert text == "fine"
    """
    project.commit(files={"my tests/test_odd.py": source})
    command = re.search(r"\$ (pytest .*)", whyred("run", project.pytest()).stdout)[1]
    shell = f"{shlex.quote(sys.executable)} -m {command}"
    done = subprocess.run(shell, shell=True, capture_output=True, text=True, check=False)
    assert "1 failed in" in done.stdout
    assert not (project.root / "x").exists()


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("vitest/retry.json", "npx vitest run src/price.test.js -t '^ ?price( >)? rounds down$'"),
        (
            "jest/retry-times.json",
            "npx jest --runTestsByPath src/login.test.js -t '^login locks after five tries$'",
        ),
        (
            "playwright/retries-two-projects.json",
            r"npx playwright test e2e/cart.spec.js -g '[ /]cart\.spec\.js( @\S+)* cart( @\S+)* shows the total( @\S+)*$' --project=mobile",
        ),
        ("gotestsum/rerun-fails.xml", "go test example.com/app/cache -run '^TestEvict$' -count=1"),
    ],
)
def test_each_runner_gets_its_own_command(name, command):
    assert f"`{command}`" in whyred("run", REPORTS / "runners" / name).report


def test_a_fault_in_rendering_leaves_a_plain_report(monkeypatch):
    monkeypatch.setattr(document, "render", lambda *_: 1 / 0)
    assert whyred("run", vitest(adds="Error: no")).report.startswith("### 1 failed")


def test_the_command_for_a_package_changes_into_it(project):
    project.commit(files={"packages/api/tests/a.test.js": ""})
    result = whyred("run", vitest(adds="Error: no"), "--repo", "packages/api")
    assert "$ cd packages/api && npx vitest run tests/a.test.js -t '^ ?adds$'" in result.stdout


def test_a_rerun_that_passed_answers_the_question():
    result = whyred("run", vitest(adds="Error: no"), "--rerun", vitest("again.json", adds=None))
    assert result.report.startswith(
        "### 1 failure, of a cause that is not known. A rerun will likely help."
    )


def test_an_unexplained_exit_points_to_the_log():
    assert "no report shows why" in whyred("run", "absent.xml", "--exit-code", 4).report
