import csv
import io

COLUMNS = ["id", "owner", "category", "amount", "state"]


def to_csv(claims):
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    for claim in claims:
        amount = "%d.%02d" % divmod(claim["cents"], 100)
        writer.writerow([claim["id"], claim["owner"], claim["category"], amount, claim["state"]])
    return out.getvalue()


def totals(claims):
    """Cents by category."""
    sums = {}
    for claim in claims:
        sums[claim["category"]] = sums.get(claim["category"], 0) + claim["cents"]
    return sums
