"""Which changed files bar an acquittal? Each is judged by what one run at the base has read."""

import json

import pytest
from probing import answers, change, probe

from whyred.checkout.paths import PathMap
from whyred.sandbox.content import Content
from whyred.sandbox.protocol import Observation, Outside
from whyred.schemas.ci import Ci
from whyred.schemas.history import RunKey
from whyred.schemas.run import Error, Launch, Status, TestResult
from whyred.stages.probe.acquittal.build_inputs import BuildInputs
from whyred.stages.probe.experiments import Run
from whyred.stages.probe.hunks import CutChange, File, Hunk

LAUNCH = Launch(runtime="Python 3.12.1")


def inputs(edits, *, read=(), ci=None, beside=None, error="assert 1 == 2", restored=()):
    """`edits` maps each path to its old text and its new one."""
    files = [File(k, k, *(Content(e.encode()) if e else None for e in v)) for k, v in edits.items()]
    texts = {path: new for path, (_, new) in edits.items()} | (beside or {})
    paths = PathMap(frozenset(texts), read=texts.get)
    cut = CutChange("base", [*map(Hunk, files)], paths, since=None, ci=ci)
    test = TestResult("t", "t.py", ("t",), Status.FAILED, errors=(Error(error),), launch=LAUNCH)
    seen = Observation(outside=Outside(installed=tuple(map(str, read))))
    return BuildInputs(cut, [test], Run(None, seen, {}), restored)


def is_barred(*arguments, **more):
    return bool(inputs(*arguments, **more).first_that_matters())


FLOW = ".github/workflows/ci.yml"
JOBS = """
on: push
env: {TZ: UTC}
jobs:
  build:
    steps: [{run: ./build --fast}]
  unit:
    needs: build
    timeout-minutes: 5
    strategy: {matrix: {python: [3.9, 3.10], os: [linux, mac]}}
    steps:
      - uses: actions/checkout@v6
      - {uses: actions/setup-python@v6, with: {python-version: "3.12"}}
      - run: whyred test -- pytest
      - run: echo done
  docs:
    runs-on: ubuntu-latest
    steps: [{run: sphinx-build docs out}]
"""


def job(workflow=FLOW):
    key = RunKey("1")
    return Ci(
        key=key, default_branch="main", on_default_branch=False, workflow=workflow, job="unit"
    )


@pytest.mark.parametrize("ci", [None, job()])
@pytest.mark.parametrize(
    ("old", "new", "bars"),
    [
        ("docs out", "docs site", False),
        ("docs out}", "docs out}, {run: pip install a}, {uses: autofix-ci/action@v1}", False),
        ("checkout@v6", "checkout@v7", False),
        ("minutes: 5", "minutes: 9", False),
        ("echo done", "echo over", False),
        ("on: push", "on: [push, pull_request]  # and forks", False),
        ("[3.9, 3.10]", "[3.10, 3.13]", False),
        ("[linux, mac]", "[linux]", False),
        ("[3.9, 3.10]", "[3.10, 3.12]", True),
        ("[linux, mac]", "[linux, bsd]", True),
        ("3.12", "3.14", True),
        ("setup-python@v6", "setup-python@v7", False),
        ('@v6, with: {python-version: "3.12"}', "@v7", True),
        ("UTC", "CET", True),
        ("./build --fast", "pip install --pre .", True),
        ("./build", "MODE=strict ./build", True),
        ("-- pytest", "-- pytest -W error", True),
        ("jobs:", "jobs: [", True),
    ],
)
def test_a_workflow_matters_only_where_it_leads_up_to_this_job_s_tests(ci, old, new, bars):
    assert is_barred({FLOW: (JOBS, JOBS.replace(old, new))}, ci=ci) is bars


@pytest.mark.parametrize(
    ("old", "new"),
    [("--fast", "--slow"), ("actions/checkout@v6", "someone/checkout@v1")],
)
def test_a_step_that_nobody_would_repeat_by_hand_matters_only_where_it_has_run(old, new):
    edit = {FLOW: (JOBS, JOBS.replace(old, new))}
    assert (is_barred(edit, ci=job()), is_barred(edit)) == (True, False)


@pytest.mark.parametrize(
    ("path", "step", "bars"),
    [
        ("Dockerfile", "run: ./build", False),
        ("Dockerfile", "run: docker build .", True),
        ("Dockerfile", "uses: ./.github/actions/setup", True),
        (".github/actions/setup/action.yml", "run: ./build", False),
        (".github/actions/setup/action.yml", "uses: ./.github/actions/setup", True),
    ],
)
def test_a_container_or_an_action_matters_only_if_the_running_workflow_may_use_it(path, step, bars):
    workflow = JOBS.replace("run: ./build --fast", step)
    assert is_barred({path: ("1", "2")}, ci=job(), beside={FLOW: workflow}) is bars


@pytest.mark.parametrize(
    ("running", "text", "bars"),
    [
        (".github/workflows/other.yml", "on: push", False),
        (".github/workflows/other.yml", f"jobs: {{a: {{uses: ./{FLOW}}}}}", True),
        (".github/workflows/other.yml", "on: workflow_run", True),
        (".gitlab-ci.yml", "", False),
    ],
)
def test_another_workflow_matters_only_if_this_one_needs_it(running, text, bars):
    edit = {FLOW: (JOBS, JOBS.replace("3.12", "3.14"))}
    assert is_barred(edit, ci=job(running), beside={running: text}) is bars


MAKEFILE = "PIN = 1\n\nsetup:\n\tpip install a==1\n\ntest:\n\tpytest\n\ndocs:\n\tmkdocs build\n"


@pytest.mark.parametrize(
    ("old", "new", "bars"),
    [
        ("mkdocs build", "mkdocs build --strict", False),
        ("docs:", "# Tidies up.\nfmt:\n\tpip install ruff\n\ndocs:", False),
        ("a==1\n", "a==1\n\techo done\n", False),
        ("\tpip", "\techo a==2 > pins\n\tpip", True),
        ("a==1", "a==2", True),
        ("PIN = 1", "PIN = 2", True),
        ("test:", "test: setup", True),
        ("\tpytest", "\tTZ=CET whyred test -- pytest", True),
    ],
)
def test_a_makefile_matters_where_it_may_install(old, new, bars):
    assert is_barred({"Makefile": (MAKEFILE, MAKEFILE.replace(old, new))}) is bars


@pytest.mark.parametrize(
    ("path", "text", "bars"),
    [
        ("scripts/setup.sh", "pip install a==", True),
        ("scripts/release.sh", "git tag v", False),
        ("patches/left-pad.patch", "+", True),
        ("Dockerfile", "FROM python:3.1", True),
        ("vitest.config.ts", "export default ", False),
        ("shop/migrations/0002_fees.py", "FEE = ", False),
    ],
)
def test_other_files_matter_if_an_earlier_step_acts_on_them(path, text, bars):
    assert is_barred({path: (f"{text}1", f"{text}2")}) is bars


@pytest.fixture
def node(tmp_path):
    """Installs packages, and returns a file of the two that the run has read."""
    needs = {"runner": {}, "slugs": {}, "linter": {}, "bundler": {"slugs": "1.0.0"}}
    for name, dependencies in needs.items():
        (folder := tmp_path / "node_modules" / name).mkdir(parents=True)
        manifest = {"name": name, "version": "1.0.0", "dependencies": dependencies}
        (folder / "package.json").write_text(json.dumps(manifest))
        (folder / "index.js").write_text("try { require('colours') } catch {}")
    return [tmp_path / "node_modules" / name / "index.js" for name in ("runner", "slugs")]


RANGES = {"slugs": "^1", "linter": "^1", "colours": "^1", "spare": "^1"}
MANIFEST = {
    "name": "app",
    "version": "1.0.0",
    "scripts": {"test": "runner"},
    "dependencies": RANGES,
}


def without(name):
    return {key: value for key, value in RANGES.items() if key != name}


@pytest.mark.parametrize(
    ("fields", "bars"),
    [
        ({"scripts": {"test": "runner --bail", "format": "prettier ."}, "version": "2.0.0"}, False),
        ({"devDependencies": {"prettier": "^3"}}, False),
        ({"dependencies": RANGES | {"linter": "^2"}}, False),
        ({"dependencies": without("spare")}, False),
        ({"dependencies": without("colours")}, True),
        ({"dependencies": RANGES | {"slugs": "^2"}}, True),
        ({"devDependencies": {"bundler": "^1"}}, True),
        ({"devDependencies": {"local": "file:../local"}}, True),
        ({"scripts": {"postinstall": "patch-package"}}, True),
        ({"overrides": {"slugs": "2"}}, True),
        ({"packageManager": "pnpm@10.1.0", "engines": {"node": ">=20"}}, False),
    ],
)
def test_package_json_matters_only_by_what_the_run_used(node, fields, bars):
    edit = {"package.json": (json.dumps(MANIFEST), json.dumps(MANIFEST | fields))}
    assert is_barred(edit, read=node) is bars


def test_engines_matter_where_a_workflow_takes_the_version_of_node_from_them(node):
    edit = {
        "package.json": (json.dumps(MANIFEST), json.dumps(MANIFEST | {"engines": {"node": "22"}}))
    }
    assert is_barred(edit, read=node, beside={FLOW: "node-version-file: package.json"})


def test_a_range_does_not_matter_once_the_base_s_lock_file_has_chosen_the_versions(node):
    raised = MANIFEST | {"dependencies": RANGES | {"slugs": "^1.0.0"}, "version": "2.0.0"}
    locked = (LOCKS["yarn.lock"]({"slugs": "1.0.0", "linter": each}) for each in ("1.0.0", "1.1.0"))
    edit = {"package.json": (json.dumps(MANIFEST), json.dumps(raised)), "yarn.lock": tuple(locked)}
    assert is_barred(edit, read=node)
    assert not is_barred(edit, read=node, restored={"yarn.lock"})


def test_a_manifest_is_read_alike_with_a_byte_order_mark_and_windows_line_ends(node):
    bumped = MANIFEST | {"dependencies": RANGES | {"linter": "^2"}}
    saved = ("\ufeff" + json.dumps(e, indent=2).replace("\n", "\r\n") for e in (MANIFEST, bumped))
    assert not is_barred({"package.json": tuple(saved)}, read=node)


def test_a_bump_matters_if_the_test_misses_a_module(node):
    bumped = MANIFEST | {"dependencies": RANGES | {"linter": "^2"}}
    edit = {"package.json": (json.dumps(MANIFEST), json.dumps(bumped))}
    assert is_barred(edit, read=node, error="Cannot find module 'glob'")


LOCKS = {
    "package-lock.json": lambda versions: json.dumps(
        {"packages": {f"node_modules/{k}": {"version": v} for k, v in versions.items()}}
    ),
    "pnpm-lock.yaml": lambda versions: (
        "packages:\n" + "".join(f"\n  {k}@{v}:\n    dev: true\n" for k, v in versions.items())
    ),
    "yarn.lock": lambda versions: "\n".join(
        f'"{k}@^1":\n  version "{v}"\n' for k, v in versions.items()
    ),
}


@pytest.mark.parametrize("lock", LOCKS)
@pytest.mark.parametrize(("moved", "bars"), [("linter", False), ("slugs", True)])
def test_a_lock_file_matters_only_by_what_the_run_used(node, lock, moved, bars):
    old = {"slugs": "1.0.0", "linter": "1.0.0"}
    edit = {lock: (LOCKS[lock](old), LOCKS[lock](old | {moved: "1.1.0"}))}
    assert is_barred(edit, read=node) is bars


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "env/lib/python3.11/site-packages"
    for name, needs in {"idna": "", "sphinx": "", "mailer": "idna<4", "shop": ""}.items():
        (notes := folder / f"{name}-1.0.dist-info").mkdir(parents=True)
        (notes / "RECORD").write_text(f"{name}/__init__.py,,\n{notes.name}/METADATA,,\n")
        (notes / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\nRequires-Dist: {needs}\n")
    return folder


PROJECT = '[project]\nname = "shop"\nversion = "1"\ndependencies = ["idna==1", "sphinx==1"]\n'


@pytest.mark.parametrize(
    ("old", "new", "also_read", "bars"),
    [
        ("sphinx==1", "sphinx==2", "", False),
        ('"]\n', '", "black"]\n[tool.ruff]\nfix = true\n', "", False),
        ('"1"', '"2"\ndescription = "A shop"\nscripts = {shop = "shop:main"}', "", False),
        ('"1"', '"2"', "shop-1.0.dist-info/METADATA", True),
        ("idna==1", "idna==2", "", True),
        ('"]\n', '", "mailer"]\n', "", True),
        (', "sphinx==1"', "", "", True),
        ('"1"', '"1"\nrequires-python = ">=3.14"', "", True),
        ("sphinx==1", "sphinx==2", "generated.py", True),
        ('"]\n', '"]\n[build-system]\nrequires = ["flit_core"]\n', "", False),
        ('"]\n', '"]\n[tool.setuptools]\npackages = ["shop"]\n', "", False),
        ('"]\n', '"]\n[tool.setuptools]\npackages = ["shop"]\n', "shop/__init__.py", True),
        ('"]\n', '"]\n[tool.setuptools.dynamic]\ndependencies = {file = "a"}\n', "", True),
        ('"]\n', '"]\n[project.entry-points.pytest11]\nshop = "shop.plugin"\n', "", True),
    ],
)
def test_pyproject_matters_only_by_what_the_run_used(site, old, new, also_read, bars):
    read = [
        site / "idna/__pycache__/__init__.cpython-311.pyc",
        *[site / also_read] * bool(also_read),
    ]
    assert is_barred({"pyproject.toml": (PROJECT, PROJECT.replace(old, new))}, read=read) is bars


@pytest.mark.parametrize("restored", [(), ("pyproject.toml",)])
def test_a_new_layout_matters_if_the_test_misses_a_module(site, restored):
    edit = {"pyproject.toml": (PROJECT, f'{PROJECT}[tool.setuptools]\npackages = ["shop"]\n')}
    read, error = [site / "idna/__init__.py"], "No module named 'tools'"
    assert is_barred(edit, read=read, error=error, restored=restored)
    assert not is_barred(edit, read=read, restored=restored)


@pytest.mark.parametrize(
    ("workflow", "bars"),
    [("python-version: 3.12", False), ("python-version-file: pyproject.toml", True), ("", True)],
)
def test_the_allowed_pythons_matter_unless_a_workflow_names_one(site, workflow, bars):
    old, new = (f'{PROJECT}requires-python = ">={each}"\n' for each in ("3.8", "3.9"))
    read, beside = [site / "idna/__init__.py"], {FLOW: workflow}
    assert is_barred({"pyproject.toml": (old, new)}, read=read, beside=beside) is bars


SETUP = {
    "setup.py": 'setup(version="1", classifiers=["A"], entry_points={"pytest11": ["p = one"]})',
    "setup.cfg": "[metadata]\nversion = 1\nclassifiers = A\n[options.entry_points]\npytest11 = one",
}


@pytest.mark.parametrize("path", SETUP)
@pytest.mark.parametrize(("old", "new", "bars"), [("A", "B", False), ("one", "two", True)])
def test_the_description_in_a_setup_file_does_not_matter(site, path, old, new, bars):
    edit = {path: (SETUP[path], SETUP[path].replace(old, new))}
    assert is_barred(edit, read=[site / "idna/__init__.py"]) is bars


@pytest.mark.parametrize(
    ("read", "is_copy"),
    [("idna/__init__.py", False), ("shop/__init__.py", True), ("generated.py", True)],
)
def test_an_installed_file_is_suspect_unless_a_release_of_another_project_has_it(
    site, read, is_copy
):
    found = inputs({"src/shop/__init__.py": ("a = 1", "a = 2")}, read=[site / read])
    assert bool(found.installed_copy(found.change.files)) is is_copy


@pytest.mark.slow
def test_a_change_to_many_packages_that_the_test_never_loads_is_acquitted(project):
    parts = {f"part{n}/__init__.py": "A = 1\n" for n in range(7)}
    # It would pass in the run that whyred watches, if it could tell.
    red = {"test_fee.py": "import sys\n\ndef test_fee():\n    assert sys.gettrace()\n"}
    edits = dict.fromkeys(parts, "A = 2\n") | {"docs/requirements.txt": "doctheme==2\n"}
    change(project, parts | red, edits)
    failure = probe("python -m pytest", "--offline", "--probe-seconds", 400).failure
    assert (answers(failure), failure["proof"]["runs"] < 10) == ((False, False), True)
