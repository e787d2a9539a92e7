"""Histories that the releases wrote from the stored reports, by `write_histories.py`."""

import json
import re
from pathlib import Path

import pytest
from project import ROOT, whyred

HERE = Path(__file__).parent
RELEASES = ("57c193a", "ffbf7fc")
WRITTEN = {each: json.loads((HERE / f"{each}.json").read_bytes()) for each in RELEASES}
HISTORY = Path(".whyred/history.json")
GO, BAZEL = "reports/runners/gotestsum/zoo.xml", "stored/reports/bazel.xml"
SECRETS = "stored/reports/secrets.xml"


def restore(release, report):
    HISTORY.parent.mkdir(exist_ok=True)
    HISTORY.write_text(json.dumps(WRITTEN[release][report]))


def again(report, old="", new="", number=1):
    """Copy a report as a later run's. Its bytes differ, or it would be the recorded run itself."""
    data = (ROOT / "tests" / report).read_bytes()
    assert old.encode() in data
    newline = "\n".encode("utf-16-le" if data.startswith(b"\xff\xfe") else "ascii")
    copy = Path(Path(report).name)
    copy.write_bytes(data.replace(old.encode(), new.encode()) + newline * number)
    return copy


def origins(report, old="", new=""):
    return {f["id"]: f["origin"] for f in whyred("run", again(report, old, new)).failures}


def origin_of(test, report, old, new):
    (found,) = (origin for name, origin in origins(report, old, new).items() if test in name)
    return found


@pytest.mark.slow
@pytest.mark.parametrize(("release", "report"), [(a, b) for a in RELEASES for b in WRITTEN[a]])
def test_a_released_history_says_what_one_of_today_says(release, report):
    whyred("history", "add", ROOT / "tests" / report)
    expected = origins(report)
    assert expected

    restore(release, report)
    assert origins(report) == expected

    Path("copy.json").write_bytes(HISTORY.read_bytes())
    assert whyred("history", "merge", "copy.json").status == 0
    assert whyred("history", "show").status == 0
    assert origins(report) == expected

    whyred("history", "add", again(report, number=2))
    assert origins(report) == expected


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    ("report", "test", "old", "new"),
    [
        ("ecosystems/stacks/reports/rspec.xml", "Till totals", "got: 252", "got: nil"),
        ("ecosystems/stacks/reports/minitest.xml", "test_totals", "Expected: 500", "Expected: nil"),
        ("ecosystems/stacks/reports/phpunit.xml", "testShouts", "src/Till.php", "src/Drawer.php"),
        ("ecosystems/stacks/reports/nextest.xml", "parses", "InvalidDigit", "Empty"),
        ("ecosystems/stacks/reports/dotnet.xml", "Shouts", "NullReference", "InvalidCast"),
        (GO, "one_(1+0)_item", "cart_test.go:18: Total() = 0", "sums_test.go:18: Sum() = 0"),
        (GO, "ExampleTotal", "got:&#xA;3", "got:&#xA;none"),
        (SECRETS, "test_dials", "'port'", "'host'"),
    ],
)
def test_another_error_stays_new(release, report, test, old, new):
    restore(release, report)
    assert origin_of(test, report, "", "") == "already_failing"
    assert origin_of(test, report, old, new) == "new"


def test_a_sample_that_fits_any_error_yields_to_the_first_precise_one():
    restore("57c193a", BAZEL)
    whyred("history", "add", again(BAZEL, number=2))
    assert origin_of("till", BAZEL, "KeyError: 'front'", "OSError: jammed") == "new"


@pytest.mark.parametrize("release", RELEASES)
def test_a_secret_that_was_stored_raw_matches_and_is_not_written_again(release, monkeypatch):
    secret = "k7Qw2ZpL9xVb4TnM"
    restore(release, SECRETS)
    assert secret in HISTORY.read_text()
    monkeypatch.setenv("SIGNING_TOKEN", secret)
    assert set(origins(SECRETS).values()) == {"already_failing"}
    whyred("history", "add", again(SECRETS, number=2))
    assert secret not in HISTORY.read_text()
    assert [*json.loads(HISTORY.read_bytes())["tests"].values()] == ["FF", "FF"]


def test_a_redacted_id_that_fits_two_tests_excuses_neither():
    restore("57c193a", SECRETS)
    case = re.search("<testcase.*test_dials.*", (ROOT / "tests" / SECRETS).read_text())[0]
    found = origins(SECRETS, case, case + case.replace("sw0rdfish9", "0therfish7"))
    assert [origin for name, origin in found.items() if "test_dials" in name] == ["new", "new"]
