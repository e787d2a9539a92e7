"""What one text of a run shows to be secret is in none of the run's outputs."""

import json
import os
import sys
from pathlib import Path

import pytest
from project import process, vitest, whyred

VALUE = "m4Tq8Zr2Vx7Kc9Wn5Hb3Jd6F"  # made up
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")
FRAME = "\n    at f (/ci/src/client.js:2:1)"


def written(result):
    """The files, without the terminal, where the tests' own output passes through."""
    return "\n".join(each.read_text() for each in result.out.rglob("*") if each.is_file())


@pytest.mark.slow
@pytest.mark.parametrize("teller", ["a later test", "the diff", "the source"])
def test_it_does_not_matter_which_text_gives_the_secret_away(shop, anthropic, teller):
    assignment = f"const apiKey = '{VALUE}'"
    tests = {f"logs in with {VALUE}": f"Error: rejected {VALUE}{FRAME}", f"keeps {VALUE}": None}
    if teller == "a later test":
        tests["other"] = f"TypeError: no\n{assignment}"
    else:
        shop.git("switch", "feature" if teller == "the diff" else "main")
        shop.commit(files={"src/client.js": f"function f() {{\n  {assignment}\n}}\n"})
        shop.git("switch", "-C", "feature")
        shop.commit(files={"notes.md": "A note.\n"})
    result = whyred("run", vitest(**tests), "--write-history")
    rows = json.loads((result.out / "history.json").read_bytes())["tests"]
    assert "rejected [redacted]" in result.report
    assert {each["id"] for each in result.failures} < rows.keys()
    assert anthropic.prompts
    assert VALUE not in result.everything + "".join(anthropic.prompts)


def test_a_test_keeps_one_past_whether_or_not_a_run_shows_its_secret():
    title, error = f"logs in with {VALUE}", f"Error: no\ntoken = '{VALUE}'"
    for n, outcome in enumerate([None, error, None, error]):
        whyred("history", "add", vitest(f"{n}.json", **{title: outcome}))
        stored = Path(".whyred/history.json").read_text()
        assert n == 0 or VALUE not in stored
    ((name, row),) = json.loads(stored)["tests"].items()
    assert row == "PFPF"
    assert whyred("run", vitest(**{title: error})).failure["id"] == name


@pytest.mark.slow
def test_the_log_and_the_trace_lose_a_parameter_and_its_failure_is_still_proved(project):
    test = f"""
        import pytest
        from client import login

        @pytest.mark.parametrize("api_key", ["{VALUE[::-1]}"[::-1]], )
        def test_login(api_key):
            login(api_key)
    """
    client = "ON = True\n\ndef login(k):\n    if not ON:\n        raise ValueError('no ' + k)\n"
    project.commit(files={"client.py": client, "test_client.py": test})
    project.git("switch", "-c", "feature")
    project.commit(files={"client.py": client.replace("True", "False")})
    result = process("test", "--", *PYTEST)
    assert result.failure["proof"]["culprits"][0]["path"] == "client.py"
    assert "no [redacted]" in (result.out / "test.log").read_text()
    assert VALUE not in written(result)


@pytest.mark.slow
def test_the_log_alone_can_give_a_secret_away(project):
    project.commit(files={"test_a.py": f"def test_a():\n    raise ValueError('{VALUE}')\n"})
    script = 'echo "token=$1"; shift; "$@"'
    result = process("test", "--no-probe", "--", "sh", "-c", script, "-", VALUE, *PYTEST)
    assert "[redacted]" in result.failure["message"]
    assert VALUE not in written(result)


@pytest.mark.slow
def test_the_log_quotes_no_line_of_an_encrypted_file(project):
    for direction in ("clean", "smudge"):
        project.git("config", f"filter.crypt.{direction}", "tr a-zA-Z n-za-mN-ZA-M")
    project.commit(
        files={
            ".gitattributes": "vault.py filter=crypt\n",
            "vault.py": "def rate():\n    hushed = 3\n    return 1 / 0\n",
            "test_a.py": "from vault import rate\n\ndef test_rate():\n    rate()\n",
        }
    )
    os.utime("vault.py", (1, 1))
    result = process("test", "--", *PYTEST)
    assert "hushed" in result.stdout
    assert "[withheld]" in (result.out / "test.log").read_text()
    assert "hushed" not in written(result)
