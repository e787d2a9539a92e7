"""A PostgreSQL server of the test's own, from Debian's package, on a free port of loopback."""

import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace


@contextmanager
def running_server():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)

        def run(program, *words):
            command = [programs / program, "-D", "data", *words]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "--username=shop")
        run("pg_ctl", "start", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k '' -F")
        try:
            client = ["psql", "-qAt", f"postgresql://shop@127.0.0.1:{port}/postgres", "-c"]
            yield SimpleNamespace(port=port, client=client)
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
