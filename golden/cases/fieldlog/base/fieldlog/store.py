import sqlite3
import threading

from .parser import Reading

SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS stations (id INTEGER PRIMARY KEY, code TEXT UNIQUE NOT NULL);
CREATE TABLE IF NOT EXISTS readings (
    station INTEGER NOT NULL REFERENCES stations, time TEXT NOT NULL, temp REAL, wind REAL, rain REAL,
    PRIMARY KEY (station, time)
);
"""


class Store:
    """One database. May be shared between threads."""

    def __init__(self, path):
        self.db = sqlite3.connect(path, check_same_thread=False)
        self.db.executescript(SCHEMA)
        self.lock = threading.RLock()

    def query(self, sql, *args):
        with self.lock, self.db:
            return self.db.execute(sql, args).fetchall()

    def station_id(self, code):
        self.query("INSERT OR IGNORE INTO stations (code) VALUES (?)", code)
        return self.query("SELECT id FROM stations WHERE code = ?", code)[0][0]

    def add(self, readings):
        ids = {code: self.station_id(code) for code in {r.station for r in readings}}
        with self.lock, self.db:
            self.db.executemany(
                "INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?, ?)",
                [(ids[r.station], *r[1:]) for r in readings],
            )

    def stations(self):
        """Every known station code, in no particular order."""
        return [code for code, in self.query("SELECT code FROM stations NOT INDEXED")]

    def readings(self, code):
        rows = self.query(
            "SELECT code, time, temp, wind, rain FROM readings JOIN stations ON id = station"
            " WHERE code = ? ORDER BY time", code)
        return [Reading(*row) for row in rows]

    def close(self):
        self.db.close()
