import json
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import pytest
from loopback import Response
from project import vitest, whyred

COMMON = "Error: common\n    at f (/ci/src/a.js:1:1)"
RARE = "Error: rare\n    at g (/ci/src/b.js:1:1)"


@pytest.fixture
def runs():
    vitest("one/unit.json", a=COMMON, b=RARE)
    Path("one/change.diff").write_text(
        "--- a/src/b.js\n+++ b/src/b.js\n@@ -1 +1 @@\n-old()\n+fresh()\n"
    )
    return [
        "one",
        vitest("two.json", a=COMMON),
        vitest("three.json", c=COMMON),
        vitest("green.json", a=None),
    ]


def summary():
    return json.loads(Path(".whyred/summary.json").read_bytes())


def test_a_recurring_cause_is_paid_once_and_ranked_first(anthropic, runs):
    result = whyred("batch", *runs)
    assert len(anthropic.requests) == summary()["usage"]["calls"] == 6
    assert [(each["error"], each["runs"]) for each in summary()["causes"]] == [
        ("Error: common", runs[:3]),
        ("Error: rare", ["one"]),
    ]
    assert "3 of 4 runs failed, from 2 causes" in (result.out / "summary.md").read_text()
    assert "2/2" in result.stderr
    assert "+ fresh()" in (result.out / summary()["runs"][0]["out"] / "report.md").read_text()


def test_a_batch_needs_no_key_and_names_a_missing_run(runs):
    result = whyred("batch", *runs, "gone.json")
    assert (result.status, summary()["causes"][0]["verdict"]["classifier"]) == (2, "rules")
    assert "gone.json" in result.stderr


def test_a_dry_run_estimates_and_neither_sends_nor_writes(anthropic, runs):
    result = whyred("batch", *runs, "--dry-run")
    assert "4 runs, 2 questions, 0 already answered" in result.stdout
    assert "tokens, $0.0" in result.stdout
    assert (anthropic.requests, result.out.exists()) == ([], False)


def test_an_exhausted_batch_resumes_without_paying_twice(anthropic, runs):
    assert "run again to resume" in whyred("batch", *runs, "--max-usd", 0.057).stdout
    assert 0 < len(anthropic.requests) < 6
    whyred("batch", *runs)
    assert (len(anthropic.requests), summary()["unfinished"]) == (6, 0)


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_keeps_every_answer_that_arrived(anthropic, runs, stop):
    anthropic.script = [None, Response(delay=60)]
    command = [sys.executable, "-c", "from whyred.cli.main import app; app()", "batch", *runs]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(anthropic.requests) < 2 or not list(Path(".whyred/answers").glob("[!.]*")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    whyred("batch", *runs)
    assert summary()["usage"]["calls"] == 5


def test_message_batches_cost_half(anthropic, runs):
    whyred("batch", *runs, "--message-batches")
    assert [len(batch) for batch in anthropic.batches] == [2, 2, 2]
    assert summary()["usage"]["usd"] == 0.009


def test_a_message_batch_that_has_not_ended_is_collected_later(anthropic, runs):
    anthropic.batches_end = False
    whyred("batch", *runs, "--message-batches", "--deadline", 3)
    assert summary()["unfinished"] == 4
    anthropic.batches_end = True
    whyred("batch", *runs, "--message-batches")
    assert (len(anthropic.batches), summary()["unfinished"]) == (3, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("result", "finished"),
    [
        ({"type": "expired"}, False),
        ({"type": "canceled"}, False),
        (
            {
                "type": "errored",
                "error": {"error": {"type": "invalid_request_error", "message": "no"}},
            },
            False,
        ),
        (
            {
                "type": "errored",
                "error": {"error": {"type": "overloaded_error", "message": "busy"}},
            },
            True,
        ),
    ],
)
def test_one_failed_request_of_a_message_batch_leaves_the_others(anthropic, runs, result, finished):
    anthropic.script = [result]
    whyred("batch", *runs, "--message-batches")
    assert sum(each["verdict"] is not None for each in summary()["causes"]) == 1 + finished


def test_message_batches_need_anthropic(openrouter, runs):
    assert whyred("batch", *runs, "--message-batches").status == 2


@pytest.mark.slow
def test_more_runs_hold_no_more_copies_of_the_history_or_of_the_source(project):
    source = "".join(f"function step{n}() {{ return {n} }}\n" for n in range(200))
    project.commit(files={"src/a.js": source})
    whyred("history", "add", vitest(**dict.fromkeys(f"test {n}" for n in range(3000))))
    reports = [vitest(f"report{n}.json", new=COMMON) for n in range(12)]

    def peak(runs):
        tracemalloc.start()
        try:
            assert whyred("batch", *runs).status == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    whyred("batch", reports[0])  # for its imports
    assert peak(reports) < 1.5 * peak(reports[:1])


def test_each_run_of_a_batch_finds_its_own_moved_tests():
    whyred("history", "add", vitest(file="/ci/tests/old.test.js", a=COMMON))
    stayed = vitest("stayed.json", file="/ci/tests/old.test.js", a=COMMON, fresh=RARE)
    moved = vitest("moved.json", file="/ci/tests/new.test.js", a=COMMON)
    out = whyred("batch", stayed, moved).out
    (failure,) = json.loads((out / summary()["runs"][1]["out"] / "triage.json").read_bytes())[
        "failures"
    ]
    assert failure["origin"] == whyred("run", moved).failure["origin"] == "already_failing"
