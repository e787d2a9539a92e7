"""Go: what a test reaches, what is never out of its reach, and what its errors say."""

import pytest
from reaching import reached, reported, traits

from whyred.ecosystems.go.language import Go
from whyred.schemas.bundle import Reached
from whyred.schemas.run import Error
from whyred.schemas.verdict import Quadrant, Suspect
from whyred.stages.bundle import message

TEST = "shop/cart/cart_test.go"
SHOP = {
    "go.work": "use (\n\t./shop\n\t./money\n)\n",
    "shop/go.mod": "module example.com/shop // the shop\n",
    "money/go.mod": "module example.com/money/v2\n",
    "money/round.go": "package money\n\nfunc Round(n int) int {\n\treturn n + 0\n}\n\nfunc Floor() int { return 10 }\n",
    "shop/web/page.go": "package web\n\nfunc Round() int {\n\treturn 10\n}\n",
    "shop/cart/cart.go": """
        package cart

        import "example.com/money/v2"

        type Cart struct{ n int }

        func (c *Cart) Total() int {
            return money.Round(c.n * rate())
        }

        func (c *Cart) String() string { return "cart" }

        func (c *Cart) Empty() {}
    """,
    "shop/cart/rate_darwin.go": "package cart\n\nfunc rate() int { return 1 }\n",
    "shop/cart/rate_linux.go": "package cart\n\nfunc rate() int { return 2 }\n\nfunc init() {}\n",
    "shop/cart/main_test.go": "package cart\n\nfunc TestMain(m *testing.M) {}\n\nfunc filled(n int) *Cart { return &Cart{n} }\n",
    TEST: """
        package cart

        import "testing"

        func TestTotal(t *testing.T) {
            for name, n := range map[string]int{"one": 1} {
                t.Run(name, func(t *testing.T) {
                    if got := filled(n).Total(); got != 2 {
                        t.Errorf("Total() = %d, want 2", got)
                    }
                })
            }
        }
    """,
}


def test_a_subtest_reaches_its_package_its_hooks_and_another_module(project):
    project.commit(files=SHOP)
    assert reached(TEST, "TestTotal/one") == {
        *("cart.Cart", "cart.Total", "cart.String", "round.Round"),
        *("rate_darwin.rate", "rate_linux.rate", "rate_linux.init"),
        *("main_test.TestMain", "main_test.filled"),
    }


def test_a_method_is_reached_however_many_types_have_it(project):
    kinds = {
        f"shop/cart/k{n}.go": f"package cart\nfunc (K{n}) Total() int {{}}\n" for n in range(8)
    }
    project.commit(files=SHOP | kinds)
    assert "cart.Total" in reached(TEST, "TestTotal")


def test_a_suites_method_is_its_own_test_and_has_the_suites_hooks(project):
    suite = "package cart\nfunc (s *S) SetupTest() {}\nfunc (s *S) TestEmpty() { s.cart.Empty() }\n"
    project.commit(files=SHOP | {"shop/cart/suite_test.go": suite})
    own = {"suite_test.SetupTest", "cart.Empty"}
    assert own <= reached("shop/cart/suite_test.go", "TestSuite/TestEmpty")
    assert not own & reached(TEST, "TestTotal")


def test_a_typo_is_a_regression_at_its_line(project):
    project.commit(files=SHOP)
    project.edit("shop/cart/cart.go", "c.n * rate", "c.n + rate")
    entry = reported(TEST, "TestTotal/one", "Total() = 3, want 2").entry
    assert (entry.verdict.quadrant, entry.verdict.unclear) == (Quadrant.REGRESSION, False)
    assert (entry.mine, entry.suspects[0]) == (True, Suspect("shop/cart/cart.go", 8))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "edited", "expected"),
    [
        ({}, "shop/web/page.go", Reached.NO),
        ({}, "money/round.go", Reached.YES),
        (
            {"money/hook.go": "package money\nfunc viaInterface() int { return 10 }\n"},
            "money/hook.go",
            Reached.UNKNOWN,
        ),
        ({"shop/web/page.tmpl": "10\n"}, "shop/web/page.tmpl", Reached.UNKNOWN),
        (
            {"money/run.go": 'package money\nimport "os/exec"\n'},
            "shop/web/page.go",
            Reached.UNKNOWN,
        ),
        (
            {"money/gen.go": 'package money\nimport _ "example.com/shop/generated"\n'},
            "shop/web/page.go",
            Reached.UNKNOWN,
        ),
        (
            {"money/side.go": 'package money\nimport _ "example.com/shop/web"\n'},
            "shop/web/page.go",
            Reached.UNKNOWN,
        ),
        ({"money/odd.go": "package money\nfunc (\n"}, "shop/web/page.go", Reached.UNKNOWN),
    ],
)
def test_only_a_package_that_is_not_linked_is_out_of_reach(project, files, edited, expected):
    project.commit(files=SHOP | files)
    project.edit(edited, "0", "5")
    assert reported(TEST, "TestTotal").bundle.diff.reached is expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("time.Sleep(time.Second)", {"sleep"}),
        ("for { if ok() { break }; time.Sleep(1) }", {"poll"}),
        ("go func() { time.Sleep(1) }()", {"concurrent", "delay"}),
        ('t.Run("a", func(t *testing.T) { time.Sleep(1) })', {"sleep"}),
        ("use(time.Now(), rand.Intn(3))", {"clock", "random"}),
        ("s.mu.Lock(); wg.Wait()", {"lock", "wait"}),
        ("m := map[int]int{}; var l []int; for k := range m { l = append(l, k) }", {"unordered"}),
        (
            "m := map[int]int{}; var l []int; for k := range m { l = append(l, k) }; sort.Ints(l)",
            set(),
        ),
        ("m := []int{}; var l []int; for k := range m { l = append(l, k) }", set()),
        ("limit = 3", {"shared_write"}),
        ("limit := 2; limit = 3; _ = limit", set()),
    ],
)
def test_what_a_line_does(body, expected):
    source = f"package a\nfunc TestA(t *testing.T) {{\n{body}\n}}\n"
    assert traits(Go(), "a_test.go", source) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Total() = 3, want 2",
        "Total(1) = 3; want 2",
        "total: got 3, want 2",
        "total:\n  got:  3\n  want: 2",
        "want 2, got 3",
        "expected 2, but got 3",
        "Error:      \tNot equal: \n            \texpected: 2\n            \tactual  : 3",
    ],
)
def test_the_sides_of_a_comparison(text):
    sides = message.comparison(Error(text))
    assert (sides.expected, sides.actual) == ("2", "3")


@pytest.mark.parametrize("text", ["TypeError: expected 2 items, got 3", "Error: want 2, got 3"])
def test_another_languages_error_is_no_comparison(text):
    assert not message.comparison(Error(text)).actual


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("./cart.go:8:9: undefined: money.Round", "name", "Round"),
        ("c.Sum undefined (type *Cart has no field or method Sum)", "name", "Sum"),
        ("not enough arguments in call to money.Round\n\thave ()", "argument", "Round"),
        ("no required module provides package a.io/b; to add it:", "module", "a.io/b"),
    ],
)
def test_what_the_compiler_misses(text, kind, name):
    missing = message.missing(Error(text), bool)
    assert (missing.kind, missing.name) == (kind, name)


def test_a_frame_and_an_import_name_the_same_library():
    frame = "/root/go/pkg/mod/github.com/acme/kit/v2@v2.1.0/log/log.go"
    assert Go().library_of(frame) == "github.com/acme/kit/v2"
    assert Go().library_named("github.com/acme/kit/v2/log") == "github.com/acme/kit/v2"


def test_a_deleted_file_is_never_out_of_reach(project):
    project.commit(files=SHOP | {"money/hook.go": "package money\n\nfunc init() { setUp() }\n"})
    project.git("rm", "money/hook.go")
    assert reported(TEST, "TestTotal", "no").bundle.diff.reached is not Reached.NO


@pytest.mark.parametrize(("pattern", "is_beyond"), [("help/*.md", False), ("logo.png", True)])
def test_a_doc_is_out_of_reach_unless_it_is_embedded(project, pattern, is_beyond):
    embedding = f"package money\n\n//go:embed {pattern}\nvar files embed.FS\n"
    project.commit(files=SHOP | {"money/files.go": embedding, "money/help/a.md": "One\n"})
    project.edit("money/help/a.md", "One", "Two")
    assert (reported(TEST, "TestTotal", "no").bundle.diff.reached is Reached.NO) is is_beyond
