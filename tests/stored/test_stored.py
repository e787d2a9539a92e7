"""Files as a release stored them. Never rewrite one: a new format gets a folder beside it."""

import shutil
from pathlib import Path

import pytest
from model_server import message
from project import vitest, whyred

from whyred.budget.message_batches import MessageBatches
from whyred.budget.recordings import Recordings
from whyred.budget.schema import decode
from whyred.budget.wire import Endpoint, Request
from whyred.golden.case import Case
from whyred.schemas.answers import TriageAnswer
from whyred.schemas.model import Question
from whyred.stages.triage import calibration

QUESTION = Question("triage.v1", "Instructions.", "A bundle.", TriageAnswer)
REQUEST = Request("claude-sonnet-5-6", "Instructions.", "A bundle.", {"type": "object"}, 4096)
ERROR = "Error: no seat 12\n    at book (/ci/src/seats.js:4:9)"


@pytest.fixture
def stored():
    return Path(shutil.copytree(Path(__file__).with_name("v1"), ".whyred"))


def test_a_history_opens_matches_its_signatures_and_takes_another_run(stored):
    result = whyred("run", vitest(books=ERROR, lists=None), "--write-history")
    assert result.failure["origin"] == "seen_intermittently"
    assert "On main 🟩🟥🟩 " in result.report
    assert "4 runs, 2 tests." in whyred("history", "show").stdout


def test_a_recorded_answer_is_found(stored):
    answer = Recordings(stored / "answers").find("claude-sonnet-5-6", QUESTION)
    assert decode(answer, TriageAnswer).explanation == "Scripted."


def test_a_calibration_opens(stored):
    (found,) = calibration.read(stored / "calibration.json")
    assert (found.classifier, found.cases, found.interval, found.threshold) == (
        "rules",
        63,
        (0.627, 0.837),
        0.34,
    )


def test_an_open_message_batch_is_collected_and_not_paid_again(stored, server):
    scripted = {"type": "succeeded", "message": message("Collected.").body}
    server.batches, server.script = (
        [[{"custom_id": "00b335cf5bc1e0564b0527ead1fb2a39595d8867", "params": {}}]],
        [scripted],
    )
    carrier, replies = (
        MessageBatches(Endpoint("anthropic", server.url, "key"), stored / "message-batches.json"),
        {},
    )
    carrier.carry([REQUEST], 5, replies.__setitem__)
    carrier.close()
    assert (replies[0].text, len(server.batches)) == ("Collected.", 1)


def test_findings_keep_their_proof_and_their_hash_seed(stored):
    found = Case(stored, label=None).findings
    assert (found.proof.culprits[0].line, found.proof.runs, len(found.experiments)) == (3, 17, 1)
    assert (found.proof.trigger.kind, found.variables) == ("hash-seed", {"PYTHONHASHSEED": "2"})
