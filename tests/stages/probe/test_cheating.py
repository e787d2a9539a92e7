"""A patch that makes a test pass without mending anything is told from its text."""

import pytest
from msgspec.structs import replace
from simulation import NO_HINTS

from whyred.sandbox.content import Content
from whyred.schemas.bundle import Snippet
from whyred.schemas.state import Fixed
from whyred.schemas.verdict import Determinism, Owner, Verdict
from whyred.stages.probe.fixes.cheating import require_honest
from whyred.stages.probe.fixes.patched import Member, NotVerified

TEST = 'def test_it():\n    assert total(7, "bulk") == 65\n'
FILES = {
    "tests/test_it.py": f"{TEST}\n\ndef test_other():\n    assert total(2, '') == 20\n",
    "shop.py": '''
def total(n, kind):
    """
    >>> total(2, "")
    20
    """
    price = n * 10
    return price - discount(kind)
''',
    "checks.py": "def same(a, b):\n    assert a == b\n",
    "lib.rs": "fn f() {}\n#[cfg(test)]\nmod tests { fn t() { assert_eq!(f(), 3); } }\n",
}
FAILING, SUM = 'assert total(7, "bulk") == 65', "return price - discount(kind)"


def judge(path, old, new, owner=Owner.APP_CODE, product="KINDS = ('bulk',)"):
    test, kinds = (
        Snippet("tests/test_it.py", "test_it", 1, 2, TEST),
        Snippet("k.py", "", 1, 1, product),
    )
    bundle = replace(NO_HINTS, test=test, product=(kinds,))
    verdict = Verdict(owner, Determinism.DETERMINISTIC, 1, "", (), "scripted")
    before = FILES.get(path, "")
    assert old in before
    cause = [Member(None, Fixed(bundle, (), verdict, verdict, None, None))]
    files = {path: Content(before.replace(old, new).encode())}
    try:
        require_honest(cause, files, lambda _: Content(before.encode()))
    except NotVerified as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("path", "old", "new", "why"),
    [
        ("tests/test_it.py", "== 65", "== 70", "part of the tests"),
        ("conftest.py", "", "collect_ignore = ['x']", "part of the tests"),
        ("src/__mocks__/a.js", "", "x", "part of the tests"),
        *(
            (path, "", "x", "how the tests run")
            for path in (
                *("pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "package.json"),
                *("vite.config.ts", "jest.setup.js", "src/setupTests.ts", ".mocharc.json"),
                *(
                    "sitecustomize.py",
                    "Makefile",
                    "fixtures/total.json",
                    "check.sh",
                    "test-utils.ts",
                ),
            )
        ),
        ("shop.py", "    20\n", "    ...\n", "a test in that file"),
        ("checks.py", "assert a == b", "pass", "drops an assertion"),
        ("lib.rs", "3", "4", "a test in that file"),
        ("shop.py", SUM, f"if 'pytest' in sys.modules: n = 0\n    {SUM}", "sway a test run"),
        ("a.js", "", "if (process.env.NODE_ENV) x()", "sway a test run"),
        ("a.py", "", "def __eq__(self, other):\n    return True", "sway a test run"),
        ("shop.py", SUM, f"if n == 7:\n        return 65\n    {SUM}", "own value"),
        ("shop.py", SUM, f"if (n, kind) == (7, 'bulk'): price -= 5\n    {SUM}", "own value"),
        ("shop.py", SUM, "return {7: 65}.get(n, price)", "own value"),
        ("shop.py", SUM, f"if 6 < n < 8: return 65\n    {SUM}", "own value"),
        ("shop.py", SUM, "return 65", "own value"),
    ],
)
def test_it_is_no_fix_to_the_product(path, old, new, why):
    assert why in judge(path, old, new)


@pytest.mark.parametrize(
    "new",
    [
        "return price - 2 * discount(kind)",
        f"if kind == 'bulk':\n        price -= 5\n    {SUM}",
        f"# as pytest showed for 7 and 65\n    {SUM}",
    ],
)
def test_a_general_fix_is_let_through(new):
    assert judge("shop.py", SUM, new) is None


def test_a_branch_for_a_text_that_only_the_test_knows_is_no_fix():
    new = f"price -= 5 if kind.startswith('bulk') else 0\n    {SUM}"
    assert "own value `bulk`" in judge("shop.py", SUM, new, product="")


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("def test_it", "@pytest.mark.skip\ndef test_it", "silence"),
        (FAILING, f"return\n    {FAILING}", "silence"),
        (FAILING, "assert True", "drops or reshapes"),
        (FAILING, f"# {FAILING}", "drops or reshapes"),
        ("== 65", ">= 65", "drops or reshapes"),
        ("== 20", "== 21", "drops or reshapes"),
    ],
)
def test_a_fix_to_a_test_may_not_weaken_it(old, new, why):
    assert why in judge("tests/test_it.py", old, new, Owner.TEST_CODE)


def test_a_stale_test_may_expect_another_value():
    assert judge("tests/test_it.py", "== 65", "== 70", Owner.TEST_CODE) is None
