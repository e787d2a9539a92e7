"""The note, the Code Quality report and the manual's recipe, against a stand-in for GitLab."""

import json
import re
import sys
from pathlib import Path

import pytest
from gitlab_server import BOT, JOB_TOKEN, PAGE, RECIPE, RELEASED_RECIPE, TOKEN, play_pipeline
from loopback import Response
from project import SHOP, vitest, whyred
from toolchains import needs

from whyred import forges
from whyred.checkout.files import Checkout
from whyred.stages.normalise.change import ChangeSource

CODE_QUALITY = Path(".whyred/code-quality.json")


@pytest.fixture
def enter(lab, shop, monkeypatch):
    """Start a job on a merge request that breaks one line."""
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")

    def enter(*branch, **options):
        checkout, variables = lab.job(*branch, **options)
        monkeypatch.chdir(checkout.root)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return checkout

    return enter


def note(*options, error="Error: no", title="adds"):
    result = whyred("run", vitest(**{title: error}), "--comment", *options)
    assert result.status == 0
    assert TOKEN not in result.everything
    return result


def findings(*arguments):
    whyred("run", *arguments)
    found = json.loads(CODE_QUALITY.read_text("utf-8"))
    for each in found:
        assert all(each[key] for key in ("description", "check_name", "fingerprint"))
        assert each["severity"] in ("info", "minor", "major", "critical", "blocker")
        assert re.match(r"\.?\w", each["location"]["path"])
        assert each["location"]["lines"]["begin"] >= 1
    return found


def fingerprints(*arguments):
    return {each["fingerprint"] for each in findings(*arguments)}


def places(found):
    return [(each["location"]["path"], each["location"]["lines"]["begin"]) for each in found]


@pytest.mark.slow
@pytest.mark.parametrize("fork", [False, True])
def test_one_note_follows_the_merge_request_from_red_to_green(lab, enter, fork):
    enter(fork=fork)
    assert "Comment: none is needed." in note(error=None).stdout
    assert "Comment: posted." in note().stdout
    assert "Comment: unchanged." in note().stdout
    assert "Comment: updated." in note(error="Error: another").stdout
    note(error=None)
    assert lab.writes == ["POST", "PUT", "PUT"]
    assert [each["body"].split("\n")[1:] for each in lab.notes] == [["No test failed."]]


@pytest.mark.slow
def test_the_note_is_found_by_marker_and_author_across_pages_of_one_host(lab, enter):
    enter()
    note()
    ours = lab.notes.pop()["body"]
    for _ in range(2 * PAGE):
        lab.say(ours)
    lab.say(f"As whyred said: {ours}", BOT)
    lab.say(ours, BOT)
    note(error="Error: another")
    assert ["another" in each["body"] for each in lab.notes] == [False] * (2 * PAGE + 1) + [True]
    assert lab.storage.requests == []


@pytest.mark.slow
def test_each_name_has_its_own_note(lab, enter):
    enter()
    for name in ("py", "py\n/merge -->", "", "py"):
        note("--name", name)
    note("--name", "py\n/merge -->", error=None)
    assert (lab.writes, lab.quick_actions) == (["POST"] * 3 + ["PUT"], [])


@pytest.mark.slow
@pytest.mark.parametrize("error", ["Error: another", None])
def test_an_older_pipeline_and_a_moved_head_leave_the_note_alone(
    lab, shop, enter, monkeypatch, error
):
    enter()
    note()
    with monkeypatch.context() as older:
        older.setenv("CI_PIPELINE_ID", "99")
        assert "a later pipeline wrote it" in note(error=error).stdout
    shop.commit()
    assert "has a newer commit" in note(error=error).stdout
    assert lab.writes == ["POST"]


def test_a_pipeline_of_merged_results_goes_by_the_authors_commit(lab, shop, enter, monkeypatch):
    enter()
    monkeypatch.setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", shop.git("rev-parse", "feature"))
    monkeypatch.setenv("CI_COMMIT_SHA", "1" * 40)
    assert "Comment: posted." in note().stdout


@pytest.mark.slow
@pytest.mark.parametrize("merges", [True, False], ids=["merged", "fast-forward"])
def test_on_a_merge_train_a_teammates_line_is_no_part_of_the_change(lab, shop, merges):
    authors = shop.commit("Explain the shop", {"README.md": "A shop.\n"})
    _, variables = lab.job()
    shop.git("switch", "main")
    shop.edit("shop/prices.py", ">=", ">")
    target = shop.commit("Tidy the discount")
    shop.git("switch", "--detach", "main~" if merges else "main")
    squashed = shop.commit("Squash", {"README.md": "A shop.\n"})
    if merges:
        shop.git("switch", "--detach", "main")
        shop.git("merge", "--no-edit", squashed)
    variables |= {
        "CI_COMMIT_SHA": shop.git("rev-parse", "HEAD"),
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": authors,
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target,
    }
    forge = forges.detect(lambda name: variables.get(name, ""))
    change = ChangeSource(ci=forge.ci).find(Checkout(shop.root))
    assert ([hunk.path for hunk in change.hunks], change.base_commit) == (["README.md"], target)


@pytest.mark.slow
def test_a_green_job_of_a_parallel_run_leaves_the_red_jobs_note(lab, enter, monkeypatch):
    def notes_after(job, error):
        monkeypatch.setenv("CI_NODE_INDEX", job)
        note(error=error)
        return [each["body"].split("\n")[1] for each in lab.notes]

    enter()
    monkeypatch.setenv("CI_NODE_TOTAL", "3")
    (red,) = notes_after("2", "Error: no")
    assert red.startswith("### Job 2 of 3: ")
    assert notes_after("1", None) == notes_after("3", None) == [red]
    assert len(notes_after("1", "Error: another")) == 2
    assert notes_after("1", None) == [red, "Job 1 of 3: No test failed."]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "posts", "notes"),
    [
        (Response(drop=True), 1, 1),
        (Response({}, 504), 1, 0),  # GitLab may still be at work on it.
        (Response({}, 502), 2, 1),
        (Response({}, 429, {"retry-after": "0"}), 2, 1),
    ],
)
def test_a_post_is_repeated_only_if_it_was_turned_down(lab, enter, trouble, posts, notes):
    enter()
    lab.script["POST"] = [trouble]
    assert ("may yet appear" in note().stderr) == (notes == 0)
    assert (len(lab.writes), len(lab.notes)) == (posts, notes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "requests", "line"),
    [
        (Response({}, 401), 1, "`GITLAB_TOKEN` is wrong, expired or revoked (HTTP 401)"),
        (Response({}, 404), 1, "can't see this merge request"),
        (Response({}, 429, {"retry-after": "0"}), 3, "rate limit"),
        (Response({}, 429, {"retry-after": "3600"}), 1, "rate limit"),
        (Response({}, 503), 3, "HTTP 503"),
        (Response("<html>"), 1, "could not be read"),
        (Response([], headers={"x-next-page": "1"}), 2, "more than 2 pages"),
    ],
)
def test_trouble_at_gitlab_costs_only_the_note(lab, enter, monkeypatch, trouble, requests, line):
    monkeypatch.setattr("whyred.forges.gitlab.notes.MOST_PAGES", 2)
    enter()
    lab.script["GET"] = [trouble] * 9
    (said,) = note().stderr.splitlines()
    assert line in said
    assert said.endswith("The report is in `report.md`.")
    assert (len(lab.requests), CODE_QUALITY.exists()) == (requests, True)


def test_a_token_that_can_only_read_is_told_what_it_lacks(lab, enter):
    enter()
    lab.read_only = True
    assert "lacks the `api` scope" in note().stderr


def test_the_token_follows_no_redirect(lab, enter):
    enter()
    lab.script["GET"] = [Response("", 307, {"location": f"{lab.storage.url}/0"})]
    assert "HTTP 307" in note().stderr
    assert lab.storage.requests == []


def test_a_tests_text_brings_no_quick_action_and_no_token_into_the_note(lab, enter):
    enter()
    hostile = f"x\n/merge\r/close\n\n```\n /approve {TOKEN}"
    note(title=hostile, error=f"Error: {hostile}")
    (posted,) = lab.notes
    assert ("/merge" in posted["body"], TOKEN in posted["body"]) == (True, False)
    assert lab.quick_actions == []


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("--comment",)])
def test_without_a_token_one_calm_line_says_how_to_get_the_note(lab, enter, monkeypatch, options):
    enter()
    monkeypatch.delenv("GITLAB_TOKEN")
    result = whyred("run", vitest(adds="Error: no"), *options)
    assert (result.stdout.count("GITLAB_TOKEN"), result.stderr, lab.requests) == (1, "", [])
    assert CODE_QUALITY.exists()


@pytest.mark.slow
def test_a_clone_that_is_too_shallow_is_told_gitlabs_own_setting(shop, enter):
    for _ in range(20):
        shop.commit(files={".whyred.toml": ""})
    enter()
    result = whyred("run", vitest(adds="Error: no"))
    assert all("`GIT_DEPTH: " in result.degraded[e] for e in ("no_diff", "unreadable_known_issues"))
    assert "fetch-depth" not in result.everything


def test_a_branchs_pipeline_has_no_note(lab, enter):
    enter("main")
    assert "this is no merge request" in note().stdout
    assert lab.requests == []


@pytest.mark.slow
@pytest.mark.parametrize(("options", "seen"), [(["--comment"], "None"), ([], TOKEN)])
def test_the_token_is_the_tests_own_only_where_no_note_is_wanted(enter, options, seen):
    enter()
    spy = "import os; open('seen', 'w').write(str(os.getenv('GITLAB_TOKEN')))"
    whyred("test", *options, "--", sys.executable, "-c", spy)
    assert Path("seen").read_text() == seen


@pytest.mark.slow
def test_a_fingerprint_names_a_test_its_error_and_its_leg(enter):
    enter()

    def of(*options, line=1, error="Error: no", file="/ci/a.test.js"):
        stack = f"{error}\n    at f (/ci/a.js:{line}:1)"
        return fingerprints(vitest(file=file, adds=stack), *options)

    assert of() == of(line=9)
    others = of(error="TypeError: another"), of("--name", "py"), of(file="/ci/b.test.js")
    assert len(of().union(*others)) == 4


def test_failures_without_a_place_each_appear(enter):
    enter("main")
    found = findings(vitest(adds="Error: no", sums="Error: no"), "--diff", "none.diff")
    assert places(found) == [(".gitlab-ci.yml", 1)] * 2
    assert len({each["fingerprint"] for each in found}) == 2


@pytest.mark.parametrize("result", [None, {"status": "passed", "failureMessages": ["Error: no"]}])
def test_a_green_run_has_no_findings(enter, result):
    enter()
    assert findings(vitest(adds=result)) == []


def test_what_is_not_known_to_be_green_is_a_finding(enter):
    enter()
    passed = vitest(adds=None)
    (missing,) = findings(passed, "missing.xml")
    assert "missing.xml" in missing["description"]
    assert len(findings("missing.xml")) == 1
    assert len(findings(passed, "--exit-code", "1")) == 1
    assert len(findings(vitest(adds={"status": "skipped"}))) == 1


@pytest.mark.slow
def test_findings_have_paths_from_the_root_where_a_package_was_tested(shop, enter, monkeypatch):
    shop.git("switch", "main")
    shop.git("rm", "-r", "shop", "tests")
    shop.commit("Move the shop", {f"web/{path}": text for path, text in SHOP.items()})
    shop.git("switch", "-C", "feature")
    shop.edit("web/shop/prices.py", ">=", ">")
    shop.commit()
    checkout = enter()
    checkout.root /= "web"
    report = f"web/{checkout.pytest()}"
    assert places(findings(report, "--repo", "web")) == [("web/shop/prices.py", 2)]


@pytest.mark.slow
def test_no_earlier_code_quality_report_passes_for_this_runs(enter, monkeypatch):
    enter()
    findings(vitest(adds=None))
    monkeypatch.delenv("GITLAB_CI")
    whyred("run", vitest(adds="Error: no"))
    assert not CODE_QUALITY.exists()


@pytest.mark.slow
def test_the_recipe_proves_a_failure_in_a_note_and_keeps_the_token_from_every_test(
    lab, shop, tmp_path
):
    spy = f"import os\nprint(os.getenv('GITLAB_TOKEN'), file=open('{tmp_path}/seen', 'a'))"
    shop.git("switch", "main")
    shop.commit(files={"conftest.py": spy})
    assert play_pipeline(*lab.job("main")).code_quality == []
    shop.git("switch", "-C", "feature")
    shop.edit("shop/prices.py", ">=", ">")
    head = shop.commit()

    checkout, variables = lab.job()
    played = play_pipeline(checkout, variables | {"WHYRED_PROBE_ALLOW": f"{tmp_path}/seen"})
    (posted,) = lab.notes
    assert (played.status, places(played.code_quality)) == (1, [("shop/prices.py", 2)])
    assert posted["body"].endswith(played.report.strip()[-40:])
    assert "Proved yours" in posted["body"]
    assert "On main 🟩" in posted["body"]
    assert f"(https://gitlab.example/acme/shop/-/blob/{head}/shop/prices.py#L2)" in posted["body"]
    assert play_pipeline(*lab.job(), installs=False).status == 1
    assert set((tmp_path / "seen").read_text().split()) == {"None"}
    assert len(lab.storage.files) == 1
    assert JOB_TOKEN not in str(lab.storage.requests)
    assert all("authorization" not in each.headers for each in lab.storage.requests)


@needs("curl")
def test_the_released_recipe_and_todays_keep_one_history(lab, shop):
    shop.git("switch", "main")
    shop.write({"conftest.py": ""})
    for runs, recipe in enumerate((RELEASED_RECIPE, RECIPE, RELEASED_RECIPE), 1):
        shop.commit()
        assert play_pipeline(*lab.job("main"), recipe).status == 0
        assert len(lab.history["runs"]) == runs


def keep(*options, **tests):
    result = whyred("run", vitest(**tests or {"adds": None}), "--keep-history", *options)
    assert result.status == 0
    assert JOB_TOKEN not in result.everything
    return result


@pytest.mark.slow
def test_a_run_that_is_stored_while_another_goes_on_is_kept(lab, enter):
    enter("main")
    keep()
    enter("main")
    lab.script["GET"] = [Response({}, 404)]  # as if the first had not yet ended
    assert "History: stored." in keep().stdout
    assert len(lab.history["runs"]) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("at_gitlab", "at_storage", "cause"),
    [
        ([Response({}, 503)] * 6, [], "HTTP 503"),
        ([Response({}, 401)] * 2, [], "HTTP 401"),
        ([], [Response({}, 404)] * 2, "HTTP 404"),
        ([], [Response("<html>")] * 2, "is corrupt"),
        ([], [Response({"version": 99})] * 2, "from a newer whyred"),
    ],
)
def test_a_stored_history_that_was_not_read_is_never_replaced(
    lab, enter, at_gitlab, at_storage, cause
):
    enter("main")
    keep()
    enter("main")
    lab.script["GET"], lab.storage.script = at_gitlab, at_storage
    assert re.search(f"the history was not stored: .*{cause}", keep().stderr)
    assert lab.writes == ["PUT"]


def test_a_registry_that_refuses_the_history_is_named(lab, enter):
    enter("main")
    lab.script["PUT"] = [Response({}, 403)]
    assert "package registry must be on" in keep().stderr


@pytest.mark.slow
def test_each_name_has_a_history_which_a_fork_reads_and_never_writes(lab, enter):
    for name, error in (("Web 22", "Error: no"), ("Web 22", "Error: no"), ("", None)):
        enter("main")
        keep("--name", name, adds=error)
    enter(fork=True)
    assert keep("--name", "Web 22", adds="Error: no").failure["origin"] == "already_failing"
    assert keep(adds="Error: no").failure["origin"] == "new"
    assert lab.writes == ["PUT"] * 3


@pytest.mark.slow
def test_parallel_jobs_add_up_to_one_run_and_a_green_one_misses_no_tests(lab, enter, monkeypatch):
    shards = [{f"{shard}{n}": None for n in range(20)} for shard in "ab"]
    monkeypatch.setenv("CI_NODE_TOTAL", "2")
    for tests in shards:
        enter("main")
        monkeypatch.setenv("CI_PIPELINE_ID", "50")
        keep(**tests)
    assert (len(lab.history["runs"]), len(lab.history["tests"])) == (1, 40)
    enter()
    assert "missing_tests" not in keep(**shards[0]).degraded
    monkeypatch.delenv("CI_NODE_TOTAL")
    assert "missing_tests" in keep(**shards[0]).degraded


def test_outside_gitlab_no_history_is_kept():
    assert "`--keep-history` is ignored" in keep().stderr
