import pytest

from whyred.ecosystems import stacks

STACKS = {
    "python": (
        'Traceback (most recent call last):\n  File "/w/tests/test_a.py", line 4, in test_a\n    f()\n'
        '  File "/usr/lib/python3.11/json/decoder.py", line 9, in decode\nValueError: no',
        [
            ("/usr/lib/python3.11/json/decoder.py", 9, "decode", True),
            ("/w/tests/test_a.py", 4, "test_a", False),
        ],
    ),
    "pytest": (
        "    def test_a():\n>       f()\n\ntests/test_a.py:4: \n_ _ _\nshop/a.py:7: in f\n    g()\n_ _ _\n\n"
        "    def g():\n>       1 / 0\nE       ZeroDivisionError\n\nshop\\b.py:2: ZeroDivisionError",
        [
            ("shop/b.py", 2, "g", False),
            ("shop/a.py", 7, "f", False),
            ("tests/test_a.py", 4, "test_a", False),
        ],
    ),
    "javascript": (
        "Error: no\n    at async total (C:\\my app\\src\\a.ts:3:9)\n    at /w/app/(shop)/a.test.ts:8:1\n"
        "    at new Promise (<anonymous>)\n    at run (node:internal/x:1:2)\n ❯ add src/b.js:5:1",
        [
            ("C:/my app/src/a.ts", 3, "total", False),
            ("/w/app/(shop)/a.test.ts", 8, "", False),
            ("node:internal/x", 1, "run", True),
            ("src/b.js", 5, "add", False),
        ],
    ),
    "java": (
        "java.lang.AssertionError\n\tat org.junit.Assert.fail(Assert.java:89)\n"
        "\tat app//com.shop.Cart$1.total(Cart.java:12)",
        [
            ("org/junit/Assert.java", 89, "Assert.fail", True),
            ("com/shop/Cart.java", 12, "Cart.total", False),
        ],
    ),
    "go": (
        "panic: no\n\ngoroutine 6 [running]:\nexample.com/shop/cart.(*Cart).Total(0xc0)\n"
        "\t/w/cart/cart.go:12 +0x1d\ntesting.tRunner(0xc0)\n\t/usr/local/go/src/testing/testing.go:1 +0x1",
        [
            ("/w/cart/cart.go", 12, "(*Cart).Total", False),
            ("/usr/local/go/src/testing/testing.go", 1, "tRunner", True),
        ],
    ),
}


@pytest.mark.parametrize("language", STACKS)
def test_frames_come_innermost_first(language):
    stack, expected = STACKS[language]
    assert [(f.path, f.line, f.function, f.library) for f in stacks.parse(stack)] == expected
