from zoneinfo import ZoneInfo

from .errors import Invalid
from .money import format_amount

LIMITS = {"meals": 6_000, "lodging": 22_000, "travel": 150_000, "equipment": 250_000}
RECEIPT_ABOVE = 2_500
CENTS_PER_KM = 30
OFFICE_ZONE = "Europe/Berlin"


def check(category, cents):
    if category not in LIMITS:
        raise Invalid(f"unknown category: {category}")
    if cents > LIMITS[category]:
        raise Invalid(f"{category} is limited to {format_amount(LIMITS[category])}")


def needs_receipt(cents):
    return cents > RECEIPT_ABOVE


def mileage(km):
    return km * CENTS_PER_KM


def booking_month(filed_at):
    return filed_at.astimezone(ZoneInfo(OFFICE_ZONE)).strftime("%Y-%m")
