from pathlib import Path

import pytest
from project import quadrant, vitest, whyred

from whyred.stages.triage.signals.registry import diff_signal, signal, source_signal
from whyred.stages.triage.weights import PRIOR, meanings


def test_every_signal_has_a_meaning_and_every_meaning_a_signal():
    assert meanings().keys() - {PRIOR} == {
        rule.__name__ for rule in signal + diff_signal + source_signal
    }


@pytest.mark.parametrize("committed", [True, False])
def test_a_fresh_break_is_a_regression_at_the_changed_line(shop, committed):
    shop.edit("shop/prices.py", ">=", ">")
    shop.edit("shop/cart.py", "def label", "def unused():\n    return 1\n\n\ndef label")
    if committed:
        shop.commit()
    failure = whyred("run", shop.pytest()).failure
    assert quadrant(failure) == ("app_code", "deterministic")
    assert failure["suspects"][0] == {"path": "shop/prices.py", "line": 2}
    assert "if quantity > 10:" in failure["verdict"]["evidence"]


def test_an_announced_change_makes_the_test_stale(shop):
    shop.edit("shop/cart.py", "Checkout", "Pay now")
    shop.commit("Rename the checkout label", {"CHANGELOG.md": "- The label reads Pay now.\n"})
    failure = whyred("run", shop.pytest()).failure
    assert quadrant(failure) == ("test_code", "deterministic")
    assert failure["suspects"][0] == {"path": "tests/test_cart.py", "line": 9}


def test_a_missing_dependency_is_a_broken_setup(project):
    files = {"requirements.txt": "ledgerlib==1\n", "test_a.py": "import ledgerlib\n"}
    project.commit(files=files)
    project.commit(files={"requirements.txt": "\n"})
    failure = whyred("run", project.pytest()).failure
    assert quadrant(failure) == ("environment", "deterministic")
    assert failure["suspects"][0]["path"] == "requirements.txt"


def test_a_break_is_found_through_typescript_imports(project):
    files = {
        "src/index.ts": "export { total } from './cart.js'\n",
        "src/cart.ts": "import { rate } from '@/lib/tax'\nexport const total = (n: number) => n * rate()\n",
        "src/lib/tax.ts": "export function other() {\n  return 1\n}\nexport function rate(): number {\n  return 1 + 1\n}\n",
        "tests/a.test.ts": "import { total } from '../src'\nit('adds', () => {\n  expect(total(3)).toBe(6)\n})\n",
    }
    project.commit(files=files)
    project.edit("src/lib/tax.ts", "return 1", "return 3")
    error = "AssertionError: expected 12 to be 6\n    at /ci/tests/a.test.ts:3:20"
    failure = whyred("run", vitest(file="/ci/tests/a.test.ts", adds=error)).failure
    assert failure["suspects"][0] == {"path": "src/lib/tax.ts", "line": 5}


def test_a_java_failure_points_at_the_changed_class(project):
    source = "class Cart {\n  int total() {\n    return 2;\n  }\n}\n"
    project.commit(
        files={
            "src/main/java/shop/Cart.java": source,
            "src/test/java/shop/CartTest.java": "class CartTest {}\n",
            "pom.xml": "",
        }
    )
    project.edit("src/main/java/shop/Cart.java", "2", "1 + 2")
    Path("report.xml").write_text(
        '<testsuite name="shop.CartTest"><testcase classname="shop.CartTest" name="adds"><failure>'
        "AssertionError: wrong\n\tat shop.CartTest.adds(CartTest.java:1)</failure></testcase></testsuite>"
    )
    result = whyred("run", "report.xml")
    assert result.failure["file"] == "src/test/java/shop/CartTest.java"
    assert result.failure["suspects"][0] == {"path": "src/main/java/shop/Cart.java", "line": 3}
    assert "mvn test '-Dtest=shop.CartTest#adds'" in result.report


@pytest.mark.parametrize(
    ("later", "determinism"), [(None, "intermittent"), ("Error: no", "deterministic")]
)
def test_a_rerun_settles_determinism(later, determinism):
    result = whyred("run", vitest(adds="Error: no"), "--rerun", vitest("again.json", adds=later))
    assert result.failure["verdict"]["determinism"] == determinism


def test_the_bundle_holds_fixtures_neighbours_and_version_changes(shop):
    lock = '[[package]]\nname = "ledgerlib"\nversion = "{0}"\nhash = "digest-{0}"\n'
    shop.commit(
        files={
            "uv.lock": lock.format("1.0"),
            "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef quantity():\n    return 9\n",
            "tests/test_more.py": "from shop.cart import total\n\ndef test_nine(quantity):\n    assert not total(1, quantity)\n",
        }
    )
    shop.commit("Update the ledger library", {"uv.lock": lock.format("2.0")})
    whyred("run", shop.pytest(), "--base", "HEAD~1")
    bundle = whyred("trace", "test_nine").stdout
    assert "def quantity():" in bundle
    assert "def discount(quantity):" in bundle
    assert "passed: tests/test_cart.py test_label" in bundle
    assert "Update the ledger library" in bundle
    assert '+ledgerlib version = "2.0"' in bundle
    assert "digest-" not in bundle
    assert "## Captured output\nAbsent." in bundle


def test_a_syntax_error_is_a_regression_at_its_line(project):
    project.commit(
        files={
            "src/cart.ts": "export const a = 1\nexport const b = 2 * 3\n",
            "tests/a.test.js": "import '../src/cart'\n",
        }
    )
    project.edit("src/cart.ts", "2 * 3", "2 * * 3")
    result = whyred(
        "run",
        vitest(adds='Transform failed with 1 error:\n/ci/src/cart.ts:2:21: ERROR: Unexpected "*"'),
    )
    assert "likely from this change. A rerun won't fix it." in result.report
    assert result.failure["suspects"][0] == {"path": "src/cart.ts", "line": 2}


@pytest.mark.parametrize("moved", [True, False])
def test_a_rename_is_traced_to_the_change(shop, moved):
    if moved:
        shop.git("mv", "shop/cart.py", "shop/basket.py")
    else:
        shop.edit("shop/cart.py", "def total", "def subtotal")
    report = whyred("run", shop.pytest()).report
    assert "likely from this change. A rerun won't fix it." in report
    assert ("+ shop/basket.py" if moved else "+ def subtotal") in report
