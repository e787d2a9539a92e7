import pytest

from claimsdesk.errors import Invalid
from claimsdesk.receipts import Receipts


@pytest.fixture
def receipts(tmp_path):
    return Receipts(tmp_path)


def test_a_receipt_can_be_read_back(receipts):
    name = receipts.save(1, b"%PDF-1.4 taxi")
    assert receipts.read(1, name) == b"%PDF-1.4 taxi"


def test_other_files_are_refused(receipts):
    with pytest.raises(Invalid):
        receipts.save(1, b"hello")
