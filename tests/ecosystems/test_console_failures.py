"""The failures that a runner without a hook printed stay apart, also beside a steered runner's."""

import shlex
import sys

import pytest
from hooking import INSTALLED, PYTEST, bare, hooked
from probing import change, culprits, probe
from toolchains import needs

from whyred.checkout.files import Checkout
from whyred.ecosystems.log import completed
from whyred.schemas.run import Report

pytestmark = pytest.mark.slow

UNITTEST = f"{shlex.quote(sys.executable)} -m unittest"
IN_JAVASCRIPT = """describe('till', () => {
  it('adds', () => { throw new Error('first'); });
  it('passes', () => {});
  it('rounds', () => { throw new Error('second'); });
});"""
IN_PYTHON = """import unittest
class Till(unittest.TestCase):
    def test_adds(self): raise ValueError("first")
    def test_rounds(self): self.fail("second")
"""
IN_RSPEC = "describe 'till' do\nit('adds') { raise 'first' }\nit('rounds') { raise 'second' }\nend"
IN_MINITEST = """require 'minitest/autorun'
class Till < Minitest::Test
  def test_adds = raise('first')
  def test_rounds = flunk('second')
end"""
IN_PHP = """<?php class ATest extends PHPUnit\\Framework\\TestCase {
  function test_adds() { throw new Exception('first'); }
  function test_rounds() { $this->fail('second'); }
}"""
FROM_NODE = "const { describe, it } = require('node:test');"
WITH_NODE = INSTALLED / "node_modules"


def printed_by(command, file, source, needed):
    return pytest.param(command, {file: source}, marks=needs(needed), id=command.split("/")[-1])


def failures_in(project, ran, reports=()):
    reports = completed([*reports], ran.status, ran.output, Checkout(project.root).paths)
    return [test for report in reports for test in report.tests if test.errors]


@pytest.mark.parametrize(
    ("command", "files"),
    [
        printed_by("node_modules/.bin/mocha", "test/a.js", IN_JAVASCRIPT, WITH_NODE),
        printed_by("node_modules/.bin/jest", "a.test.js", IN_JAVASCRIPT, WITH_NODE),
        printed_by("node_modules/.bin/vitest run --globals", "a.test.js", IN_JAVASCRIPT, WITH_NODE),
        printed_by(
            "node --test --test-reporter=spec", "a.test.js", FROM_NODE + IN_JAVASCRIPT, "node"
        ),
        printed_by(UNITTEST, "test_a.py", IN_PYTHON, sys.executable),
        printed_by(PYTEST, "test_a.py", IN_PYTHON, sys.executable),
        printed_by("rspec", "spec/a_spec.rb", IN_RSPEC, "rspec"),
        printed_by("ruby a.rb --seed 1", "a.rb", IN_MINITEST, "ruby"),
        printed_by("ruby a.rb --seed 2", "a.rb", IN_MINITEST, "ruby"),  # in the other order
        printed_by("phpunit ATest.php", "ATest.php", IN_PHP, "phpunit"),
    ],
)
def test_each_failure_has_its_own_message(project, command, files):
    (project.root / "node_modules").symlink_to(WITH_NODE)
    project.write({"package.json": "{}", **files})
    ran = bare(command)
    adds, rounds = sorted(failures_in(project, ran), key=lambda test: test.title)
    assert ("adds" in adds.title, "rounds" in rounds.title) == (True, True), ran.output
    for test, own, other in ((adds, "first", "second"), (rounds, "second", "first")):
        assert (own in test.error.message, other in test.error.message) == (True, False)


def test_the_mark_of_the_next_test_is_no_part_of_a_message_under_rails(project):
    log = (
        "Run options: --seed 2\n\n# Running:\n\nF\n\n"
        "Failure:\nTill#test_rounds [a.rb:4]:\nsecond\n\nbin/rails test a.rb:4\n\nE\n\n"
        "Error:\nTill#test_adds:\nRuntimeError: first\n    a.rb:3:in `test_adds'\n\n"
        "bin/rails test a.rb:3\n\n..\n\nFinished in 0.002878s\n4 runs, 1 assertions\n"
    )
    [report] = completed([], 1, log, Checkout(project.root).paths)
    assert [each.error.message for each in report.tests] == ["second", "RuntimeError: first"]


@needs("rspec")
def test_an_unsteered_runner_shows_beside_a_steered_one_unless_a_test_only_quotes_it(project):
    quoting = "import subprocess\ndef test_specs(): subprocess.run('rspec', check=True)"
    project.write({"spec/a_spec.rb": IN_RSPEC, "test_a.py": IN_PYTHON, "test_b.py": quoting})
    for command, titles in {
        f"{PYTEST} test_a.py -k adds; rspec": ["Till › test_adds", "till adds", "till rounds"],
        f"{PYTEST} test_b.py": ["test_specs"],
    }.items():
        ran = hooked(command)
        assert [t.title for t in failures_in(project, ran, [Report("", ran.tests)])] == titles


@needs("ruby")
def test_a_printed_failure_gets_a_culprit_from_the_whole_command(project):
    test = "require 'minitest/autorun'\nrequire './twice'\nclass T < Minitest::Test\n  def test_it = assert_equal(6, twice(3))\nend"
    change(project, {"twice.rb": "def twice(n) = n * 2\n", "t.rb": test}, {"twice.rb": ("*", "+")})
    result = probe("ruby t.rb", "--fail-on", "flaky")
    assert (result.failure["title"], culprits(result.failure)) == ("T#test_it", ["twice.rb:1"])
    assert "could not be decided" in result.stderr
    assert "0 passed" not in result.everything
