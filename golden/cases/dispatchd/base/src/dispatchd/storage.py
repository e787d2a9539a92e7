import asyncio
import csv
import io
import json
import os
import uuid


def _write(path, text):
    scratch = path.with_name(f"{path.name}.{uuid.uuid4().hex}.part")
    with open(scratch, "w", encoding="utf-8") as out:
        out.write(text)
        out.flush()
        os.fsync(out.fileno())
    os.replace(scratch, path)


async def save_snapshot(path, couriers):
    await asyncio.to_thread(_write, path, json.dumps({c.name: c.load for c in couriers}))


def load_snapshot(path):
    return json.loads(path.read_text(encoding="utf-8"))


def manifest(orders):
    out = io.StringIO()
    rows = csv.writer(out, lineterminator="\n")
    rows.writerow(["ref", "address", "courier"])
    for order in orders:
        rows.writerow([order.ref, order.address, order.courier or ""])
    return out.getvalue()
