"""`--out` may be a folder in which the user keeps other files."""

from pathlib import Path

import pytest
from project import process, vitest, whyred

from whyred.machine import outputs

OUT = Path("out")
EXTRAS = ("test.log", "code-quality.json", "fixes.json", "fix.patch")


def run():
    return whyred("run", vitest(adds="Error: no"), "--out", OUT)


def contents():
    return [each.read_text("utf-8") for each in OUT.iterdir()]


@pytest.mark.parametrize("name", EXTRAS)
@pytest.mark.parametrize("theirs", ["3 failed\n", "[]", '{"fixes": []}'])
def test_another_tools_file_stays_and_ours_goes_beside_it(name, theirs):
    OUT.mkdir()
    (OUT / name).write_text(theirs)
    run()
    assert outputs.write_extra(OUT, name, b"stale") == OUT / f"whyred-{name}"
    run()
    assert (OUT / name).read_text() == theirs
    assert "stale" not in contents()


@pytest.mark.parametrize("name", EXTRAS)
def test_our_own_file_is_removed_unless_another_tool_has_rewritten_it(name):
    outputs.write_extra(OUT, name, b"stale")
    run()
    assert "stale" not in contents()
    outputs.write_extra(OUT, name, b"stale").write_text("fresh")
    run()
    assert (OUT / name).read_text() == "fresh"


def test_another_tools_report_is_kept_under_another_name():
    run()
    (OUT / "report.md").write_text("Coverage: 91%")
    run()
    assert [each.read_text() for each in OUT.glob("*.kept-*")] == ["Coverage: 91%"]
    assert "adds" in (OUT / "report.md").read_text("utf-8")


def test_the_outputs_of_a_release_that_kept_no_record_are_known_by_their_content():
    run()
    (OUT / ".whyred-outputs.json").unlink()
    (OUT / "code-quality.json").write_text('[{"check_name": "whyred"}]')
    outputs.clear(OUT)
    assert contents() == []


@pytest.mark.slow
def test_the_commands_own_log_of_that_name_stays():
    OUT.mkdir()
    process(
        "test", "--no-probe", "--out", OUT, "--", "echo theirs >out/test.log; echo ours; exit 1"
    )
    assert [(OUT / each).read_text() for each in ("test.log", "whyred-test.log")] == [
        "theirs\n",
        "ours\n",
    ]
