"""Known issues: what `.whyred.toml` excuses, and what it never does."""

import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from project import vitest, whyred

TODAY = datetime.now(UTC).date()
RESET = "ConnectionResetError: the peer hung up after 31 ms"
ENTRY = f"""[[known]]
test = "pays"
error = "ConnectionResetError"
link = "https://example.com/issues/12"
until = {TODAY + timedelta(2)}
"""


@pytest.fixture
def merged(project):
    """Puts a `.whyred.toml` on main, and starts a change."""

    def merge(text=ENTRY):
        project.commit("Start", {"a.js": "1\n"})
        Path(".whyred.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        project.commit("Know of an issue")
        project.git("switch", "-c", "feature")
        project.commit("Change", {"a.js": "2\n"})
        return project

    return merge


def gated(*options, **tests):
    return whyred("run", vitest(other=None, **tests), "--fail-on", "new,failed", *options)


def record(*errors):
    for n, error in enumerate(errors):
        whyred("history", "add", vitest(f"report{n}.json", other=None, pays=error))


def test_a_known_failure_is_folded_and_passes_the_gate_but_is_never_called_green(merged):
    merged()
    result = gated(pays=RESET)
    assert result.status == 0
    until = str(TODAY + timedelta(2))
    assert result.failure["known"] == {"link": "https://example.com/issues/12", "until": until}
    assert result.triage["totals"]["failed"] == 1
    assert result.report.startswith("### 1 failure is a known issue, and nothing else failed.")
    assert result.report.index("<details>") < result.report.index("pays")
    assert "](https://example.com/issues/12)" in result.report


@pytest.mark.slow
@pytest.mark.parametrize(
    "tests",
    [
        {"pays": "AssertionError: expected 3 to be 4"},
        {"ships": RESET},
        {"pays": {"status": "failed", "failureMessages": [RESET, "AssertionError: no"]}},
        {"pays": {"status": "failed", "failureMessages": []}},
    ],
)
def test_another_error_or_another_test_is_not_excused(merged, tests):
    merged()
    result = gated(**tests)
    assert (result.status, result.failure["known"]) == (1, None)


def test_a_known_failure_does_not_hide_a_new_one(merged):
    merged()
    result = gated(pays=RESET, ships=RESET)
    assert result.status == 1
    assert "1 is a known issue" in result.report.splitlines()[1]


@pytest.mark.parametrize(("days", "status"), [(0, 0), (-1, 1)])
def test_an_entry_holds_through_its_last_day(merged, days, status):
    merged(f'[[known]]\ntest = "pays"\nuntil = {TODAY + timedelta(days)}\n')
    result = gated(pays=RESET)
    assert result.status == status
    assert (f"expired on {TODAY + timedelta(days)}" in result.report) is bool(status)


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_change_cannot_excuse_itself(shop, is_committed):
    shop.commit("Change", {"a.js": "1\n"})
    shop.write({".whyred.toml": ENTRY})
    if is_committed:
        shop.commit()
    result = gated(pays=RESET)
    assert (result.status, result.failure["known"]) == (1, None)
    assert "counts once it is merged" in result.report


@pytest.mark.slow
@pytest.mark.parametrize(("file", "status"), [("a.js", 0), (".whyred.toml", 1)])
def test_without_the_base_the_file_counts_only_if_the_diff_leaves_it_alone(merged, file, status):
    project = merged()
    project.commit("More", {file: ENTRY + "# more\n"})
    Path("../change.diff").write_text(project.git("diff", "main") + "\n")
    result = gated("--diff", "../change.diff", pays=RESET)
    assert result.status == status
    assert ("unreadable_known_issues" in result.degraded) is bool(status)


def test_on_the_default_branch_the_tested_commit_counts(project, monkeypatch):
    project.commit("Start")
    commit = project.commit("Know of an issue", {".whyred.toml": ENTRY})
    ci = {"CI_COMMIT_BRANCH": "main", "CI_DEFAULT_BRANCH": "main", "CI_COMMIT_SHA": commit}
    for name, value in (ci | {"GITLAB_CI": "true", "CI_PIPELINE_SOURCE": "push"}).items():
        monkeypatch.setenv(name, value)
    assert gated(pays=RESET).status == 0


def test_in_any_other_ci_the_run_that_writes_the_history_is_the_default_branchs(project):
    project.commit("Start")
    project.commit("Know of an issue", {".whyred.toml": ENTRY})
    assert gated(pays=RESET).status == 1
    assert gated("--write-history", pays=RESET).status == 0


@pytest.mark.slow
def test_a_test_may_be_named_as_pytest_selects_it(merged):
    project = merged(ENTRY.replace('"pays"', '"tests/test_a.py::test_pays"'))
    project.commit(files={"tests/test_a.py": "def test_pays():\n    raise ConnectionResetError\n"})
    assert whyred("run", project.pytest()).failure["known"]


def test_an_entry_without_its_header_is_told_so(merged):
    merged(ENTRY.removeprefix("[[known]]\n"))
    assert "begin with `[[known]]`" in gated(pays=RESET).degraded["unreadable_known_issues"]


def test_the_teams_verdict_replaces_ours_and_no_model_is_asked(merged, anthropic):
    merged(ENTRY + 'verdict = "product-race"\n')
    result = gated("--fail-on", "product-race", pays=RESET)
    verdict = result.failure["verdict"]
    assert (verdict["owner"], verdict["classifier"], result.status) == ("app_code", "team", 0)
    assert result.triage["usage"]["calls"] == 0
    assert "The team's verdict: product race" in result.report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second", "line", "words"),
    [
        ('[[known]]\ntest = "a\nuntil = 2030-01-01\n', 7, "illegal character"),
        ('[[known]]\ntest = "a"\n', 6, "lacks `until`"),
        ('[[known]]\ntest = "a"\nuntil = "soon"\n', 8, "must be a date"),
        ('[[known]]\ntest = " "\nuntil = 2030-01-01\n', 7, "`test` must be"),
        ('[[known]]\ntest = "a"\neror = "b"\nuntil = 2030-01-01\n', 8, "`eror` is no key"),
        ('[[known]]\ntest = "a"\nuntil = 2030-01-01\nverdict = "meh"\n', 9, "infra-noise"),
        ('[[knwon]]\ntest = "a"\n', 6, "`knwon` is no key"),
        ("[[known", 6, "expected"),
    ],
)
def test_a_broken_file_names_its_line_and_excuses_nothing(merged, second, line, words):
    merged(ENTRY + second)
    result = gated(pays=RESET)
    detail = result.degraded["unreadable_known_issues"]
    assert (result.status, f"line {line}:" in detail, words in detail) == (1, True, True), detail
    assert detail in result.stdout


def test_a_change_that_breaks_the_file_is_told_before_it_is_merged(merged):
    merged().commit("Break it", {".whyred.toml": ENTRY + "until = 3\n"})
    assert "will excuse nothing: line 6" in gated(pays=None).report


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_as_editors_save_it(merged, encoding):
    merged(("# déjà vu\n" + ENTRY).replace("\n", "\r\n").encode(encoding))
    assert gated(pays=RESET).status == 0


@pytest.mark.slow
def test_the_offered_entry_excuses_the_flake_when_it_comes_again(project):
    project.commit("Start", {"a.js": "1\n"})
    record(None, RESET, None, None, RESET, None)
    project.commit("Change", {"a.js": "2\n"})
    flaked = gated(pays=RESET)
    assert "would quarantine it" in flaked.stdout
    offered = re.search(r"```toml\n(.*?)```", flaked.report, re.DOTALL)[1]
    project.commit("Quarantine", {".whyred.toml": offered})
    project.commit("Change", {"a.js": "3\n"})
    again = gated(pays=RESET.replace("31", "207"))
    assert (again.status, "```toml" in again.report) == (0, False)
    assert gated(pays="ConnectionResetError: by the test itself").status == 1


def test_no_entry_is_offered_for_a_failure_that_was_never_seen_to_pass(shop):
    assert "[[known]]" not in gated(pays=RESET).report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runs", "is_needless"),
    [("F" + "P" * 10, True), ("F" + "P" * 9, False), ("F" + "P" * 7 + "F" + "P" * 11, False)],
)
def test_an_entry_that_main_has_outgrown_is_named(merged, runs, is_needless):
    merged()
    record(*(RESET if each == "F" else None for each in runs))
    assert ("no longer needed" in gated(pays=None).report) is is_needless


@pytest.mark.slow
def test_whyred_test_keeps_a_build_green_through_a_known_issue_without_experiments(merged):
    project = merged()
    project.commit("Pay", {"test_a.py": "def test_pays():\n    raise ConnectionResetError\n"})
    command = ("--", sys.executable, "-m", "pytest", "-p", "no:cacheprovider")
    result = whyred("test", "--fail-on", "new", *command)
    assert (result.status, result.failure["proof"]) == (0, None)
    assert whyred("test", *command).status == 1
