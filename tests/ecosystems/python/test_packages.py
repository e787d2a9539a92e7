"""Earlier versions of a Python environment's packages, from indexes on loopback."""

import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from registries import PythonIndex, bare_environment, installation, moved

from whyred.ecosystems.fetching import CannotFetch
from whyred.ecosystems.packages import Usage
from whyred.ecosystems.python.packages import manifests
from whyred.ecosystems.python.packages.installation import SitePackages

pytestmark = pytest.mark.slow

UV = Path(sys.executable).with_name("uv")
JUNE = datetime(2020, 6, 1, tzinfo=UTC)


@pytest.fixture
def index():
    with PythonIndex() as index:
        index.release("core", "1.0")
        index.release("core", "1.5", "2020-09-01")
        index.release("core", "2.0", "2021-01-01")
        index.release("relic", "1.0")
        index.release("web", "1.0", needs=["core<2", "relic"])
        index.release("web", "2.0", "2021-01-01", needs=["core"])
        index.release("plugin", "1.0")
        yield index


@pytest.fixture
def site(index, tmp_path):
    """Installs packages with uv, and finds them again as a project with these files would."""
    venv, root = tmp_path / "venv", tmp_path / "app"

    def make(installed, base, head=None, *, is_offline=False, **variables):
        environment = bare_environment(tmp_path, UV_DEFAULT_INDEX=index.url, **variables)
        install = ["pip", "install", "-p", venv, *installed.split()]
        for words in (["venv", "-p", sys.executable, venv], install):
            subprocess.run([UV, "-q", *words], env=environment, check=True)
        index.requests.clear()
        usage, base = Usage(prefix=str(venv)), {"app.py": "", **base}
        return installation(
            SitePackages, root, environment, usage, base, head or {}, is_offline=is_offline
        )

    return make


def locked(source, **versions):
    return "".join(
        f'[[package]]\nname = "{name}"\nversion = "{version}"\n{source}\n'
        for name, version in versions.items()
    )


def test_a_bump_takes_the_indirect_packages_back_with_it(site):
    found = site("web", {"requirements.txt": "web==1.0\n"}, {"requirements.txt": "web==2.0\n"})
    swaps = moved(earlier := found.at_base())
    assert swaps == {"web": ("1.0", "2.0"), "core": ("1.5", "2.0"), "relic": ("1.0", "")}
    web = next(each for each in earlier.swaps if each.name == "web")
    assert found.brought_along(web) == {"core", "relic"}


@pytest.mark.parametrize(
    ("lock", "source"),
    [
        ("uv.lock", 'source = {{ registry = "{}" }}'),
        ("poetry.lock", '[package.source]\ntype = "legacy"\nurl = "{}"'),
        ("pdm.lock", ""),
    ],
)
def test_a_lock_file_gives_the_version_of_an_indirect_package(site, index, lock, source):
    source, project = source.format(index.url), '[project]\ndependencies = ["web"]\n'
    base = {"pyproject.toml": project, lock: locked(source, web="2.0", core="1.0", other="1")}
    found = site("web", base, {lock: locked(source, web="2.0", core="2.0", other="2")})
    assert moved(found.at_base()) == {"core": ("1.0", "2.0")}
    assert found.restores(lock)
    assert not index.was_asked_for("other")


def test_an_added_package_is_absent_at_the_base_and_a_removed_one_is_there(site):
    base, head = ({"requirements.txt": f"core\n{each}\n"} for each in ("relic", "plugin"))
    found = site("core plugin", base, head)
    assert moved(found.at_base()) == {"plugin": ("", "1.0"), "relic": ("1.0", "")}


def test_a_new_upper_bound_is_undone_too(site):
    found = site("core<2", {"requirements.txt": "core\n"}, {"requirements.txt": "core<2\n"})
    assert moved(found.at_base()) == {"core": ("2.0", "1.5")}


def test_drift_goes_back_to_the_releases_of_that_day(site):
    uncommitted = {"uv.lock": locked("", web="2.0", core="2.0")}
    found = site("web", {"setup.py": "setup(install_requires=['web>=1'])"}, uncommitted)
    swaps = moved(earlier := found.at_time(JUNE))
    assert swaps == {"web": ("1.0", "2.0"), "core": ("1.0", "2.0"), "relic": ("1.0", "")}
    core = next(each for each in earlier.swaps if each.name == "core")
    assert found.releases_between(core) == ["1.5"]


def test_pinned_packages_cannot_drift_so_no_index_is_asked(site, index):
    found = site("web", {"requirements.txt": "web==2.0\ncore==2.0\n"})
    assert (moved(found.at_time(JUNE)), index.requests) == ({}, [])


def test_the_history_gives_the_versions_of_the_last_green_run(site):
    found = site("web", {"requirements.txt": "web\n"})
    recorded = {"core": "1.5", "--index-url=elsewhere": "1", "stranger": "1.0"}
    assert moved(found.as_recorded(recorded)) == {"core": ("1.5", "2.0")}


def test_a_private_name_is_asked_only_of_the_private_index(site, index):
    with PythonIndex() as private:
        private.release("acme", "1.0")
        private.release("acme", "2.0", "2021-01-01")
        index.release("acme", "1.1")
        found = site("acme core", {"requirements.txt": "acme\ncore\n"}, UV_INDEX=private.url)
        assert moved(found.at_time(JUNE)) == {"acme": ("1.0", "2.0"), "core": ("1.0", "2.0")}
    assert not index.was_asked_for("acme")


def test_no_index_hears_of_a_package_from_a_file_or_one_that_the_project_never_names(
    site, index, tmp_path
):
    wheel = tmp_path / index.release("acme", "2.0", "2021-01-01")
    wheel.write_bytes(index.archives[wheel.name])
    found = site(f"{wheel} core plugin", {"requirements.txt": "acme\ncore\n"})
    assert moved(found.at_time(JUNE)) == {"core": ("1.0", "2.0")}
    assert not index.was_asked_for("acme")
    assert not index.was_asked_for("plugin")


def test_a_wheel_that_the_project_keeps_is_taken_from_there(site, index, tmp_path):
    (wheels := tmp_path / "app/wheels").mkdir()
    (wheels / (name := "core-1.0-py3-none-any.whl")).write_bytes(index.archives[name])
    base, head = ({"requirements.txt": f"-f wheels\ncore=={each}\n"} for each in ("1.0", "2.0"))
    assert moved(site("core", base, head).at_base()) == {"core": ("1.0", "2.0")}
    assert index.requests == []


def test_nothing_is_asked_where_another_step_has_an_index_of_its_own(site, index):
    step = "- run: pip install --extra-index-url https://packages.example.com/simple core"
    found = site("core", {"requirements.txt": "core\n", ".github/workflows/ci.yml": step})
    with pytest.raises(CannotFetch, match="an index that this step is not set up for"):
        found.at_time(JUNE)
    assert index.requests == []


def test_offline_asks_nobody(site, index):
    base, head = ({"requirements.txt": f"core=={each}\n"} for each in ("1.0", "2.0"))
    with pytest.raises(CannotFetch, match="--offline"):
        site("core", base, head, is_offline=True).at_base()
    assert index.requests == []


def test_a_release_that_cannot_be_fetched_is_a_gap(site):
    base, head = ({"requirements.txt": f"core=={each}\n"} for each in ("0.9", "2.0"))
    earlier = site("core", base, head).at_base()
    assert not earlier.swaps
    assert earlier.gap.startswith("`core==0.9` could not be fetched")


@pytest.mark.parametrize(("name", "is_installed"), [("core", True), ("app", False)])
def test_an_entry_point_outlasts_undoing_it_if_the_project_is_installed(site, name, is_installed):
    base = f'[project]\nname = "{name}"\n[project.entry-points.pytest11]\napp = "app:main"\n'
    found = site("core", {"pyproject.toml": base}, {"pyproject.toml": base.replace("main", "run")})
    assert found.restores("pyproject.toml") is not is_installed


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("requirements/dev.txt", "a==1 \\\n  --hash=sha256:0  # via b\n-e .\n", ["a==1"]),
        ("setup.cfg", "[options]\ninstall_requires =\n  a>1\n  b\n", ["a>1", "b"]),
        ("setup.py", "REQUIRES = ['a']\nsetup(extras_require={'x': ['b<2']})", ["a", "b<2"]),
        ("pyproject.toml", '[tool.poetry.dependencies]\na = "^0.2.1"', ["a==0.2.*,>=0.2.1"]),
        ("pyproject.toml", '[dependency-groups]\nx = ["a", {include-group = "y"}]', ["a"]),
        ("Pipfile.lock", '{"default": {"a": {"version": "==1"}}}', ["a==1"]),
        ("pyproject.toml", "[project", []),
    ],
)
def test_each_kind_of_manifest_gives_its_requirements(path, text, wanted):
    groups = manifests.read(path, text, lambda _: True).groups.values()
    assert manifests.is_manifest(path)
    assert [str(each) for group in groups for each in group] == wanted


def test_a_requirements_file_may_end_its_lines_as_pip_allows():
    (group,) = manifests.read("requirements.txt", "a==1\rb==2\r", lambda _: True).groups.values()
    assert [*map(str, group)] == ["a==1", "b==2"]
