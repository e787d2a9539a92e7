"""Earlier versions of the packages in `node_modules`, from a registry on loopback."""

import json
import subprocess
from datetime import UTC, datetime

import pytest
from registries import NpmRegistry, bare_environment, installation, moved
from toolchains import needs

from whyred.ecosystems.fetching import CannotFetch, Fetcher
from whyred.ecosystems.javascript.packages.installation import NodeModules
from whyred.ecosystems.javascript.packages.overlay import View
from whyred.ecosystems.javascript.packages.tree import Edge, Tree
from whyred.ecosystems.packages import Usage
from whyred.sandbox.overlays import PackageLinks

pytestmark = needs("npm")

JUNE = datetime(2020, 6, 1, tzinfo=UTC)


@pytest.fixture
def registry(tmp_path):
    with NpmRegistry() as registry:
        registry.release("core", "1.0.0", scripts={"install": f"touch {tmp_path / 'ran'}"})
        registry.release("core", "1.1.0", "2021-01-01")
        registry.release("web", "1.0.0", dependencies={"core": "^1.0.0"})
        yield registry


def installed(root, environment, manifest, *options):
    (root / "package.json").write_text(json.dumps(manifest))
    words = ["npm", "install", "--ignore-scripts", "--no-audit", "--silent", *options]
    subprocess.run(words, cwd=root, env=environment, check=True)
    return {each.name: each.read_text() for each in root.glob("package*.json")}


def required(name, overlay, tmp_path, folder=""):
    """What Node loads in a copy whose `node_modules` is a link, once the overlay lies over it."""
    (copy := tmp_path / "copy").mkdir(exist_ok=True)
    (copy / "node_modules").symlink_to(tmp_path / "app/node_modules")
    (links := PackageLinks(copy, tmp_path / "aside")).show(overlay.links)
    words = ["node", "-p", f"require('{name}').flat(9).join(' ')"]
    said = subprocess.run(words, cwd=copy / folder, capture_output=True, text=True, check=True)
    links.restore()
    assert (copy / "node_modules").is_symlink()
    return said.stdout.strip()


def test_an_indirect_package_of_the_base_s_lock_file_is_what_its_importer_loads(registry, tmp_path):
    root, manifest = tmp_path / "app", {"dependencies": {"web": "1"}}
    environment = bare_environment(tmp_path, npm_config_registry=registry.url)
    base = installed(root, environment, manifest, "--before=2020-06-01", "--package-lock-only")
    (root / "package-lock.json").unlink()
    head = installed(root, environment, manifest)
    found = installation(NodeModules, root, environment, Usage(), base, head)
    assert moved(earlier := found.at_base()) == {"core": ("1.0.0", "1.1.0")}
    assert required("web", found.overlay(earlier.swaps), tmp_path) == "web@1.0.0 core@1.0.0"
    assert "1.1.0" in (root / "node_modules/core/index.js").read_text()
    assert not (tmp_path / "ran").exists()


def test_drift_asks_only_the_registry_that_the_packages_came_from(registry, tmp_path):
    root, environment = tmp_path / "app", bare_environment(tmp_path)
    own = environment | {"npm_config_registry": registry.url}
    files = installed(root, own, {"dependencies": {"web": "1"}})
    uncommitted = {"package-lock.json": files.pop("package-lock.json")}
    found = installation(NodeModules, root, own, Usage(), files, uncommitted)
    assert moved(found.at_time(JUNE)) == {"core": ("1.0.0", "1.1.0")}
    with NpmRegistry() as public:
        other = environment | {"npm_config_registry": public.url}
        with pytest.raises(CannotFetch, match="is not set up for"):
            installation(NodeModules, root, other, Usage(), files, {}).at_time(JUNE)
    assert public.requests == []


def store(root, name, version, **links):
    """Lays a package out as pnpm does, with a link to each of its dependencies beside it."""
    folder = root / f"node_modules/.pnpm/{name}@{version}/node_modules/{name}"
    folder.mkdir(parents=True)
    manifest = {"name": name, "version": version, "peerDependencies": dict.fromkeys(links, "*")}
    exports = ", ".join([f"'{name}@{version}'", *(f"require('{each}')" for each in links)])
    (folder / "package.json").write_text(json.dumps(manifest))
    (folder / "index.js").write_text(f"module.exports = [{exports}];")
    for each, target in links.items():
        folder.with_name(each).symlink_to(target)
    (root / "node_modules" / name).symlink_to(folder)
    return folder


def test_an_older_package_in_pnpm_s_layout_shares_the_project_s_peer(tmp_path):
    root, old = tmp_path / "app", tmp_path / "old"
    store(root, "widget", "2.0.0", frame=store(root, "frame", "2.0.0"))
    store(old, "widget", "1.0.0", frame=store(old, "frame", "1.0.0"))
    view = View(Tree(root), {Edge("", "widget"): Tree(old).find(Edge("", "widget"))})
    overlay = view.overlay(Fetcher(tmp_path / "fetched", {}, is_offline=True).new_folder(), "")
    assert required("widget", overlay, tmp_path) == "widget@1.0.0 frame@2.0.0"
