LIMITS = {"temp": (-90, 60), "wind": (0, 115), "rain": (0, 400)}


def problems(reading):
    """The names of the fields that are out of range."""
    found = []
    for field, (low, high) in LIMITS.items():
        value = getattr(reading, field)
        if value is not None and not low <= value <= high:
            found.append(field)
    return found
