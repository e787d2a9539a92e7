TEMP = {"C": lambda v: v, "F": lambda v: (v - 32) * 5 / 9}
WIND = {"m/s": 1.0, "kt": 0.514444, "km/h": 1 / 3.6}


def celsius(value, unit):
    return None if value is None else round(TEMP[unit](value), 2)


def metres_per_second(value, unit):
    return None if value is None else round(value * WIND[unit], 2)
