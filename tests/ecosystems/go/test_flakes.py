"""Rare failures of the real `go test`, provoked with `-count` and the race detector."""

import json
import os
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hooking import bare
from probing import change, shell, variables
from project import process
from simulation import NO_HINTS
from toolchains import needs

from whyred.checkout.files import Checkout
from whyred.ecosystems.go.command import flags_for
from whyred.ecosystems.go.language import Go
from whyred.ecosystems.hooking import Hooks
from whyred.sandbox.content import Content
from whyred.sandbox.protocol import Observation
from whyred.schemas.run import Error, Launch, Status, TestResult
from whyred.stages.probe.case import Case
from whyred.stages.probe.experiments import Experiments, Subject
from whyred.stages.probe.questions.many_repeats import has_data_race
from whyred.stages.probe.time_budget import TimeBudget

pytestmark = needs("go")

MODULE = "module till\n\ngo 1.21\n"
TEST = """\
package till

import "testing"

func TestTotal(t *testing.T) {
	if got := Total(); got != 2 {
		t.Errorf("got %d, want 2", got)
	}
}
"""
UNLUCKY = """\
package till

var calls int

func Total() int {
	if calls++; calls%40 == 0 {
		return 1
	}
	return 2
}
"""
RACING = """\
package till

import "time"

func Total() int {
	total, done := 0, make(chan bool)
	go func() { total++; done <- true }()
	for start := time.Now(); time.Since(start) < time.Millisecond; {
	}
	total++
	<-done
	return total
}
"""


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    monkeypatch.setenv("GOPROXY", "off")
    monkeypatch.setenv("GOFLAGS", "-vet=off")


def triage(project, product):
    """Triages one lost update, from a run that whyred did not see."""
    base = {"go.mod": MODULE, "till.go": product, "till_test.go": TEST}
    change(project, base, {"NOTES.md": "A note.\n"})
    output = {"Action": "output", "Output": "    till_test.go:7: got 1, want 2\n"}
    events = [{"Action": "run"}, output, {"Action": "fail"}]
    events = [*(each | {"Test": "TestTotal"} for each in events), {"Action": "fail"}]
    lines = (json.dumps(each | {"Package": "till"}) for each in events)
    (report := project.root.with_name("report.json")).write_text("\n".join(lines))
    options = ("--probe", "go test -count=1 ./...", "--probe-seconds", 600)
    return process("run", report, *options, env=variables()).failure


def test_repeats_bring_the_error_back_and_a_missing_detector_is_named(project, monkeypatch):
    monkeypatch.setenv("CGO_ENABLED", "0")
    failure = triage(project, UNLUCKY)
    assert (failure["proof"]["trigger"]["kind"], failure["mine"]) == ("count", False)
    assert failure["command"] == "go test till -run '^TestTotal$' -count=1000 -failfast"
    assert "got 1, want 2" in shell(failure["command"]).stdout
    assert "needs cgo" in failure["proof"]["stopped"]


class Unconfined:
    """Stands in for the sandbox. It runs `go test` under the hook once for each disturbance."""

    width = 1

    def __init__(self, root):
        self._root, self._seen = root, {}

    def read(self, path):
        return Content((self._root / path).read_bytes())

    def run(self, trials, _seconds):
        (trial,) = trials
        disturbance = trial.conditions.disturbance
        if disturbance not in self._seen:
            self._seen[disturbance] = self._observe(trial.tests, disturbance)
        return [self._seen[disturbance]]

    def _observe(self, tests, disturbance):
        root = self._root
        hooks = Hooks(Path(mkdtemp(dir=root.parent)), root, os.environ)
        how = {"collects_all": False, "watches": False, "disturbance": disturbance}
        given = hooks.plan(root, root, tests, Launch(), **how)
        given.pop("GOCACHE", None)  # The usual one may already have the detector.
        status = bare("go test ./...", given).status
        (report,) = hooks.reports(Checkout(root).paths, root)
        return Observation(report.tests, status, was_steered=True)


@needs("gcc")
def test_the_race_detector_is_the_trigger_where_repeats_show_nothing(project, monkeypatch):
    monkeypatch.setenv("CGO_ENABLED", "1")
    monkeypatch.setenv("CC", "gcc")
    project.commit(files={"go.mod": MODULE, "till.go": RACING, "till_test.go": TEST})
    named = ("till::TestTotal", "till_test.go", ("TestTotal",), Status.FAILED, "go")
    test = TestResult(*named, errors=(Error("got 1, want 2"),), scope="till")
    experiments = Experiments(Unconfined(project.root), TimeBudget(600))
    found = has_data_race(Case(Subject(test.id, test), NO_HINTS, (), None, None, experiments))
    (race, *_) = Go().races(found.race_report)
    assert {stack[0].line for stack in race} == {7, 10}
    trigger = found.provocation.trigger
    assert trigger.kind == "race"
    assert flags_for(trigger.disturbance) == ["-race", "-count=100", "-failfast"]
