"""Each printed command is run, from the repository's root, by real pytest, unittest and Django."""

import re
import sys
from pathlib import Path

import pytest
from probing import change, shell
from project import whyred
from rerunning import commands, update_command, watched

pytestmark = pytest.mark.slow


def triaged(project, files, command):
    change(project, files, {})
    shell(command)
    return whyred("run", "report.xml")


def by_pytest(command):
    """The outcome of each test that a command ran."""
    printed = shell(f"{command} -rA").stdout
    return re.findall(r"^(PASSED|FAILED|ERROR) (.+?)(?: - .*)?$", printed, re.MULTILINE)


def by_unittest(command):
    """How many tests a command ran, and the names of what failed."""
    printed = shell(command).stderr
    failed = re.findall(r"^(?:FAIL|ERROR)[^:]*: (\w+) \(([\w.]+)", printed, re.MULTILINE)
    return int(re.search(r"Ran (\d+) test", printed)[1]), {*failed}


def test_pytest_runs_just_the_test_however_it_is_named(project):
    files = {
        "calc.py": 'def double(n):\n    """\n    >>> double(2)\n    5\n    """\n    return n * 2\n',
        "docs/guide.md": ">>> 1 + 1\n3\n",
        "tests/test_broken.py": "import absent\n",
        "tests/v1.2/test_it.py": """
            import pytest

            @pytest.mark.parametrize("text", ["it's $(a) [b]::c.*", "it"])
            def test_add(text): assert text == "it"

            class TestCart:
                def test_add(self): assert 0
                def test_add_more(self): pass
        """,
    }
    flags = "--doctest-modules --doctest-glob='*.md' --continue-on-collection-errors"
    result = triaged(project, files, f"pytest {flags} --junitxml=report.xml")
    assert sorted(map(by_pytest, set(commands(result).values()))) == [
        [("ERROR", "tests/test_broken.py")],
        [("FAILED", "calc.py::calc.double")],
        [("FAILED", "docs/guide.md::guide.md")],
        [("FAILED", "tests/v1.2/test_it.py::TestCart::test_add")],
        [("FAILED", "tests/v1.2/test_it.py::test_add[it's $(a) [b]::c.*]")],
    ]


def test_pytest_runs_from_its_root_folder_after_the_test_that_leaks(project):
    files = {
        "api/pytest.ini": "",
        "api/mode.txt": "MODE",
        "api/tests/test_leak.py": """
            import os

            def test_sets(): os.environ["MODE"] = "x"
            def test_other(): pass
            def test_reads(): assert open("mode.txt").read() not in os.environ
        """,
    }
    result = triaged(project, files, "cd api && pytest --junitxml=../report.xml")
    assert result.failure["command"].startswith("cd api && ")
    assert by_pytest(result.failure["command"]) == [
        ("PASSED", "tests/test_leak.py::test_sets"),
        ("FAILED", "tests/test_leak.py::test_reads"),
    ]


def test_syrupys_snapshot_is_updated_and_no_other(project):
    test = "import label\ndef test_a(snapshot): assert label.A == snapshot\ndef test_ab(snapshot): assert label.A == snapshot\n"
    config = "[pytest]\naddopts = -p syrupy"
    project.write({"pytest.ini": config, "label.py": "A = 'Pay'", "test_it.py": test})
    shell("pytest --snapshot-update")
    result = triaged(project, {"label.py": "A = 'Pay now'"}, "pytest --junitxml=report.xml")
    assert shell(update_command(result)).returncode == 0
    assert by_pytest("pytest") == [
        ("PASSED", "test_it.py::test_a"),
        ("FAILED", "test_it.py::test_ab"),
    ]


def test_a_wrapper_that_gives_pytest_its_environment_is_kept(project, tmp_path):
    """The wrapper does what `poetry run` does: it becomes the command, with a PATH of its own."""
    poetry = tmp_path / "bin/poetry"
    poetry.parent.mkdir()
    poetry.write_text(f'#!/bin/sh\nshift\nPATH={Path(sys.executable).parent}:$PATH exec "$@"\n')
    poetry.chmod(0o755)
    change(project, {"test_it.py": "def test_it(): assert 0\n"}, {})
    result = watched("poetry run pytest -q", PATH=f"{poetry.parent}:/usr/bin:/bin")
    assert result.failure["command"] == "poetry run pytest test_it.py::test_it"
    ran = by_pytest(f"PATH={poetry.parent}:/usr/bin:/bin {result.failure['command']}")
    assert ran == [("FAILED", "test_it.py::test_it")]


def test_an_environment_that_is_not_active_is_named(project):
    change(project, {".gitignore": ".venv", "test_it.py": "def test_it(): assert 0\n"}, {})
    Path(".venv").symlink_to(sys.prefix)
    command = watched(".venv/bin/python -m pytest", PATH="/usr/bin:/bin").failure["command"]
    assert by_pytest(f"PATH=/usr/bin:/bin {command}") == [("FAILED", "test_it.py::test_it")]


CASES = """
    import unittest
    import shop

    class Cart(unittest.TestCase):
        def test_add(self):
            for n in (1, 2):
                with self.subTest(n=n): self.assertEqual(n, 1)
        def test_add_more(self): pass

    class Depot(unittest.TestCase):
        @classmethod
        def setUpClass(cls): raise OSError("closed")
        def test_add(self): pass
"""


@pytest.mark.parametrize(("start", "package"), [(".", "tests."), ("tests", "")])
def test_unittest_runs_just_the_test_or_what_broke_around_it(project, start, package):
    files = {"api/shop.py": "", "api/tests/test_it.py": CASES, "api/tests/test_no.py": "import no"}
    files |= {"api/tests/__init__.py": ""} if package else {}
    run = f"cd api && python -m xmlrunner discover -s {start} --output-file ../report.xml"
    result = triaged(project, files, run)
    found = {each["file"] + each["title"]: each["command"] for each in result.failures}
    method, setup, broken = (found[key] for key in sorted(found))
    assert by_unittest(method) == (1, {("test_add", f"{package}test_it.Cart.test_add")})
    assert by_unittest(setup) == (0, {("setUpClass", f"{package}test_it.Depot")})
    assert "No module named 'no'" in shell(broken).stderr
    assert f"{package}test_it.Cart::test_add (n=2)" in [each["id"] for each in result.failures]


SITE = {
    "site/manage.py": """
        import os, sys
        from django.core.management import execute_from_command_line

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf")
        execute_from_command_line(sys.argv)
    """,
    "site/conf.py": """
        SECRET_KEY = "x"
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
        TEST_RUNNER = "xmlrunner.extra.djangotestrunner.XMLTestRunner"
        TEST_OUTPUT_DIR, TEST_OUTPUT_FILE_NAME = "..", "report.xml"
    """,
    "site/shop/__init__.py": "",
    "site/shop/tests.py": """
        from django.test import TestCase

        class Cart(TestCase):
            def test_add(self): self.fail()
            def test_add_more(self): pass
    """,
}


def test_django_runs_its_own_tests_and_gets_no_command_without_its_script(project):
    result = triaged(project, SITE, "cd site && python manage.py test")
    assert result.failure["id"] == "shop.tests.Cart::test_add"
    assert by_unittest(result.failure["command"]) == (1, {("test_add", "shop.tests.Cart.test_add")})
    project.git("mv", "site/manage.py", "site/runtests.py")
    assert whyred("run", "report.xml").failure["command"] is None
