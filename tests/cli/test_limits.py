"""Huge and hostile input, under caps on memory and CPU time that quadratic work would exceed."""

import ast
import json
import os
import re
import shutil
import time
from collections import Counter
from itertools import permutations
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest
from project import REPORTS, process, vitest, whyred

from whyred.checkout.paths import PathMap

pytestmark = pytest.mark.slow


CAPS = {"AS": 1_500_000_000, "CPU": 60}
BAIT = ("\n", " ", " \n", "a", "/", "a/", "a.", "E\n", "E", "at ", "-", "`", "@", "(", "0", "secret", "/src", "assert ", "expected ", "\x1b[", '  File "')  # fmt: skip


def capped(*arguments):
    result = process("run", *arguments, **CAPS)
    assert "an error of its own" not in result.stderr
    assert result.status in (0, 2)
    assert "internal_error" not in result.degraded
    return result


def test_a_report_over_the_size_limit_is_refused_unread():
    with Path("report.json").open("wb") as sparse:
        sparse.truncate(2 * 10**9)
    result = capped("report.json")
    assert result.status == 2
    assert "report.json: the file is over the limit of 1 GB" in result.stderr


def nested(kind, depth):
    if kind == "xml":
        return "<testsuite>" * depth + '<testcase name="a"/>' + "</testsuite>" * depth
    if kind == "unused":
        return f'{{"testResults": [], "meta": {"[" * depth}{"]" * depth}}}'
    return (
        '{"config": {}, '
        + '"suites": [{' * (depth // 2)
        + '"specs": []'
        + "}]" * (depth // 2)
        + "}"
    )


@pytest.mark.parametrize("kind", ["xml", "unused", "suites"])
def test_nesting_is_read_up_to_the_limit_and_refused_far_past_it(kind):
    Path("report").write_text(nested(kind, 198))
    assert whyred("run", "report").status == 0
    Path("report").write_text(nested(kind, 1_000_000))
    result = capped("report")
    assert result.status == 2
    assert "nested" in result.stderr


@pytest.mark.parametrize("line_end", ["", "\n"])
def test_a_message_of_50_mb_is_capped(line_end):
    message = "Error: first " + f"and then more {line_end}" * 3_500_000 + "last"
    Path("report.xml").write_text(
        f'<testsuite><testcase name="a"><failure>{message}</failure></testcase></testsuite>'
    )
    failures = capped(vitest(adds=message), "report.xml").failures
    assert [each["message"].startswith("Error: first") for each in failures] == [True, True]
    assert all(each["stack"].endswith("last") and len(each["stack"]) < 13_000 for each in failures)


def test_text_that_invites_backtracking(shop):
    texts = [f"x{unit * (100_000 // len(unit))}!" for unit in BAIT]
    shop.commit(
        texts[3],
        {
            f"shop/bait{n}.{end}": text
            for n, text in enumerate(texts)
            for end in ("py", "md", "lock")
        },
    )
    results = [
        {
            "name": text,
            "assertionResults": [{"title": text, "status": "failed", "failureMessages": [text]}],
        }
        for text in texts
    ]
    Path("report.json").write_text(json.dumps({"testResults": results}))
    cases = "".join(
        f"<testsuite name={q}><testcase name={q} classname={q} file={q}><failure type={q} message={q}>{escape(text)}"
        f"</failure><system-out>{escape(text)}</system-out></testcase></testsuite>"
        for text in texts
        for q in [quoteattr(text)]
    )
    Path("report.xml").write_text(f"<testsuites>{cases}</testsuites>")
    assert len(capped("report.json", "report.xml").failures) == 2 * len(BAIT)


@pytest.mark.parametrize("size", [20_000, 400_000])
def test_a_minified_file_in_the_diff_and_on_the_stack(project, size):
    project.commit(files={"app.min.js": "var a=f(1);" * size})
    project.edit("app.min.js", "f(1)", "f(2)")
    failure = capped(
        vitest(adds="TypeError: f is not a function\n    at /ci/app.min.js:1:7")
    ).failure
    assert failure["suspects"][0] == {"path": "app.min.js", "line": 1}


@pytest.mark.parametrize("from_file", [False, True])
def test_binary_and_legacy_bytes_in_a_diff_leave_the_rest_readable(shop, from_file):
    Path("logo.png").write_bytes(bytes(range(256)) * 4000)
    Path("notes.txt").write_bytes("Crème brûlée, s'il vous plaît.\n".encode("cp1252") * 2000)
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit()
    shop.git("diff", "--binary", "--output=../change.diff", "main")
    result = capped(shop.pytest(), *(["--diff", "../change.diff"] if from_file else []))
    assert result.failure["suspects"][0] == {"path": "shop/prices.py", "line": 2}


def test_a_diff_over_its_limit_degrades(shop):
    shop.commit(files={"rows.csv": "1,2,3,4,5,6,7,8,9\n" * 1_200_000})
    assert "over the limit of 20 MB" in capped(vitest(adds="Error: no")).degraded["no_diff"]


def test_more_failures_start_no_more_git_and_parse_no_file_twice(project, tmp_path, monkeypatch):
    for n in range(12):
        test = f"from part{n} import value\nfrom common import zero\ndef test_it():\n    assert value() == zero\n"
        project.write({f"part{n}.py": f"def value():\n    return 0 * {n}\n", f"test_{n}.py": test})
    project.commit(files={"common.py": "zero = 0\n"})
    for n in range(12):
        project.edit(f"part{n}.py", "0 *", "1 +")
    one, all_of_them = project.pytest("one.xml", "test_1.py"), project.pytest("all.xml")

    wrapper, log = tmp_path / "git", tmp_path / "git.log"
    wrapper.write_text(f'#!/bin/sh\necho >> "{log}"\nexec "{shutil.which("git")}" "$@"\n')
    wrapper.chmod(0o755)
    started = []
    for report in (one, all_of_them):
        log.write_text("")
        process("run", report, env={"GIT_PYTHON_GIT_EXECUTABLE": str(wrapper)})
        started.append(len(log.read_text()))
    assert 0 < started[0] == started[1]

    parsed, parse = Counter(), ast.parse
    monkeypatch.setattr(
        ast, "parse", lambda source, *a, **k: parsed.update([source]) or parse(source, *a, **k)
    )
    whyred("run", all_of_them)
    assert parsed["zero = 0\n"] == max(parsed.values()) == 1


def test_help_imports_no_sdk_no_git_and_no_parser():
    result = process(
        "--help",
        prelude="import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))",
    )
    heavy = {
        "anthropic",
        "httpx",
        "git",
        "tree_sitter",
        "unidiff",
        "xml",
        "transitions",
        "pydantic",
    }
    assert "whyred.cli.main" in result.stderr.split()
    assert heavy.isdisjoint(result.stderr.split())


@pytest.mark.parametrize(
    "argument", ["**/unit.json", "**/**/*.json", "packages/**", "packages", "*/*/**/u*.json"]
)
def test_a_workspace_whose_links_form_cycles_gives_each_report_once(argument):
    vitest("packages/cart/out/unit.json", adds="Error: no")
    for package, other in permutations(["cart", "money", "web"], 2):
        Path("packages", package, "node_modules").mkdir(parents=True, exist_ok=True)
        Path("packages", package, "node_modules", other).symlink_to(f"../../{other}")
    Path("packages/web/up").symlink_to("..")
    Path("packages/web/itself").symlink_to("itself")
    result = process("run", argument, CPU=10)
    assert (result.status, result.triage["totals"]["failed"]) == (0, 1)


def test_a_glob_enters_the_links_that_it_names():
    vitest("cache/deep/unit.json", adds="Error: no")
    Path("logs").symlink_to("cache")
    assert whyred("run", "logs/**/*.json").failure["message"] == "Error: no"


@pytest.mark.parametrize("target", ["unit.json", "gone"])
def test_a_link_that_leads_to_no_report_is_refused(target):
    Path("unit.json").symlink_to(target)
    result = whyred("run", "*.json")
    assert (result.status, "may not be green" in result.report) == (2, True)


NUMBERED = (
    "gotestsum/rerun-fails.xml",
    "jest/retry-times.ctrf.json",
    "jest/retry-times.json",
    "node-test/url.xml",
    "playwright/outcomes.json",
    "pytest/rerunfailures.xml",
    "vitest/retry.json",
)
NUMBER = re.compile(r'((?:"\w+": ?|\w+=")?)(?<![\w#\[\\])\d+')


@pytest.mark.parametrize("digits", [308, 5000])
@pytest.mark.parametrize("name", NUMBERED)
def test_a_huge_number_in_any_field_or_text_is_read_or_refused(name, digits):
    """Each field in turn, and all numbers in texts at once, among a package manager's lines."""
    text = (REPORTS / "runners" / name).read_text()
    fields = {found[1] for found in NUMBER.finditer(text)}
    for n, field in enumerate(sorted(fields)):
        grown = NUMBER.sub(lambda at, f=field: f + "9" * digits if at[1] == f else at[0], text)
        Path(f"{n}.report").write_text(f"> test\n{grown}" if name.endswith("json") else grown)
    result = whyred("run", "*.report", "--write-history")
    assert result.failures
    assert "internal_error" not in result.degraded
    assert "could not write its full report" not in result.report
    assert result.status == 0 or "out of range" in result.stderr


@pytest.mark.parametrize("number", ["9" * 5000, "0x" + "f" * 5000], ids=["decimal", "hex"])
def test_a_huge_number_in_source_leaves_a_verdict(project, number):
    project.commit(files={"a.py": "", "a.js": ""})
    project.commit(
        files={
            "a.py": f"seen = defaultdict({number})\nsleep({number})\n",
            "a.js": f"setTimeout(f, {number})\n",
            "tsconfig.json": f'{{"a": {number}}}',
            "tests/a.test.js": f"import 'b'\nit('adds', () => f({number}), {number})\n",
        }
    )
    assert whyred("run", vitest(adds="Error: no\n    at /ci/a.js:1:1")).failure["verdict"]


def test_a_path_is_located_among_thousands_of_namesakes():
    files = [f"packages/p{n}/src/index.ts" for n in range(5000)]
    paths = PathMap(frozenset(files))
    assert [paths.locate(f"/ci/{file}") for file in files] == files


def hidden(folder):
    lasting = (".lock", ".gitignore", ".whyred-outputs.json")
    return {each.name for each in Path(folder).glob(".*") if not each.name.endswith(lasting)}


@pytest.mark.parametrize("command", ["run", "batch", "history add"])
def test_the_next_command_removes_the_draft_of_a_killed_one(command):
    arguments = [*command.split(), vitest(adds="Error: no")]
    process(*arguments, prelude="import os; os.fsync = lambda _: os.kill(os.getpid(), 9)")
    (draft,) = Path(".whyred").rglob("*.whyred-draft")
    assert process(*arguments).status == 0
    assert hidden(draft.parent) == set()


def test_drafts_that_may_have_a_writer_and_files_of_others_stay():
    process("run", vitest(adds=None), prelude="import os; os.fsync = lambda _: os._exit(1)")
    (dead,) = Path(".whyred").glob("*.whyred-draft")
    alive = re.sub(r"-\d+\.", f"-{os.getppid()}.", dead.name)
    elsewhere = re.sub(r"\d+-", "0-", dead.name)
    for name, age in {alive: 0, elsewhere: 0, f".old{elsewhere}": 7200, ".env.1": 7200}.items():
        Path(".whyred", name).touch()
        os.utime(Path(".whyred", name), (time.time() - age,) * 2)
    whyred("run", "report.json")
    assert hidden(".whyred") == {alive, elsewhere, ".env.1"}
