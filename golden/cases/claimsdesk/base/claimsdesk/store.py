import sqlite3
import threading

SCHEMA = """
CREATE TABLE IF NOT EXISTS claims (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    category TEXT NOT NULL,
    cents INTEGER NOT NULL,
    note TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT 'draft',
    decided_by TEXT
);
"""


class Store:
    """One connection, shared between threads. Each call is a transaction of its own."""

    def __init__(self, path=":memory:"):
        self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self._db.row_factory = sqlite3.Row
        self._lock = threading.Lock()
        self._db.executescript(SCHEMA)

    def query(self, sql, *args):
        with self._lock:
            return [dict(row) for row in self._db.execute(sql, args)]

    def insert(self, sql, *args):
        with self._lock:
            return self._db.execute(sql, args).lastrowid

    def update(self, sql, *args):
        """How many rows were changed."""
        with self._lock:
            return self._db.execute(sql, args).rowcount

    def close(self):
        self._db.close()
