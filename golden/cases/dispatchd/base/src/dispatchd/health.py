import asyncio


async def _answer(reader, writer):
    await reader.readline()
    writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
    writer.close()


async def serve(settings):
    return await asyncio.start_server(_answer, "127.0.0.1", settings.health_port)
