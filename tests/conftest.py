import os

import pytest
from github_server import GitHubServer
from gitlab_server import GitLabServer
from hypothesis import HealthCheck, settings
from model_server import KEY, ModelServer
from project import SHOP, Project
from toolchains import require

from whyred.plumbing.sanitise import conceal

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_OUTSIDE = ("WHYRED_", "ANTHROPIC_", "OPENAI_", "OPENROUTER_", "GITHUB_", "GITLAB_", "CI", "GIT_")


def pytest_itemcollected(item):
    if item.get_closest_marker("needs"):
        item.add_marker("slow")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        require(*mark.args)


@pytest.fixture(autouse=True)
def _alone(tmp_path, monkeypatch):
    """Each test runs in an empty folder, outside any CI, with no key and no proxy."""
    for name in list(os.environ):
        if name.startswith(_OUTSIDE) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path / "app")
    conceal([])


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "app")


@pytest.fixture
def shop(project):
    """A small Python project, on a branch off its green main."""
    project.commit("Open the shop", SHOP)
    project.git("switch", "-c", "feature")
    return project


@pytest.fixture
def server(monkeypatch):
    """A scripted stand-in for the model providers. No variable points at it yet."""
    monkeypatch.setattr("whyred.budget.dispatcher.BACKOFF", lambda _: 0)
    with ModelServer() as server:
        yield server


@pytest.fixture
def anthropic(server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    return server


@pytest.fixture
def openrouter(server, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    monkeypatch.setenv("OPENROUTER_BASE_URL", f"{server.url}/api/v1")
    monkeypatch.setenv("WHYRED_MODEL", "vendor/model")
    return server


@pytest.fixture
def hub(shop, tmp_path, monkeypatch):
    """The shop's repository on a stand-in for GitHub, with pull request 7 open for `feature`."""
    monkeypatch.setattr("whyred.forges.wire.BACKOFF", lambda _: 0)
    with GitHubServer(shop, tmp_path) as hub:
        yield hub


@pytest.fixture
def lab(shop, tmp_path, monkeypatch):
    """The shop's repository on a stand-in for GitLab, with a merge request open for `feature`."""
    monkeypatch.setattr("whyred.forges.wire.BACKOFF", lambda _: 0)
    with GitLabServer(shop, tmp_path) as lab:
        yield lab
