"""The action's own steps, with real git and real pytest, against a stand-in for GitHub."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml
from actions import Actions, fill, script
from project import ROOT, vitest, whyred
from toolchains import needs

pytestmark = pytest.mark.slow


MANUAL = (ROOT / "docs/ci.md").read_text("utf-8")
NODE_MODULES = ROOT / "tests/runners/node_modules"
needs_runners = needs(NODE_MODULES)


@pytest.fixture
def actions(tmp_path):
    return Actions(tmp_path)


@pytest.fixture
def build(hub, actions):
    def build(event, again=None, **inputs):
        checkout, variables = hub.job(event, again=again)
        played = actions.play(checkout, variables, reports=checkout.pytest(), **inputs)
        played.variables = variables
        return played

    return build


@pytest.fixture
def container(tmp_path):
    """A `PATH` with neither bash nor Python."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("sh", "dirname", "git", "touch", "tr"):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def recipe(heading):
    return yaml.safe_load(re.search(rf"(?s)# {heading}\n.*?```yaml\n(.*?)```", MANUAL)[1])


def test_the_life_of_a_repository(hub, shop, actions, build):
    for _ in range(2):
        green = build("push")
    assert (green.failed, green.outputs["passed"], hub.writes) == (False, "2", [])
    assert [key.split("-")[1] for _, key, _ in actions.caches] == ["history"] * 2

    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    red = build("pull_request")
    (comment,) = hub.comments
    assert (red.failed, red.outputs["new"], red.outputs["rerun-helps"]) == (False, "1", "false")
    assert "### This change likely breaks 1 test. A rerun won't fix it." in comment["body"]
    assert (
        f"/acme/shop/blob/{red.variables['GITHUB_SHA']}/shop/prices.py#L2), a changed line"
        in comment["body"]
    )
    assert "On main 🟩🟩 " in red.summary
    assert "::error file=shop/prices.py,line=2," in red.log
    copy, outputs = actions.artifacts.values()
    assert (copy, {"report.md", "triage.json"} <= set(outputs)) == (["history.json"], True)

    rerun = build("pull_request", again=red.variables)
    assert "failed again in 1 rerun" in rerun.summary

    shop.edit("shop/cart.py", '"Checkout"', "None.title()")
    shop.commit("Capitalise the label")
    build("pull_request")
    assert "breaks 2 tests, from 2 causes" in comment["body"]
    build("pull_request", again=rerun.variables)
    assert "breaks 2 tests, from 2 causes" in comment["body"]

    hub.read_only = True
    shop.commit("Come from a fork")
    fork = build("pull_request")
    assert not fork.failed
    assert "::notice title=whyred::no comment was written" in fork.log
    assert "breaks 2 tests" in fork.summary

    hub.read_only = False
    shop.git("checkout", "main", "--", "shop")
    shop.commit("Undo both")
    build("pull_request")
    assert hub.comments == [comment]
    assert comment["body"].split("\n")[1:] == ["No test failed."]
    assert sum("history" in key for _, key, _ in actions.caches) == 2


def test_a_red_main_is_saved_even_when_the_gate_fails_the_step(shop, actions, build):
    shop.git("switch", "main")
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit()
    assert build("push", fail_on="new").failed
    shop.git("switch", "feature")
    shop.commit(files={"README.md": "A shop.\n"})
    innocent = build("pull_request", fail_on="new")
    assert not innocent.failed
    assert innocent.summary.startswith("### Not yours: 1 failure already fails on main, since")


def test_a_malformed_report_fails_the_step(hub, actions):
    checkout, variables = hub.job("push")
    checkout.write({"my reports/cut.xml": "<testsuite><testc"})
    played = actions.play(
        checkout, variables, reports=f"{checkout.pytest()}\n\n  my reports/*.xml\n"
    )
    assert (played.failed, played.outputs["passed"]) == (True, "2")
    assert "cut.xml" in played.log


def test_a_failed_install_does_not_fail_the_job(hub, actions, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", "")
    played = actions.play(*hub.job("push"), installed=False, reports="report.xml")
    assert not played.failed
    assert "::warning title=whyred::whyred did not run" in played.log


def test_the_step_that_runs_the_tests_has_no_token_and_another_comments(hub, shop, actions):
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    checkout, variables = hub.job("pull_request", depth=2)
    played = actions.play(checkout, variables, run=f"env\n{sys.executable} -m pytest")
    assert (played.failed, played.outputs["failed"]) == (True, "1")
    assert "GITHUB_SHA=" in played.log
    assert variables["GITHUB_TOKEN"] not in played.log
    assert not re.search(r"(?m)^(WHYRED_STEP_\w+|BIN|WORK|SHARDS)=", played.log)
    assert "It passes with this hunk undone." in hub.comments[0]["body"]


def test_the_tests_run_in_the_working_directory(hub, shop, actions):
    shop.commit(files={"web/test_web.py": "def test_here(): assert not open('test_web.py')"})
    run = f"{sys.executable} -m pytest"
    checkout, variables = hub.job("pull_request", depth=2)
    variables["WHYRED_NO_PROBE"] = "1"
    played = actions.play(checkout, variables, run=run, working_directory="web")
    assert (played.outputs["tests"], played.outputs["failed"]) == ("1", "1")
    assert "::error file=web/test_web.py,line=1," in played.log


def test_the_first_recipe_starts_the_relay_and_leaves_the_tests_no_token():
    first, second = recipe("GitHub Actions"), recipe("Forks")
    triggers, relayed = first[True], second[True]["workflow_run"]  # YAML reads `on` as true.
    assert relayed["workflows"] == [first["name"]]
    assert "merge_group" in triggers
    # The step that runs the tests can't ask GitHub for a diff, so the clone must hold any base.
    checkout = first["jobs"]["test"]["steps"][0]["with"]
    assert checkout == {"fetch-depth": 0, "persist-credentials": False}


def test_every_action_that_we_use_is_pinned_to_one_commit():
    files = [ROOT / "action.yml", *ROOT.glob("*/action.yml"), *(ROOT / ".github").rglob("*.y*ml")]
    used = {each for file in files for each in re.findall(r"uses: (?!\./)(.*)", file.read_text())}
    pins = [re.fullmatch(r"([\w-]+/[\w-]+)[\w/]*@([0-9a-f]{40}) # v[\d.]+", each) for each in used]
    assert pins
    assert all(pins), used
    assert len({pin.groups() for pin in pins}) == len({pin[1] for pin in pins})


def test_a_second_job_installs_from_the_cache(hub, actions, container, tmp_path, monkeypatch):
    # Real pip, on a project whose wheel is ready and points at the packages of these tests.
    folder = tmp_path / "whyred"
    shutil.copytree(ROOT / "action", folder / "action")
    shutil.copy(ROOT / "action.yml", folder)
    (folder / "action/run.sh").write_text("echo 'ready to run'")
    (folder / "constraints.txt").touch()
    (folder / "pyproject.toml").write_text(
        'build-system = {requires = [], build-backend = "ready", backend-path = ["."]}\n'
        "tool.setuptools.package-dir = {}\n"
    )
    (folder / "ready.py").write_text(
        "import shutil\n"
        "def build_wheel(to, *_, **__):\n"
        "    shutil.copy('w-1-py3-none-any.whl', to)\n"
        "    return 'w-1-py3-none-any.whl'\n"
    )
    with ZipFile(folder / "w-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("w.pth", f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
        wheel.writestr("w-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: w\nVersion: 1\n")
        wheel.writestr("w-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("w-1.dist-info/RECORD", "")
    script(container / "python3", f'exec "{sys.executable}" "$@"')
    monkeypatch.setenv("PATH", str(container), prepend=os.pathsep)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", "")

    for _ in ("cold", "warm"):
        played = actions.play(*hub.job("push"), folder, installed=False)
        assert played.log.endswith("ready to run\n")
        (folder / "ready.py").unlink(missing_ok=True)  # pip could not do it again
    assert sum("install" in key for _, key, _ in actions.caches) == 1


def test_the_installs_key_follows_what_is_installed():
    shutil.copytree(ROOT / "action", "action")
    Path("cli").mkdir()
    Path("constraints.txt").touch()
    Path("pyproject.toml").write_text('tool.setuptools.package-dir = {"whyred.cli" = "cli"}\n')
    keys = []
    for file in ("README.md", "cli/a.pyc", "cli/a.py", "constraints.txt", "pyproject.toml"):
        with Path(file).open("a") as changed:
            changed.write("# changed\n")
        keys.append(subprocess.check_output([sys.executable, "-IS", "action/install_cache.py"]))
    assert keys[0] == keys[1]
    assert len(set(keys)) == 4


@pytest.mark.parametrize(
    ("good", "lacking"),
    [
        ("bin/python", "*venv*"),
        ("bin/python3.12", "*pip*"),
        ("tools/Python/3.12.1/x64/bin/python", "*version_info*"),
        ("tools/Python/3.12.1/x64/python.exe", "*"),
    ],
)
def test_a_good_python_is_found_behind_a_bad_one(container, tmp_path, good, lacking):
    script(container / "python3", f'case "$*" in {lacking}) exit 1 ;; esac')
    script(tmp_path / good, f'exec "{sys.executable}" "$@"')
    variables = {
        "PATH": str(container),
        "RUNNER_TEMP": ".",
        "RUNNER_TOOL_CACHE": f"{tmp_path}\\tools",
        "GITHUB_OUTPUT": "output",
    }
    subprocess.run(["sh", ROOT / "action/prepare.sh"], env=variables, check=True)
    outputs = dict(line.split("=") for line in Path("output").read_text().splitlines())
    assert container / outputs["python"] == tmp_path / good


def test_a_container_without_bash_is_triaged(hub, actions, container):
    checkout, variables = hub.job("push")
    vitest(checkout.root / "report.json", adds="Error: no")
    variables["PATH"] = str(container)
    read = actions.play(checkout, variables, reports="report.json")
    assert (read.failed, read.outputs["failed"]) == (False, "1")
    ran = actions.play(checkout, variables, run="true")
    assert (ran.failed, ran.outputs["passed"]) == (False, "1")


@pytest.mark.parametrize(
    ("folder", "inputs", "fails"),
    [
        (ROOT, {"reports": "report.xml"}, False),
        (ROOT, {"reports": "report.xml", "fail_on": "new"}, True),
        (ROOT, {"run": "true"}, False),
        (ROOT, {"run": "false; true"}, True),
        (ROOT / "review", {"models": "a,b"}, False),
    ],
)
def test_without_bash_or_python_only_tests_and_gates_fail(
    hub, actions, container, folder, inputs, fails
):
    checkout, variables = hub.job("push")
    variables |= {"PATH": str(container), "RUNNER_TOOL_CACHE": ""}
    played = actions.play(checkout, variables, folder, installed=False, **inputs)
    assert played.failed is fails
    assert "whyred did not run: it needs Python 3.11" in played.log


def test_the_log_is_utf_8_under_a_windows_code_page(hub, actions, tmp_path):
    made = subprocess.run(
        f"localedef -f CP1252 -i C {tmp_path}/C.CP1252", shell=True, capture_output=True
    )
    if made.returncode:
        pytest.skip("no locale can be made here")
    checkout, variables = hub.job("push")
    variables |= {"LOCPATH": str(tmp_path), "LC_ALL": "C.CP1252"}
    vitest(checkout.root / "report.json", adds="Error: café 価格")
    assert "café 価格" in actions.play(checkout, variables, reports="report.json").log


def test_enterprise_server_gets_a_notice_in_place_of_the_upload(hub, actions):
    actions.server = "https://github.example"
    checkout, variables = hub.job("push")
    played = actions.play(
        checkout, variables, reports=str(vitest(checkout.root / "report.json", adds=None))
    )
    assert (played.failed, actions.artifacts) == (False, {})
    assert not any("/actions/" in each.path for each in hub.requests)
    assert [key.split("-")[1] for _, key, _ in actions.caches] == ["history"]
    assert "::notice title=whyred::No artifact is uploaded on GitHub Enterprise" in played.log
    assert Path(played.outputs["out"], "report.md").exists()


@pytest.mark.parametrize("event", ["pull_request", "push"])
def test_the_shards_recipe_over_three_attempts(hub, actions, event):
    jobs = recipe("Shards")["jobs"]
    artifact = jobs["test"]["steps"][-1]["with"]["name"].replace("matrix.", "inputs.")
    given = jobs["whyred"]["steps"][-1]["with"]
    uploaded, variables = {}, None

    def attempt(errors):
        nonlocal variables
        checkout, variables = hub.job(event, again=variables)
        for shard, error in errors.items():
            context = {"inputs.shard": shard, "github.run_attempt": variables["GITHUB_RUN_ATTEMPT"]}
            name = f"reports/{fill(artifact, context)}/report.json"
            uploaded[name] = Path(vitest(name, f"/ci/{shard}.test.js", adds=error)).read_text()
        checkout.write(uploaded)
        inputs = {name: str(given[name]) for name in ("reports", "shards")}
        return actions.play(checkout, variables, **inputs)

    dead = attempt({1: "Error: one", 3: "TypeError: three"})
    assert dead.failed
    assert "shard 2 of 3" in dead.summary

    revived = attempt({2: None})
    assert (revived.failed, revived.outputs["tests"], revived.outputs["failed"]) == (
        False,
        "3",
        "2",
    )
    assert "failed again" not in revived.summary

    rerun = attempt({1: "Error: one", 3: None})
    assert (rerun.outputs["tests"], rerun.outputs["failed"]) == ("3", "1")
    assert "failed again in 1 rerun" in rerun.summary


def test_a_wrong_number_of_shards_is_refused(hub, actions):
    played = actions.play(*hub.job("push"), reports="reports", shards="three")
    assert played.failed
    assert "`shards` must be the number of shards" in played.log


def reporter_setting(runner):
    """The command, and the value of `reports`."""
    table = (ROOT / "docs/languages.md").read_text("utf-8")
    return re.search(rf"(?m)^\| {runner} \|[^`]*`(.*?)`.* \| `(.*)` \|$", table).groups()


def test_the_maven_glob_works_in_a_block(hub, actions):
    checkout, variables = hub.job("push")
    suite = '<testsuite><testcase classname="CartTest" name="adds"/></testsuite>'
    checkout.write({"cart/target/surefire-reports/TEST-CartTest.xml": suite})
    _, glob = reporter_setting("Maven")
    played = actions.play(checkout, variables, reports=f"{glob}\r\n  '{yaml.safe_load(glob)}'\n")
    assert (played.failed, played.outputs["passed"]) == (False, "1")


VITEST = """
    import { afterAll, beforeAll, describe, test } from 'vitest';
    describe('a', () => { beforeAll(() => { throw new Error('before'); }); test('b', () => {}); });
    describe('c', () => { afterAll(() => { throw new Error('after'); }); test('d', () => {}); });
"""
PLAYWRIGHT = {
    "playwright.config.js": "export default { reporter: [['json', { outputFile: 'own.json' }]] };",
    "a.spec.js": "throw new Error('on import');",
}


@needs_runners
@pytest.mark.parametrize(
    ("runner", "files", "errors"),
    [
        ("Vitest", {"a.test.js": VITEST}, ["Error: after", "Error: before"]),
        ("Playwright", PLAYWRIGHT, ["Error: No tests found", "Error: on import"]),
    ],
    ids=["Vitest", "Playwright"],
)
def test_a_reporter_setting_keeps_the_errors(project, runner, files, errors):
    project.commit(files=files | {"package.json": '{"type": "module"}'})
    Path("node_modules").mkdir()
    for each in NODE_MODULES.iterdir():
        Path("node_modules", each.name).symlink_to(each)
    command, report = reporter_setting(runner)
    subprocess.run(command.replace("npx ", "node_modules/.bin/"), shell=True, capture_output=True)
    assert sorted(each["message"] for each in whyred("run", report).failures) == errors
