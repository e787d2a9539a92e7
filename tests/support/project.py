"""A real git repository, real pytest, and the whyred command, for tests to drive."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent

from jsonschema import Draft202012Validator
from typer.testing import CliRunner

from whyred.cli.main import app

ROOT = Path(__file__).parents[2]
REPORTS = ROOT / "tests" / "reports"


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    out: Path

    @property
    def triage(self):
        return self._valid("triage")

    @property
    def failures(self):
        return self.triage["failures"]

    @property
    def failure(self):
        (only,) = self.failures
        return only

    @property
    def degraded(self):
        return {each["reason"]: each["detail"] for each in self.triage["degraded"]}

    @property
    def pack(self):
        return self._valid("fixes")

    def _valid(self, name):
        document = json.loads((self.out / f"{name}.json").read_bytes())
        _validator(name).validate(document)
        return document

    @property
    def report(self):
        return (self.out / "report.md").read_text(encoding="utf-8")

    @property
    def everything(self):
        files = (each.read_text(encoding="utf-8") for each in self.out.rglob("*") if each.is_file())
        return "\n".join([self.stdout, self.stderr, *files])


@cache
def _validator(name):
    return Draft202012Validator(
        json.loads((ROOT / f"docs/schemas/{name}.schema.json").read_bytes())
    )


def whyred(*arguments):
    result = CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
    assert "an error of its own" not in result.stderr, result.stderr
    return Outcome(result.exit_code, result.stdout, result.stderr, Path(".whyred").resolve())


def quadrant(failure):
    return failure["verdict"]["owner"], failure["verdict"]["determinism"]


def vitest(name="report.json", /, file="/ci/tests/a.test.js", **tests):
    """Write a Vitest report. A test's value is its error, None for a pass, or a whole result."""

    def result(title, value):
        if isinstance(value, dict):
            return {"title": title, **value}
        messages = [] if value is None else [value]
        return {
            "title": title,
            "status": "failed" if messages else "passed",
            "failureMessages": messages,
        }

    results = [result(title, value) for title, value in tests.items()]
    report = {"startTime": str(name), "testResults": [{"name": file, "assertionResults": results}]}
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(report))
    return name


class Project:
    def __init__(self, root):
        root.mkdir(exist_ok=True)
        self.root = root
        self.git("init", "-b", "main")
        (root / ".git/info").mkdir(exist_ok=True)
        (root / ".git/info/exclude").write_text(".whyred\n/*.xml\n/report*.json\n__pycache__\n")

    def git(self, *arguments):
        command = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", *arguments]
        done = subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def write(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(dedent(text).lstrip("\n"), encoding="utf-8")

    def edit(self, path, old, new):
        text = (self.root / path).read_text()
        assert old in text
        (self.root / path).write_text(text.replace(old, new))

    def commit(self, message="Update", files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def pytest(self, name="report.xml", *options):
        command = [
            sys.executable,
            "-B",
            "-m",
            "pytest",
            "-p",
            "no:cacheprovider",
            f"--junitxml={name}",
        ]
        subprocess.run([*command, *options], cwd=self.root, capture_output=True, check=False)
        return name


SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": """
        def discount(quantity):
            if quantity >= 10:
                return 5
            return 0
    """,
    "shop/cart.py": """
        from .prices import discount


        def total(price, quantity):
            return price * quantity - discount(quantity)


        def label():
            return "Checkout"
    """,
    "tests/test_cart.py": """
        from shop.cart import label, total


        def test_bulk_order():
            assert total(2, 10) == 15


        def test_label():
            assert label() == "Checkout"
    """,
}


def process(*arguments, prelude="", env=None, stdout=subprocess.PIPE, **limits):
    """The command in a process of its own, after some Python, under limits such as `CPU=10`."""
    script = [
        "import resource" if limits else "",
        *(
            f"resource.setrlimit(resource.RLIMIT_{name}, ({most}, {most}))"
            for name, most in limits.items()
        ),
        "from whyred.cli.main import app",
        dedent(prelude),
        "app()",
    ]
    command = [sys.executable, "-B", "-c", "\n".join(script), *map(str, arguments)]
    done = subprocess.run(
        command,
        env=os.environ | (env or {}),
        stdout=stdout,
        stderr=subprocess.PIPE,
        errors="replace",
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Outcome(done.returncode, done.stdout or "", done.stderr, Path(".whyred").resolve())
