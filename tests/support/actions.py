"""Plays a composite action: its shell steps for real, and the cache and artifacts in memory."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml
from project import ROOT

SHELLS = {"bash": ["bash", "-eo", "pipefail"], "sh": ["sh", "-e"]}


@dataclass
class Played:
    failed: bool
    log: str
    outputs: dict
    summary: str


class Actions:
    def __init__(self, scratch, hub=None):
        """With a `hub`, its API serves what is uploaded."""
        self._scratch, self._hub = scratch, hub
        self.caches = []  # (ref, key, copy), oldest first
        self.artifacts = {}
        self.server = "https://github.localhost"  # which upload-artifact takes for github.com

    def play(self, checkout, variables, folder=ROOT, *, installed=True, **inputs):
        """`variables` come on top of this process's environment."""
        action = yaml.safe_load((folder / "action.yml").read_bytes())
        temp = self._scratch / "runner"
        shutil.rmtree(temp, ignore_errors=True)
        (temp / "whyred-venv").mkdir(parents=True)
        if installed:  # Tests have no network, so the environment that they run in stands in.
            script(temp / "whyred-venv/bin/python", f'exec "{sys.executable}" "$@"')
            (temp / "whyred-venv/installed").touch()
        context = {f"github.{name[7:].lower()}": value for name, value in variables.items()}
        context |= {"github.job": "test", "github.event.repository.default_branch": "main"}
        for name, declared in action["inputs"].items():
            context[f"inputs.{name}"] = inputs.get(
                name.replace("-", "_"), fill(declared.get("default", ""), context)
            )
        base = (
            os.environ | variables | {"RUNNER_TEMP": str(temp), "GITHUB_ACTION_PATH": str(folder)}
        )
        base["GITHUB_SERVER_URL"] = self.server
        del base["GITHUB_TOKEN"]

        failed, log = False, ""
        for step in action["runs"]["steps"]:
            condition = step.get("if", "True")
            if (failed and "always()" not in condition) or not evaluate(condition, context):
                continue
            if "uses" in step:
                assert step["continue-on-error"]
                is_hit = self._use(
                    step["uses"],
                    {k: fill(str(v), context) for k, v in step["with"].items()},
                    variables,
                )
                context[f"steps.{step.get('id')}.outputs.cache-hit"] = "true" if is_hit else ""
                continue
            assert "${{" not in step["run"]
            output = temp / f"{step['id']}.output"
            output.touch()
            env = (
                base
                | {name: fill(value, context) for name, value in step.get("env", {}).items()}
                | {"GITHUB_OUTPUT": str(output)}
            )
            done = subprocess.run(
                [*SHELLS[fill(step["shell"], context)], "-c", step["run"]],
                cwd=checkout.root,
                env=env,
                encoding="utf-8",
                capture_output=True,
                check=False,
            )
            failed, log = failed or bool(done.returncode), log + done.stdout + done.stderr
            context |= {
                f"steps.{step['id']}.outputs.{k}": v
                for k, v in re.findall("(.+?)=(.*)", output.read_text())
            }
        summary = Path(variables["GITHUB_STEP_SUMMARY"])
        declared = action.get("outputs", {})
        outputs = {name: fill(each["value"], context) for name, each in declared.items()}
        return Played(failed, log, outputs, summary.read_text("utf-8") if summary.exists() else "")

    def _use(self, action, options, variables):
        """Returns whether a cache was restored."""
        path, ref = Path(options["path"]), variables["GITHUB_REF"]
        copy = shutil.copytree if path.is_dir() else shutil.copy
        if "upload-artifact" in action:
            self._upload(path, options, variables["GITHUB_RUN_ID"])
        elif "/save" in action:
            assert all(key != options["key"] for _, key, _ in self.caches)
            self.caches.append(
                (ref, options["key"], Path(copy(path, self._scratch / f"cache-{len(self.caches)}")))
            )
        else:
            scopes = (ref, "refs/heads/main")
            found = (
                saved
                for scope in scopes
                for of, key, saved in reversed(self.caches)
                if of == scope and key.startswith(options.get("restore-keys", options["key"]))
            )
            if saved := next(found, None):
                path.parent.mkdir(exist_ok=True)
                if saved.is_dir():
                    shutil.copytree(saved, path, dirs_exist_ok=True)
                else:
                    shutil.copy(saved, path)
                return True
        return False

    def _upload(self, path, options, run):
        root, found = (path, path.rglob("*")) if path.is_dir() else (path.parent, [path])
        files = {str(each.relative_to(root)): each.read_bytes() for each in found if each.is_file()}
        self.artifacts[options["name"]] = sorted(files)
        if self._hub:
            self._hub.upload(run, options["name"], files, overwrite="overwrite" in options)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def evaluate(expression, context):
    python = expression.replace("always()", "True").replace("&&", "and").replace("||", "or")
    return eval(
        re.sub(
            r"\b(?:github|inputs|steps)\.[\w.-]+",
            lambda name: repr(context.get(name[0], "")),
            python,
        )
    )


def fill(text, context):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1].strip(), context)), text)
