"""The code and the surroundings that a model or a coding agent gets."""

import json
import re

from project import vitest, whyred

STEPS = "".join(f"  total += weigh(parcel, {n}) * surcharge(parcel, {n});\n" for n in range(400))
FAILURE = "Error: too heavy\n    at ship (/ci/src/ship.js:302:3)\n    at /ci/tests/a.test.js:3:3"


def break_a_long_function(project):
    files = {
        "package.json": '{"engines": {"node": ">=18"}}',
        "src/ship.js": f"export function ship(parcel) {{\n{STEPS}}}\n",
        "tests/a.test.js": "import { ship } from '../src/ship.js';\ntest('ships', () => {\n  ship();\n});\n",
    }
    project.commit(files=files)
    project.git("switch", "-c", "topic")
    project.edit("src/ship.js", "weigh(parcel, 150)", "weigh(parcel, -150)")
    project.commit(files={"tests/b.test.js": "test('is meant', () => {});\n"})
    return vitest(ships=FAILURE, packs="Error: no box")


def test_a_model_gets_the_raising_line_and_the_changed_line_of_a_long_function(project, anthropic):
    whyred("run", break_a_long_function(project), "--base", "main")
    bodies = (json.dumps(each, default=vars, ensure_ascii=False) for each in anthropic.requests)
    prompts = [each for each in bodies if "## Error\\n```untrusted\\nError: too heavy" in each]
    assert prompts
    for prompt in prompts:
        first = prompt.partition("matters most")[2].partition("## ")[0]
        assert "152   total += weigh(parcel, -150)" in first
        assert "302   total += weigh(parcel, 300)" in first
        cut = sum(map(int, re.findall(r"(\d+) lines cut", first)))
        assert cut + len(re.findall(r"\\n\d+ ", first)) == 402
        for part in ("Error: no box", "is meant", ">=18"):
            assert part in prompt


def test_an_agent_gets_the_same_and_no_certainty_without_a_proof(project):
    result = whyred("run", break_a_long_function(project), "--base", "main")
    (fix,) = (each for each in result.pack["fixes"] if "too heavy" in each["issue"])
    for part in ("weigh(parcel, 149)", "weigh(parcel, 301)", "Error: no box", "is meant", ">=18"):
        assert part in fix["agent_prompt"]
    assert fix["confidence"] < 1
