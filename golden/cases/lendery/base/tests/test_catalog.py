from lendery import catalog, members

from .support import FakeSupplier


def test_import_names_each_title(store):
    ids = catalog.import_isbns(store, ["9780141439587", "9780141439846"], FakeSupplier())
    assert catalog.get_title(store, ids["9780141439587"])["name"] == "Emma"
    assert catalog.get_title(store, ids["9780141439846"])["name"] == "Dracula"


def test_new_cards_validate():
    assert members.is_valid_card(members.new_card())


def test_mistyped_card_is_rejected():
    assert not members.is_valid_card("000000015")
