import csv
from collections import namedtuple
from datetime import timezone

from dateutil import parser as dates

from . import units

Reading = namedtuple("Reading", "station time temp wind rain")
MISSING = {"", "NA", "-9999"}


class BadFile(ValueError):
    pass


def number(cell):
    cell = cell.strip()
    return None if cell in MISSING else float(cell)


def timestamp(cell):
    moment = dates.isoparse(cell.strip())
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=timezone.utc)
    return moment.astimezone(timezone.utc).isoformat()


def parse(text):
    header = {"temp": "C", "wind": "m/s"}
    lines = text.splitlines()
    while lines and lines[0].startswith("#"):
        key, _, value = lines.pop(0)[1:].partition(":")
        header[key.strip()] = value.strip()
    readings = []
    for n, row in enumerate(csv.DictReader(lines, restval=""), 1):
        try:
            readings.append(Reading(
                row["station"].strip().upper(),
                timestamp(row["time"]),
                units.celsius(number(row["temp"]), header["temp"]),
                units.metres_per_second(number(row["wind"]), header["wind"]),
                number(row["rain"]),
            ))
        except (KeyError, ValueError) as exc:
            raise BadFile(f"row {n}: {exc}") from exc
    return readings
