"""Rare failures of the real `go test`, provoked with `-count` and the race detector."""

import json

import pytest
from probing import change, shell, variables
from project import process, quadrant
from toolchains import needs

pytestmark = needs("go")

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
    base = {"go.mod": "module till\n\ngo 1.21\n", "till.go": product, "till_test.go": TEST}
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


@needs("gcc")
def test_the_race_detector_places_a_race_that_repeats_do_not_show(project, monkeypatch):
    monkeypatch.setenv("CGO_ENABLED", "1")
    monkeypatch.setenv("CC", "gcc")
    failure = triage(project, RACING)
    assert quadrant(failure) == ("app_code", "intermittent")
    assert {each["line"] for each in failure["suspects"][:2]} == {7, 10}
    assert failure["proof"]["trigger"]["kind"] == "race"
    assert failure["command"].endswith(" -race -count=100 -failfast")
