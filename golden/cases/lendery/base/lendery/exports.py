import csv
import os


def open_loans(store):
    for row in store.rows("select * from loans where returned is null order by id"):
        yield row["id"], row["title_id"], row["due"]


def write_csv(path, header, rows):
    partial = path.with_name(path.name + ".part")
    with open(partial, "w", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(header)
        writer.writerows(rows)
        out.flush()
        os.fsync(out.fileno())
    os.replace(partial, path)
    return path


def export_loans(store, path):
    return write_csv(path, ["loan", "title", "due"], open_loans(store))
