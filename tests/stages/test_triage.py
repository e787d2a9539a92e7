from pathlib import Path

import pytest
from project import quadrant, vitest, whyred


@pytest.mark.slow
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


@pytest.mark.slow
def test_an_announced_change_makes_the_test_stale(shop):
    shop.edit("shop/cart.py", "Checkout", "Pay now")
    shop.commit("Rename the checkout label", {"CHANGELOG.md": "- The label reads Pay now.\n"})
    failure = whyred("run", shop.pytest()).failure
    assert quadrant(failure) == ("test_code", "deterministic")
    assert failure["suspects"][0] == {"path": "tests/test_cart.py", "line": 9}


@pytest.mark.slow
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
            ".gitignore": "!pom.xml\n",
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


@pytest.mark.slow
def test_the_bundle_holds_fixtures_and_version_changes(shop):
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
    assert "ledgerlib went from 1.0 to 2.0 in this change" in bundle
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
    assert "This change likely breaks" in result.report
    assert result.failure["suspects"][0] == {"path": "src/cart.ts", "line": 2}


@pytest.mark.slow
@pytest.mark.parametrize("moved", [True, False])
def test_a_rename_is_traced_to_the_change(shop, moved):
    if moved:
        shop.git("mv", "shop/cart.py", "shop/basket.py")
    else:
        shop.edit("shop/cart.py", "def total", "def subtotal")
    report = whyred("run", shop.pytest()).report
    assert "This change likely breaks" in report
    assert ("+ shop/basket.py" if moved else "+ def subtotal") in report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "owner"), [("prices", "app_code"), ("ledgerlib", "environment")]
)
def test_an_import_that_the_change_breaks_is_traced_to_it(shop, module, owner):
    shop.edit("shop/cart.py", "from .prices", f"from {module}")
    verdict = whyred("run", shop.pytest()).failure["verdict"]
    assert verdict["owner"] == owner
    assert f"from {module} import discount" in verdict["evidence"]


@pytest.mark.slow
def test_one_changed_line_is_one_cause_whatever_the_errors(shop):
    test = "def test_{0}():\n    assert '{0}' * total(1, 10) == '{0}' * 5\n"
    shop.commit(
        files={
            "tests/test_more.py": "from shop.cart import total\n"
            + test.format("x")
            + test.format("y")
        }
    )
    shop.edit("shop/prices.py", ">=", ">")
    result = whyred("run", shop.pytest(), "--base", "HEAD")
    assert "breaks 3 tests. A rerun" in result.report
    assert "with 3 different errors" in result.report
    assert len(result.pack["fixes"]) == 1
    assert "Nothing was sent" in whyred("trace", "tests/test_more.py::test_x").stdout


@pytest.mark.slow
def test_another_error_in_place_of_the_promised_one_is_a_regression(project):
    source = "def seat(number):\n    raise KeyError(number)\n"
    test = "import pytest, hall\ndef test_it():\n    with pytest.raises(KeyError):\n        hall.seat(1)\n"
    project.commit(files={"hall.py": source, "test_hall.py": test})
    project.edit("hall.py", "KeyError", "ValueError")
    project.commit("Tidy up")
    assert quadrant(whyred("run", project.pytest()).failure) == ("app_code", "deterministic")


@pytest.mark.slow
def test_doubt_about_intent_alone_never_asks_for_a_rerun(shop):
    shop.edit("shop/prices.py", "return 5", "return 6")
    result = whyred("run", shop.pytest())
    assert "A rerun won't fix it." in result.report
    assert "fix the code, or update the test if you meant it" in result.report


@pytest.mark.slow
def test_the_bundle_spends_no_room_on_stubs_and_long_docstrings(shop):
    docstring = "".join(f"    Remark {n}.\n" for n in range(30))
    stub = "from typing import overload\n@overload\ndef discount(quantity: int): ...\n"
    shop.commit(
        files={
            "shop/prices.py": f'{stub}def discount(quantity):\n    """\n{docstring}    """\n    return 1\n'
        }
    )
    whyred("run", shop.pytest(), "--base", "HEAD")
    bundle = whyred("trace", "bulk").stdout
    assert ("return 1" in bundle, "Remark 0." in bundle) == (True, True)
    assert ("@overload" in bundle, "Remark 9." in bundle) == (False, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "phrase", ["Email already in use", "Permission denied", "Too many requests"]
)
def test_the_products_own_words_are_not_the_machines(project, phrase):
    source = f"def join(seats):\n    return {phrase!r} if seats > 3 else 'ok'\n"
    project.commit(
        files={
            "club.py": source,
            "test_club.py": "from club import join\ndef test_it():\n    assert join(3) == 'ok'\n",
        }
    )
    project.edit("club.py", ">", ">=")
    assert quadrant(whyred("run", project.pytest()).failure) == ("app_code", "deterministic")


def test_one_failure_does_not_change_the_verdict_on_another():
    result = whyred(
        "run", vitest(a=f"Error: worker {'a1' * 20} crashed", b="Error: worker 4821 crashed")
    )
    assert quadrant(result.failures[1]) == ("environment", "intermittent")


@pytest.mark.slow
def test_a_typo_in_a_label_is_a_regression(shop):
    shop.edit("shop/cart.py", "Checkout", "Chekout")
    assert quadrant(whyred("run", shop.pytest()).failure) == ("app_code", "deterministic")
