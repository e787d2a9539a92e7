import pytest

from dispatchd import pricing


class TestFee:
    @pytest.mark.parametrize(
        "metres, zone, cents",
        [(1000, "suburb", 340), (1250, "suburb", 363), (3000, "centre", 650)],
        ids=["flat", "fractional", "busy"],
    )
    def test_tariff(self, metres, zone, cents):
        assert pricing.fee(metres, zone) == cents

    def test_airport_run(self):
        assert pricing.fee(5000, "airport") == 1050
