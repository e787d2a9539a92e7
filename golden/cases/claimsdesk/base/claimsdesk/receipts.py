import hashlib
import os
import uuid
from pathlib import Path

from .errors import Invalid

KINDS = {b"%PDF-": "pdf", b"\x89PNG": "png", b"\xff\xd8\xff": "jpg"}


def kind_of(data):
    for magic, kind in KINDS.items():
        if data.startswith(magic):
            return kind
    raise Invalid(f"not a PDF, PNG or JPEG (starts with {data[:32]!r})")


class Receipts:
    def __init__(self, root):
        self.root = Path(root)

    def save(self, claim_id, data):
        name = f"{hashlib.sha256(data).hexdigest()[:12]}.{kind_of(data)}"
        folder = self.root / str(claim_id)
        folder.mkdir(parents=True, exist_ok=True)
        partial = self.root / f"{uuid.uuid4().hex}.part"
        partial.write_bytes(data)
        os.replace(partial, folder / name)
        return name

    def read(self, claim_id, name):
        return (self.root / str(claim_id) / name).read_bytes()

    def names(self, claim_id):
        """Sorted by name."""
        return sorted(path.name for path in (self.root / str(claim_id)).glob("*"))
