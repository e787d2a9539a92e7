"""What counts as broken, flaky and recovered."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from histories import PROJECT, commit, drawn
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from whyred.checkout.files import Checkout
from whyred.forges.sites import GitHubSite, site_of
from whyred.history.health import health_of
from whyred.history.merging import merge
from whyred.stages.report.health.page import page
from whyred.stages.report.health.wording import headline

TEST = "a.js::books"


def health(history, limit=10):
    site = GitHubSite(PROJECT)
    return health_of(history, Checkout(Path()), site, lambda _: (), branch="main", limit=limit)


def lists(found):
    names = ("broken", "flaky", "recovered", "stopped")
    return " ".join(name for name in names if getattr(found, name).total)


def ids(listing):
    return [test.id for test in listing.tests]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("PPPP", ""),
        ("PPPF", "broken"),
        ("FFFF", "broken"),
        ("PFPP", "recovered"),
        ("PFFFFFPP", "recovered"),
        ("PFFFPPFFFPP", "recovered"),  # Long stretches are breaks, even with one error.
        ("PFPGPHP", "recovered"),
        ("PFPPPF", "broken"),  # It has come twice, but gone only once.
        ("PFPPFP", "flaky"),
        ("PFPGPHPIP", "flaky"),
        ("PPRP", "flaky"),
        ("PFPFPPF", "flaky"),
        ("PFPFPPG", "broken flaky"),  # Being flaky excuses no other error,
        ("PFPFPFFF", "broken flaky"),  # nor the same one for good.
        ("PFPF" + "P" * 9, "flaky"),
        ("PFPF" + "P" * 10, "recovered"),
        ("P" * 20 + "R" + "P" * 15, "flaky"),  # A rare flake is often quiet for this long.
        ("PFFSS", "stopped"),
        ("PFF--", "stopped"),
        ("PFP--", ""),
        ("P--F--F--", "broken"),  # It runs at night.
    ],
)
def test_a_row_of_outcomes_decides_the_list(row, expected):
    assert lists(health(drawn({TEST: row}))) == expected


@pytest.mark.parametrize(
    ("row", "commits", "expected"),
    [
        ("PFP", "abb", "flaky"),
        ("PPF", "abb", "flaky"),
        ("PFF", "abb", "broken"),
        ("PPFFF", "abbcd", "broken"),  # Something outside the commit broke it.
        ("PFFPFFP", "abbcdde", "recovered"),  # Each rerun failed too.
        ("PF-", "abb", "broken"),  # Other jobs were rerun.
    ],
)
def test_reruns_tell_flakes_from_breaks(row, commits, expected):
    assert lists(health(drawn({TEST: row}, commits))) == expected


def test_flakes_rank_by_red_builds_to_which_neither_reruns_nor_breaks_add():
    rows = {
        "a.js::retried": "RRRRRRRRRRRR",
        "a.js::rerun": "FFPPGGGGGPPP",
        "a.js::worst": "PPPFPFPPPFPP",
    }
    flaky = health(drawn(rows, "aaabcdefghij")).flaky.tests
    assert [(t.id, t.flakes.builds, t.flakes.retries) for t in flaky] == [
        ("a.js::worst", 3, 0),
        ("a.js::rerun", 1, 0),
        ("a.js::retried", 0, 12),
    ]


def test_a_break_names_its_commit_and_what_changed_since_the_last_pass():
    old, new = health(drawn({"a.js::new": "PPSFF", "a.js::old": "FFFFF"})).breaks
    assert (ids(old), old.start.passed, old.start.runs) == (["a.js::old"], None, 5)
    assert new.start.since.commit == commit(3)
    assert new.start.changes_url == f"{PROJECT}/compare/{commit(1)}...{commit(3)}"


def test_a_wide_break_hides_no_other():
    rows = {f"a.js::wide {n}": "PFF" for n in range(50)} | {"z.js::narrow": "PPF"}
    wide, narrow = health(drawn(rows), limit=4).breaks
    assert (wide.total, wide.left_out, ids(narrow)) == (50, 47, ["z.js::narrow"])


def test_each_distinct_error_has_its_runs_the_latest_first():
    (test,) = health(drawn({TEST: "FPGPRP"})).flaky.tests
    assert [(e.sample, [run.number for run in e.runs]) for e in test.errors] == [
        ("Error: no seat", [5, 1]),
        ("TypeError: row is undefined", [3]),
    ]


def test_a_moved_test_keeps_its_flakes():
    found = health(drawn({"old/a.js::books": "PFP---", "new/a.js::books": "---PFP"}))
    assert (lists(found), ids(found.flaky)) == ("flaky", ["new/a.js::books"])


@pytest.mark.parametrize(("name", "listed"), [("b.js", "recovered"), ("adds up", "stopped")])
def test_a_file_that_loads_again_has_recovered_and_a_deleted_test_has_not(name, listed):
    assert lists(health(drawn({name: "-FF-", TEST: "PPPP"}))) == listed


@pytest.mark.parametrize(
    ("row", "said", "green"),
    [
        ("PP", "No test has failed.", 2),
        ("PR", "Nothing is broken on main.", 2),
        ("PF", "1 test is broken on main.", 1),
        ("RPF", "The last run on main is red, from 1 flaky test.", 2),
        ("PFS", "No test ran in the last run on main.", 1),
    ],
)
def test_red_never_reads_as_green(row, said, green):
    found = health(drawn({TEST: row}))
    assert (headline(found), found.green_runs) == (said, green)


@pytest.mark.slow
@given(st.lists(st.text("PPFGRS-", min_size=8, max_size=8), min_size=1, max_size=3))
def test_every_failure_of_the_last_run_is_listed(rows):
    found = health(drawn({f"a.js::t{n}": row for n, row in enumerate(rows)}, "abbcdeef"))
    failing = {f"a.js::t{n}" for n, row in enumerate(rows) if row[-1] in "FG"}
    assert failing <= {*ids(found.broken), *ids(found.flaky)}
    assert found.runs[-1].failed == len(failing)


def test_the_line_is_the_share_of_green_among_the_last_ten_runs():
    html = page(health(drawn({TEST: "PF" + "P" * 10})), "")
    points = html.partition('<polyline points="')[2].partition('"')[0].split()[1:-1]
    shares = [100 - int(point.partition(",")[2]) for point in points]
    assert shares == [100, 50, 66, 75, 80, 83, 85, 87, 88, 90, 90, 100]


@pytest.mark.parametrize(
    ("url", "commit_url"),
    [
        (f"{PROJECT}/actions/runs/1/attempts/2", f"{PROJECT}/commit/abc"),
        ("https://lab.example/a/b/c/-/jobs/7", "https://lab.example/a/b/c/-/commit/abc"),
        ("javascript:alert(1)//actions/runs/1/attempts/2", ""),
    ],
)
def test_a_runs_address_leads_to_the_projects_other_pages(url, commit_url):
    assert site_of(["", url]).page("commit/abc") == commit_url


def test_merging_with_an_older_copy_loses_no_link_time_or_file():
    new = drawn({TEST: "PFP"})
    time = datetime(2027, 1, 1, tzinfo=UTC)
    new = replace(new, runs=[replace(run, time=time) for run in new.runs])
    old = replace(
        new,
        runs=[replace(run, url="", time=None) for run in new.runs],
        errors={TEST: [replace(error, file="") for error in new.errors[TEST]]},
    )
    assert merge(old, new) == new == merge(new, old)
