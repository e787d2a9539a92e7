"""The record of the rules' behaviour, whose hash says whether a calibration still holds."""

import json

import pytest
from project import ROOT

from whyred.golden import case
from whyred.golden.fit.behaviour import behaviour_on
from whyred.stages.triage import calibration

pytestmark = pytest.mark.slow


CASES = case.find(ROOT / "golden/cases")
RECORD = json.loads(calibration.BEHAVIOUR.read_bytes())


def test_the_record_has_every_golden_case():
    assert [*RECORD] == [each.name for each in CASES], "run `make fingerprint`"


@pytest.mark.parametrize("app", sorted({each.app.name for each in CASES}))
def test_the_rules_behave_as_recorded(app):
    found = {each.name: behaviour_on(each) for each in CASES if each.app.name == app}
    assert found == {name: RECORD.get(name) for name in found}, "run `make fingerprint`"


def test_another_answer_on_one_case_voids_the_calibration(tmp_path, monkeypatch):
    assert calibration.find("rules", [])
    changed = tmp_path / "behaviour.json"
    changed.write_text(calibration.BEHAVIOUR.read_text().replace("mine: yes", "mine: no", 1))
    monkeypatch.setattr(calibration, "BEHAVIOUR", changed)
    assert calibration.find("rules", []) is None
