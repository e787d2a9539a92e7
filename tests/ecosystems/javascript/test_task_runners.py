"""Real runs of a steered runner behind Turborepo and Nx."""

import json
import re

import pytest
from hooking import INSTALLED, bare, hooked
from probing import answers, change, culprits, probe
from toolchains import needs

pytestmark = needs(INSTALLED / "node_modules/turbo", INSTALLED / "node_modules/nx")

TURBO, NX = "node_modules/.bin/turbo run test", "node_modules/.bin/nx run-many -t test"
TESTS = """const assert = require('assert');
const { test } = require('node:test');
test('doubles', () => assert.equal(require('./twice')(3), 6));
test('is unseen', () => assert.doesNotMatch(JSON.stringify(process.env), /WHYRED|preload.cjs|turbo-/));
"""


def workspace(*hashed):
    inputs = ["default", *({"env": name} for name in hashed)]
    files = {
        "package.json": {"name": "shop", "packageManager": "npm@10.0.0", "workspaces": ["calc"]},
        "turbo.json": {"globalEnv": hashed, "tasks": {"test": {}}},
        "nx.json": {"targetDefaults": {"test": {"cache": True, "inputs": inputs}}},
        "calc/package.json": {"name": "calc", "scripts": {"test": "node --test"}},
    }
    return {path: json.dumps(content) for path, content in files.items()} | {
        ".gitignore": "node_modules\n.turbo\n.nx\n",
        "calc/twice.js": "module.exports = (n) => n * 2;\n",
        "calc/twice.test.js": TESTS,
    }


@pytest.fixture(autouse=True)
def _installed(project, monkeypatch):
    (project.root / "node_modules").symlink_to(INSTALLED / "node_modules")
    for name in ("TURBO_TELEMETRY_DISABLED", "TURBO_NO_UPDATE_NOTIFIER", "NO_COLOR", "CI"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("NX_DAEMON", "false")
    monkeypatch.setenv("NX_ISOLATE_PLUGINS", "false")
    monkeypatch.setenv("npm_config_update_notifier", "false")


def is_cached(ran):
    return bool(
        re.search("cache hit|from the cache|local cache|existing outputs match", ran.output)
    )


@pytest.mark.parametrize("command", [TURBO, NX], ids=["turbo", "nx"])
def test_the_cache_keys_stay_as_they_are_and_no_experiment_reads_the_cache(project, command):
    project.commit("Start", workspace("NODE_OPTIONS"))
    first = hooked(command)
    assert first.results == {"doubles": "passed", "is unseen": "passed"}, first.output
    assert not is_cached(first)
    assert is_cached(bare(command))
    flags = " --cache=local:rw" * (command == TURBO)
    assert hooked(command + flags, first.tests[:1]).results["doubles"] == "passed"


def test_the_hook_steps_aside_where_the_path_is_a_part_of_the_keys(project):
    project.commit("Start", workspace("PATH"))
    ran = hooked(TURBO)
    assert "the hook for turbo stepped aside" in ran.output
    assert (ran.status, is_cached(bare(TURBO))) == (0, True)


def test_a_culprit_is_proved_behind_turborepo(project):
    base = workspace() | {"calc/twice.test.js": TESTS.rpartition("test('is")[0]}
    change(project, base, {"calc/twice.js": ("*", "+")})
    failure = probe(TURBO).failure
    assert (answers(failure), culprits(failure)) == ((True, False), ["calc/twice.js:1"])
    assert (
        failure["command"] == "cd calc && node --test '--test-name-pattern=^doubles$' twice.test.js"
    )
