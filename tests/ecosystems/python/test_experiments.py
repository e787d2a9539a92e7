"""Experiments with real pytest."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from probing import answers, change, culprits, experiments, probe, shell, variables
from project import SHOP, process

pytestmark = pytest.mark.slow


PYTEST = "python -m pytest"
SLIP = {"shop/prices.py": (">=", ">")}
HARMLESS = {"shop/cart.py": ("price * quantity", "quantity * price")}
BROKEN = SHOP | {"shop/prices.py": SHOP["shop/prices.py"].replace(">=", ">")}
TURN = "import os, pathlib\n\ndef turn():\n    with pathlib.Path(os.environ['SPOOL']).open('a') as file:\n        return file.tell() + file.write('.')\n"


def test_a_slip_among_many_hunks_is_found_confirmed_and_traced(project):
    def noise(terms):
        return "".join(
            f"\n\ndef scale{n}(v):\n    step = {n}\n    return {terms}\n\n\nscale{n}(1)\n"
            for n in range(40)
        )

    base = SHOP | {"shop/__init__.py": noise("v + step")}
    change(project, base, SLIP | HARMLESS | {"shop/__init__.py": noise("step + v")})
    result = probe(PYTEST, prelude="")
    failure, proof = result.failure, result.failure["proof"]
    assert (result.status, answers(failure), culprits(failure)) == (
        1,
        (True, False),
        ["shop/prices.py:2"],
    )
    assert failure["suspects"][0] == {"path": "shop/prices.py", "line": 2}
    assert (proof["base"], proof["stopped"], proof["head"]["failed"] >= 3) == (
        {"failed": 0, "of": 1},
        None,
        True,
    )
    assert len(experiments(result)) == proof["runs"] <= 16
    assert "probed" in failure["states"]
    assert result.report.startswith("### This change breaks 1 test. A rerun won't fix it.")
    assert "Culprit: shop/prices.py, lines 2 to 2" in result.pack["fixes"][0]["agent_prompt"]
    assert result.pack["fixes"][0]["confidence"] == 1
    assert "(a proved culprit)" in process("trace", "bulk").stdout


def test_one_line_that_breaks_tests_in_two_ways_is_one_entry(project):
    more = "from shop.prices import discount\n\ndef test_text():\n    assert str(discount(10)).index('5') == 0\n"
    change(
        project, SHOP | {"tests/test_more.py": more}, SLIP | {"shop/cart.py": ("Checkout", "Pay")}
    )
    result = probe(f"{PYTEST} -p xdist tests -n 2")
    assert sorted(culprits(each)[0] for each in result.failures) == [
        "shop/cart.py:9",
        *["shop/prices.py:2"] * 2,
    ]
    assert "breaks 3 tests, from 2 causes" in result.report
    assert "They pass with this hunk undone." in result.report


def test_the_same_error_at_the_base_acquits_and_passes_the_gate(project):
    change(project, BROKEN, HARMLESS)
    result = probe(PYTEST, "--fail-on", "new")
    assert (result.status, answers(result.failure)) == (0, (False, False))
    assert result.failure["proof"]["base"] == {"failed": 2, "of": 2}


@pytest.mark.parametrize(
    ("head", "why"),
    [
        (HARMLESS | {"requirements.txt": "./vendor\n"}, "requirements.txt"),
        (HARMLESS | {"shop/fast.c": "int x;\n"}, "fast.c"),
        ({"shop/cart.py": ("price * quantity", "price * quantity * 2")}, "another error"),
        ({"shop/cart.py": ("price * quantity", "prize * quantity")}, "another error"),
    ],
)
def test_a_red_base_acquits_only_under_every_condition(project, head, why):
    change(project, BROKEN, head)
    failure = probe(PYTEST).failure
    assert failure["mine"] is not False
    assert (failure["proof"]["base"], why in failure["proof"]["stopped"]) == (None, True)


def environment_with(line):
    """A Python that has pytest, and runs this line of a `.pth` file."""
    folder = Path.cwd().with_name("venv")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (site,) = folder.glob("lib/*/site-packages")
    (site / "a.pth").write_text(f"{sysconfig.get_path('purelib')}\n{line}\n")
    return site, f"{folder}/bin/python -m pytest"


IN_SRC = {path.replace("shop/", "src/shop/"): text for path, text in SHOP.items()}
FINDER = """import sys, importlib.util
class Finder:
    def find_spec(name, *_):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "shop" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("by_hook", [False, True])
def test_an_editable_install_runs_the_copy(project, by_hook):
    change(project, IN_SRC, {"src/shop/prices.py": (">=", ">")})
    site, command = environment_with("import finder" if by_hook else project.root / "src")
    (site / "finder.py").write_text(FINDER.format(str(project.root / "src/shop/__init__.py")))
    assert culprits(probe(command).failure) == ["src/shop/prices.py:2"]


def test_a_build_that_an_earlier_step_installed_follows_the_copy(project):
    change(project, IN_SRC, {"src/shop/prices.py": (">=", ">")})
    site, command = environment_with("")
    shell(f"cp -r src/shop {site} && mkdir {site}/shop-1.dist-info")
    notes = Path(site, "shop-1.dist-info")
    (notes / "RECORD").write_text("".join(f"shop/{e.name},,\n" for e in Path("src/shop").iterdir()))
    (notes / "direct_url.json").write_text(
        f'{{"url": "{project.root.as_uri()}", "dir_info": {{}}}}'
    )
    assert culprits(probe(command).failure) == ["src/shop/prices.py:2"]


def test_an_installed_copy_is_named_and_nothing_is_claimed(project):
    change(project, IN_SRC, {"src/shop/prices.py": (">=", ">")})
    site, command = environment_with("")
    shell(f"cp -r src/shop {site}")
    failure = probe(command).failure
    assert (failure["mine"], culprits(failure)) == (None, [])
    assert "installed copy" in failure["proof"]["stopped"]


def test_a_template_behind_make_with_its_own_path_is_found(project):
    base = {
        "Makefile": "test:\n\tPYTHONPATH=src pytest tests\n",
        "src/mail.py": "from pathlib import Path\n\ndef text():\n    return Path(__file__).with_name('hi.txt').read_text()\n",
        "src/hi.txt": "Hello,\n\nit is ready.\n",
        "tests/test_mail.py": "from mail import text\n\ndef test_text():\n    assert 'is ready' in text()\n",
    }
    change(project, base, {"src/hi.txt": ("is ready", "ready")})
    result = probe("make test")
    assert (result.status, culprits(result.failure)) == (2, ["src/hi.txt:3"])


def test_uv_runs_the_copy_and_installs_nothing(project):
    change(project, SHOP, SLIP)
    result = probe(
        "uv run --no-project --offline python -m pytest",
        UV_CACHE_DIR=str(project.root.with_name("uv")),
    )
    assert culprits(result.failure) == ["shop/prices.py:2"]
    assert result.failure["command"].startswith("uv run --no-sync python -m pytest ")


def test_moved_new_and_deleted_files_are_undone_together_and_cleared(project):
    head = {
        "shop/prices.py": None,
        "shop/rates.py": "LIMIT = 10\n\n\ndef rebate(n):\n    return 5 * (n >= LIMIT)\n",
        "shop/cart.py": SHOP["shop/cart.py"]
        .replace("prices", "rates")
        .replace("discount", "rebate")
        .replace("Checkout", "Pay"),
    }
    change(project, SHOP, head, commit=False)
    assert culprits(probe(PYTEST).failure) == ["shop/cart.py:9"]


def test_two_slips_that_each_break_it_are_both_named(project):
    change(
        project,
        SHOP,
        {"shop/prices.py": ("return 5", "return 6"), "shop/cart.py": ("- discount", "+ discount")},
    )
    assert culprits(probe(PYTEST).failure) == ["shop/cart.py:5", "shop/prices.py:3"]


def test_a_test_that_the_base_lacks_is_tried_at_the_branchs_commits(project):
    new = {
        "shop/tax.py": "def tax(n):\n    return n // 5\n",
        "tests/test_tax.py": "from shop.tax import tax\n\ndef test_tax():\n    assert tax(10) == 2\n",
    }
    change(project, SHOP, new)
    project.edit("shop/tax.py", "// 5", "// 2")
    project.commit()
    result = probe(PYTEST)
    assert (culprits(result.failure), result.failure["proof"]["base"]) == (["shop/tax.py:2"], None)
    assert f"as in `{project.git('rev-parse', 'HEAD~1')[:7]}`" in result.report


def test_a_test_that_fails_after_another_names_it_and_gets_a_command_with_both(project):
    base = SHOP | {"tests/test_a.py": "".join(f"def test_{n}():\n    pass\n\n" for n in range(6))}
    leak = (
        "def test_3():",
        "def test_leak():\n    import shop.cart\n    shop.cart.discount = abs\n\ndef test_3():",
    )
    change(project, base, {"tests/test_a.py": leak})
    failure = probe(PYTEST).failure
    assert (answers(failure), failure["proof"]["after"]) == (
        (True, False),
        ["tests.test_a::test_leak"],
    )
    assert "1 failed, 1 passed" in shell(failure["command"]).stdout


@pytest.mark.parametrize("passes", ["turn() > 1", "turn() > 4 and turn() % 3"])
def test_luck_convicts_nobody(project, passes):
    change(
        project,
        SHOP | {"tests/test_luck.py": f"{TURN}\ndef test_luck():\n    assert {passes}\n"},
        HARMLESS,
    )
    failure = probe(PYTEST, prelude="").failure
    assert failure["mine"] is not True
    assert culprits(failure) == []
    assert failure["rerun_helps"] is True or failure["proof"]["head"]["failed"] >= 3


def test_a_hash_seed_that_decides_is_named_and_the_search_goes_on_under_it(project):
    base = {
        "rota.py": "def unique(names):\n    return list(dict.fromkeys(names))\n",
        "test_rota.py": "from rota import unique\n\ndef test_order():\n    assert unique('ab') == ['a', 'b']\n",
    }
    change(project, base, {"rota.py": ("dict.fromkeys", "set")})
    assert (
        shell(
            f"for n in 0 1 2 3 4 5 6 7; do PYTHONHASHSEED=$n {PYTEST} --junitxml=report.xml || exit 0; done; exit 1"
        ).returncode
        == 0
    )
    result = process("run", "report.xml", "--probe", PYTEST, env=variables(PYTHONHASHSEED=""))
    assert (result.status, answers(result.failure), culprits(result.failure)) == (
        0,
        (True, True),
        ["rota.py:2"],
    )
    assert result.failure["command"].startswith("PYTHONHASHSEED=")


@pytest.mark.parametrize(
    ("fault", "command", "status"),
    [
        ("__import__('ctypes').string_at(8)", PYTEST, 139),
        ("__import__('time').sleep(99)", f"timeout 6 {PYTEST}", 124),
    ],
)
def test_a_crash_or_a_hang_is_an_outcome_like_any_other(project, fault, command, status):
    change(project, SHOP, HARMLESS | {"shop/prices.py": ("return 5", f"return {fault}")})
    result = probe(command)
    assert (result.status, result.failure["title"], culprits(result.failure)) == (
        status,
        "test_bulk_order",
        ["shop/prices.py:3"],
    )


def test_a_run_that_dies_without_a_report_is_triaged_from_its_log(project):
    change(
        project,
        SHOP | {"conftest.py": "from shop.prices import discount\n"},
        {"shop/prices.py": ("def discount", "def rebate")},
    )
    result = probe(PYTEST)
    assert (result.status, culprits(result.failure)) == (4, ["shop/prices.py:1"])
    assert result.failure["message"].startswith("ImportError: cannot import name 'discount'")
    assert "cannot import name" in (result.out / "test.log").read_text()


def test_when_time_runs_out_it_says_so(project):
    slow = f"{TURN}\ndef test_slow():\n    __import__('time').sleep(60 * (turn() > 1))\n    assert False\n"
    change(project, SHOP | {"tests/test_slow.py": slow}, HARMLESS)
    proof = probe(PYTEST, "--probe-seconds", 2).failure["proof"]
    assert (proof["culprits"], "ran out" in proof["stopped"]) == ([], True)


def test_ids_and_errors_are_those_of_pytests_own_report(project):
    odd = "import pytest\n\nclass TestOdd:\n    @pytest.mark.parametrize('x', ['a::b/c.py', '[é]'])\n    def test_x(self, x, nothing):\n        pass\n"
    change(project, BROKEN | {"tests/deep/test_odd.py": odd}, HARMLESS)

    def keys(result):
        return [
            [each[key] for key in ("id", "file", "title", "cluster")] for each in result.failures
        ]

    ours = keys(probe(f"{PYTEST} --junitxml=report.xml", "--no-probe"))
    assert len(ours) == 3
    assert [each[:3] for each in ours] == [each[:3] for each in keys(process("run", "report.xml"))]
    assert ours[-1] == keys(process("run", "report.xml"))[-1]


def test_what_the_run_left_behind_is_not_in_the_copy(project):
    tests = "from pathlib import Path\n\ndef test_a():\n    Path('dist').mkdir(exist_ok=True)\n    Path('dist/a').touch()\n\ndef test_b():\n    Path('dist').mkdir(exist_ok=True)\n"
    change(
        project,
        {"test_out.py": tests},
        {"test_out.py": ("    Path('dist').mkdir(exist_ok=True)\n    P", "    P")},
    )
    assert answers(probe(PYTEST).failure) == (True, False)


@pytest.mark.parametrize(
    "check", ["Path('dist/limit').read_text() == '3'", "not Path('dist/limit').exists()"]
)
def test_an_ignored_file_that_the_change_may_have_made_acquits_nobody(project, check):
    tests = f"from pathlib import Path\nimport shop.cart\n\ndef test_limit():\n    assert {check}\n"
    change(project, SHOP | {"limit.in": "3", "tests/test_limit.py": tests}, {"limit.in": "4"})
    project.write({"dist/limit": "4"})
    assert probe(PYTEST).failure["mine"] is None


def test_ignored_files_that_the_test_does_without_leave_an_acquittal(project):
    more = "from shop.prices import discount\n\ndef test_ten():\n    assert discount(10)\n"
    change(project, BROKEN | {"tests/test_more.py": more}, HARMLESS)
    project.write({"dist/old.py": "X = 1\n"})
    assert [answers(each) for each in probe(PYTEST).failures] == [(False, False)] * 2


def test_another_cause_under_the_same_error_acquits_nobody(project):
    tests = "from shop.cart import total\n\ndef test_it():\n    try:\n        total(2, 10) / 0\n    except Exception:\n        raise RuntimeError('failed')\n"
    change(
        project, SHOP | {"tests/test_cart.py": tests}, {"shop/cart.py": ("price * q", "prize * q")}
    )
    assert probe(PYTEST).failure["mine"] is not False


def test_a_test_in_an_untracked_file_is_the_changes(project):
    change(
        project, SHOP, {"tests/test_new.py": "def test_new():\n    assert False\n"}, commit=False
    )
    failure = probe(f"{PYTEST} tests/test_new.py", "--base", "main").failure
    assert (failure["mine"], "lacks this test" in failure["proof"]["stopped"]) == (True, True)


def test_the_command_keeps_the_flags_and_variables_that_matter(project):
    tests = "import os, warnings\n\ndef test_it():\n    if os.environ.get('MODE'):\n        warnings.warn('old')\n"
    change(project, {"test_it.py": tests}, {})
    failure = probe("MODE='a b' pytest -q -k it --tb short -W error . -x", "--no-probe").failure
    assert failure["command"] == "MODE='a b' pytest -W error test_it.py::test_it"


def test_a_test_whose_id_differs_in_each_run_is_found_by_its_position(project):
    test = """
        import os, pytest
        from keys import is_key

        @pytest.mark.parametrize("key", ["k" * 8, os.urandom(5).hex()])
        def test_accepts(key): assert is_key(key)
    """
    base = {"keys.py": "def is_key(text):\n    return len(text) < 11\n", "test_keys.py": test}
    change(project, base, {"keys.py": ("11", "9")})
    failure = probe(PYTEST).failure
    assert culprits(failure) == ["keys.py:2"]
    assert failure["command"] == "python -m pytest test_keys.py::test_accepts"


def test_another_row_that_failed_alike_at_the_base_does_not_acquit(project):
    test = "import pytest\n\n@pytest.mark.parametrize('n', [1])\ndef test_odd(n): assert False\n"
    change(project, {"test_n.py": test}, {"test_n.py": ("[1]", "[3]")})
    assert probe(PYTEST).failure["mine"] is not False


def test_a_test_in_a_group_of_xdist_keeps_its_id_and_is_selected(project):
    change(project, {"test_db.py": "def test_db(): assert 0\n"}, {"README.md": "Shop\n"})
    report = Path(project.pytest())
    # Before version 3.9, `--dist loadgroup` names a test so.
    report.write_text(report.read_text().replace(' name="test_db"', ' name="test_db@db"'))
    command = f"{PYTEST} -p xdist -n 1 --dist loadgroup"
    failure = process("run", report, "--probe", command, env=variables()).failure
    assert (failure["id"], answers(failure)) == ("test_db::test_db@db", (False, False))


def test_the_command_of_a_failure_that_needs_every_file_loaded_fails(project):
    base = {"api/test_a.py": "import os\ndef test_a(): assert 'URL' not in os.environ\n"}
    change(project, base, {"api/test_b.py": "import os\nos.environ['URL'] = 'x'\n"})
    shell(f"cd api && {PYTEST} --junitxml=../report.xml")
    words = ("run", "report.xml", "--repo", "api", "--probe", f"cd api && {PYTEST}")
    failure = process(*words, env=variables()).failure
    assert "FAILED test_a.py::test_a" in shell(failure["command"]).stdout
