from lendery import exports, loans

from .support import MONDAY


def test_export_lists_open_loans(store, book, reader, tmp_path):
    loans.check_out(store, book, reader, MONDAY)
    path = exports.export_loans(store, tmp_path / "loans.csv")
    assert path.read_text().splitlines() == ["loan,title,due", "1,1,2025-06-30"]


def test_export_leaves_one_file(store, tmp_path):
    exports.export_loans(store, tmp_path / "loans.csv")
    assert [p.name for p in tmp_path.iterdir()] == ["loans.csv"]
