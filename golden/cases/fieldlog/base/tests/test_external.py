import lzma
import subprocess

import pytest

from fieldlog.external import archive, run_hook


def test_hook_status():
    assert run_hook(["sh", "-c", "exit 3"]).status == 3


def test_hook_is_stopped():
    with pytest.raises(subprocess.TimeoutExpired):
        run_hook(["sleep", "5"], timeout=0.02)


def test_archive_round_trip(drop, tmp_path):
    path = drop("a.csv", "ALP1,2024-03-15T06:00,1,1,0")
    before = path.read_bytes()
    target = archive(path, tmp_path / "done")
    assert lzma.decompress(target.read_bytes()) == before
    assert not path.exists()
