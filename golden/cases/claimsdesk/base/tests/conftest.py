import pytest

from claimsdesk.api import create_app
from claimsdesk.claims import Desk
from claimsdesk.store import Store
from claimsdesk.worker import Worker

from .support import FakeBank, RatesService


@pytest.fixture
def desk():
    return Desk(Store())


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.stop()


@pytest.fixture
def client(desk, worker):
    return create_app(desk, worker).test_client()


@pytest.fixture
def bank():
    return FakeBank()


@pytest.fixture
def rates_service():
    service = RatesService()
    yield service
    service.shutdown()
    service.server_close()
