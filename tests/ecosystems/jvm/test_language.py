"""Java: what a test reaches, what is never out of its reach, and what its errors say."""

import pytest
from reaching import reached, reported, traits

from whyred.ecosystems import stacks
from whyred.ecosystems.jvm.java import Java
from whyred.schemas.analysis import Frame
from whyred.schemas.bundle import Reached
from whyred.schemas.run import Error
from whyred.schemas.verdict import Quadrant, Suspect
from whyred.stages.bundle import message

TEST = "app/src/test/java/shop/CartTest.java"
CART = "app/src/main/java/shop/Cart.java"
PAGE = "app/src/main/java/shop/Page.java"
TAX = "core/src/main/java/money/Tax.java"
SHOP = {
    TAX: "package money;\npublic class Tax {\n  public static int on(int n) { return n; }\n  int idle() { return 10; }\n}\n",
    "core/src/main/java/text/Labels.java": "package text;\npublic class Labels {\n  public static String label() { return null; }\n}\n",
    PAGE: "package shop;\nclass Page {\n  int size() { return 10; }\n}\n",
    "app/src/main/java/shop/Rules.java": "package shop;\nclass Rules {}\nclass Discount {\n  static int of() { return 0; }\n}\n",
    CART: """
        package shop;

        import money.*;
        import static text.Labels.label;

        public class Cart {
          private static final int RATE = 2;

          public int total(int n) {
            return Tax.on(n * RATE) - Discount.of();
          }

          public String title() {
            return label().trim();
          }

          void clear() {}
        }
    """,
    "app/src/test/java/shop/Base.java": "package shop;\nclass Base {\n  @BeforeEach void connect() {}\n}\n",
    TEST: """
        package shop;

        import org.junit.jupiter.api.*;

        class CartTest extends Base {
          Cart cart = new Cart();

          @ParameterizedTest
          @MethodSource("sizes")
          void adds(int n) {
            assertEquals(2, cart.total(n));
          }

          static int[] sizes() { return null; }

          @Nested
          class Empty {
            @BeforeEach
            void empty() { cart.clear(); }

            @Test
            void hasTitle() { cart.title(); }
          }
        }
    """,
}
ALWAYS = {"CartTest.CartTest", "CartTest.cart", "Base.Base", "Base.connect", "Cart.Cart"}


def test_a_parameterised_test_reaches_its_package_its_provider_and_another_module(project):
    project.commit(files=SHOP)
    assert reached(TEST, "adds(int)[2]") == ALWAYS | {
        *("CartTest.sizes", "Cart.total", "Cart.RATE"),
        *("Tax.Tax", "Tax.on", "Rules.Discount", "Rules.of"),
    }


def test_a_nested_test_has_its_own_hooks_and_follows_a_static_import(project):
    project.commit(files=SHOP)
    own = {"CartTest.Empty", "CartTest.empty", "Cart.clear", "Cart.title", "Labels.label"}
    assert reached(TEST, "hasTitle()") == ALWAYS | own


def test_a_method_is_reached_however_often_it_is_overloaded(project):
    project.commit(files=SHOP)
    project.edit(CART, "void clear() {}", "\n".join(f"int total(T{n} t) {{}}" for n in range(8)))
    assert "Tax.on" in reached(TEST, "adds")


@pytest.mark.parametrize(
    ("heading", "product", "test"),
    [
        ("", "src/main/java/A.java", "src/test/java/ATest.java"),
        ("package a.b;", "src/A.java", "src/ATest.java"),
    ],
)
def test_a_class_is_found_where_folders_do_not_name_its_package(project, heading, product, test):
    project.commit(
        files={
            product: f"{heading}\nclass A {{}}\n",
            test: f"{heading}\nclass ATest {{\n  @Test void makes() {{ new A(); }}\n}}\n",
        }
    )
    assert "A.A" in reached(test, "makes")


def test_a_null_pointer_in_a_changed_method_is_a_regression(project):
    project.commit(files=SHOP)
    project.edit(CART, "trim()", "strip()")
    error = 'java.lang.NullPointerException: Cannot invoke "String.strip()"'
    stack = f"{error}\n\tat shop.Cart.title(Cart.java:14)\n\tat shop.CartTest$Empty.hasTitle(CartTest.java:22)"
    found = reported(TEST, "hasTitle", error, stack)
    assert "product_code_crashed" in {each.name for each in found.progress.signals}
    assert found.entry.verdict.quadrant is Quadrant.REGRESSION
    assert found.entry.suspects[0] == Suspect(CART, 14)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "edited", "expected"),
    [
        ({}, PAGE, Reached.NO),
        ({}, TAX, Reached.UNKNOWN),
        ({"app/src/main/kotlin/Glue.kt": "package shop\n"}, PAGE, Reached.UNKNOWN),
        ({"app/src/main/resources/META-INF/services/a.B": "shop.Page\n"}, PAGE, Reached.UNKNOWN),
        (
            {TAX: "package money;\nimport jakarta.inject.Inject;\nclass Tax {}\n"},
            PAGE,
            Reached.UNKNOWN,
        ),
        (
            {TAX: "package money;\nclass Tax { Object o = Class.forName(n); }\n"},
            PAGE,
            Reached.UNKNOWN,
        ),
        (
            {TAX: "package money;\nclass Tax { Object o = new shop.Page(); }\n"},
            PAGE,
            Reached.UNKNOWN,
        ),
    ],
)
def test_only_a_class_that_nothing_can_load_is_out_of_reach(project, files, edited, expected):
    project.commit(files=SHOP | files)
    project.edit(edited, "10", "15")
    assert reported(TEST, "adds").bundle.diff.reached is expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Thread.sleep(50);", {"sleep"}),
        ("while (!done) TimeUnit.SECONDS.sleep(1);", {"poll"}),
        ("new Thread(() -> Thread.sleep(1)).start();", {"concurrent", "delay"}),
        ("use(java.time.LocalDate.now(), new Random());", {"clock", "random"}),
        ("use(new Random(7));", {"pinned"}),
        ("synchronized (this) { latch.await(); }", {"lock", "wait"}),
        ("var tags = new HashSet<String>(); for (var each : tags) use(each);", {"unordered"}),
        ("var tags = new TreeSet<String>(); for (var each : tags) use(each);", set()),
        ("shared++;", {"shared_write"}),
        ("own++;", set()),
    ],
)
def test_what_a_line_does(body, expected):
    source = f"class ATest {{\nstatic int shared; int own;\n@Test void a() {{\n{body}\n}}\n}}\n"
    assert traits(Java(), "ATest.java", source) == expected


@pytest.mark.parametrize(
    "text",
    [
        "org.opentest4j.AssertionFailedError: expected: <2> but was: <3>",
        "java.lang.AssertionError: expected:<2> but was:<3>",
        "org.opentest4j.AssertionFailedError: \nexpected: 2\n but was: 3",
        "java.lang.AssertionError: \nExpecting actual:\n  3\nto be less than:\n  2",
        "java.lang.AssertionError: \nExpected: is 2\n     but: was 3",
    ],
)
def test_the_sides_of_a_comparison(text):
    sides = message.comparison(Error(text))
    assert (sides.expected, sides.actual) == ("2", "3")


@pytest.mark.parametrize(
    "text",
    [
        "[ERROR] /w/Cart.java:[9,12] cannot find symbol\n[ERROR]   symbol:   method sum(int)",
        "/w/Cart.java:9: error: cannot find symbol\n    sum(1);\n    ^\n  symbol:   method sum(int)",
    ],
)
def test_where_the_compiler_stopped_and_what_it_misses(text):
    assert stacks.stopped_at(text) == (Frame("/w/Cart.java", 9),)
    assert message.missing(Error(text), bool).name == "sum"
