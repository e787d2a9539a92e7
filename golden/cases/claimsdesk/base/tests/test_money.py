from decimal import Decimal

import pytest

from claimsdesk.errors import Invalid
from claimsdesk.money import convert, format_amount, parse_amount, split


def test_parsing_amounts():
    assert parse_amount("12") == 1200
    assert parse_amount(" 7.5 ") == 750


def test_words_are_not_amounts():
    with pytest.raises(Invalid):
        parse_amount("twelve")


def test_formatting_groups_thousands():
    assert format_amount(123450) == "1,234.50 EUR"


def test_converting():
    assert convert(10000, Decimal("0.9215")) == 9215


def test_splitting_keeps_the_total():
    assert sum(split(1000, 3)) == 1000
