import re
from decimal import ROUND_HALF_EVEN, Decimal

from .errors import Invalid

AMOUNT = re.compile(r"\d+(\.\d{1,2})?")


def parse_amount(text):
    """'18.40' -> 1840"""
    text = text.strip()
    if not AMOUNT.fullmatch(text):
        raise Invalid(f"not an amount: {text!r}")
    return int(Decimal(text) * 100)


def format_amount(cents, currency="EUR"):
    return f"{Decimal(cents) / 100:,.2f} {currency}"


def convert(cents, rate):
    return int((cents * rate).quantize(Decimal(1), ROUND_HALF_EVEN))


def split(cents, ways):
    share, left = divmod(cents, ways)
    return [share + (index < left) for index in range(ways)]
