"""The command that a report alone, with the checkout, gives for a test of the JVM."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

import jvm
import pytest
from project import whyred

from whyred.ecosystems.roles import role_of
from whyred.schemas.change import Role

IN_APP = "mvn test -pl app -am {} -Dsurefire.failIfNoSpecifiedTests=false"
FAILSAFE = jvm.POMS["pom.xml"].replace("maven-jar-plugin", "maven-failsafe-plugin")
CART_IT = "app/src/test/java/shop/CartIT.java"
SLOW = "app/src/slowTest/java/shop/SlowTest.java"


def command(project, files, name, owner="shop.CartTest", stack=""):
    project.commit(files=jvm.SOURCES | files)
    Path("report.xml").write_text(
        f'<testsuite name="{owner}"><testcase classname="{owner}" name={quoteattr(name)}>'
        f"<failure>AssertionError: wrong\n{stack}</failure></testcase></testsuite>"
    )
    return whyred("run", "report.xml").failure["command"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "stack", "chosen"),
    [
        ("bulkOrderOfNone()", "", ".bulkOrderOfNone"),
        ("tiers(int)[1]", "", ".tiers"),
        ("[1] 10", "\tat shop.CartTest.tiers(CartTest.java:32)", ".tiers"),
        ("[1] 10", "\tat shop.CartTest.setUp(CartTest.java:9)", ""),
        ("[1] 10", "", ""),
        ("EUR", "", ""),  # A parameter may be all of a name.
        ("initializationError", "", ""),
    ],
)
def test_a_name_selects_its_method_or_else_its_class(project, name, stack, chosen):
    source = jvm.SOURCES[jvm.CART_TEST].replace(
        "@ParameterizedTest", '@ParameterizedTest(name = "{0}")'
    )
    files = jvm.GRADLE_SCRIPTS | {jvm.CART_TEST: source}
    assert (
        command(project, files, name, stack=stack)
        == f"gradle :app:test --tests shop.CartTest{chosen} --rerun"
    )


def test_a_numbered_case_of_junit_4_is_selected_with_its_siblings(project):
    assert command(project, jvm.POMS, "tiers[0]") == IN_APP.format(
        "'-Dtest=shop.CartTest#tiers+tiers[*]'"
    )


def test_a_build_in_a_subfolder_is_run_from_there(project):
    files = {f"back/{path}": text for path, text in jvm.POMS.items()}
    files |= {"back/app/src/test/java/shop/TaxTest.java": "", "back/mvnw": ""}
    assert command(
        project, files, "adds", "shop.TaxTest"
    ) == "cd back && sh ./mvnw" + IN_APP.format("'-Dtest=shop.TaxTest#adds'").removeprefix("mvn")


@pytest.mark.parametrize(
    ("pom", "start"), [(FAILSAFE, "mvn verify"), (jvm.POMS["pom.xml"], "mvn test")]
)
def test_an_integration_test_is_failsafes_only_where_the_pom_has_that(project, pom, start):
    printed = command(project, jvm.POMS | {"pom.xml": pom, CART_IT: ""}, "pays", "shop.CartIT")
    assert printed.startswith(start)
    assert ("-Dit.test=shop.CartIT#pays" in printed) == (start == "mvn verify")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "script", "task"),
    [
        ("include(':app')", "tasks.register('slowTest', Test)", ":app:slowTest"),
        (
            "include 'shop'\nproject(':shop').projectDir = file('app')",
            "task slowTest",
            ":shop:slowTest",
        ),
        ("include 'app'", "", None),
        ("file('.').eachDir { include it.name }", "task slowTest", None),
    ],
)
def test_gradles_task_is_named_only_where_the_scripts_spell_it_out(project, settings, script, task):
    files = {"settings.gradle": settings, "app/build.gradle": script, SLOW: ""}
    printed = command(project, files, "waits()", "shop.SlowTest")
    assert printed == (task and f"gradle {task} --tests shop.SlowTest.waits --rerun")


def test_there_is_no_command_without_a_build_file(project):
    assert command(project, {}, "tiers") is None


@pytest.mark.parametrize(
    "path",
    [
        *("app/pom.xml", "build.gradle.kts", "settings.gradle", "gradle/quality.gradle"),
        *("gradle.properties", "gradle/libs.versions.toml", ".mvn/maven.config"),
        "buildSrc/src/main/java/Conventions.java",
    ],
)
def test_what_shapes_a_build_has_a_role_that_no_experiment_acquits(path):
    assert role_of(path) in (Role.SETUP, Role.DEPENDENCIES)
