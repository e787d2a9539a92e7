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


def test_a_subprojects_test_is_probed_and_rerun_past_the_build_cache(project, own_daemon):
    jvm.wrapper("gradlew", "gradle")
    tiers = jvm.SOURCES[jvm.CART_TEST].replace("{10, 20}", "{20}")
    change(
        project, jvm.SOURCES | jvm.GRADLE_SCRIPTS | {jvm.CART_TEST: tiers}, {jvm.PRICES: jvm.SLIP}
    )

    result = probe(
        "./gradlew --offline --build-cache check", "--probe-seconds", "900", **own_daemon
    )

    assert answers(result.failure) == (True, False)
    assert culprits(result.failure) == [f"{jvm.PRICES}:5"]
    command = result.failure["command"]
    assert (
        command == "./gradlew --offline :app:test --tests 'shop.CartTest$Large.bulkOrder' --rerun"
    )
    assert jvm.rerun(command, **own_daemon) == (1, {"ten (or more) are cheaper": True})
