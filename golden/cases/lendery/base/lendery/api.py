"""The JSON API, as a WSGI application."""
import json
import re
from datetime import date
from http import HTTPStatus

from . import catalog, loans
from .errors import NotFound, Refused

STATUS = {NotFound: 404, Refused: 409, KeyError: 400, json.JSONDecodeError: 400}


class Api:
    def __init__(self, store, today=date.today):
        self.store = store
        self.today = today

    def route(self, method, path, body):
        if method == "GET" and (match := re.fullmatch(r"/titles/(\d+)", path)):
            title = catalog.get_title(self.store, int(match[1]))
            return 200, {**title, "available": catalog.available(self.store, title["id"])}
        if method == "POST" and path == "/loans":
            data = json.loads(body)
            return 201, loans.check_out(self.store, data["title"], data["member"], self.today())
        raise NotFound(path)

    def __call__(self, environ, start_response):
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
        try:
            status, payload = self.route(environ["REQUEST_METHOD"], environ["PATH_INFO"], body)
        except Exception as error:
            status = STATUS.get(type(error), 500)
            payload = {"error": str(error) if status < 500 else "internal error"}
        start_response(f"{status} {HTTPStatus(status).phrase}", [("Content-Type", "application/json")])
        return [json.dumps(payload).encode()]
