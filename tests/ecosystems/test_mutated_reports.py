"""Real reports, damaged at random: each ends in a triage or in a refusal that names the file."""

import json
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from project import REPORTS, whyred

pytestmark = pytest.mark.slow


EXPECTED = json.loads((REPORTS / "expected.json").read_bytes())
REAL = [
    REPORTS / name
    for name, answer in EXPECTED.items()
    if name.startswith("runners/") and answer.get("failed")
]
STREAMS = [file for file in REAL if b'"Action":' in file.read_bytes()[:200]]
JSON, XML = ([file for file in REAL if file.suffix == end] for end in (".json", ".xml"))
VALUES = (None, True, -1, 1.5, 10**30, 1e308, "", "text", [], [None], {}, {"a": 1})


def triage(data):
    Path("damaged").write_bytes(data)
    result = whyred("run", "damaged")
    assert "internal_error" not in result.degraded
    assert "could not write its full report" not in result.report
    assert result.status == 0 or (result.status == 2 and "damaged: " in result.stderr)
    return result


@settings(max_examples=100)
@given(st.sampled_from([file for file in REAL if file not in STREAMS]), st.floats(0, 1))
def test_a_cut_off_report_is_refused_and_never_green(file, share):
    data = file.read_bytes().rstrip()
    result = triage(data[: int(share * (len(data) - 1))])
    assert result.status == 2
    assert "may not be green" in result.report


@settings(max_examples=20)
@given(st.sampled_from(STREAMS), st.floats(0, 1))
def test_a_stream_cut_within_an_event_is_never_green(file, share):
    data = file.read_bytes()
    result = triage(data[: int(share * len(data))].rstrip(b"}\n"))
    assert result.status == 2 or result.triage["totals"]["failed"]


def containers(node):
    if isinstance(node, dict | list) and node:
        yield node
        for child in node.values() if isinstance(node, dict) else node:
            yield from containers(child)


@settings(max_examples=150)
@given(st.sampled_from(JSON), st.integers(0, 10**6))
def test_json_with_fields_dropped_retyped_and_reordered(file, seed):
    parts = file.read_bytes().splitlines() if file in STREAMS else [file.read_bytes()]
    rng, documents = Random(seed), [*map(json.loads, parts)]
    for node in rng.choices([node for each in documents for node in containers(each)], k=4):
        keys = list(node) if isinstance(node, dict) else list(range(len(node)))
        match rng.choice(("drop", "retype", "reorder")) if keys else None:
            case "drop":
                del node[rng.choice(keys)]
            case "retype":
                node[rng.choice(keys)] = rng.choice(VALUES)
            case "reorder" if isinstance(node, list):
                rng.shuffle(node)
    sorts = rng.random() < 0.5
    triage("\n".join(json.dumps(each, sort_keys=sorts) for each in documents).encode())


@settings(max_examples=150)
@given(st.sampled_from(XML), st.integers(0, 10**6))
def test_xml_with_attributes_dropped_retyped_and_reordered(file, seed):
    rng, root = Random(seed), ElementTree.parse(file).getroot()
    for element in rng.choices(list(root.iter()), k=4):
        name = rng.choice([*element.attrib, "name", "time", "line", "file"])
        match rng.choice(("drop", "retype", "reorder")):
            case "drop":
                element.attrib.pop(name, None)
                element.text = None
            case "retype":
                element.set(name, str(rng.choice(VALUES)))
            case "reorder":
                element[:] = rng.sample(list(element), len(element))
    triage(ElementTree.tostring(root))
