"""A failure in a small repository, told in a few fields."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent

from msgspec import convert
from msgspec.structs import replace

from whyred.history import store
from whyred.machine.job import Inputs, Job
from whyred.machine.model_client import NoModel
from whyred.machine.triage import triage
from whyred.schemas.proof import Findings
from whyred.stages.normalise.change import ChangeSource
from whyred.stages.triage.rules import weigh

LIBRARY = "/venv/lib/python3.11/site-packages/ledgerlib/core.py"
SITE = Path(".whyred/venv/lib/python3.11/site-packages")


@dataclass
class Scene:
    """`test_total` of `test_shop.py` calls `total` of `shop.py`, and stops at its last line."""

    product: str = "return n * 2"  # the body of `total`
    test: str = "assert total(2) == 4"  # the body of `test_total`
    above: str = ""  # in the test's file, before it
    files: dict = field(default_factory=dict)
    edits: list = field(default_factory=list)  # [old, new] in the one file that has `old`
    message: str = "Update"

    error: str = "AssertionError: assert 6 == 4"
    stack: str = "test"  # outermost first, of "test", "product" (its last line) and "library"
    output: str = ""
    alike: int = 0  # further tests with this error
    attempts: list = field(default_factory=list)  # the errors before it. "" is a pass,.
    history: list = field(default_factory=list)  # "?" is a failure that does not say why
    rerun: str | None = None
    versions: list = field(default_factory=list)  # of ledgerlib, in the history and now
    findings: dict | None = None
    title: str = "test_total"  # as the report has it
    runner: str = "pytest"
    has_source: bool = True  # Without it, there is only the report, the diff and the history.

    def judged(self, project):
        self._commit(project)
        history = Path(".whyred/history.json")
        for n, error in enumerate(self.history):
            earlier = self._job(self._report(f"report{n}.json", error), 0, anonymous=True)
            store.add(history, earlier.key, earlier.run, earlier.failures)
        reruns = () if self.rerun is None else (self._report("report-again.json", self.rerun),)
        report = self._report("report.json", self.error, self.attempts)
        inputs = {"reruns": reruns} | ({} if self.has_source else self._withheld(project))
        (result,) = triage([self._job(report, -1, **inputs)], NoModel())
        (bundle,) = (e.progress.bundle for e in result.reported if e.entry.title == self.title)
        return weigh(replace(bundle, findings=convert(self.findings, Findings | None)))

    def _commit(self, project):
        product, test = (indent(each, "    ") for each in (self.product, self.test))
        files = {
            "shop.py": f"def label():\n    return 'Sum'\n\n\ndef total(n):\n{product}\n",
            "test_shop.py": f"from shop import total\n{self.above}\ndef test_total():\n{test}\n",
        } | self.files
        project.commit(files=files)
        for old, new in self.edits:
            (path,) = (path for path, text in files.items() if old in text)
            project.edit(path, old, new)
        project.commit(self.message)

    @staticmethod
    def _withheld(project):
        diff, empty = project.root.parent / "change.diff", project.root.parent / "empty"
        project.git("diff", "HEAD~1", f"--output={diff}")
        empty.mkdir()
        return {"repo": empty, "source": ChangeSource(diff=diff)}

    def _job(self, report, version, **inputs):
        for each in SITE.glob("*"):
            each.rmdir()
        if self.versions:
            (SITE / f"ledgerlib-{self.versions[version]}.dist-info").mkdir(parents=True)
        where = {"history": Path(".whyred/history.json"), "prefixes": [SITE.parents[2]]}
        return Job(Inputs(reports=(report,), **{"source": ChangeSource("HEAD~1")} | where | inputs))

    def _report(self, name, error, attempts=()):
        def result(title, error="", attempts=()):
            return {
                "name": title,
                "filePath": "test_shop.py",
                "stdout": [self.output],
                "retries": len(attempts),
                "retryAttempts": [*map(self._outcome, attempts)],
            } | self._outcome(error)

        tests = [
            result("test_earlier"),
            result(self.title, error, attempts),
            *(result(f"test_alike_{n}", error) for n in range(self.alike)),
        ]
        results = {"tool": {"name": self.runner}, "tests": tests}
        Path(name).write_text(json.dumps({"reportFormat": "CTRF", "id": name, "results": results}))
        return name

    def _outcome(self, error):
        if not error:
            return {"status": "passed"}
        if error == "?":
            return {"status": "failed"}
        test, product = (Path(each).read_text() for each in ("test_shop.py", "shop.py"))
        places = {
            "test": f"test_shop.py:{test.count(chr(10))}: in test_total",
            "product": f"shop.py:{product.count(chr(10))}: in total",
            "library": f"{LIBRARY}:9: in post",
        }
        trace = "\n".join([*map(places.get, self.stack.split()), indent(error, "E   ")])
        return {"status": "failed", "message": error, "trace": trace}
