"""An HTTP server on loopback, which subclasses give a service's shape."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    trickle: bool = False  # whitespace, for ever
    drop: bool = False  # the connection, without an answer
    content_type: str = ""


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: object


class Loopback:
    def __init__(self):
        self.requests = []
        self.most_at_once = self._at_once = 0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        serve = self._serve

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):
                    serve(self)

            do_HEAD = do_POST = do_PUT = do_PATCH = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, request):
        raise NotImplementedError

    def _serve(self, handler):
        data = handler.rfile.read(int(handler.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in handler.headers.items()}
        request = Request(
            handler.command, handler.path, headers, json.loads(data) if data else None
        )
        with self._lock:
            self.requests.append(request)
            response = self.respond(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        self._closed.wait(response.delay)
        with self._lock:
            self._at_once -= 1
        if response.drop:
            return
        is_text = isinstance(response.body, str)
        handler.send_response(response.status)
        usual = "text/html" if is_text else "application/json"
        handler.send_header("content-type", response.content_type or usual)
        for name, value in response.headers.items():
            handler.send_header(name, value)
        handler.end_headers()
        while response.trickle and not self._closed.wait(0.05):
            handler.wfile.write(b" ")
        body = response.body
        if not isinstance(body, bytes):
            body = (body if is_text else json.dumps(body)).encode()
        handler.wfile.write(b"" if request.method == "HEAD" else body)
