"""Each signal fires in its scene of `signals.toml`, and not in the near miss beside it."""

import tomllib
from pathlib import Path

import pytest
from scenes import Scene

from whyred.stages.triage.signals.registry import diff_signal, signal, source_signal
from whyred.stages.triage.weights import PRIOR, meanings

SCENES = tomllib.loads(Path(__file__).with_name("signals.toml").read_text(encoding="utf-8"))


def fired(project, name, **fields):
    fields = {key: value for key, value in SCENES[name].items() if key != "unless"} | fields
    return {each.name for each in Scene(**fields).judged(project).signals}


def test_every_signal_has_a_meaning_and_a_scene():
    signals = {rule.__name__ for rule in signal + diff_signal + source_signal}
    assert meanings().keys() - {PRIOR} == SCENES.keys() == signals


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENES)
def test_it_fires(project, name):
    assert name in fired(project, name)


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENES)
def test_it_keeps_quiet_in_a_near_miss(project, name):
    assert name not in fired(project, name, **SCENES[name]["unless"])
