from fieldlog.pipeline import ingest


def test_stores_rows_in_time_order(drop, store):
    ingest([drop("a.csv", "ALP1,2024-03-15T07:00,2,1,0", "ALP1,2024-03-15T06:00,1,1,0")], store)
    assert [r.temp for r in store.readings("ALP1")] == [1, 2]


def test_counts_rejected_rows(drop, store):
    rows = ["ALP1,2024-03-15T06:00,1,98,0", "ALP1,2024-03-15T07:00,99,4,0", "ALP1,2024-03-15T08:00,3,6,0"]
    outcome = ingest([drop("a.csv", *rows)], store)
    assert (outcome.stored, outcome.rejected) == (2, 1)


def test_bad_file_does_not_stop_the_rest(drop, store):
    outcome = ingest([drop("a.csv", "ALP1,soon,1,1,0"), drop("b.csv", "BAY2,2024-03-15T06:00,9,1,0")], store)
    assert list(outcome.failed) == ["a.csv"]
    assert store.stations() == ["BAY2"]


def test_second_ingest_adds_nothing(drop, store):
    path = drop("a.csv", "ALP1,2024-03-15T06:00,1,1,0")
    ingest([path], store)
    ingest([path], store)
    assert len(store.readings("ALP1")) == 1


def test_resent_file_replaces_values(drop, store, cache):
    ingest([drop("a.csv", "ALP1,2024-03-15T06:00,7.1,1,0")], store, cache)
    ingest([drop("a.csv", "ALP1,2024-03-15T06:00,1.7,1,0")], store, cache)
    assert store.readings("ALP1")[0].temp == 1.7
