import sqlite3
import threading

SCHEMA = """
create table titles (id integer primary key, name text not null, copies integer not null);
create table members (id integer primary key, name text, email text, card text unique);
create table loans (id integer primary key, title_id integer, member_id integer,
                    due text, renewals integer default 0, returned text);
create table holds (id integer primary key, title_id integer, member_id integer,
                    state text default 'waiting');
"""


class Store:
    """One connection for all threads. Hold `lock` to make several statements one step."""

    def __init__(self, path=":memory:"):
        self.lock = threading.RLock()
        self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(SCHEMA)

    def write(self, sql, *args):
        with self.lock:
            return self._db.execute(sql, args).lastrowid

    def rows(self, sql, *args):
        with self.lock:
            return [dict(row) for row in self._db.execute(sql, args)]

    def row(self, sql, *args):
        return next(iter(self.rows(sql, *args)), None)

    def count(self, sql, *args):
        with self.lock:
            return self._db.execute(sql, args).fetchone()[0]
