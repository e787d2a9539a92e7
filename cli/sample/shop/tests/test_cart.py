from shop.cart import Cart


def test_guest_cart():
    assert Cart().owner() == "guest"


def test_empty_summary():
    assert Cart().summary() == "guest: 0 items, 0 cents"


def test_summary_adds_prices():
    assert Cart(prices=[250, 100]).summary() == "guest: 2 items, 350 cents"


def test_member_cart():
    assert Cart({"name": "Ada"}).owner() == "Ada"
