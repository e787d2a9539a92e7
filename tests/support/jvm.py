"""A Java project of two modules, which Maven and Gradle build from Debian's packages."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from probing import variables
from toolchains import needs

DEBIAN = Path("/usr/share/maven-repo")
needs_junit = needs(DEBIAN / "org/junit/jupiter")
_PLUGIN_NAMES = ("resources", "compiler", "surefire", "jar", "install")
_PLUGIN_FOLDER = "org/apache/maven/plugins/maven-{}-plugin"
needs_plugins = needs(*(DEBIAN / _PLUGIN_FOLDER.format(each) for each in _PLUGIN_NAMES))
# A JVM that lives for seconds spends most of them on checking and optimising itself.
BRIEF = {
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
}

PRICES = "core/src/main/java/shop/Prices.java"
CART_TEST = "app/src/test/java/shop/CartTest.java"
SOURCES = {
    ".gitignore": "!pom.xml\ntarget/\nbuild/\n.gradle/\n",
    PRICES: """
        package shop;

        public class Prices {
            public static int discount(int quantity) {
                return quantity >= 10 ? 5 : 0;
            }

            public static String currency() {
                return "EUR";
            }
        }
    """,
    CART_TEST: """
        package shop;

        import static org.junit.jupiter.api.Assertions.assertEquals;

        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.ParameterizedTest;
        import org.junit.jupiter.params.provider.ValueSource;

        class CartTest {
            @Test
            void bulkOrderOfNone() {
                assertEquals(0, Prices.discount(0));
            }

            @Nested
            class Large {
                @Test
                @DisplayName("ten (or more) are cheaper")
                void bulkOrder() {
                    assertEquals(5, Prices.discount(10));
                }

                @Test
                void bulkOrderOfMany() {
                    assertEquals(5, Prices.discount(99));
                }
            }

            @ParameterizedTest
            @ValueSource(ints = {10, 20})
            void tiers(int quantity) {
                assertEquals(5, Prices.discount(quantity));
            }
        }
    """,
}
SLIP = (">= 10", "> 10")
ONE_FAILURE = {CART_TEST: SOURCES[CART_TEST].replace("{10, 20}", "{20}")}  # after that slip

_POM = """
    <project xmlns="http://maven.apache.org/POM/4.0.0">
      <modelVersion>4.0.0</modelVersion>
      {}
    </project>
"""
_SHOP = "<groupId>com.example</groupId><artifactId>{}</artifactId><version>1</version>"
_PARENT = f"<parent>{_SHOP.format('shop')}</parent>"
_JUNIT = "".join(
    f"<dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-{each}</artifactId>"
    "<version>debian</version><scope>test</scope></dependency>"
    for each in ("engine", "params")
)


def _plugin(name):
    """Debian's version. Those that this project has no use for would only take time to start."""
    versions = (DEBIAN / _PLUGIN_FOLDER.format(name)).glob("*")
    newest = max((each.name for each in versions if not each.is_symlink()), key=_number, default="")
    unbound = "".join(
        f"<execution><id>default-{goal}</id><phase>none</phase></execution>"
        for goal in ("resources", "testResources")
        if name == "resources"
    )
    return (
        f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{newest}</version>"
        f"<executions>{unbound}</executions></plugin>"
    )


def _number(version):
    return [int(part) for part in version.split(".")]


_PLUGINS = "".join(map(_plugin, _PLUGIN_NAMES))
POMS = {
    "pom.xml": _POM.format(
        f"{_SHOP.format('shop')}<packaging>pom</packaging>"
        "<modules><module>core</module><module>app</module></modules>"
        "<properties><maven.compiler.source>17</maven.compiler.source>"
        "<maven.compiler.target>17</maven.compiler.target><forkCount>0</forkCount></properties>"
        f"<build><plugins>{_PLUGINS}</plugins></build>"
    ),
    "core/pom.xml": _POM.format(f"{_PARENT}<artifactId>core</artifactId>"),
    "app/pom.xml": _POM.format(
        f"{_PARENT}<artifactId>app</artifactId>"
        f"<dependencies>{_JUNIT}<dependency>{_SHOP.format('core')}</dependency></dependencies>"
    ),
}
GRADLE_SCRIPTS = {
    "settings.gradle": "include 'core', 'app'\n",
    "build.gradle": """
        subprojects {
            apply plugin: 'java'
            dependencies {
                testImplementation fileTree('/usr/share/java') {
                    include 'junit-jupiter-api.jar', 'junit-jupiter-engine.jar', 'junit-jupiter-params.jar'
                    include 'junit-platform-commons.jar', 'junit-platform-engine.jar', 'junit-platform-launcher.jar'
                    include 'opentest4j.jar', 'apiguardian-api.jar', 'univocity-parsers.jar'
                }
            }
            test { useJUnitPlatform() }
        }
        project(':app') { dependencies { implementation project(':core') } }
    """,
}


def local_repository(folder):
    """One that can be written to, with Debian's packages in it."""
    return Path(
        shutil.copytree(DEBIAN, folder, copy_function=lambda old, new: Path(new).symlink_to(old))
    )


def rerun(command, **more):
    """Execute a printed command. Gives its status, and whether each test that it ran failed."""
    for stale in Path().rglob("TEST-*.xml"):
        stale.unlink()
    environment = os.environ | variables(**more)
    done = subprocess.run(command, shell=True, env=environment, capture_output=True, check=False)
    cases = (
        c for file in Path().rglob("TEST-*.xml") for c in ElementTree.parse(file).iter("testcase")
    )
    return done.returncode, {each.get("name"): each.find("failure") is not None for each in cases}


def wrapper(name, program):
    """Stands for the real one, which would download its tool."""
    Path(name).write_text(f'#!/bin/sh\nexec {shutil.which(program)} "$@"\n')
    Path(name).chmod(0o755)
