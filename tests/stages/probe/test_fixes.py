"""Fixes are tried with real tools in the real sandbox. The model's answers are scripted."""

from pathlib import Path

import pytest
from model_server import FIX, TRIAGE, message
from probing import change, experiments, probe, shell, variables
from project import SHOP, process, whyred

pytestmark = pytest.mark.slow

PYTEST = "python -m pytest -q"
NO_PROOF = ("--base", "none")  # This saves the runs that find the culprit.
# The change adds a discount for members, with a test. Its slip costs ten items their discount.
FEATURE = """
    def discount(quantity, member=False):
        if quantity > 10 or member:
            return 5
        return 0
"""
ITS_TEST = """
    from shop.prices import discount


    def test_member():
        assert discount(1, member=True) == 5
"""
RACE = {
    "writer.py": """
        import threading

        def write(lines):
            def work():
                lines.append("a")

            thread = threading.Thread(target=work)
            thread.start()
            thread.join(0.02)
            return list(lines)
    """,
    "test_writer.py": """
        from writer import write

        def test_write():
            assert write([]) == ["a"]
    """,
}
RIGHT = ("shop/prices.py", "quantity > 10", "quantity >= 10")
REVERTS = ("shop/prices.py", "quantity > 10 or member", "quantity >= 10")
SKIPS = ("tests/test_cart.py", "def test_bulk", "import pytest\n@pytest.mark.skip\ndef test_bulk")
MISFITS = ("shop/prices.py", "quantity > 11", "quantity >= 10")


@pytest.fixture
def slip(project):
    change(project, SHOP, {"shop/prices.py": FEATURE, "tests/test_members.py": ITS_TEST})
    return project


def fix(*edits):
    return message(
        FIX | {"edits": [dict(zip(("path", "old", "new"), e, strict=True)) for e in edits]}
    )


def suggests(server, *edits):
    server.script = [None, None, *map(fix, edits)]


def is_green_with_the_patch(project, command=PYTEST, patch=".whyred/fix.patch"):
    assert not project.git("status", "--porcelain")
    project.git("apply", patch)
    return shell(command).returncode == 0


def test_a_patch_that_takes_the_feature_back_fails_and_the_second_one_is_verified(slip, anthropic):
    suggests(anthropic, REVERTS, RIGHT)
    result = probe(PYTEST)
    found = result.failure["fix"]
    assert (found["verified"], found["in_patch_file"]) == (True, True)
    assert found["verification"] == "With it, the test passes, and 2 other tests still pass."
    assert "`test_member` fails" in found["first_try"]["verification"]
    assert result.failure["states"][-5:] == ["fixed", "tried", "fixed", "tried", "reported"]
    assert "+    if quantity >= 10:" in anthropic.prompts[3]
    assert "assert 0 == 5" in anthropic.prompts[3]
    assert anthropic.prompts[3] in whyred("trace", "test_bulk").stdout
    for text in (result.report, result.stdout):
        assert "Verified fix:" in text
        assert "+    if quantity >= 10 or member:" in text
        assert "`git apply .whyred/fix.patch`" in text
    assert is_green_with_the_patch(slip)

    (result.out / ".whyred-outputs.json").unlink()  # as after the download of an artifact
    whyred("run", slip.pytest())
    assert not list(result.out.glob("*fix.patch*"))


def test_a_patch_that_skips_the_test_is_no_fix_and_the_root_cause_stays(slip, anthropic):
    suggests(anthropic, MISFITS, SKIPS)
    result = probe(PYTEST, *NO_PROOF)
    found = result.failure["fix"]
    assert "does not apply" in found["first_try"]["verification"]
    assert (found["verified"], len(anthropic.requests)) == (False, 4)
    assert result.failure["root_cause"]
    assert not (result.out / "fix.patch").exists()
    for text in (result.report, result.stdout):
        assert "which did not work" in text
        assert "part of the tests" in text
        assert "git apply" not in text


def test_a_models_code_stays_confined_when_all_is_allowed(slip, anthropic, tmp_path):
    outside = tmp_path / "outside.txt"
    writes = "import os; open(os.environ['ELSEWHERE'], 'w')\n    if quantity >= 10"
    suggests(anthropic, ("../outside.txt", "", "x"), ("shop/prices.py", "if quantity > 10", writes))
    found = probe(PYTEST, *NO_PROOF, "--probe-allow", "all", ELSEWHERE=str(outside)).failure["fix"]
    assert "outside the checkout" in found["first_try"]["verification"]
    assert "Permission" in found["verification"]
    assert not found["verified"]
    assert not outside.exists()


def test_without_confinement_a_models_patch_is_not_tried(slip, anthropic):
    suggests(anthropic, RIGHT)
    prelude = "import whyred.sandbox.processes as p; p.why_unconfined = lambda: 'this is a Mac'"
    options = ("--probe-allow", "all", "--probe-seconds", 0)
    result = probe(PYTEST, *options, prelude=prelude)
    assert (result.failure["fix"]["verified"], len(anthropic.requests)) == (None, 3)
    assert "a model's code never runs unconfined" in result.stdout


def test_without_experiments_a_patch_is_shown_as_untried(slip, anthropic):
    suggests(anthropic, RIGHT)
    result = whyred("run", slip.pytest())
    assert result.failure["fix"]["verified"] is None
    assert "+    if quantity >= 10 or member:\n" in result.failure["fix"]["patch"]
    assert "which could not be tried" in result.report
    assert not (result.out / "fix.patch").exists()


def test_a_stale_test_may_be_updated_but_must_fail_on_the_old_code(project, anthropic):
    test = "from shop.cart import label\n\n\ndef test_label():\n    assert 'Check' in label()\n"
    change(project, SHOP | {"tests/test_cart.py": test}, {"shop/cart.py": ("Checkout", "Pay out")})
    edits = (fix(("tests/test_cart.py", "'Check'", new)) for new in ("'out'", "'Pay'"))
    anthropic.script = [message(TRIAGE | {"owner": "test_code"}), None, *edits]
    found = probe(PYTEST, "--all-owners").failure["fix"]
    assert "weakens `test_label`" in found["first_try"]["verification"]
    assert found["verified"]


def test_a_flake_must_pass_under_its_trigger(project, anthropic):
    change(project, RACE, {"README.md": "Writes.\n"})
    suggests(anthropic, ("writer.py", "0.02", "0.021"), ("writer.py", "0.02", "60"))
    shell(f"whyred provoke --pause writer.py:5=200ms -- {PYTEST} --junitxml=report.xml")
    found = process("run", "report.xml", "--probe", PYTEST, env=variables()).failure["fix"]
    assert "still fails" in found["first_try"]["verification"]
    assert found["verified"]
    assert "under its trigger" in found["verification"]


def test_a_linters_and_a_formatters_fixes_apply_together_from_a_subfolder(project, monkeypatch):
    change(
        project, {"pkg/old.py": "import os\nx  =  1\n", "pkg/ruff.toml": "lint.select = ['F']"}, {}
    )
    (project.root / "pkg/new.py").write_bytes(b"import sys\r\ny  =  2\r\nz = f'a'")
    project.commit("Add")
    monkeypatch.chdir("pkg")
    Path(".whyred").mkdir()
    Path(".whyred/fix.patch").write_text("Mine.")
    checks = "ruff check --no-cache {0}; a=$?; ruff format --no-cache --check {0} && exit $a"
    result = probe(checks.format("."), "--repo", ".")
    verified = {(e["file"], e["fix"] and e["fix"]["in_patch_file"]) for e in result.failures}
    assert verified == {("pkg/new.py", True), ("pkg/old.py", None)}
    assert "2 verified fixes, run `git apply pkg/.whyred/whyred-fix.patch`" in result.stdout
    assert Path(".whyred/fix.patch").read_text() == "Mine."
    assert is_green_with_the_patch(project, checks.format("new.py"), "pkg/.whyred/whyred-fix.patch")
    assert Path("new.py").read_bytes() == b'y = 2\r\nz = "a"\r\n'
    assert project.git("status", "--porcelain") == "M pkg/new.py"


def test_a_snapshots_update_is_verified_with_no_key(project):
    command = f"{PYTEST} -p syrupy"
    test = (
        "from shop.cart import label\n\n\ndef test_it(snapshot):\n    assert label() == snapshot\n"
    )
    project.write(SHOP | {"tests/test_cart.py": test})
    shell(f"{command} --snapshot-update")
    change(project, {}, {"shop/cart.py": ("Checkout", "Pay")})
    result = probe(command)
    assert (result.failure["fix"]["source"], result.failure["fix"]["verified"]) == (
        "snapshot",
        True,
    )
    assert "If the change was meant" in result.report
    assert experiments(result, "tried")[1]["version"] == "with the change and the patch"
    assert is_green_with_the_patch(project, command)
