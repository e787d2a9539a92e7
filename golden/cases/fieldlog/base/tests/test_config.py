from fieldlog.config import settings


def test_default_workers():
    assert settings().workers == 4
