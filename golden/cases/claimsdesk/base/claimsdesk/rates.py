import asyncio
import json
from decimal import Decimal

import requests


class RatesUnavailable(Exception):
    pass


class RatesClient:
    def __init__(self, url, timeout=5):
        self.url = url
        self.timeout = timeout
        self._known = {"EUR": Decimal(1)}

    def rate(self, currency):
        """Euros for one unit of the currency."""
        if currency not in self._known:
            self._known[currency] = self._fetch(currency)
        return self._known[currency]

    async def rates_for(self, currencies):
        """Each currency's rate, by currency."""
        lookups = [asyncio.to_thread(self.rate, currency) for currency in currencies]
        return dict(zip(currencies, await asyncio.gather(*lookups)))

    def _fetch(self, currency):
        response = requests.get(f"{self.url}/rates/{currency}", timeout=self.timeout)
        if response.status_code != 200:
            raise RatesUnavailable(f"{currency}: {response.status_code} {response.reason}")
        return json.loads(response.text, parse_float=Decimal)["rate"]
