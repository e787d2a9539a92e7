"""What a confined process can and can't touch. Every file and server here is the test's own."""

import socket
from pathlib import Path

import psutil
import pytest
from confining import Confined

from whyred.sandbox.allowances import Allowances
from whyred.sandbox.limits import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def confined(tmp_path):
    return Confined(tmp_path)


@pytest.fixture
def listening():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def state_of(folder):
    return {
        each: (each.read_bytes(), each.stat()[:6], each.stat().st_mtime_ns)
        for each in folder.iterdir()
    }


@pytest.mark.parametrize(
    "harm",
    [
        "file.write_text('changed')",
        "open(file, 'a').write('more')",
        "file.unlink()",
        "file.rename('taken')",
        "os.truncate(file, 0)",
        "file.chmod(0o600)",
        "os.utime(file, (1, 1))",
        "os.fchmod(os.open(file, os.O_RDONLY), 0o600)",
        "(OUTSIDE / 'new').touch()",
        "(OUTSIDE / 'new').mkdir()",
        "(OUTSIDE / 'new').symlink_to('kept')",
        "os.link(file, 'twin'); open('twin', 'w').write('changed')",
        "subprocess.run(['sh', '-c', f'echo changed >{file}'], check=True)",
    ],
)
def test_nothing_outside_its_own_folder_can_be_changed(confined, harm):
    (confined.outside / "kept").write_text("as it was")
    before = state_of(confined.outside)
    confined.run(f"file = OUTSIDE / 'kept'\n{harm}")
    assert (confined.status, state_of(confined.outside)) == (1, before)


def test_a_refused_write_is_recorded_and_an_allowed_one_is_made(confined):
    script = "(OUTSIDE / 'data').write_text('x')"
    assert "PermissionError" in confined.run(script)
    assert confined.refused == [("write", str(confined.outside / "data"))]
    confined.run(script, paths=(str(confined.outside),))
    assert (confined.outside / "data").read_text() == "x"


def test_allowing_a_file_leaves_its_neighbours_closed(confined):
    confined.run(
        "(OUTSIDE / 'one').touch(); (OUTSIDE / 'two').touch()",
        paths=(str(confined.outside / "one"),),
    )
    assert [each.name for each in confined.outside.iterdir()] == ["one"]


def test_a_write_through_a_link_goes_to_a_private_copy(confined):
    (confined.outside / "settings").write_text("old\n")
    (confined.own / "link").symlink_to(confined.outside)
    said = confined.run(
        "open('link/settings', 'a').write('new'); print(open('link/settings').read())"
    )
    assert (said, (confined.outside / "settings").read_text()) == ("old\nnew\n", "old\n")


def test_the_checkouts_source_is_closed_by_any_name_and_its_packages_are_open(confined):
    (packages := confined.checkout / "venv").mkdir()
    (packages / "lib.py").write_text("installed")
    (confined.checkout / "app.py").write_text("the change")
    (confined.outside / "alias").symlink_to(confined.checkout)
    said = confined.run(
        "print((CHECKOUT / 'venv/lib.py').read_text()); print((OUTSIDE / 'alias/app.py').read_text())",
        installed=(str(packages),),
        paths=(str(confined.checkout.parent),),
    )
    assert (said.startswith("installed\n"), "the change" in said) == (True, False)
    assert confined.refused == [("read", str(confined.checkout / "app.py"))]


def test_a_server_that_was_there_before_is_out_of_reach_until_it_is_allowed(confined, listening):
    port = listening.getsockname()[1]
    script = f"socket.create_connection(('127.0.0.1', {port}))"
    assert "ConnectionRefusedError" in confined.run(script)
    assert confined.refused == [("connect", f"localhost:{port}")]
    with pytest.raises(BlockingIOError):
        listening.accept()
    confined.run(script, servers=(Server("127.0.0.1", port),))
    listening.accept()[0].close()
    assert (confined.status, confined.refused) == (0, [])


def test_no_datagram_reaches_a_server_that_was_there_before(confined):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.setblocking(False)
        confined.run(f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {server.getsockname()})")
        with pytest.raises(BlockingIOError):
            server.recv(1)
    assert confined.status == 1


def test_a_unix_socket_is_a_server_too(confined, monkeypatch):
    monkeypatch.chdir(confined.outside)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("s")
        server.listen()
        said = confined.run("os.chdir(OUTSIDE); socket.socket(socket.AF_UNIX).connect('s')")
    assert "ConnectionRefusedError" in said
    assert confined.refused == [("connect", str(confined.outside / "s"))]


def test_it_reaches_its_own_servers_and_uses_processes_and_terminals(confined):
    said = confined.run("""
        import multiprocessing, pty
        server = socket.create_server(('127.0.0.1', 0))
        local = socket.create_server('s', family=socket.AF_UNIX)  # Its full path may be too long.
        def call():
            socket.create_connection(server.getsockname()).close()
            socket.socket(socket.AF_UNIX).connect('s')
        with multiprocessing.get_context('fork').Pool(1) as pool:
            pool.apply(call)
        print(server.accept()[1][0], os.isatty(pty.openpty()[1]))
    """)
    assert (said, confined.refused) == ("127.0.0.1 True\n", [])


def test_a_process_that_leaves_its_session_still_ends_with_the_run(confined):
    said = confined.run(
        "print(subprocess.Popen(['sleep', '99'], start_new_session=True, env={}).pid)"
    )
    assert not psutil.pid_exists(int(said))


def test_it_can_signal_no_process_but_its_own(confined):
    with psutil.Popen(["sleep", "99"]) as bystander:
        said = confined.run(f"""
            own = subprocess.Popen(['sleep', '99']); own.kill(); print(own.wait(), flush=True)
            os.kill({bystander.pid}, 9)
        """)
        is_alive = bystander.poll() is None
        bystander.kill()
    assert (said.startswith("-9\n"), "PermissionError" in said, is_alive) == (True, True, True)


def test_an_allowance_is_a_path_or_a_server_or_everything():
    parsed = Allowances.parse(["data", "db.internal:5432", "[::1]:80", "all"])
    assert parsed == Allowances(
        (str(Path("data").resolve()),), (("db.internal", 5432), ("::1", 80)), True
    )


@pytest.mark.parametrize("value", ["5432", ":5432", "postgres://localhost:5432/app"])
def test_a_server_in_another_form_is_refused_with_the_right_one(value):
    with pytest.raises(ValueError, match="HOST:PORT"):
        Allowances.parse([value])
