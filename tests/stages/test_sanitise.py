import pytest
from project import vitest, whyred

from whyred.stages.shared.text.sanitise import sanitise

BODY = "Zq81xT4mW0aK7pL2vB9nC3dF6gH5jR8sY1uE"


@pytest.mark.parametrize(
    "text",
    [
        f"ghp_{BODY}",
        f"sk-ant-api03-{BODY}",
        f"postgres://app:{BODY}@db/app",
        f"Authorization: Bearer {BODY}",
        f"headers = {{'x-api-key': '{BODY}'}}",
        f"AWS_SECRET_ACCESS_KEY={BODY}",
        f"https://host/path?token={BODY}&page=2",
        f"password: {BODY}",
        f"DB_PASS={BODY}",
        f"mysql --password {BODY}",
        f"eyJhbGciOiJIUzI1NiJ9.{BODY}.sig",
        f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----",
        f"gh\u200bp_\x1b[31m{BODY}",
    ],
)
def test_a_secret_reaches_no_file_and_no_terminal(text):
    report = vitest(**{f"signs in {text}": f"Error: refused {text}", f"signs out {text}": None})
    everything = whyred("run", report, "--write-history").everything
    assert "[redacted]" in everything
    assert BODY not in everything


def test_the_value_of_a_secret_variable_is_redacted_whatever_its_shape(monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "correct horse battery")
    result = whyred("run", vitest(adds="Error: got correct horse battery"))
    assert result.failure["message"] == "Error: got [redacted]"


@pytest.mark.parametrize(
    "text",
    [
        "token = next_token()",
        "login(password=password)",
        "SyntaxError: Unexpected token: identifier",
        "👩\u200d🎨 draws",
        "task-list-with-a-long-name",
        "http://localhost:3000/@scope/pkg",
    ],
)
def test_ordinary_code_is_left_alone(text):
    assert sanitise(text) == text


def test_a_cut_is_stated_and_keeps_both_ends():
    cut = sanitise("first " + "x" * 1_000_000 + " last", 300)
    assert cut.startswith("first")
    assert cut.endswith("last")
    assert "999,711 characters cut" in cut
