import queue

from fieldlog.watch import Watcher


def test_scan_hands_over_once(drop):
    got = []
    watcher = Watcher(drop.inbox, got.append)
    path = drop("a.csv")
    drop("notes.txt")
    watcher.scan()
    watcher.scan()
    assert got == [path]


def test_background_pickup(drop):
    got = queue.Queue()
    with Watcher(drop.inbox, got.put, interval=0.01):
        path = drop("a.csv")
        assert got.get(timeout=5) == path
