"""`whyred test` around the real `go test`."""

import re

import pytest
from probing import answers, change, culprits, experiments, probe, shell
from project import whyred
from toolchains import needs

pytestmark = needs("go")

GO_TEST = "go test ./..."
MODULE = "module example.com/shop\n\ngo 1.21\n"
CART = """
    package cart

    func Total(price, count int) int {
        return price * count
    }

    func Label() string {
        return "Cart"
    }
"""
TESTS = """
    package cart

    import "testing"

    func TestTotal(t *testing.T) {
        for count, name := range []string{"a+b (2)", "a+b (2) more"} {
            t.Run(name, func(t *testing.T) {
                t.Log("adding up")
                if got := Total(3, count); got != 3*count {
                    t.Errorf("got %d, want %d", got, 3*count)
                }
            })
        }
    }
"""
SHOP = {"go.mod": MODULE, "cart/cart.go": CART, "cart/cart_test.go": TESTS}
BROKEN = SHOP | {"cart/cart.go": CART.replace("price * count", "price*count + 1 - count")}
SLIP = {"cart/cart.go": ("price * count", "price*count + 1 - count")}
RELABEL = {"cart/cart.go": ('"Cart"', '"Basket"')}


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    monkeypatch.setenv("GOPROXY", "off")
    monkeypatch.setenv("GOFLAGS", "-vet=off")


def failed_by(command):
    output = shell(f"{command} -v").stdout
    assert re.findall(r"=== RUN +(\S+)", output) == re.findall(r"--- FAIL: (\S+)", output)
    return re.findall(r"--- FAIL: (\S+)", output)


def test_the_culprit_is_found_through_make_among_hunks_that_need_each_other(project):
    edited = (
        CART.replace("package cart\n", 'package cart\n\n    import "math"\n')
        .replace("price * count", "int(math.Max(1, float64(price*count)))")
        .replace('"Cart"', '"Basket"')
    )
    makefile = {"Makefile": "test:\n\tSHOP=1 go test -tags slow -failfast ./...\n"}
    change(project, SHOP | makefile, {"cart/cart.go": edited})
    result = probe("make test")
    failure = result.failure
    assert (result.status, answers(failure)) == (2, (True, False))
    assert culprits(failure)[-1] == "cart/cart.go:6"
    assert failure["suspects"][0] == {"path": "cart/cart.go", "line": 6}
    assert failure["command"].startswith("SHOP=1 go test example.com/shop/cart -run ")
    assert failure["command"].endswith(" -count=1 -tags=slow")
    assert failed_by(failure["command"]) == ["TestTotal", "TestTotal/a+b_(2)"]


@pytest.mark.parametrize("command", ["go test ./...", "go test -C cart -v"])
def test_the_terminal_shows_what_go_would(project, command):
    def timeless(text):
        return re.sub(r"[\d.]+s\b|\(cached\)", "", text)

    change(project, SHOP | {"web/web.go": "package web\n"}, SLIP)
    plain, result = shell(command), probe(command, "--no-probe")
    assert timeless(result.stdout).startswith(timeless(plain.stdout))
    assert (result.status, result.failure["message"]) == (plain.returncode, "got 1, want 0")


def test_a_failure_of_the_base_is_acquitted_after_a_control(project):
    web = {"web/web.go": "package web\n\nconst Port = 80\n"}
    change(project, BROKEN | web, RELABEL | {"web/web.go": ("80", "81")})
    result = probe(GO_TEST)
    assert answers(result.failure) == (False, False)
    assert experiments(result)[-1]["outcome"] == "did not run"


@pytest.mark.parametrize(("file", "hides"), [("a_test.go", True), ("z_test.go", False)])
def test_a_panic_that_keeps_tests_from_running_says_so(project, file, hides):
    panics = 'package cart\n\nimport "testing"\n\nfunc TestFirst(t *testing.T) { panic("no") }\n'
    project.commit(files=SHOP | {f"cart/{file}": panics})
    shell("go test -json ./... >report.json")
    result = whyred("run", "report.json", "--fail-on", "flaky")
    assert result.status == hides
    assert ("before up to 1 other test" in result.degraded.get("missing_tests", "")) == hides


def test_a_change_to_the_module_is_never_acquitted(project):
    change(project, BROKEN, {"go.mod": ("go 1.21", "go 1.20")})
    failure = probe(GO_TEST).failure
    assert failure["mine"] is not False
    assert "`go.mod`" in failure["proof"]["stopped"]


def test_a_test_that_runs_the_checkouts_code_and_not_the_copys_is_not_acquitted(project):
    app = f"module example.com/app\n\ngo 1.21\n\nrequire example.com/shop v0.0.0\n\nreplace example.com/shop => {project.root}/shop\n"
    tests = TESTS.replace('import "testing"', 'import ("testing"; . "example.com/shop/cart")')
    files = {"shop/go.mod": MODULE, "shop/cart/cart.go": CART, "app/go.mod": app}
    change(project, files | {"app/a_test.go": tests}, {"shop/cart/cart.go": SLIP["cart/cart.go"]})
    failure = probe(f"cd app && {GO_TEST}").failure
    assert failure["mine"] is not False
    assert "outside the sandbox" in failure["proof"]["stopped"]


def test_a_further_error_of_a_test_that_already_fails_is_not_acquitted(project):
    tests = """
        package cart

        import "testing"

        func TestAll(t *testing.T) {
            t.Error("not done")
            if Label() != "Cart" {
                t.Error("wrong label")
            }
        }
    """
    change(project, SHOP | {"cart/cart_test.go": tests}, RELABEL)
    assert probe(GO_TEST).failure["mine"] is not False


def test_a_build_error_gets_its_culprit(project):
    untested = {"web/web.go": 'package web\n\nimport _ "example.com/shop/cart"\n'}
    typo = {"cart/cart.go": CART.replace("* count", "* cuont").replace("Cart", "B")}
    change(project, SHOP | untested, typo)
    result = probe(GO_TEST)
    assert result.report.startswith("### This change breaks the test run. A rerun")
    failure, importer = sorted(result.failures, key=lambda each: each["id"])
    assert culprits(importer) == culprits(failure)
    assert failure["message"].startswith("undefined: cuont")
    assert culprits(failure) == ["cart/cart.go:4"]
    assert "undefined: cuont" in shell(failure["command"]).stderr


@needs("gotestsum")
def test_the_earlier_test_is_found_through_gotestsum_and_joins_the_command(project):
    tests = """
        package cart

        import "testing"

        var items int

        func TestAdds(t *testing.T)  { items++ }
        func TestEmpty(t *testing.T) {
            if items != 0 {
                t.Fatal("not empty")
            }
        }
    """
    project.commit(files=SHOP | {"cart/cart_test.go": tests})
    failure = probe("gotestsum -- ./...").failure
    assert failure["proof"]["after"] == ["example.com/shop/cart::TestAdds"]
    assert failure["command"].endswith(" -run '^TestAdds$|^TestEmpty$' -count=1")
    assert "--- FAIL: TestEmpty" in shell(failure["command"]).stdout


@pytest.mark.parametrize("work", [{}, {"go.work": "go 1.21\n\nuse ./svc/shop\nuse .\n"}])
def test_the_command_for_a_report_finds_its_module_and_its_tag(project, work):
    files = BROKEN | {"cart/cart_test.go": f"    //go:build slow && !plan9\n{TESTS}"}
    nested = {f"svc/shop/{path}": text for path, text in files.items()}
    project.commit(files=nested | work | {"go.mod": "module example.com\n\ngo 1.21\n"})
    shell("go test -C svc/shop -json -tags slow ./... > report.json")
    command = whyred("run", "report.json").failure["command"]
    assert command.startswith("cd svc/shop && go test ")
    assert failed_by(command) == ["TestTotal", "TestTotal/a+b_(2)"]
