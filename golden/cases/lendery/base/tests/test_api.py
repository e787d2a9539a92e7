import io
import json

import pytest

from lendery.api import Api

from .support import MONDAY


@pytest.fixture
def call(store):
    app = Api(store, today=lambda: MONDAY)

    def request(method, path, data=None):
        body = json.dumps(data).encode()
        environ = {"REQUEST_METHOD": method, "PATH_INFO": path,
                   "CONTENT_LENGTH": len(body), "wsgi.input": io.BytesIO(body)}
        seen = []
        chunks = app(environ, lambda status, headers: seen.append(status))
        return int(seen[0][:3]), json.loads(b"".join(chunks))

    return request


def test_title_shows_copies_on_the_shelf(call, book):
    assert call("GET", f"/titles/{book}")[1]["available"] == 1


def test_unknown_title(call):
    status, body = call("GET", "/titles/99")
    assert status == 404
    assert "no title" in body["error"]


def test_borrowing_a_title_that_is_out(call, book, reader, other):
    assert call("POST", "/loans", {"title": book, "member": reader})[0] == 201
    assert call("POST", "/loans", {"title": book, "member": other})[0] == 409


def test_incomplete_request(call, book):
    assert call("POST", "/loans", {"title": book})[0] == 400
