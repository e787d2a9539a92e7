import asyncio

from dispatchd import storage
from dispatchd.models import Courier, Order


def test_snapshot_round_trip(tmp_path):
    path = tmp_path / "fleet.json"
    asyncio.run(storage.save_snapshot(path, [Courier("van-1", load=["A1"])]))
    assert storage.load_snapshot(path) == {"van-1": ["A1"]}


def test_manifest_rows():
    orders = [Order("A1", "Dock 2, Quay", "assigned", "van-1"), Order("A2", "Mill Lane")]
    assert storage.manifest(orders).splitlines()[1:] == ['A1,"Dock 2, Quay",van-1', "A2,Mill Lane,"]
