"""`make test-live`: a real, tiny model behind llama.cpp. It proves the plumbing, not accuracy."""

import socket
import subprocess
import time

import httpx
import pytest
from project import ROOT, whyred

LIVE = ROOT / ".live"


@pytest.fixture(scope="module")
def llama():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        LIVE / "llama/bin/llama-server",
        "-m",
        LIVE / "model.gguf",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    command += [
        "-c",
        "16384",
        "-np",
        "1",
        "--offline",
        "--no-webui",
        "--temp",
        "0",
        "--api-key",
        "local",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_up(f"http://127.0.0.1:{port}/health"):
                assert server.poll() is None
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def broken(shop, llama, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "local")
    monkeypatch.setenv("OPENAI_BASE_URL", llama)
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    return shop


def test_a_real_model_gives_a_verdict_that_fits_the_schema(broken):
    result = whyred("run", broken.pytest(), "--model", "smollm2", "--price", "0,0", "--all-owners")
    print(result.report)
    assert result.failure["verdict"]["classifier"] == "smollm2"
    assert result.triage["usage"]["input_tokens"] > 500


def test_real_models_give_a_pack_that_fits_the_schema(broken):
    """One model under two names: this shows that a pack is made, and nothing about agreement."""
    limits = ("--timeout", "900", "--deadline", "1800", "--price", "0,0")
    result = whyred("review", "--models", "smollm2-a,smollm2-b", "--no-tools", "--strict", *limits)
    print(result.stdout, result.stderr, result.pack)
    assert result.pack["stats"]["models_succeeded"] == 2
