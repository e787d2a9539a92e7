from shop.cart import Cart
from shop.labels import button_label, price_label


def test_button_label():
    assert button_label(Cart(prices=[100])) == "Checkout"


def test_button_label_of_empty_cart():
    assert button_label(Cart()) == "Keep shopping"


def test_price_label():
    assert price_label(1250) == "$12.50"


def test_price_label_pads_cents():
    assert price_label(1205) == "$12.05"
