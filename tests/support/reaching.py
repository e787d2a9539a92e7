"""The evidence about a failing test in a small repository, after an edit."""

import json
from pathlib import Path

from whyred.machine.job import Inputs, Job
from whyred.machine.model_client import NoModel
from whyred.machine.triage import triage
from whyred.stages.normalise.change import ChangeSource


def reported(file, name, message="wrong", trace=""):
    test = {"name": name, "filePath": file, "status": "failed", "message": message, "trace": trace}
    results = {"tool": {"name": "any"}, "tests": [test]}
    Path("report.json").write_text(json.dumps({"reportFormat": "CTRF", "results": results}))
    job = Job(
        Inputs(reports=("report.json",), source=ChangeSource("HEAD"), history=Path("none.json"))
    )
    (result,) = triage([job], NoModel())
    (only,) = result.reported
    return only


def reached(file, name):
    """`File.name` of each definition that the test leads to."""
    bundle = reported(file, name).bundle
    return {f"{Path(each.path).stem}.{each.name}" for each in (*bundle.product, *bundle.helpers)}


def traits(language, path, source):
    definitions = language.outline(path, source).definitions
    return {fact.trait.value for each in definitions for fact in each.facts}
