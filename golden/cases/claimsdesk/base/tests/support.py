import random
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ANA, BEN, CHO = "ana@example.com", "ben@example.com", "cho@example.com"


def submitted(desk, owner=ANA, category="meals", cents=1840):
    claim_id = desk.create(owner, category, cents)
    desk.submit(claim_id, owner)
    return claim_id


def approved(desk, owner=ANA, category="meals", cents=1840):
    claim_id = submitted(desk, owner, category, cents)
    desk.approve(claim_id, "lead@example.com")
    return claim_id


def eventually(check, timeout=5):
    deadline = time.monotonic() + timeout
    while not (value := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
    return value


class FakeBank:
    def __init__(self):
        self.transfers = []

    def transfer(self, payee, cents):
        time.sleep(random.uniform(0.002, 0.02))
        self.transfers.append((payee, cents))
        return f"TX-{payee.split('@')[0]}-{cents}"


class RatesHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        currency = self.path.rsplit("/", 1)[-1]
        self.server.asked.append(currency)
        rate = self.server.rates.get(currency)
        body = f'{{"currency": "{currency}", "rate": {rate}}}'.encode() if rate else b"{}"
        self.send_response(200 if rate else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class RatesService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), RatesHandler)
        self.rates = {"USD": "0.9215", "GBP": "1.1730", "CHF": "1.0625"}
        self.asked = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
