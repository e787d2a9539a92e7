from decimal import ROUND_HALF_UP, Decimal

BASE_CENTS = 250
PER_KM_CENTS = 90
SURGE = {"centre": Decimal("1.25"), "airport": Decimal("1.5")}


def set_surge(zone, factor):
    SURGE[zone] = Decimal(factor)


def fee(metres, zone):
    """The delivery fee in cents."""
    if metres < 0:
        raise ValueError("negative distance")
    cents = (BASE_CENTS + Decimal(metres) / 1000 * PER_KM_CENTS) * SURGE.get(zone, 1)
    return int(cents.quantize(Decimal(1), ROUND_HALF_UP))
