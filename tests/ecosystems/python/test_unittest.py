"""Real unittest and Django under the hook: their results, their plans, and whole experiments."""

import re
import sys
from pathlib import Path

import pytest
from hooking import bare, hooked
from probing import answers, change, culprits, probe, shell
from project import whyred
from rerunning import commands, watched

from whyred.checkout.files import Checkout
from whyred.ecosystems.formats import junit

pytestmark = pytest.mark.slow

UNITTEST = f"{sys.executable} -m unittest"
EVERY_KIND = {
    "shop/__init__.py": "",
    "shop/tests.py": """
        import unittest

        class Cart(unittest.TestCase):
            def test_green(self): pass
            def test_lists(self): self.assertEqual([1, 2], [1, 3])
            def test_rows(self):
                for n in (1, 2, 3):
                    with self.subTest(n=n): self.assertEqual(n, 1)
            @unittest.skip("later")
            def test_skipped(self): pass
            @unittest.expectedFailure
            def test_known(self): self.fail()
            @unittest.expectedFailure
            def test_mended(self): pass

        class Depot(unittest.TestCase):
            @classmethod
            def setUpClass(cls): raise OSError("closed")
            def test_add(self): pass
    """,
    "shop/test_absent.py": "import absent\n",
    "shop/test_module.py": """
        import unittest

        def tearDownModule(): raise KeyError("gone")

        class Till(unittest.TestCase):
            def test_open(self): pass
    """,
}


def failed_in(output):
    return re.findall(r"^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+)", output, re.MULTILINE)


def test_the_output_is_unchanged_and_the_ids_are_those_of_the_xml(project):
    project.write(EVERY_KIND)
    alone, wrapped = bare(UNITTEST), hooked(UNITTEST)
    timeless = [re.sub(r"\d+\.\d+s", "", each.output) for each in (alone, wrapped)]
    assert (wrapped.status, timeless[1]) == (1, timeless[0])
    bare(f"{sys.executable} -m xmlrunner discover --output-file report.xml")
    from_xml = junit.read(Path("report.xml").read_text(), Checkout(project.root).paths)
    ours, theirs = ({(t.id, t.file, t.status) for t in e} for e in (wrapped.tests, from_xml))
    assert (ours, len(ours)) == (theirs, 11)
    (absent,) = (each for each in wrapped.tests if each.file == "shop/test_absent.py")
    assert absent.error.message == "ModuleNotFoundError: No module named 'absent'"


def test_a_history_from_the_xml_knows_each_error_and_each_command_reproduces(project):
    project.commit("Start", EVERY_KIND)
    shell("python -m xmlrunner discover --output-file report.xml")
    whyred("history", "add", "report.xml")
    project.git("switch", "-c", "feature")
    project.commit("Explain", {"README.md": "Shop\n"})
    result = watched("coverage run --data-file=../coverage -m unittest discover -b 2>&1")
    assert [each["mine"] for each in result.failures] == [False] * 7
    assert sorted(failed_in(shell(each).stderr) for each in set(commands(result).values())) == [
        ["setUpClass"],
        ["tearDownModule"],
        ["test_absent"],
        ["test_lists"],
        ["test_mended"],
        ["test_rows", "test_rows"],
    ]


def test_what_was_planned_is_reported_as_passed_once_it_is_mended(project):
    project.write(EVERY_KIND)
    planned = [each for each in hooked(UNITTEST).failures if "lists" not in each.id]
    project.edit("shop/tests.py", 'raise OSError("closed")', "pass")
    project.edit("shop/tests.py", "assertEqual(n, 1)", "assertLess(n, 3)")
    project.write({"shop/test_absent.py": EVERY_KIND["shop/test_module.py"]})
    project.edit("shop/test_module.py", 'raise KeyError("gone")', "pass")
    now = {each.id: each.status.value for each in hooked(UNITTEST, planned).tests}
    still_red = [each.title for each in planned if now[each.id] != "passed"]
    assert still_red == ["Cart › test_mended", "Cart › test_rows (n=3)"]
    assert not any("test_green" in each or "test_lists" in each for each in now)


def test_a_crash_is_a_failure_and_a_run_within_a_test_is_not_reported(project):
    tests = """
        import os, unittest

        class Inner(unittest.TestCase):
            def check(self): self.fail()

        class Outer(unittest.TestCase):
            def test_a(self):
                self.assertFalse([name for name in os.environ if "WHYRED" in name])
                unittest.TextTestRunner().run(unittest.TestSuite([Inner("check")]))
            def test_b(self): os._exit(3)

        unittest.main()
    """
    project.write({"check.py": tests})
    ran = hooked(f"{sys.executable} check.py")
    assert ran.results == {"Outer test_a": "passed", "Outer test_b": "failed"}
    assert ran.failures[0].is_unfinished


def test_stopping_at_the_first_failure_leaves_tests_missing(project):
    change(project, EVERY_KIND, {})
    assert "missing_tests" in watched("python -m unittest -f 2>&1").degraded


LEAKY = {
    "shop.py": "RATES = {'vat': 20}\n\n\ndef rate():\n    return RATES['vat']\n\n\ndef euro():\n    return dict(RATES)\n",
    "tests/test_a.py": """
        import unittest, shop

        class Euro(unittest.TestCase):
            def test_other(self): pass
            def test_reduced(self): shop.euro()["vat"] = 5
    """,
    "tests/test_b.py": """
        import unittest, shop

        class Rate(unittest.TestCase):
            def test_rate(self):
                with self.subTest(of=object()): self.assertEqual(shop.rate(), 20)
    """,
}


def test_the_earlier_test_and_the_line_are_proved_and_no_later_step_runs(project, tmp_path):
    change(project, LEAKY, {"shop.py": ("dict(RATES)", "RATES")})
    result = probe('python -m unittest discover -s tests 2>&1; s=$?; echo >>"$SPOOL"; exit $s')
    failure = result.failure
    assert (answers(failure), culprits(failure)) == ((True, False), ["shop.py:9"])
    assert failure["proof"]["after"] == ["test_a.Euro::test_reduced"]
    assert (tmp_path / "spool").read_text() == "\n"
    again = shell(failure["command"]).stderr
    assert (failed_in(again), "Ran 2 tests" in again) == (["test_rate"], True)


SITE = {
    "site/manage.py": """
        import os, sys
        from django.core.management import execute_from_command_line

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "conf")
        execute_from_command_line(sys.argv)
    """,
    "site/runtests.py": """
        import os, sys, django

        os.environ["DJANGO_SETTINGS_MODULE"] = "conf"
        django.setup()
        from conf_runner import Runner
        sys.exit(bool(Runner().run_tests(["shop"])))
    """,
    "site/conf.py": """
        SECRET_KEY = "x"
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
        TEST_RUNNER = "conf_runner.Runner"
    """,
    "site/conf_runner.py": """
        from django.conf import settings
        from django.test.runner import DiscoverRunner

        class Runner(DiscoverRunner):
            def setup_test_environment(self, **options):
                super().setup_test_environment(**options)
                settings.FEE = 2
    """,
    "site/shop/__init__.py": "",
    "site/shop/fees.py": "from django.conf import settings\n\n\ndef fee():\n    return settings.FEE * 2\n",
    "site/shop/tests.py": """
        from django.conf import settings
        from django.test import TestCase
        from .fees import fee

        class Setup(TestCase):
            def test_runner(self): self.assertEqual(settings.FEE, 2)

        class Fees(TestCase):
            def test_fee(self): self.assertEqual(fee(), 4)
    """,
}
DEARER = {"site/shop/fees.py": ("* 2", "* 3")}


def test_django_keeps_its_runner_and_is_proved_after_a_parallel_run(project):
    change(project, SITE, DEARER)
    result = probe("cd site && python manage.py test shop --parallel 2 --noinput 2>&1")
    failure = result.failure
    assert "unexplained_status" not in result.degraded
    assert failure["id"] == "shop.tests.Fees::test_fee"
    assert (answers(failure), culprits(failure)) == ((True, False), ["site/shop/fees.py:5"])
    wanted = "cd site && python manage.py test --noinput shop.tests.Fees.test_fee"
    assert (failure["command"], failed_in(shell(wanted).stderr)) == (wanted, ["test_fee"])


def test_a_script_that_takes_no_labels_is_printed_whole(project):
    change(project, SITE, DEARER)
    result = watched("cd site && python runtests.py 2>&1")
    assert result.triage["totals"]["passed"] == 1
    assert result.failure["command"] == "cd site && python runtests.py"


def test_old_subtests_that_fail_on_one_line_are_one_cause(project):
    test = """
        import unittest, names

        class Names(unittest.TestCase):
            def test_all(self):
                for name in ("ann", "bob"):
                    with self.subTest(name):
                        self.assertEqual(names.title(name), name.title())
    """
    base = {"names.py": "def title(name):\n    return name\n\n\nX = 1\n", "test_names.py": test}
    change(project, base, {"names.py": ("X = 1", "X = 2")})
    result = probe(f"{UNITTEST} 2>&1")
    assert [each["mine"] for each in result.failures] == [False, False]
    assert len(result.triage["report"]["causes"]) == 1
