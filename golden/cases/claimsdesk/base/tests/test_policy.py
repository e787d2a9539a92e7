from datetime import UTC, datetime

import pytest

from claimsdesk import policy
from claimsdesk.errors import Invalid


def test_an_expensive_dinner_is_refused():
    with pytest.raises(Invalid):
        policy.check("meals", 7500)


def test_a_coffee_needs_no_receipt():
    assert not policy.needs_receipt(380)


def test_a_taxi_ride_needs_a_receipt():
    assert policy.needs_receipt(3200)


def test_mileage_for_a_day_trip():
    assert policy.mileage(120) == 3600


def test_late_on_the_last_day_is_booked_to_the_next_month():
    assert policy.booking_month(datetime(2025, 3, 31, 22, 30, tzinfo=UTC)) == "2025-04"
