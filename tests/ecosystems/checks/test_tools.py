"""Each tool is run for real, and its findings are read from what it printed."""

import json
import re
import subprocess

import pytest
from probing import variables
from project import ROOT
from toolchains import needs

from whyred.checkout.files import Checkout
from whyred.ecosystems.command import Invocation
from whyred.ecosystems.command.checks import with_checks
from whyred.ecosystems.log import completed

pytestmark = pytest.mark.slow
MODULES = ROOT / "tests/runners/node_modules"
UNUSED = {"shop/a.py": "import os\n"}
MISTYPED = {"shop/a.py": "def f(x: int) -> str:\n    return x\n"}
UNTIDY = {"shop/a.py": "x=1\n", "shop/b.py": "x = 1\n"}
HALF_TESTED = {
    "till.py": "def a():\n    return 1\n\n\ndef b():\n    return 2\n",
    "test_till.py": "import till\n\n\ndef test_a():\n    assert till.a()\n",
}
RUFF_FIX = "ruff check --select F401"


@pytest.fixture
def found(project, monkeypatch):
    """Runs a shell line among some files, and returns all the failures that its log gives."""

    def run(line, files):
        project.commit("Start", {".gitignore": "node_modules\n", **files})
        if "package.json" in files:
            (project.root / "node_modules").symlink_to(MODULES)
        monkeypatch.setenv("PATH", f"{MODULES / '.bin'}:{variables()['PATH']}")
        monkeypatch.setenv("PRE_COMMIT_HOME", str(project.root.with_name("hooks")))
        words = ("sh", "-c", line)
        done = subprocess.run(
            words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
        )
        assert done.returncode, done.stdout
        print(done.stdout)
        checkout = Checkout(project.root)
        reports = completed([], done.returncode, done.stdout, checkout.paths)
        reports = with_checks(reports, Invocation(words, project.root, {}, done.stdout), checkout)
        return [test for each in reports for test in each.tests if test.status == "failed"]

    return run


def brief(results):
    return [(e.title, e.error.message, e.check and e.check.fix_command) for e in results]


@pytest.mark.parametrize(
    "options", ["", " --output-format concise", " --output-format github", " --color always"]
)
def test_ruff_in_each_of_its_formats(found, options):
    assert brief(found(RUFF_FIX + options, UNUSED)) == [
        ("ruff shop/a.py:1", "F401: `os` imported but unused", f"{RUFF_FIX}{options} --fix")
    ]


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("ruff format --check shop", "ruff format shop"),
        ("ruff format --check --output-format concise", "ruff format --output-format concise"),
        ("ruff format --diff", "ruff format"),
        ("python -m black -l 99 --check --diff .", "python -m black -l 99 ."),
    ],
)
def test_a_formatter_names_the_file_and_keeps_its_options_in_the_fix(found, line, fix):
    (only,) = found(line, UNTIDY)
    assert (only.file, only.error.message.split("\n")[0]) == (
        "shop/a.py",
        "File would be reformatted",
    )
    assert "concise" in line or re.search(r"- *x=1\n.*\+ *x = 1", only.error.message)
    assert only.check.fix_command == fix


def test_flake8(found):
    assert brief(found("flake8 --show-source", UNUSED)) == [
        ("flake8 shop/a.py:1", "F401: 'os' imported but unused", "")
    ]


def test_mypy_without_its_notes(found):
    files = {**MISTYPED, "shop/b.py": "reveal_type(1)\n"}
    message = 'return-value: Incompatible return value type (got "int", expected "str")'
    assert brief(found("mypy --pretty shop", files)) == [("mypy shop/a.py:2", message, "")]


def test_pyright_without_its_warnings(found):
    (only,) = found("pyright shop", {**MISTYPED, "shop/b.py": "1 + 1\n"})
    assert (only.title, only.check.rule) == ("pyright shop/a.py:2", "reportReturnType")
    assert only.error.message.endswith('\n"int" is not assignable to "str"')


@pytest.mark.parametrize(
    ("line", "tool", "said"),
    [
        ("pytest -p pytest_cov.plugin --cov=till --cov-fail-under=90", "pytest-cov", "75.00%"),
        ("coverage run till.py && coverage report --fail-under=90", "coverage.py", "total of 50"),
    ],
)
def test_pythons_coverage_floors(found, line, tool, said):
    (only,) = found(line, HALF_TESTED)
    assert (only.title, said in only.error.message) == (tool, True)
    assert [row.split()[0] for row in only.error.message.split("\n")[1:]] == ["Name", "till.py"]


def test_each_hook_of_pre_commit(found):
    def hook(name, entry):
        return {"id": name, "name": name, "entry": entry, "language": "system", "files": "a.py"}

    hooks = [
        hook("lenient", "ruff check --select E225 --preview --exit-zero") | {"verbose": True},
        hook("lint", RUFF_FIX),
        hook("secrets", "sh -c 'echo a.py:2: a key; exit 1'"),
        hook("licence", "sh -c 'echo warning: old option; echo none was found; exit 1'"),
        hook("tidy", "ruff format -q"),
    ]
    config = json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})
    files = {"a.py": "import os\nx=1\n", ".pre-commit-config.yaml": config}
    options = "--all-files --show-diff-on-failure"
    assert brief(found(f"pre-commit run {options}", files)) == [
        ("ruff a.py:1", "F401: `os` imported but unused", "ruff check a.py --fix"),
        ("secrets a.py:2", "a key", ""),
        ("pre-commit", "licence: none was found", ""),
        (
            "pre-commit",
            "tidy: files were modified by this hook\na.py:2\n-x=1\n+\n+x = 1",
            f"pre-commit run tidy {options}",
        ),
    ]


def test_a_hook_that_fixes_its_findings_names_the_file_and_the_rule(found):
    entry = f"{RUFF_FIX} --fix --show-fixes"
    hook = {"id": "lint", "name": "lint", "entry": entry, "language": "system", "files": "a.py"}
    config = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    (only,) = brief(found("pre-commit run lint -a", {**UNUSED, ".pre-commit-config.yaml": config}))
    said = "lint: The hook fixed 1 × F401 (unused-import)"
    assert only == ("pre-commit shop/a.py", said, "pre-commit run lint -a")


@needs(MODULES / "typescript")
@pytest.mark.parametrize("pretty", ["false", "true"])
def test_tsc_in_one_of_two_packages_with_the_same_file(found, pretty):
    files = {
        "package.json": "{}",
        "api/src/a.ts": "",
        "web/src/a.ts": "export {};\nconst a: number = 'x';\n",
        "web/tsconfig.json": '{"compilerOptions": {"noEmit": true, "types": []}}',
    }
    (only,) = found(f"cd web && tsc --pretty {pretty}", files)
    assert only.title == "tsc web/src/a.ts:2"
    assert only.error.message == "TS2322: Type 'string' is not assignable to type 'number'."
    assert (only.launch.folder, only.launch.words[:2]) == ("web", ("npx", "tsc"))


@needs(MODULES / "eslint")
@pytest.mark.parametrize(("options", "size"), [("", 2), (" --max-warnings 0", 3)])
def test_eslints_warnings_count_only_where_they_fail_it(found, options, size):
    files = {
        "package.json": "{}",
        "eslint.config.mjs": 'export default [{rules: {semi: "error", eqeqeq: "warn"}}];\n',
        "a.js": "f()\n",
        "b.js": "f()\nf(a == 1);\n",
    }
    fix = f"npx eslint .{options} --fix"
    assert (
        brief(found(f"eslint .{options}", files))
        == [
            ("eslint a.js:1", "semi: Missing semicolon", fix),
            ("eslint b.js:1", "semi: Missing semicolon", fix),
            ("eslint b.js:2", "eqeqeq: Expected '===' and instead saw '=='", fix),
        ][:size]
    )


@needs(MODULES / "eslint")
def test_a_crash_of_eslint_is_its_own_failure(found):
    files = {"package.json": "{}", "eslint.config.mjs": 'throw new Error("no rules");\n'}
    assert brief(found("eslint .", files)) == [("eslint", "ESLint crashed: Error: no rules", "")]


@needs(MODULES / "prettier")
@pytest.mark.parametrize("option", ["--check", "-l"])
def test_prettier(found, option):
    files = {"package.json": "{}\n", "a.js": "f( )\n", "b.js": "const = ;\n"}
    assert sorted(brief(found(f"prettier {option} .", files))) == [
        ("prettier a.js", "Code style issues found", "npx prettier --write ."),
        ("prettier b.js:1", "SyntaxError: Unexpected token", ""),
    ]


@needs(MODULES / "@biomejs/biome")
@pytest.mark.parametrize("verb", ["check", "ci"])
def test_biome_without_its_warnings(found, verb):
    files = {"package.json": "{}\n", "a.js": "const a = 1;\ndebugger\n"}
    results = found(f"biome {verb} a.js", files)
    assert [(e.title, e.check.rule, e.check.fix_command) for e in results] == [
        ("biome a.js:2", "lint/suspicious/noDebugger", ""),
        ("biome format a.js:2", "format", "npx biome format --write a.js"),
    ]
    assert "debugger;" in results[1].error.message


@needs(MODULES / "@vitest/coverage-v8")
@pytest.mark.parametrize(
    ("runner", "options"),
    [
        ("vitest", "run --globals --coverage --coverage.thresholds.functions=90"),
        ("jest", """--coverage --coverageThreshold '{"global": {"functions": 90}}'"""),
    ],
)
def test_javascripts_coverage_floors(found, runner, options):
    load = "require" if runner == "jest" else "await import"
    export = "module.exports =" if runner == "jest" else "export"
    files = {
        "package.json": "{}",
        "till.js": f"function a() {{}}\nfunction b() {{}}\n{export} {{ a, b }};\n",
        "till.test.js": f"test('a', async () => ({load}('./till')).a());\n",
    }
    (only,) = found(f"{runner} {options}", files)
    assert (only.title, "50%" in only.error.message) == (f"{runner} coverage", True)
    assert "\n till.js " in only.error.message


@needs("go")
def test_go_vet_names_the_file_that_it_objects_to(found):
    files = {
        "go.mod": "module shop\n\ngo 1.19\n",
        "a_test.go": "package shop\n",
        "b.go": "package shop\n\nfunc F(x int) { x = x }\n",
    }
    (only,) = found("go vet ./...", files)
    assert (only.title, "self-assignment of x" in only.error.message) == ("go vet b.go:3", True)
