"""Encrypted, untracked and credential files stay on the machine."""

import json
import os
import shutil
from pathlib import Path

import pytest
from project import vitest, whyred

from whyred.checkout.files import Checkout
from whyred.sandbox.copy import ScratchCopy
from whyred.schemas.model import ToolCall
from whyred.stages.normalise.change import ChangeSource
from whyred.stages.normalise.change import tested_commit as commit_under_test
from whyred.stages.probe.hunks import cut_change
from whyred.stages.prompts.tools import Tools

SEALED = "vault/live rates.js"
ROT13 = "tr a-zA-Z n-za-mN-ZA-M"


@pytest.fixture
def vault(shop):
    """An unlocked clone, copied so that git can't trust a timestamp."""
    shop.git("config", "filter.crypt.clean", ROT13)
    shop.git("config", "filter.crypt.smudge", ROT13)
    shop.git("config", "diff.crypt.textconv", "cat")
    shop.git("switch", "main")
    shop.write({"vault/.gitattributes": "*.js filter=crypt diff=crypt\n"})
    Path("link.js").symlink_to(SEALED)
    shop.commit(files={SEALED: "hushed(1)\n"})
    shop.git("switch", "-C", "feature")
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit()
    os.utime(SEALED, (1, 1))
    return shop


def told(source, *paths):
    """The change, and all that the tools say of it and of these files."""
    checkout = Checkout(Path())
    change = source.find(checkout)
    tools = Tools(checkout, change)
    calls = (
        ToolCall(id="1", name=tool, arguments=json.dumps({"path": path}))
        for tool in ("read_file", "diff")
        for path in paths
    )
    return change, "\n".join([repr(change), *map(tools.use, calls)])


EDITS = {
    "edited": lambda git: Path(SEALED).write_text("hushed(22)\n"),
    "staged": lambda git: (Path(SEALED).write_text("hushed(2)\n"), git("add", ".")),
    "added": lambda git: (Path("vault/new.js").write_text("hushed()\n"), git("add", ".")),
    "moved": lambda git: git("mv", SEALED, "vault/new.js"),
    "deleted": lambda git: Path(SEALED).unlink(),
}


@pytest.mark.slow
@pytest.mark.parametrize("edit", EDITS)
def test_an_encrypted_file_that_changed_is_withheld(vault, edit):
    EDITS[edit](vault.git)
    vault.git("diff", "--output=../change.diff", "main")
    for source in (ChangeSource("main"), ChangeSource(diff=Path("../change.diff"))):
        change, text = told(source, SEALED, "vault/new.js", "link.js")
        assert (bool(change.withheld), change.opaque) == (True, True)
        assert ("quantity > 10" in text, "hushed" in text) == (True, False)


@pytest.mark.parametrize("rules", ["*.js filter=crypt\n", "*.js filter=crypt -diff\n", ""])
def test_an_encrypted_file_that_did_not_change_is_no_change(vault, rules):
    Path("vault/.gitattributes").write_text(rules)
    change, text = told(ChangeSource("main"), SEALED, "link.js")
    assert (change.withheld, change.opaque, "hushed" in text) == ((), False, False)


def test_an_unlocked_clone_is_clean(vault):
    vault.git("switch", "-C", "main")
    os.utime(SEALED, (2, 2))
    assert commit_under_test(Checkout(Path())) == vault.git("rev-parse", "HEAD")
    assert [each.path for each in told(ChangeSource())[0].hunks] == ["shop/prices.py"]


@pytest.mark.parametrize("has_git", [True, False])
def test_a_stack_through_an_encrypted_file_quotes_none_of_it(vault, has_git):
    if not has_git:
        shutil.rmtree(".git")
    result = whyred("run", vitest(file=SEALED, adds=f"Error: no\n    at f ({SEALED}:1:1)"))
    prompts = whyred("trace", "adds").stdout
    assert SEALED in prompts
    assert "hushed" not in result.everything + prompts


@pytest.mark.slow
@pytest.mark.parametrize(
    "quotation",
    [
        f"    def f():\n>       hushed(1)\nE       KeyError: 'a'\n\n{SEALED}:1: KeyError",
        f'  File "/ci/{SEALED}", line 1, in f\n    hushed(1)\nKeyError: a',
        f"KeyError: a\n\n> \x1b[90m1 |\x1b[0m hushed(1)\n    | ^\n    at f (/ci/{SEALED}:1:1)",
    ],
    ids=["long", "traceback", "code frame"],
)
def test_what_a_runner_quotes_from_an_encrypted_file_is_struck(vault, quotation):
    report = vitest(adds=quotation)
    result = whyred("run", report, "--rerun", report, "--write-history")
    assert ("[withheld]" in result.everything, "hushed" in result.everything) == (True, False)


@pytest.mark.parametrize("is_edited", [False, True])
def test_experiments_never_put_the_stored_form_in_its_place(vault, tmp_path, is_edited):
    if is_edited:
        vault.commit(files={SEALED: "hushed(2)\n"})
    checkout = Checkout(Path())
    change = cut_change(
        checkout, vault.git("rev-parse", "main"), ScratchCopy(checkout, tmp_path), ()
    )
    assert [each.file.path for each in change.hunks] == ["shop/prices.py"]
    assert change.not_undoable == [SEALED] * is_edited


def test_tools_read_only_what_is_tracked_or_added_by_the_change(shop):
    credentials = [".vault-token", "e2e/.auth/user.json", ".dev.vars", "gha-creds-1f.json"]
    links = {"to-ignored.py": "ignored.py", "to-loose.py": "loose.py", "to-folder": "private"}
    for link, target in (links | {"to-cart.py": "shop/cart.py"}).items():
        Path(link).symlink_to(target)
    shop.commit(
        files={".gitignore": "ignored.py\nprivate\n"} | dict.fromkeys(credentials, "hushed")
    )
    loose = ["ignored.py", "loose.py", "private/a.py"]
    shop.write(dict.fromkeys(loose, "hushed") | {"new.py": "one\ntwo\n"})
    Path("../change.diff").write_text("--- /dev/null\n+++ b/new.py\n@@ -0,0 +1,2 @@\n+one\n+two\n")
    asked = [*credentials, *links, *loose, "to-folder/a.py", "new.py", "to-cart.py"]
    _, text = told(ChangeSource(diff=Path("../change.diff")), *asked)
    assert ("2 two" in text, "4 def total" in text, "hushed" in text) == (True, True, False)
