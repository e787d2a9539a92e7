"""A key whose name starts with `WHYRED_` is whyred's alone."""

from pathlib import Path

import pytest
from model_server import KEY
from project import process

from whyred.cli import environment, forge
from whyred.forges.gitlab.forge import GitLab


@pytest.mark.parametrize("provider", ["ANTHROPIC", "OPENAI", "OPENROUTER"])
def test_the_prefixed_names_win_and_are_concealed(monkeypatch, provider):
    for prefix, word in (("", "theirs"), ("WHYRED_", "hushed")):
        monkeypatch.setenv(f"{prefix}{provider}_API_KEY", word)
        monkeypatch.setenv(f"{prefix}{provider}_BASE_URL", f"http://127.0.0.1:1/{word}")
    (endpoint,) = environment.endpoints().values()
    assert (endpoint.key, endpoint.url) == ("hushed", "http://127.0.0.1:1/hushed")
    assert "hushed" in environment.secrets()
    assert not any("hushed" in value for value in environment.everything().values())


@pytest.mark.slow
def test_tests_and_experiments_get_only_the_plain_key(shop, server, tmp_path):
    seen = tmp_path / "seen"
    own = {"WHYRED_ANTHROPIC_API_KEY": KEY, "WHYRED_ANTHROPIC_BASE_URL": server.url}
    shop.commit(files={"shop/new.py": "A = 1\n"})
    script = f"env >>{seen}; echo KeyError: ${{WHYRED_ANTHROPIC_API_KEY:-absent}}; exit 1"
    result = process("test", "--", "sh", "-c", script, env=own | {"ANTHROPIC_API_KEY": "theirs"})
    sent = str(server.requests[0].headers)
    assert (KEY in sent, "theirs" in sent) == (True, False)
    assert "ANTHROPIC_API_KEY=theirs" in seen.read_text()
    assert "WHYRED_ANTHROPIC" not in seen.read_text()
    assert "KeyError: absent" in Path(result.out / "trace.jsonl").read_text()


def test_with_a_token_of_its_own_whyred_leaves_the_plain_one_to_the_tests(monkeypatch):
    monkeypatch.setenv("GITLAB_TOKEN", "theirs")
    monkeypatch.setenv("WHYRED_GITLAB_TOKEN", "ours")
    variables = forge.environment_of_tests(GitLab(environment.variable), comments=True)
    assert environment.variable("GITLAB_TOKEN") == "ours"
    assert (variables["GITLAB_TOKEN"], "WHYRED_GITLAB_TOKEN" in variables) == ("theirs", False)
