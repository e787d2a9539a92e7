"""`whyred test` and its printed commands, with real Gradle."""

import os
import subprocess

import jvm
import pytest
from probing import answers, change, culprits, probe, variables
from toolchains import needs

pytestmark = [needs("gradle"), jvm.needs_junit]


@pytest.fixture
def own_daemon(tmp_path):
    more = jvm.BRIEF | {"GRADLE_USER_HOME": str(tmp_path / "gradle")}
    yield more
    environment = os.environ | variables(**more)
    subprocess.run(["gradle", "--stop"], env=environment, capture_output=True, check=True)


PUBLISHES = """
    plugins { id 'maven-publish' }
    tasks.withType(AbstractPublishToMaven) { mustRunAfter 'test' }
    group = 'com.example'
    version = '1'
    publishing { publications { jar(MavenPublication) { from components.java } } }
"""


def test_a_subprojects_failure_gets_its_culprit_and_a_command(project, own_daemon, tmp_path):
    jvm.wrapper("gradlew", "gradle")
    files = jvm.SOURCES | jvm.GRADLE_SCRIPTS | {"app/build.gradle": PUBLISHES}
    change(project, files | jvm.ONE_FAILURE, {jvm.PRICES: jvm.SLIP})
    published = f"-Dmaven.repo.local={tmp_path / 'published'}"
    command = f"./gradlew --offline {published} check :app:publishToMavenLocal"

    failure = probe(command, "--probe-seconds", "900", **own_daemon).failure

    assert answers(failure) == (True, False)
    assert culprits(failure) == [f"{jvm.PRICES}:5"]
    assert not (tmp_path / "published").exists()  # not even where the tests passed
    assert failure["command"].startswith(f"./gradlew --offline {published} :app:test --tests ")
    assert jvm.rerun(failure["command"], **own_daemon) == (1, {"ten (or more) are cheaper": True})
