"""`.whyred.toml` as editors save it."""

from unicodedata import normalize

import pytest

from whyred.history.known_issues.parsing import Broken, parse
from whyred.history.known_issues.register import Register
from whyred.schemas import run

ENTRY = '[[known]]\ntest = "{}"\nlink = "https://example.com/1"\nuntil = 2099-01-01  # René\n'


def is_excused(name, file):
    failed = run.TestResult(f"a.py::{name}", "a.py", (name,), run.Status.FAILED)
    return bool(Register(parse(file)).covering(failed))


@pytest.mark.parametrize(("in_file", "in_report"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_an_accent_matches_however_it_is_composed(in_file, in_report):
    file = normalize(in_file, ENTRY.format("größe")).encode()
    assert is_excused(normalize(in_report, "test_größe"), file)


def test_a_name_in_a_windows_code_page_is_refused_with_its_cause():
    with pytest.raises(Broken, match="line 2: save the file as UTF-8"):
        parse(ENTRY.format("größe").encode("cp1252"))


def test_a_comment_in_a_windows_code_page_does_no_harm():
    assert is_excused("test_size", ENTRY.format("size").encode("cp1252"))


def test_an_entry_can_name_a_test_whose_report_had_a_stray_byte():
    assert is_excused("test_gr�e", ENTRY.format("gr�e").encode())
