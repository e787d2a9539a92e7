"""`whyred test` and its printed commands, with real Maven."""

import shutil
from pathlib import Path

import jvm
import pytest
from probing import answers, change, culprits, probe
from toolchains import needs

from whyred.ecosystems.jvm.hooks.whyred_maven import contained

STALE = '<testsuite name="shop.GoneTest"><testcase classname="shop.GoneTest" name="old"><failure/></testcase></testsuite>'


@pytest.fixture
def repository(tmp_path):
    return jvm.local_repository(tmp_path / "repository")


@needs("mvn")
@jvm.needs_junit
@jvm.needs_plugins
def test_a_script_that_installs_is_probed_without_touching_the_local_repository(
    project, repository
):
    jvm.wrapper("mvnw", "mvn")
    script = f"./mvnw -o -Dmaven.repo.local={repository} install && touch installed\n"
    change(
        project,
        jvm.SOURCES | jvm.POMS | jvm.ONE_FAILURE | {"ci.sh": script},
        {jvm.PRICES: jvm.SLIP},
    )
    project.write({"app/target/surefire-reports/TEST-shop.GoneTest.xml": STALE})
    java_home = str(Path(shutil.which("java")).resolve().parents[1])

    result = probe("sh ci.sh", "--probe-seconds", "900", JAVA_HOME=java_home, **jvm.BRIEF)

    assert result.failure["id"].endswith("CartTest$Large::bulkOrder")
    assert answers(result.failure) == (True, False)
    assert culprits(result.failure) == [f"{jvm.PRICES}:5"]
    # The user's own run installed the first module. No experiment did, nor the one that then passed.
    installed = repository / "com/example/core/1/core-1.jar"
    assert installed.read_bytes() == Path("core/target/core-1.jar").read_bytes()
    assert not (repository / "com/example/app").exists()
    assert not Path("installed").exists()
    assert result.failure["command"].startswith(
        f"./mvnw test -o -Dmaven.repo.local={repository} -pl app -am "
    )
    assert jvm.rerun(result.failure["command"], **jvm.BRIEF) == (1, {"bulkOrder": True})


@needs("mvn")
@jvm.needs_junit
@jvm.needs_plugins
def test_a_compile_error_is_the_builds_failure_at_its_place(project, repository):
    change(project, jvm.SOURCES | jvm.POMS, {jvm.PRICES: ("quantity >=", "amount >=")})
    result = probe(f"mvn -o -Dmaven.repo.local={repository} test", "--no-probe", **jvm.BRIEF)
    assert (result.status, result.failure["file"]) == (1, jvm.PRICES)
    assert result.failure["message"] == "It does not compile: cannot find symbol: variable amount"
    assert result.failure["suspects"][0] == {"path": jvm.PRICES, "line": 5}
    assert result.failure["command"] is None


def test_an_experiment_neither_publishes_nor_finds_the_projects_installed_modules(tmp_path):
    users = tmp_path / "users"
    for artifact in ("com/example/core", "com/example/library", "org/junit"):
        (users / artifact).mkdir(parents=True)
    Path("ci.xml").write_text(f"<settings><localRepository>{users}</localRepository></settings>")
    options, goals = [["-s", "ci.xml"], ["-pl", ":app"]], ["clean", "deploy", "jib:build"]

    words = contained(["java"], options, goals, tmp_path, ["com/example/core"])

    assert words[:8] == [
        "-s",
        "ci.xml",
        "-pl",
        ":app",
        "--also-make",
        "clean",
        "install",
        "--offline",
    ]
    ours = tmp_path / "repository"
    assert f"-Dmaven.repo.local={ours}" in words
    assert [each.name for each in (ours / "com/example").iterdir()] == ["library"]
    assert not (ours / "com/example").resolve().is_relative_to(users)
    assert (ours / "org/junit").is_dir()
