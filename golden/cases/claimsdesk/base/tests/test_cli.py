import pytest
from click.testing import CliRunner

from claimsdesk.cli import main

from .support import ANA


@pytest.fixture
def run(tmp_path):
    return lambda *args: CliRunner().invoke(main, ["--db", str(tmp_path / "desk.db"), *args])


def test_adding_and_listing(run):
    assert run("add", ANA, "meals", "18.50").output == "claim 1\n"
    assert run("list").output == "1 ana@example.com 18.50 EUR draft\n"


def test_adding_over_the_limit(run):
    result = run("add", ANA, "lodging", "300")
    assert result.exit_code == 1
    assert "limited to 220.00 EUR" in result.output
