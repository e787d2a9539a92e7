"""What the default branch's past says about a failure."""

import random
import re

import pytest
from project import vitest, whyred

ERROR = "Error: no seat\n    at book (/ci/src/seats.js:4:9)"


def remember(*reports):
    whyred(
        "history", "add", *(vitest(f"report-{n}.json", **each) for n, each in enumerate(reports))
    )


def passes_the_gate(**tests):
    return whyred("run", vitest(**tests), "--fail-on", "new").status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("past", "excused"),
    [
        ("PPF", True),
        ("PFPPFPP", True),
        ("PPFP", False),  # a break that was mended at once, for all we know
        ("PFFFP", False),
        ("FFFPPFFFP", False),
        ("FPFPF" + "P" * 20, False),  # a flake that was fixed
        ("FFS", False),
        ("FF-", False),
    ],
)
def test_only_what_main_has_now_excuses_a_failure(past, excused):
    results = {
        "P": {"books": None},
        "F": {"books": ERROR},
        "S": {"books": {"status": "skipped"}},
        "-": {},
    }
    remember(*({"lists": None, **results[letter]} for letter in past))
    assert passes_the_gate(books=ERROR, lists=None) is excused


@pytest.mark.slow
@pytest.mark.parametrize(
    ("earlier", "today", "same"),
    [
        (["no order V1StGXR8_Z5jdHi6B"], "no order kqLmZpWx_RtYuIoPa", True),
        (["due Mon Dec 28"], "due Fri Jan 1", True),
        (["due 31 December 2026"], "due 1 January 2027", True),
        (["got [a, b, c]"], "got [c, a, b]", True),
        (["no user ann here", "no user bob here", "no user eve here"], "no user joe here", True),
        (["no user ann here"], "no user joe here", False),
        (["getUserById failed"], "getUserByName failed", False),
        (["got [a, b, c]"], "got [a, b]", False),
    ],
)
def test_an_error_stays_known_through_what_is_incidental(earlier, today, same):
    remember(*({"books": ERROR.replace("no seat", text)} for text in earlier))
    assert passes_the_gate(books=ERROR.replace("no seat", today)) is same


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        ("of Seat@7c3df479", "of Seat@1b6d3586", True),
        ("of <Seat at 0x7f3a2c0011d0>", "of <Seat at 0x7fbb00aa2e90>", True),
        ("in Chrome Headless 140.0.1", "in Chrome Headless 141.0.7", True),
        ("in Chrome 140", "in Firefox 140", False),
        ("row 1", "row 2", False),
    ],
)
def test_a_test_keeps_its_past_under_a_volatile_name(before, after, same):
    remember({before: ERROR})
    assert passes_the_gate(**{after: ERROR}) is same


@pytest.mark.slow
def test_it_names_the_commit_that_broke_main_and_tells_an_old_branch_to_rebase(project):
    def land(error):
        commit = project.commit()
        whyred("run", vitest(f"report-{commit}.json", books=error), "--write-history")
        return commit

    land(None)
    broke, fork = land(ERROR), land(ERROR)
    project.git("switch", "-c", "feature", fork)
    project.commit(files={"NOTES.md": "A note."})
    assert f"already fails on main, since {broke[:7]}" in whyred("run", vitest(books=ERROR)).report
    assert broke[:7] in whyred("history", "show").stdout
    project.git("switch", "main")
    mended = land(None)
    project.git("switch", "feature")
    result = whyred("run", "report.json")
    assert f"was mended on main by {mended[:7]}. Rebase" in result.report
    assert (result.failure["mine"], result.failure["rerun_helps"]) == (False, False)


def test_runs_stand_in_the_order_of_their_commits(project):
    broke, mended = project.commit("Break"), project.commit("Mend")
    for commit, error in ((mended, None), (broke, ERROR)):
        project.git("checkout", commit)
        whyred("run", vitest(f"report-{commit}.json", books=error), "--write-history")
    project.git("switch", "-c", "feature", mended)
    project.commit(files={"seats.json": "[]"})
    assert not passes_the_gate(books=ERROR)


class Main:
    """A default branch's life, and the plain truth about its tests."""

    TESTS = ("books", "lists", "pays")

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.file = "/ci/tests/a.test.js"
        self.state = dict.fromkeys(self.TESTS, "green")
        self.runs = []

    def live(self):
        test = self.random.choice(self.TESTS)
        event = self.random.choice(
            ["red", "green", "green", "flaky", "skipped", "move", *[None] * 12]
        )
        if event == "move":
            self.file = f"/ci/tests/{len(self.runs)}/{self.random.choice('abc')}.test.js"
        elif event:
            self.state[test] = event
        self.runs.append({"file": self.file, **{name: self.result(name) for name in self.TESTS}})

    def result(self, test):
        match self.state[test]:
            case "red":
                return ERROR
            case "flaky":
                return self.random.choice(
                    [None, "Error: timed out\n    at wait (/ci/src/wait.js:1:1)"]
                )
            case "skipped":
                return {"status": "skipped"}
        return None

    def breaks(self, test):
        """How often it broke lately. Two short breaks with one error can't be told from a flake."""
        letters = "".join(
            "F" if run[test] == ERROR else "P"
            for run in self.runs
            if not isinstance(run[test], dict)
        )
        return len(re.findall("F+", letters[-22:]))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_the_gate_stops_every_fresh_break_and_passes_what_is_red_on_main(seed, monkeypatch):
    main = Main(seed)
    for _ in range(main.random.randint(5, 30)):
        main.live()
    arrivals = sorted(range(len(main.runs)), key=lambda n: n + main.random.uniform(0, 4))
    arrivals.append(main.random.randrange(len(main.runs)))  # Someone reruns an old one.
    for name, value in {"ACTIONS": "true", "EVENT_NAME": "push", "REF": "refs/heads/main"}.items():
        monkeypatch.setenv(f"GITHUB_{name}", value)
    for position, number in enumerate(arrivals):
        monkeypatch.setenv("GITHUB_RUN_ID", str(number + 1))
        monkeypatch.setenv("GITHUB_RUN_ATTEMPT", str(arrivals[: position + 1].count(number)))
        whyred("run", vitest(**main.runs[number]))
    monkeypatch.delenv("GITHUB_ACTIONS")
    for test in main.TESTS:
        is_red = main.state[test] == "red"
        if is_red or main.breaks(test) < 2:
            tests = dict.fromkeys(main.TESTS) | {test: ERROR}
            assert passes_the_gate(file=main.file, **tests) is is_red, (test, main.runs)
