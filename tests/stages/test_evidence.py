"""What real projects use is followed, and no part of an error is lost."""

import json

import pytest
from project import SHOP, quadrant, vitest, whyred
from reaching import reported

from whyred.ecosystems.languages import language_of

WRONG = "AssertionError: expected 3 to be 4\n    at /ci/web/a.test.js:3:9"
TEST = "import { total } from '%s';\ntest('adds', () => {\n  expect(total()).toBe(4);\n});\n"


def paths_reached(file, name):
    return [each.path for each in reported(file, name).bundle.product]


def first_suspect(result):
    return "{path}:{line}".format(**result.failure["suspects"][0])


@pytest.mark.parametrize(
    ("module", "settings"),
    [
        (
            "#sums",
            {
                "tsconfig.json": '{ // aliases\n"compilerOptions": {"paths": {"#*": ["lib/*/src"],}}}'
            },
        ),
        (
            "@acme/sums",
            {"lib/sums/package.json": json.dumps({"name": "@acme/sums", "main": "dist/index.js"})},
        ),
    ],
)
def test_an_alias_or_a_workspace_leads_through_a_barrel_file(project, module, settings):
    files = {
        "web/a.test.js": TEST % module,
        "lib/sums/src/index.ts": "export * from './total';\n",
        "lib/sums/src/total.ts": "export function total() {\n  return 4;\n}\n",
    }
    project.commit(files=files | settings)
    project.edit("lib/sums/src/total.ts", "4", "3")
    result = whyred("run", vitest(file="/ci/web/a.test.js", adds=WRONG))
    assert (first_suspect(result), result.failure["mine"]) == ("lib/sums/src/total.ts:2", True)


def test_a_tsconfig_does_not_hold_in_a_folder_whose_name_only_begins_alike(project):
    settings = json.dumps({"compilerOptions": {"paths": {"#sums": ["sums"]}}})
    source = "export function total() {\n  return 4;\n}\n"
    files = {
        "tsconfig.json": settings,
        "sums.ts": source,
        "web/tsconfig.json": settings,
        "web/sums.ts": source,
        "web-admin/a.test.js": TEST % "#sums",
    }
    project.commit(files=files)
    assert paths_reached("web-admin/a.test.js", "adds") == ["sums.ts"]


@pytest.mark.parametrize(("code", "tests"), [("", ""), ("src/", "tests/")])
def test_an_import_leads_into_its_own_service_where_another_has_that_module(project, code, tests):
    source = "def total():\n    return 4\n"
    test = "from sums import total\n\n\ndef test_adds():\n    assert total() == 4\n"
    own, file = f"api2/{code}sums.py", f"api2/{tests}test_a.py"
    project.commit(files={f"api/{code}sums.py": source, own: source, file: test})
    assert paths_reached(file, "test_adds") == [own]


@pytest.mark.parametrize("suffix", ["vue", "svelte"])
def test_a_component_leads_to_its_children(project, suffix):
    files = {
        "web/a.test.js": f"import List from './List.{suffix}';\ntest('adds', () => {{\n  render(List);\n}});\n",
        f"web/List.{suffix}": f"<Row open />\n<script>\nimport Row from './Row.{suffix}';\n</script>\n",
        f"web/Row.{suffix}": "<p>\n  <b :hidden='open' />\n</p>\n",
    }
    project.commit(files=files)
    project.edit(f"web/Row.{suffix}", "open", "isOpen")
    result = whyred("run", vitest(file="/ci/web/a.test.js", adds=WRONG))
    assert (first_suspect(result), result.failure["mine"]) == (f"web/Row.{suffix}:2", True)


@pytest.mark.parametrize(
    ("path", "error"),
    [
        ("web/page.html", "TemplateSyntaxError: no\n\nweb/page.html:2: TemplateSyntaxError"),
        ("web/page.js", "SyntaxError: /ci/web/page.js: Unexpected token (2:6)"),
    ],
)
def test_the_place_where_a_template_or_a_compiler_stopped_is_a_suspect(project, path, error):
    project.commit(files={path: "a\nb\nc\n"})
    project.edit(path, "b", "(")
    assert first_suspect(whyred("run", vitest(adds=error))) == f"{path}:2"


def test_a_frame_in_the_middle_of_a_long_stack_is_kept(project):
    project.commit(files={"src/deep.js": "export function deep() {\n  return 1;\n}\n"})
    library = "".join(f"    at f{n} (/ci/node_modules/lib/index.js:{n}:1)\n" for n in range(400))
    report = whyred(
        "run", vitest(adds=f"Error: no\n{library}    at deep (/ci/src/deep.js:2:1)\n{library}")
    ).report
    assert "raised at `src/deep.js:2`" in report


@pytest.mark.slow
def test_the_cause_of_an_error_and_every_subtest_are_shown(shop):
    source = """
        def test_chain():
            try:
                {}["inner"]
            except KeyError as error:
                raise RuntimeError from error

        def test_parts(subtests):
            for text in ("one", None):
                with subtests.test():
                    int(text)
    """
    shop.write({"tests/test_more.py": source})
    report = whyred("run", shop.pytest()).report
    assert "Also: `KeyError: 'inner'`" in report
    assert "Also: `TypeError: int()" in report


@pytest.mark.slow
def test_what_only_a_fixture_of_every_test_runs_is_the_lesser_suspect(project):
    hook = "import pytest\nfrom shop.boot import boot\n\n@pytest.fixture(autouse=True)\ndef booted():\n    boot()\n"
    project.commit(
        files=SHOP | {"conftest.py": hook, "shop/boot.py": "def boot():\n    return 1 < 2\n"}
    )
    project.edit("shop/boot.py", "<", "<=")
    project.edit("shop/cart.py", "Checkout", "Pay")
    suspects = [each["path"] for each in whyred("run", project.pytest()).failure["suspects"]]
    assert next(path for path in suspects if path.startswith("shop/")) == "shop/cart.py"


@pytest.mark.slow
def test_a_trailer_and_many_docs_move_no_verdict(shop):
    shop.edit("shop/prices.py", "return 5", "return 0")
    shop.commit("Update")
    report = shop.pytest()
    plain = whyred("run", report).failure["verdict"]
    shop.git("commit", "--amend", "-m", "Update\n\nReviewed-by: Bulk Order <bulk@example.com>")
    shop.commit("Update", {f"docs/{n}.txt": "text\n" for n in range(50)})
    noisy = whyred("run", report).failure
    assert quadrant(noisy) == (plain["owner"], plain["determinism"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "conftest", ["from tests.parts import *", "pytest_plugins = ['tests.parts']"]
)
def test_a_fixture_is_followed_into_a_module_that_conftest_loads(project, conftest):
    fixture = "import pytest\nfrom shop.prices import discount\n@pytest.fixture\ndef off():\n    return discount(10)\n"
    files = {
        "conftest.py": conftest,
        "tests/parts.py": fixture,
        "tests/test_cart.py": "def test_it(off):\n    assert off\n",
    }
    project.commit(files=SHOP | files)
    project.edit("shop/prices.py", ">=", ">")
    whyred("run", project.pytest())
    assert "prices.py:1 (in code that the test seems to run)" in whyred("trace", "it").stdout


@pytest.mark.parametrize(
    "newer",
    [
        "type Pair[T] = tuple[T, T]",
        "def first[\n    T: list[int],\n](items: T): ...",
        "class Box[T](list[T]): ...",
        'name = f"{row["a"]}" + t"{row}"',
        "try: ...\nexcept KeyError, OSError: ...",
        "lazy import json",
    ],
)
def test_python_newer_than_our_own_is_outlined_with_its_lines_in_place(newer):
    found = language_of("a.py").outline("a.py", f"{newer}\ndef last():\n    return 1\n")
    assert found.at(newer.count("\n") + 3).name == "last"


@pytest.mark.slow
def test_the_prompt_has_our_frames_true_line_numbers_and_the_bodies_of_doubles(project):
    padding = "".join(f"    step_number_{n} = {n}\n" for n in range(300))
    source = f"import json\ndef load(store):\n{padding}    return json.loads(store.read())\n"
    test = "from books import load\nclass Fake:\n    def read(self):\n        return '{oops'\n"
    project.commit(files={"books.py": "", "test_a.py": f"{test}def test_it():\n    load(Fake())\n"})
    project.commit(files={"books.py": source})
    whyred("run", project.pytest())
    prompt = whyred("trace", "test_it").stdout
    assert "303     return json.loads(store.read())" in prompt
    assert "4         return '{oops'" in prompt
    assert "## Changed files\n```untrusted\nbooks.py\n" in prompt
    assert "def raw_decode" not in prompt
    assert "json/decoder.py" in prompt


def test_an_action_or_a_pin_for_the_docs_is_no_suspect_beside_a_change_of_code(project):
    workflow = "jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v6\n"
    project.commit(
        files={
            ".github/workflows/ci.yml": workflow,
            "docs/requirements.txt": "theme==1.0\n",
            "requirements-dev.txt": "sphinx==7.0\n",
            "words.py": "COMMA = ', '\n",
            "test_words.py": "def test_join():\n    assert __import__('wor' + 'ds').COMMA == ', '\n",
        }
    )
    project.git("switch", "-c", "feature")
    project.edit(".github/workflows/ci.yml", "v6", "v7")
    project.edit("docs/requirements.txt", "1.0", "2.0")
    project.edit("requirements-dev.txt", "7.0", "8.0")
    project.edit("words.py", ",", ";")
    project.commit()
    result = whyred("run", project.pytest())
    assert {each["path"] for each in result.failure["suspects"]} <= {"words.py", "test_words.py"}
    assert "fix the setup" not in result.report
