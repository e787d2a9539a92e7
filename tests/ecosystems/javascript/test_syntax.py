"""Valid code parses, and a small error costs only its own lines."""

import pytest

from whyred.ecosystems.languages import language_of

LANGUAGE = language_of("a.ts")


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "source",
    [
        "type Box = {\n  <T>(value: T): T[]\n\n  <T>(): <U = T>(value: U) => U[]\n}",
        "interface Get {\n  (): Map<A, B> // all\n  /** One. */\n  <\n K extends Key\n>(key: K): void\n}",
        "export type * from './types'",
        "interface Cell<in out T, out U> { value: T }",
        "vi.mock('./a', async (real) => ({ ...(await real<typeof import('./a')>()) }))",
    ],
)
def test_valid_typescript_parses_with_its_lines_in_place(path, ending, source):
    text = f"{source}\nexport function last() {{}}\n".replace("\n", ending)
    outline = LANGUAGE.outline(path, text)
    assert (LANGUAGE.parses(path, text), outline.is_whole) == (True, True)
    assert outline.at(text.count("\n")).name == "last"


def test_a_small_error_leaves_the_file_known_and_its_function_using_all_that_it_names():
    source = "function odd() {\n  return tax(1) @@ fee\n}\nfunction plain() {}\n"
    outline = LANGUAGE.outline("a.ts", source)
    odd, plain = outline.definitions
    assert (outline.is_whole, LANGUAGE.parses("a.ts", source)) == (True, False)
    assert {"tax", "fee"} <= odd.names
    assert (odd.is_decorated, plain.is_decorated) == (True, False)


@pytest.mark.parametrize(
    "source",
    [
        "function open() {\n  if (a) {\n}\nfunction next() {}\n",
        "import { a b c from './a'\n",
        "function load() {\n  return require('./a' @@ )\n}\n",
    ],
)
def test_an_error_that_may_hide_a_definition_or_an_import_makes_the_file_unknown(source):
    assert not LANGUAGE.outline("a.ts", source).is_whole
