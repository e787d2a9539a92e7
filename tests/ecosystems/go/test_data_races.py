"""The race detector's report, as `gotestsum -- -race` wrote it for the project in `races/`."""

import re
from pathlib import Path

import pytest
from model_server import TRIAGE, error, message
from project import quadrant, whyred

RACES = Path(__file__).with_name("races")
REPORT = (RACES / "report.xml").read_text()


@pytest.fixture(autouse=True)
def _racing(project):
    sources = {each.name: each.read_text() for each in RACES.glob("*") if each.suffix != ".xml"}
    project.commit(files=sources | {"builder.go": "package app\n"})  # a library's namesake
    project.commit()


def only(name):
    others = rf'<testcase [^>]* name="(?!{name}").*?</testcase>'
    Path("report.xml").write_text(re.sub(others, "", REPORT, flags=re.DOTALL))
    return "report.xml"


def places(failure):
    return [f"{each['path']}:{each['line']}" for each in failure["suspects"]]


@pytest.mark.parametrize(
    ("name", "owner", "accesses"),
    [
        ("TestProduct", "app_code", ["log.go:11"]),
        ("TestOwn", "test_code", ["log_test.go:19", "log_test.go:20"]),
    ],
)
def test_the_stacks_say_whose_race_it_is(name, owner, accesses):
    failure = whyred("run", only(name)).failure
    assert quadrant(failure) == (owner, "intermittent")
    assert failure["verdict"]["confidence"] > 0.9
    assert places(failure)[: len(accesses)] == accesses


def test_a_race_between_test_and_product_leaves_the_owner_open():
    result = whyred("run", only("TestMixed"))
    assert result.failure["verdict"]["confidence"] == 0.5
    assert places(result.failure)[:2] == ["log.go:17", "log_test.go:26"]
    assert "does not show whether the product or the test" in result.report


def test_a_green_rerun_does_not_make_it_a_matter_of_rerunning():
    report = only("TestProduct")
    green = re.sub("<failure.*?</failure>", "", Path(report).read_text(), flags=re.DOTALL)
    Path("again.xml").write_text(green)
    result = whyred("run", report, "--rerun", "again.xml")
    assert "It passed in another attempt" in result.report
    assert quadrant(result.failure) == ("app_code", "intermittent")
    assert result.failure["rerun_helps"] is False


def test_it_overrules_a_model(anthropic):
    anthropic.script = [message(TRIAGE | {"owner": "environment", "determinism": "deterministic"})]
    assert quadrant(whyred("run", only("TestOwn")).failure) == ("test_code", "intermittent")


def test_it_overrules_the_hint_where_a_model_gives_no_verdict(anthropic):
    anthropic.script = [error(400)]
    hint = whyred("run", only("TestOwn")).failure["hint"]
    assert (hint["owner"], hint["determinism"]) == ("test_code", "intermittent")


def test_the_words_alone_are_no_report():
    report = Path(only("TestProduct"))
    report.write_text(report.read_text().replace(" at 0x", " near "))
    assert "race detector" not in whyred("run", report).report
