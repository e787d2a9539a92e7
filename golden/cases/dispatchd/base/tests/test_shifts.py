from datetime import datetime, time

from dispatchd.shifts import Shift

at = datetime.fromisoformat


class TestShift:
    def test_uses_depot_time(self):
        assert Shift(time(9), time(17), "Europe/Berlin").covers(at("2024-07-01T07:30Z"))

    def test_end_is_exclusive(self):
        assert not Shift(time(9), time(17), "Europe/Berlin").covers(at("2024-01-08T16:00Z"))

    def test_night_rota(self):
        shift = Shift(time(22), time(6), "Europe/Lisbon")
        assert shift.covers(at("2024-01-08T23:00Z"))
        assert shift.covers(at("2024-01-09T02:00Z"))
