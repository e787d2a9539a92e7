"""Real tox, nox and Hatch, which install a build of the project into environments of their own."""

import sysconfig

import pytest
from probing import IGNORED, answers, change, culprits, probe, shell
from rerunning import watched

pytestmark = pytest.mark.slow

# It needs nothing from a registry, and like many it packs only the modules.
BACKEND = """
    import pathlib, zipfile

    def build_wheel(wheel_directory, *_, **__):
        files = {str(e)[4:]: e.read_text() for e in pathlib.Path("src").rglob("*.py")}
        notes = "shop-1.dist-info/"
        files[notes + "METADATA"] = "Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n"
        files[notes + "WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
        files[notes + "RECORD"] = "".join(f"{e},,\\n" for e in [*files, notes + "RECORD"])
        with zipfile.ZipFile(f"{wheel_directory}/shop-1-py3-none-any.whl", "w") as wheel:
            for name, text in files.items():
                wheel.writestr(name, text)
        return "shop-1-py3-none-any.whl"
"""
PACKAGE = {
    ".gitignore": f"{IGNORED}.tox\n.nox\n.venv\n",
    "backend.py": BACKEND,
    "pyproject.toml": """
        [build-system]
        requires = []
        build-backend = "backend"
        backend-path = ["."]

        [project]
        name = "shop"
        version = "1"

        [tool.hatch.envs.unit]
        installer = "uv"
        dev-mode = false
        env-include = ["PATH"]
        env-vars.RATE = "2"
        scripts.check = "python -m unittest"
    """,
    "tox.ini": f"""
        [tox]
        env_list = low, high

        [testenv]
        package = wheel
        wheel_build_env = .pkg
        commands = python -m pytest -p no:cacheprovider
        set_env =
            PYTHONPATH = {sysconfig.get_path("purelib")}
            PYTEST_DISABLE_PLUGIN_AUTOLOAD = 1
            low: RATE = 0
            high: RATE = 2
    """,
    "noxfile.py": """
        import nox

        @nox.session(venv_backend="uv")
        def unit(session):
            session.install(".")
            session.run("python", "-m", "unittest", env={"RATE": "2"})
    """,
    "src/shop/__init__.py": "",
    "src/shop/fees.py": "def fee(rate):\n    return rate * 2\n\n\ndef name():\n    return 'Fee'\n",
    "test_fees.py": """
        import os, unittest
        from shop.fees import fee

        class Fees(unittest.TestCase):
            def test_fee(self):
                rate = int(os.environ["RATE"])
                self.assertEqual(fee(rate), rate + rate)
            def test_other(self): pass
    """,
}
SLIP = {"src/shop/fees.py": ("* 2", "* 3")}
HARMLESS = {"src/shop/fees.py": ("'Fee'", "'Charge'")}
RED = PACKAGE | {"src/shop/fees.py": PACKAGE["src/shop/fees.py"].replace("* 2", "* 3")}


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HATCH_DATA_DIR", str(tmp_path / "hatch"))


def test_tox_proves_a_line_in_the_one_environment_that_fails(project):
    change(project, PACKAGE, SLIP)
    result = probe("tox")
    failure = result.failure
    assert result.triage["totals"]["passed"] == 3
    assert (answers(failure), culprits(failure)) == ((True, False), ["src/shop/fees.py:2"])
    assert failure["command"] == (
        "tox -e high --notest && tox exec -e high --"
        " python -m pytest -p no:cacheprovider test_fees.py::Fees::test_fee"
    )
    assert "1 failed in" in shell(failure["command"]).stdout


@pytest.mark.parametrize("command", ["nox", "hatch run unit:check"])
def test_a_red_base_acquits_though_the_first_run_built_the_environment(project, command):
    change(project, RED, HARMLESS)
    failure = probe(f"{command} 2>&1").failure
    assert (answers(failure), failure["proof"]["stopped"]) == ((False, False), None)
    again = shell(failure["command"]).stderr
    assert ("6 != 4" in again, "Ran 1 test " in again) == (True, True)


def test_a_file_that_the_build_leaves_out_is_neither_flaky_nor_acquitted(project):
    reads = "import pathlib\n\n\ndef fee(rate):\n    return rate * int(pathlib.Path(__file__).resolve().with_name('n.txt').read_text())\n"
    base = PACKAGE | {"src/shop/fees.py": reads, "src/shop/n.txt": "2"}
    base["backend.py"] = BACKEND.replace("*.py", "*.*")
    change(project, base, {"backend.py": ("*.*", "*.py")})
    failure = probe("nox 2>&1").failure
    assert (failure["mine"] is not False, failure["rerun_helps"]) == (True, False)
    assert "site-packages/shop" in failure["proof"]["stopped"]


def test_a_shells_own_variables_are_not_printed(project):
    change(project, {"test_it.py": "def test_it(): assert 0\n"}, {})
    result = watched("export PS1='(venv) ' CONDA_SHLVL=1 MODE=a; pytest")
    assert result.failure["command"] == "MODE=a pytest test_it.py::test_it"
