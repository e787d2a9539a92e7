import pytest

from lendery import catalog, members
from lendery.outbox import Outbox
from lendery.store import Store

from .support import FakeRelay


@pytest.fixture
def store():
    return Store()


@pytest.fixture
def book(store):
    return catalog.add_title(store, "Emma")


@pytest.fixture
def reader(store):
    return members.enrol(store, "Reader One", "one@example.org")


@pytest.fixture
def other(store):
    return members.enrol(store, "Reader Two", "two@example.org")


@pytest.fixture
def relay():
    return FakeRelay()


@pytest.fixture
def outbox(relay):
    box = Outbox(relay)
    yield box
    box.close()
