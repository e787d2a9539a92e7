import asyncio
from decimal import Decimal

import pytest

from claimsdesk.rates import RatesClient, RatesUnavailable


def test_fetching_the_dollar(rates_service):
    assert RatesClient(rates_service.url).rate("USD") == Decimal("0.9215")


def test_a_rate_is_fetched_once(rates_service):
    rates = RatesClient(rates_service.url)
    rates.rate("GBP")
    rates.rate("GBP")
    assert rates_service.asked == ["GBP"]


def test_an_unknown_currency(rates_service):
    with pytest.raises(RatesUnavailable):
        RatesClient(rates_service.url).rate("XXX")


def test_rates_for_a_trip(rates_service):
    found = asyncio.run(RatesClient(rates_service.url).rates_for(["GBP", "CHF"]))
    assert {name: f"{rate:.2f}" for name, rate in found.items()} == {"GBP": "1.17", "CHF": "1.06"}
