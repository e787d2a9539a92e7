"""What `go test` reported of the module in `support/zoo`, in each of its three forms."""

import json
import shutil
from pathlib import Path

import pytest
from project import REPORTS, ROOT, whyred

EVENTS = REPORTS / "runners/go-test/zoo.json"
OF_TESTS = {
    "TestTotal/one_(1+0)_item": "Total() = 0, want 1",
    "TestBoth": "outer is wrong",
    "TestBoth/inner": "inner is wrong:",
    "ExampleTotal": "got 3, want 5",
    "TestIndex/empty": "panic: runtime error: index out of range [3] with length 0 [recovered, repanicked]",
    "TestHangs/forever": "panic: test timed out after 1s",
    "TestExits": "The test's process exited: no settings file",
    "initp/initp_test.go": "panic: no driver",
}
OF_BUILDS = dict.fromkeys(["example.com/zoo/typo", "example.com/zoo/user"], "undefined: totl")


@pytest.fixture
def zoo(project):
    shutil.copytree(ROOT / "tests/support/zoo", project.root, dirs_exist_ok=True)
    project.commit()
    return project


def errors(report):
    failures = whyred("run", report).failures
    found = {each["title"]: each["message"].partition("\n")[0] for each in failures}
    assert len(found) == len(failures)
    return found


def saved(text):
    Path("report.json").write_text(text)
    return "report.json"


def one_test(*lines):
    events = [{"Action": "run"}, *({"Action": "output", "Output": f"{e}\n"} for e in lines)]
    events = [each | {"Test": "TestA"} for each in [*events, {"Action": "fail"}]]
    events.append({"Action": "fail"})
    return saved("\n".join(json.dumps(each | {"Package": "example.com/a"}) for each in events))


def test_each_fault_is_one_failure_with_its_own_error(zoo):
    assert errors(EVENTS) == OF_TESTS | OF_BUILDS


@pytest.mark.parametrize("converter", ["gotestsum", "go-junit-report"])
def test_junit_gives_the_same_failures(zoo, converter):
    found = errors(REPORTS / "runners" / converter / "zoo.xml")
    # go-junit-report does not say that a package failed for the build of one that it imports.
    titles = {each.replace("user/user_test.go", "example.com/zoo/user") for each in found}
    assert titles == {*OF_TESTS, *OF_BUILDS}
    assert found.items() >= OF_TESTS.items()


def test_without_a_checkout_the_words_tell_an_assertion_from_a_log():
    found = errors(EVENTS)
    assert found["TestTotal/one_(1+0)_item"] == "Total() = 0, want 1"
    assert "TestTotal" not in found


def test_a_build_error_is_placed_where_the_compiler_stopped(zoo):
    result = whyred("run", EVENTS)
    unbuilt = [each for each in result.failures if each["title"] in OF_BUILDS]
    assert len({each["cluster"] for each in unbuilt}) == 1
    assert unbuilt[0]["command"] == "go test example.com/zoo/typo -count=1"
    assert "typo/typo.go:3" in result.report


def test_before_go_1_24_a_build_error_is_text_among_the_events(zoo):
    passed = "".join(e for e in EVENTS.read_text().splitlines(True) if "zoo/again" in e)
    text = f"# example.com/zoo/typo\n./typo.go:3:25: undefined: totl\n{passed}FAIL\texample.com/zoo/typo [build failed]\n"
    assert errors(saved(text)) == {"example.com/zoo/typo": "undefined: totl"}


def test_a_race_is_named_by_its_two_accesses(zoo):
    failure = whyred("run", REPORTS / "runners/go-test/race.json").failure
    assert failure["message"] == "DATA RACE in pool.TestGrow and pool.TestGrow.func1"
    assert failure["command"] == "go test example.com/zoo/pool -run '^TestGrow$' -count=1 -race"


def test_a_labelled_assertion_gives_its_error_and_not_its_trace():
    report = one_test(
        "    a_test.go:9: ",
        "        \tError Trace:\t/ci/a_test.go:9",
        "        \tError:      \tNot equal: ",
        "        \t            \texpected: 1",
        "        \t            \tactual  : 2",
        "        \tTest:       \tTestA",
    )
    assert whyred("run", report).failure["message"] == "Not equal:\nexpected: 1\nactual  : 2"


def test_log_lines_around_and_before_the_events_change_nothing(zoo):
    stamped = "".join(f"2026-01-05T10:00:00Z {e}\r\n" for e in EVENTS.read_text().splitlines())
    text = f'go: downloading x v1\n{{"level":"info"}}\n{stamped}make: *** [test] Error 1\n'
    assert errors(saved(text)) == OF_TESTS | OF_BUILDS


@pytest.mark.parametrize("cut", [0, 30, -3])
def test_a_stream_that_is_cut_off_is_never_green(cut):
    lines = [each for each in EVENTS.read_text().splitlines(True) if "zoo/again" in each]
    text = "".join(lines) + lines[0][:-cut] if cut > 0 else "".join(lines[: cut or 2])
    assert "interrupted" in whyred("run", saved(text)).failure["message"]


@pytest.mark.parametrize("kept", [5, None])
def test_a_broken_event_is_refused_by_its_line(kept):
    lines = EVENTS.read_text().splitlines()[:kept]
    lines[4] = lines[4].replace("}", ",}")
    result = whyred("run", saved("\n".join(lines)))
    assert (result.status, "on line 5 is broken" in result.stderr) == (2, True)


def test_no_command_is_given_for_a_package_that_the_checkout_lacks(zoo):
    assert whyred("run", one_test("    a_test.go:9: no")).failure["command"] is None
