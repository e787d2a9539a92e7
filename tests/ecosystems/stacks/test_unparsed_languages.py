"""Ruby, PHP, Rust and .NET, from their reports. Release 57c193a wrote the histories."""

import json
import shutil
from pathlib import Path

import pytest
from project import quadrant, whyred

from whyred.ecosystems import stacks
from whyred.ecosystems.roles import role_of
from whyred.schemas.change import Role
from whyred.schemas.run import Error
from whyred.stages.bundle import message

HERE = Path(__file__).parent
HEADLINES = {
    "rspec": {
        "expected: 500, got: 252",
        "NoMethodError: undefined method `upcase' for nil:NilClass",
        "expected `2.odd?` to be truthy, got false",
        "expected [2] to include 1",
    },
    "minitest": {
        "Expected: 500, Actual: 252",
        "NoMethodError: undefined method `upcase' for nil:NilClass",
    },
    "phpunit": {
        "Failed asserting that 252 is identical to 500.",
        "Error: Call to undefined method Shop\\Till::loud()",
        "Failed asserting that two strings are identical.",
    },
    "nextest": {
        "assertion `left == right` failed: left: 252, right: 500",
        "panic: called `Option::unwrap()` on a `None` value",
        "Error: ParseIntError { kind: InvalidDigit }",
        "note: test did not panic as expected at shelf/src/main.rs:10:8",
    },
    "dotnet": {
        "Assert.Equal() Failure: Values differ",
        "System.NullReferenceException : Object reference not set to an instance of an object.",
    },
}


def report(runner, old="", new=""):
    text = (HERE / f"reports/{runner}.xml").read_text()
    assert old in text
    Path("report.xml").write_text(text.replace(old, new))
    return "report.xml"


def check_out(runner):
    shutil.copytree(HERE / "projects" / runner, ".", dirs_exist_ok=True)


def failure_of(result, part):
    (found,) = (each for each in result.failures if each["id"].endswith(part))
    return found


@pytest.mark.parametrize("runner", HEADLINES)
def test_the_assertion_is_the_error_line(runner):
    found = whyred("run", report(runner)).failures
    assert {each["message"].partition("\n")[0] for each in found} == HEADLINES[runner]


@pytest.mark.parametrize("runner", HEADLINES)
def test_a_history_of_the_first_release_still_matches(runner):
    history = shutil.copy(HERE / f"histories/{runner}.json", "history.json")
    stored = json.loads(Path(history).read_text())["errors"]
    found = whyred("run", report(runner, "</testsuite>", "</testsuite> "), "--history", history)
    assert {f["id"]: f["origin"] for f in found.failures} == dict.fromkeys(
        stored, "already_failing"
    )


@pytest.mark.parametrize(
    ("runner", "test", "old", "new"),
    [
        ("rspec", "Till totals", "got: 252", "got: nil"),
        ("minitest", "test_totals", "Actual: 252", "Actual: nil"),
        ("phpunit", "#1", "+'owed'", "+'lent'"),
        ("nextest", "opens", "called `Option::unwrap()` on a `None` value", "no till"),
        ("dotnet", "Totals", "Actual:   252", "Actual:   null"),
    ],
)
def test_another_error_of_a_red_test_is_new(runner, test, old, new):
    whyred("history", "add", report(runner))
    assert failure_of(whyred("run", report(runner, old, new)), test)["origin"] == "new"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runner", "test", "place"),
    [
        ("rspec", "#1", "lib/till.rb:7"),
        ("minitest", "test_totals", "lib/till.rb:3"),
        ("phpunit", "testTotals", "src/Till.php:6"),
        ("nextest", "tests::totals", "till/src/lib.rs:2"),
        ("dotnet", "Totals", "Shop/Till.cs:5"),
    ],
)
def test_a_regression_has_the_changed_line_as_its_suspect(project, runner, test, place):
    path, line = place.split(":")
    check_out(runner)
    slip = Path(path).read_text().split("\n")[int(line) - 1]
    sound = slip.replace("+", "*").replace("name.", "name.to_s.")
    project.edit(path, slip, sound)
    project.commit()
    project.git("switch", "-c", "feature")
    project.edit(path, sound, slip)
    project.commit(files={f"aisle/page{Path(path).suffix}": "title = 'Depot'"})
    failure = failure_of(whyred("run", report(runner)), test)
    suspect = failure["suspects"][0]
    assert (suspect["path"], suspect["line"]) == (path, int(line))
    assert quadrant(failure) == ("app_code", "deterministic")
    assert failure["mine"] is not False


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runner", "said", "moved"),
    [
        ("rspec", "expected [2] to include 1", ("lib/till.rb", "lib/till.rb")),
        ("minitest", "Expected: 500", ("lib/till.rb", "lib/till.rb")),
        ("phpunit", "Failed asserting that 252", ("src/Till.php", "src/Till.php")),
        ("nextest", "assertion `left == right`", ("till/src/lib.rs", "till/src/tests.rs")),
        (
            "dotnet",
            "Assert.Equal() Failure",
            ("Shop.Tests/TillTests.cs", "Shop.Tests/SaleTests.cs"),
        ),
    ],
)
def test_a_change_off_the_stack_is_never_out_of_reach(project, runner, said, moved):
    """Not even for what reads like an outage, in a file that the report does not name."""
    check_out(runner)
    Path(moved[0]).rename(moved[1])
    hosts = f"aisle/hosts{Path(moved[0]).suffix}"
    project.commit(files={hosts: "port = 1"})
    project.git("switch", "-c", "feature")
    project.commit(files={hosts: "port = 2"})
    written = Path(
        report(runner, said, "getaddrinfo EAI_AGAIN: Temporary failure in name resolution")
    )
    written.write_text(written.read_text().replace(*moved))
    found = [each for each in whyred("run", written).failures if "EAI_AGAIN" in each["message"]]
    assert [each["mine"] for each in found] == [None]


DOTNET = "dotnet test Shop.Tests/Shop.Tests.csproj --filter "
TOTALS = "FullyQualifiedName=Shop.Tests.TillTests.Totals"
SHOUTS = "Shop.Tests.TillTests.Shouts"
PHP_FILTER = r"--filter '/^Shop\\Tests\\TillTest::testTotals$/' tests/TillTest.php"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runner", "test", "files", "command"),
    [
        ("dotnet", "Totals", {}, DOTNET + TOTALS),
        (
            "dotnet",
            "null)",
            {},
            DOTNET + rf"'FullyQualifiedName={SHOUTS}|FullyQualifiedName~{SHOUTS}\('",
        ),
        ("dotnet", "Totals", {"Shop.Tests/TillTests.cs": '[Fact(DisplayName = "Totals")]'}, None),
        (
            "dotnet",
            "Totals",
            {"global.json": '{"test": {"runner": "Microsoft.Testing.Platform"}}'},
            None,
        ),
        ("phpunit", "testTotals", {"composer.json": "{}"}, f"vendor/bin/phpunit {PHP_FILTER}"),
        (
            "phpunit",
            "testTotals",
            {"composer.json": '{"config": {"bin-dir": "tools"}}'},
            f"tools/phpunit {PHP_FILTER}",
        ),
        ("rspec", "be odd", {"Gemfile": ""}, "bundle exec rspec spec/till_spec.rb:5"),
        ("rspec", "be odd", {"spec/till_spec.rb": "it_behaves_like 'a till'"}, None),
    ],
)
def test_a_command_follows_the_project_or_is_left_out(project, runner, test, files, command):
    check_out(runner)
    project.commit(files=files)
    assert failure_of(whyred("run", report(runner)), test)["command"] == command


def test_namesakes_whose_class_the_report_hides_get_no_command(project):
    check_out("minitest")
    project.commit()
    result = whyred("run", report("minitest", "Shop::TillTest", "Minitest::Result"))
    assert failure_of(result, "test_totals")["command"] is None


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        ("# ./lib/till.rb:7:in `block (2 levels) in shout'", ("./lib/till.rb", 7, "shout", False)),
        ("from /my app/till.rb:7:in 'Shop::Till#shout'", ("/my app/till.rb", 7, "shout", False)),
        (
            "/usr/lib/ruby/3.4.0/set.rb:9:in 'Set#add'",
            ("/usr/lib/ruby/3.4.0/set.rb", 9, "add", True),
        ),
        ("app/views/a.html.erb:2:in `each'", ("app/views/a.html.erb", 2, "each", False)),
        ("#0 /w/src/Till.php(9): Shop\\Till->loud()", ("/w/src/Till.php", 9, "", False)),
        ("C:\\my app\\Till.php:9", ("C:/my app/Till.php", 9, "", False)),
        ("Warning: no in /w/vendor/a/B.php on line 3", ("/w/vendor/a/B.php", 3, "", True)),
        ("thread 'a' (7) panicked at src/lib.rs:6:21:", ("src/lib.rs", 6, "", False)),
        ("thread 'a' panicked at 'no', src/lib.rs:6:21", ("src/lib.rs", 6, "", False)),
        ("panicked at library/core/src/a.rs:1:5:", ("library/core/src/a.rs", 1, "", True)),
        (
            "at Shop.Till.<Pay>d__3.MoveNext() in C:\\my app\\Till.cs:line 8",
            ("C:/my app/Till.cs", 8, "Till.Pay", False),
        ),
        ("bei Shop.Box`1.Put[T](T a) in /w/Box.cs:Zeile 2.", ("/w/Box.cs", 2, "Box.Put", False)),
        ("at Shop.Till.Pay () [0x00001] in /w/Till.cs:8", ("/w/Till.cs", 8, "Till.Pay", False)),
        ("at Xunit.Assert.True(Boolean a) in /_/A.cs:line 4", ("/_/A.cs", 4, "Assert.True", True)),
        ("(shop 0.1.0) lib/till.ex:4: Till.total/2", ("lib/till.ex", 4, "", False)),
        ("test/till_test.dart 7:5  main.<fn>", ("test/till_test.dart", 7, "", False)),
        ("src/till.cc:12: Failure", ("src/till.cc", 12, "", False)),
        ("/w/TillTests.swift:5: error: no", ("/w/TillTests.swift", 5, "", False)),
    ],
)
def test_frames(line, frame):
    assert [(f.path, f.line, f.function, f.library) for f in stacks.parse(line)] == [frame]


@pytest.mark.parametrize(
    "said",
    [
        "expected: 500, got: 252",
        "expected: 500\n     got: 252",
        "Expected: 500, Actual: 252",
        "Failed asserting that 252 is identical to 500.",
        "Failed asserting that two strings are equal.\n--- Expected\n+++ Actual\n@@ @@\n-500\n+252",
        "assertion `left == right` failed: left: 252, right: 500",
        "Assert.Equal() Failure: Values differ\nExpected: 500\nActual:   252",
        "Assert.That(total, Is.EqualTo(500))\n  Expected: 500\n  But was:  252",
        "Assert.AreEqual failed. Expected:<500>. Actual:<252>.",
    ],
)
def test_comparisons(said):
    found = message.comparison(Error(said))
    assert (found.expected, found.actual) == ("500", "252")


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("NoMethodError: undefined method 'loud' for class Till", "loud"),
        ("NoMethodError: undefined method `upcase' for nil:NilClass", None),
        ("NameError: uninitialized constant Shop::Till", "Till"),
        ("Error: Call to undefined method Shop\\Till::loud()", "loud"),
        ('Undefined array key "price"', "price"),
        (
            "KeyNotFoundException : The given key 'price' was not present in the dictionary.",
            "price",
        ),
    ],
)
def test_missing_names(said, name):
    found = message.missing(Error(said), lambda _: True)
    assert (found and found.name) == name


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        (Role.TEST, ["Shop.UnitTests/Builders.cs", "src/till/tests.rs", "a/LoginCest.php"]),
        (Role.DEPENDENCIES, ["a.gemspec", "Gemfile.lock", "composer.json", "A/A.csproj"]),
        (Role.SETUP, [".rspec", "phpunit.xml.dist", "rust-toolchain.toml", "ci.runsettings"]),
        (Role.PRODUCT, ["Shop/Contest.cs", "src/contests.rs", "lib/latest.rb"]),
    ],
)
def test_roles(role, paths):
    assert {role_of(each) for each in paths} == {role}
