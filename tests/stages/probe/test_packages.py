"""Which package? The search against made-up outcomes, and whole runs against a real index."""

import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest
from probing import answers, change, probe
from registries import PythonIndex, bare_environment
from simulation import FAILED

from whyred.ecosystems.fetching import CannotFetch
from whyred.ecosystems.packages import Overlay, Swap
from whyred.sandbox.protocol import Observation
from whyred.schemas.run import Status
from whyred.stages.probe.experiments import Experiments, Request, Subject
from whyred.stages.probe.outcomes import Outcome
from whyred.stages.probe.package_search import PackageSearch
from whyred.stages.probe.packages import Packages, UsePackages
from whyred.stages.probe.time_budget import TimeBudget


class Shelf:
    """Stands in for an installation. `along` has the packages that each one brings with it."""

    tools = ("runner",)

    def __init__(self, along=None, releases=(), lacking=()):
        self.along, self.releases, self.lacking = along or {}, releases, lacking

    def overlay(self, swaps):
        if any(each.name in self.lacking for each in swaps):
            raise CannotFetch("it is gone")
        return Overlay()

    def brought_along(self, swap):
        return self.along.get(swap.name, ())

    def modules_of(self, name):
        return [name]

    def releases_between(self, swap):
        return self.releases


def search(outcome, shelf=None, names=None):
    shelf, runs = shelf or Shelf(), []

    def run(use):
        runs.append(use)
        found = outcome({each.name: each.earlier for each in use.swaps})
        return {True: Outcome.PASSED, False: Outcome.SAME_ERROR}.get(found, found)

    swaps = [Swap(each, "1", "9", shelf) for each in names or (f"p{n}" for n in range(40))]
    return PackageSearch(Packages(), run), swaps, runs


def fewest(*arguments, error=""):
    finder, swaps, runs = search(*arguments)
    return {each.name for each in finder.fewest(swaps, error, "")}, len(runs)


def test_one_of_forty_is_found_in_a_few_runs_and_in_one_if_the_error_names_it():
    names, runs = fewest(lambda old: "p27" in old)
    assert (names, runs <= 12) == ({"p27"}, True)
    assert fewest(lambda old: "p27" in old, error="in site-packages/p27/a") == ({"p27"}, 1)


def test_two_packages_that_matter_together_are_both_named():
    assert fewest(lambda old: {"p3", "p31"} <= {*old})[0] == {"p3", "p31"}


def test_nothing_is_blamed_where_the_old_packages_fail_alike():
    assert fewest(lambda _: False) == (set(), 1)


def test_an_old_runner_that_does_not_start_hides_no_culprit():
    def outcome(old):
        return Outcome.DID_NOT_RUN if "runner" in old else {"a", "b"} <= {*old}

    assert fewest(outcome, Shelf(), ["a", "runner", "b", "c"])[0] == {"a", "b"}


def test_a_package_that_only_brings_the_culprit_along_is_cleared():
    shelf = Shelf({"web": ["core"]})
    assert fewest(lambda old: bool(old), shelf, ["web", "core"], error="web")[0] == {"core"}


def test_a_failed_fetch_blames_nothing():
    finder, swaps, runs = search(lambda _: True, Shelf(lacking=["a"]), ["a"])
    assert (finder.fewest(swaps, "", ""), finder.gap, runs) == ([], "it is gone", [])


@pytest.mark.parametrize("first_bad", ["2", "5", "9"])
def test_the_first_bad_release_is_found(first_bad):
    shelf = Shelf(releases=[*"2345678"])
    finder, (swap,), _ = search(lambda old: old["a"] < first_bad, shelf, ["a"])
    assert finder.first_bad(swap, ()) == (str(int(first_bad) - 1), first_bad)


@pytest.mark.parametrize(("status", "seen"), [(0, Status.PASSED), (1, None)])
def test_an_old_runner_that_cannot_be_steered_passes_if_the_whole_command_does(status, seen):
    sandbox = SimpleNamespace(width=1, run=lambda *_: [Observation(status=status, seconds=1)])
    subjects, old = (Subject(FAILED.id, FAILED),), UsePackages.of([Swap("a", "1", "2", Shelf())])
    experiments = Experiments(sandbox, TimeBudget(100))
    assert experiments.run(Request("", subjects, (old,))).seen.status is seen
    assert experiments.run(Request("", subjects)).seen.status is None


TEST = "import core\n\n\ndef test_unit():\n    assert core.UNIT == {!r}\n"


@pytest.fixture
def index():
    with PythonIndex() as index:
        for version, day, unit in (
            ("1.0", "2020", "m"),
            ("2.0", "2098", "km"),
            ("2.1", "2099", "km"),
        ):
            files = {"core/__init__.py": f"UNIT = {unit!r}\n"}
            index.release("core", version, f"{day}-01-01", files=files)
        yield index


@pytest.fixture
def variables(index, tmp_path):
    """An environment with `core` 2.1 from the index, which borrows pytest and pip from ours."""
    venv, uv = tmp_path / "venv", Path(sys.executable).with_name("uv")
    own = bare_environment(tmp_path, UV_DEFAULT_INDEX=index.url, PIP_INDEX_URL=index.url)
    for words in (["venv", "-p", sys.executable, venv], ["pip", "install", "-p", venv, "core"]):
        subprocess.run([uv, "-q", *words], env=own, check=True)
    (site,) = venv.glob("lib/*/site-packages")
    (site / "ours.pth").write_text(sysconfig.get_path("purelib"))
    return own | {"PATH": f"{venv / 'bin'}:{own['PATH']}"}


@pytest.mark.slow
def test_drift_is_not_yours_and_comes_with_its_pin(project, variables):
    base = {"requirements.txt": "core\n", "test_unit.py": TEST.format("m")}
    change(project, base, {"README.md": "Units\n"})
    result = probe("python -m pytest", **variables)
    assert answers(result.failure) == (False, False)
    (package,) = result.failure["proof"]["packages"]
    assert [package[each] for each in ("name", "passes", "fails", "first_bad")] == [
        *("core", "1.0", "2.1", "2.0")
    ]
    assert "core 2.1 breaks it: pin `core<2.0`" in result.stdout
    (fix,) = result.pack["fixes"]
    assert (fix["path"], "Pin: core<2.0" in fix["agent_prompt"]) == ("requirements.txt", True)
    assert result.failure["fix"]["verified"]
    project.git("apply", ".whyred/fix.patch")
    assert Path("requirements.txt").read_text() == "core<2.0\n"


@pytest.mark.slow
def test_a_bump_on_a_red_base_is_acquitted_with_the_base_s_packages(project, index, variables):
    base = {"requirements.txt": "core==2.0\n", "test_unit.py": TEST.format("mile")}
    change(project, base, {"requirements.txt": "core==2.1\n"})
    failure = probe("python -m pytest", **variables).failure
    assert (failure["mine"], failure["proof"]["packages"]) == (False, [])
    assert index.was_asked_for("core-2.0")
