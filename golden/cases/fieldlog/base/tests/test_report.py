from fieldlog.parser import Reading
from fieldlog.report import Day, daily, render


def at(time, temp=5.0, rain=0.0):
    return Reading("ALP1", time + ":00+00:00", temp, 1.0, rain)


def test_low_and_high():
    (day,) = daily([at("2024-01-20T03:00", 0.0), at("2024-01-20T09:00", 2.5), at("2024-01-20T14:00", 6.0)])
    assert (day.low, day.high) == (0.0, 6.0)


def test_rain_is_summed():
    assert daily([at("2024-01-20T03:00", rain=0.1), at("2024-01-20T04:00", rain=0.2)])[0].rain == 0.3


def test_days_follow_the_zone():
    assert daily([at("2024-01-20T23:30")], "Europe/Zurich")[0].date == "2024-01-21"


def test_render_without_temperatures():
    assert render([Day("2024-01-20", None, None, 1)]) == "2024-01-20 - - 1.0"
