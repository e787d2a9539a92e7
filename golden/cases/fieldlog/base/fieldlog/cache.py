import hashlib
import json
import os
import tempfile
from pathlib import Path

from . import parser


class ParseCache:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def entry(self, path):
        return self.root / (hashlib.sha256(path.read_bytes()).hexdigest() + ".json")

    def load(self, path):
        entry = self.entry(path)
        if entry.exists():
            return [parser.Reading(*row) for row in json.loads(entry.read_text())]
        readings = parser.parse(path.read_text())
        self.save(entry, readings)
        return readings

    def save(self, entry, readings):
        fd, scratch = tempfile.mkstemp(dir=self.root)
        with os.fdopen(fd, "w") as out:
            json.dump(readings, out)
        os.replace(scratch, entry)
