import pytest

from fieldlog.cache import ParseCache
from fieldlog.store import Store


@pytest.fixture
def store():
    store = Store(":memory:")
    yield store
    store.close()


@pytest.fixture
def cache(tmp_path):
    return ParseCache(tmp_path / "cache")


@pytest.fixture
def drop(tmp_path):
    """Writes a station file into the inbox."""
    inbox = tmp_path / "inbox"
    inbox.mkdir()

    def write(name, *rows):
        scratch = tmp_path / "upload"
        scratch.write_text("\n".join(["station,time,temp,wind,rain", *rows]) + "\n")
        return scratch.rename(inbox / name)

    write.inbox = inbox
    return write
