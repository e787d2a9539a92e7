import random
import time
from datetime import date

MONDAY = date(2025, 6, 9)


def round_trip(low=0.001, high=0.008):
    time.sleep(random.uniform(low, high))


class FakeRelay:
    def __init__(self):
        self.sent = []

    def send(self, to, body):
        round_trip()
        if to.endswith(".invalid"):
            raise OSError("no such domain")
        self.sent.append((to, body))


class FakeSupplier:
    names = {"9780141439587": "Emma", "9780141439846": "Dracula"}

    def lookup(self, isbn):
        round_trip()
        return {"name": self.names[isbn]}
