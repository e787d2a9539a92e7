from unittest import mock


def test_second_load_skips_the_parser(drop, cache):
    path = drop("a.csv", "ALP1,2024-03-15T06:00,1,1,0")
    first = cache.load(path)
    with mock.patch("fieldlog.parser.parse") as parse:
        assert cache.load(path) == first
    parse.assert_not_called()


def test_leaves_one_entry(drop, cache):
    cache.load(drop("a.csv", "ALP1,2024-03-15T06:00,1,1,0"))
    assert [p.suffix for p in cache.root.iterdir()] == [".json"]
