from fieldlog.cli import main


def test_ingest_then_report(drop, tmp_path, capsys):
    db = str(tmp_path / "obs.db")
    assert main(["--db", db, "ingest", str(drop("a.csv", "ALP1,2024-03-15T06:00,1.5,1,2"))]) == 0
    assert main(["--db", db, "report", "alp1"]) == 0
    assert capsys.readouterr().out == "stored 1, rejected 0\n2024-03-15 1.5 1.5 2.0\n"
