def button_label(cart):
    return "Pay now" if cart.prices else "Keep shopping"


def price_label(cents):
    return f"${cents // 100}.{cents % 100}"
