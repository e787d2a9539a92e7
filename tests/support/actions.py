"""Plays a composite action: its shell steps for real, and the cache and artifacts in memory."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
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
        self.runner = "runner"  # its folder. A cache is found only under the path that it had.
        self._paths = {}  # that each copy in the cache was saved from
        self._pending = None  # what overlapping runs have yet to save and upload

    def evict(self):
        """Seven quiet days."""
        self.caches.clear()

    @contextmanager
    def overlapping(self):
        """The runs played within all start before any of them saves a cache or uploads."""
        self._pending = []
        yield
        pending, self._pending = self._pending, None
        for effect in pending:
            effect()

    def save(self, ref, key, path):
        """As `actions/cache/save` does in a run of that ref."""
        assert all(key != taken for _, taken, _ in self.caches)
        copy = shutil.copytree if path.is_dir() else shutil.copy
        saved = Path(copy(path, self._scratch / f"cache-{len(self._paths)}"))
        self._paths[saved] = path
        self._publish(partial(self.caches.append, (ref, key, saved)))

    def play(self, checkout, variables, folder=ROOT, *, installed=True, **inputs):
        """`variables` come on top of this process's environment."""
        action = yaml.safe_load((folder / "action.yml").read_bytes())
        temp = self._scratch / self.runner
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
                cwd=checkout.root / fill(step.get("working-directory", ""), context),
                env=env,
                encoding="utf-8",
                capture_output=True,
                check=False,
            )
            failed |= bool(done.returncode) and not step.get("continue-on-error")
            log += done.stdout + done.stderr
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
        if "upload-artifact" in action:
            self._upload(path, options, variables["GITHUB_RUN_ID"])
        elif "/save" in action:
            self.save(ref, options["key"], path)
        else:
            scopes = (ref, "refs/heads/main")
            found = (
                saved
                for scope in scopes
                for of, key, saved in reversed(self.caches)
                if (of, self._paths[saved]) == (scope, path)
                and key.startswith(options.get("restore-keys", options["key"]))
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
            upload = partial(self._hub.upload, overwrite="overwrite" in options)
            self._publish(partial(upload, run, options["name"], files))

    def _publish(self, effect):
        if self._pending is None:
            effect()
        else:
            self._pending.append(effect)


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
