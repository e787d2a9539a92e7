"""Tests that load what an earlier step built."""

import json
from pathlib import Path

import pytest
from probing import answers, change, culprits, experiments, probe, shell
from project import ROOT
from toolchains import needs

from whyred.checkout.paths import PathMap
from whyred.ecosystems.javascript.building import build_command

BUILD = "mkdir -p dist && python -m py_compile src/twice.py && cp src/twice.py dist/"
BASE = {
    "src/twice.py": "def twice(n):\n    return n * 2\n",
    "test_twice.py": "from dist.twice import twice\n\ndef test_it():\n    assert twice(3) == 6\n",
}


def built_and_probed(project, base, head, setup=BUILD):
    change(project, base, head)
    assert shell(BUILD).returncode == 0
    return probe("python -m pytest -q", "--probe-setup", f"echo >>$SPOOL; {setup}")


@pytest.mark.slow
def test_each_version_is_built_once_in_each_copy_and_the_checkouts_build_stays(project):
    failure = built_and_probed(project, BASE, {"src/twice.py": ("*", "+")}).failure
    assert (culprits(failure), "+" in Path("dist/twice.py").read_text()) == (
        ["src/twice.py:2"],
        True,
    )
    assert 2 <= len(Path("../spool").read_text()) <= 6 < failure["proof"]["runs"]


@pytest.mark.slow
def test_a_base_that_fails_alike_when_built_anew_acquits(project):
    red = BASE | {"src/twice.py": "def twice(n):\n    return n\n"}
    assert answers(
        built_and_probed(project, red, {"src/twice.py": ("(n):", "(n):  # ok")}).failure
    ) == (False, False)


@pytest.mark.slow
def test_a_setup_that_builds_something_else_acquits_nobody(project):
    other = "python -m py_compile src/twice.py"
    assert (
        built_and_probed(project, BASE, {"src/twice.py": ("*", "+")}, other).failure["mine"]
        is not False
    )


@pytest.mark.slow
def test_a_setup_that_fails_is_named(project):
    result = built_and_probed(
        project, BASE, {"src/twice.py": ("*", "+")}, "echo 'Error: no tool'; false"
    )
    assert (
        result.failure["proof"]["stopped"] == "`--probe-setup` failed in the copy: `Error: no tool`"
    )


@needs(ROOT / "tests/runners/node_modules")
def test_a_packages_build_script_is_used_with_no_flag(project):
    manifest = {"type": "module", "scripts": {"build": "mkdir -p dist && cp src/*.js dist"}}
    base = {
        "package.json": json.dumps(manifest),
        "src/twice.js": "export const twice = (n) => n * 2;\n",
        "a.test.js": "import { expect, test } from 'vitest';\nimport { twice } from './dist/twice.js';\ntest('it', () => expect(twice(3)).toBe(6));\n",
    }
    change(project, base, {"src/twice.js": ("*", "+")})
    Path("node_modules").symlink_to(ROOT / "tests/runners/node_modules")
    shell("npm run build")
    result = probe("node_modules/.bin/vitest run")
    assert culprits(result.failure) == ["src/twice.js:1"]
    assert "after `npm run build`" in experiments(result)[-1]["version"]


def test_packages_are_built_after_those_that_they_need():
    def manifest(name, **dependencies):
        return json.dumps({"name": name, "scripts": {"build": "tsc"}, "dependencies": dependencies})

    files = {
        "my app/package.json": manifest("app", core="*"),
        "core/package.json": manifest("core"),
    }
    command = build_command(
        ["my app", "core", "docs"], PathMap(frozenset(files), read=files.get), "core"
    )
    assert command == "npm run build && (cd './../my app' && npm run build)"
