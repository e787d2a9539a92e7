from claimsdesk.export import to_csv, totals

from .support import ANA, BEN, approved


def test_csv_has_a_row_per_claim(desk):
    approved(desk)
    assert to_csv(desk.listing()).splitlines() == [
        "id,owner,category,amount,state",
        "1,ana@example.com,meals,18.40,approved",
    ]


def test_totals_by_category(desk):
    desk.create(ANA, "meals", 1000)
    desk.create(BEN, "meals", 250)
    desk.create(BEN, "travel", 8900)
    assert totals(desk.listing()) == {"meals": 1250, "travel": 8900}
