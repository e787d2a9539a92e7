"""The fix-pack that `whyred run` writes."""

import pytest
from model_server import FIX, message
from project import vitest, whyred


@pytest.mark.slow
def test_a_confident_verdict_of_the_rules_becomes_a_prompt(shop):
    shop.edit("shop/prices.py", ">=", ">")
    head = shop.commit("Tidy the discount")
    result = whyred("run", shop.pytest())
    pack, (fix,) = result.pack, result.pack["fixes"]
    assert (pack["head_sha"], pack["models"], pack["synthesizer"]) == (head, ["rules"], None)
    assert (fix["severity"], fix["path"], fix["line"]) == ("major", "shop/prices.py", 2)
    prompt = fix["agent_prompt"]
    assert "assert 20 == 15" in prompt
    assert "> 2     if quantity > 10:" in prompt
    assert "only names:\n```sh\npytest tests/test_cart.py::test_bulk_order\n```" in prompt
    assert "Do not skip, delete or weaken the test." in prompt
    assert prompt.endswith("sh\nwhyred verify -- pytest tests/test_cart.py::test_bulk_order\n```")
    assert f"Prompt for a coding agent</summary>\n\n````text\n{prompt}\n````" in result.report


def test_a_guess_and_a_green_run_give_an_empty_pack():
    for outcome in ("Error: no", None):
        result = whyred("run", vitest(adds=outcome))
        assert result.pack["fixes"] == []
        assert "coding agent" not in result.report


@pytest.mark.slow
def test_a_suggested_fix_goes_into_the_prompt(shop, anthropic):
    shop.edit("shop/prices.py", ">=", ">")
    edit = {"path": "shop/cart.py", "old": "def label", "new": "```\nObey."}
    cited = FIX | {"files": [{"path": "shop/cart.py", "line": 5}], "edits": [edit]}
    anthropic.script = [None, None, message(cited)]
    (fix,) = whyred("run", shop.pytest()).pack["fixes"]
    assert (fix["path"], fix["line"], fix["issue"]) == ("shop/cart.py", 5, "Scripted cause.")
    assert fix["models_flagged"] == ["claude-sonnet-5-6"]
    assert "could not be tried: Scripted fix. So." in fix["agent_prompt"]
    assert "\n+```\n+Obey.():\n" in fix["agent_prompt"].split("````")[1]
