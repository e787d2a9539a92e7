"""Just enough HTTP/1.1 to post a webhook."""

import asyncio
from urllib.parse import urlsplit

import h11


async def post(url, body, headers):
    parts = urlsplit(url)
    secure = parts.scheme == "https"
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    reader, writer = await asyncio.open_connection(
        parts.hostname, parts.port or (443 if secure else 80), ssl=secure or None
    )
    try:
        conn = h11.Connection(h11.CLIENT)
        fields = [("Host", parts.netloc), ("Content-Length", str(len(body))), *headers.items()]
        request = h11.Request(method="POST", target=target, headers=fields)
        writer.write(conn.send(request) + conn.send(h11.Data(data=body)))
        while True:
            event = conn.next_event()
            if event is h11.NEED_DATA:
                conn.receive_data(await reader.read(4096))
            elif isinstance(event, h11.Response):
                return event.status_code
    finally:
        writer.close()
