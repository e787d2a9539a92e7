"""`whyred test` and its printed commands, with real Gradle."""

import os
import subprocess

import jvm
import pytest
from probing import change, probe, variables
from toolchains import needs

from whyred.schemas.run import Launch, Status
from whyred.schemas.run import TestResult as Result
from whyred.stages.shared.checkout.files import Checkout
from whyred.stages.shared.runners.hooks import Hooks

pytestmark = [needs("gradle"), jvm.needs_junit]


@pytest.fixture
def own_daemon(tmp_path):
    more = jvm.BRIEF | {"GRADLE_USER_HOME": str(tmp_path / "gradle")}
    yield more
    environment = os.environ | variables(**more)
    subprocess.run(["gradle", "--stop"], env=environment, capture_output=True, check=True)


PUBLISHES = """
    plugins { id 'maven-publish' }
    group = 'com.example'
    version = '1'
    publishing { publications { jar(MavenPublication) { from components.java } } }
"""


def test_a_subprojects_tests_are_read_rerun_and_steered(project, own_daemon, tmp_path):
    """All in one, since the daemon takes longer to start than the rest to run."""
    jvm.wrapper("gradlew", "gradle")
    files = jvm.SOURCES | jvm.GRADLE_SCRIPTS | {"core/build.gradle": PUBLISHES}
    change(project, files, {jvm.PRICES: jvm.SLIP})

    result = probe("./gradlew --offline --build-cache check", "--no-probe", **own_daemon)
    nested, case = sorted(each["command"] for each in result.failures)
    assert case == "./gradlew --offline :app:test --tests shop.CartTest.tiers --rerun"
    assert jvm.rerun(nested, **own_daemon) == (1, {"ten (or more) are cheaper": True})

    (folder := tmp_path / "hooks").mkdir()
    root, published = project.root, tmp_path / "published"
    hooks = Hooks(folder, root, os.environ | variables(**own_daemon))
    names = ("CartTest", "bulkOrderOfNone()")
    test = Result("", jvm.CART_TEST, names, Status.FAILED, "jvm", scope="shop.CartTest")
    plan = hooks.plan(root, root, [test], Launch(), collects_all=False, watches=False)
    tasks = ["check", "publishToMavenLocal", f"-Dmaven.repo.local={published}"]
    subprocess.run(["./gradlew", "--offline", *tasks], env=plan, check=True)
    (report,) = hooks.reports(Checkout(root).paths, root)
    assert [(each.names, each.status) for each in report.tests] == [(names, Status.PASSED)]
    assert not published.exists()
