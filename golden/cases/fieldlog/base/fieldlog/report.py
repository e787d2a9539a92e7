from collections import defaultdict, namedtuple
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

Day = namedtuple("Day", "date low high rain")


def daily(readings, zone=None):
    tz = ZoneInfo(zone) if zone else timezone.utc
    groups = defaultdict(list)
    for r in readings:
        groups[datetime.fromisoformat(r.time).astimezone(tz).date().isoformat()].append(r)
    days = []
    for date, group in sorted(groups.items()):
        temps = [r.temp for r in group if r.temp is not None]
        rain = round(sum(r.rain or 0 for r in group), 1)
        days.append(Day(date, min(temps, default=None), max(temps, default=None), rain))
    return days


def render(days):
    def cell(value):
        return "-" if value is None else f"{value:.1f}"

    return "\n".join(f"{d.date} {cell(d.low)} {cell(d.high)} {cell(d.rain)}" for d in days)
