"""Package registries on loopback, with releases that a test makes up, and projects that use them."""

import base64
import hashlib
import io
import json
import os
import sys
import tarfile
import zipfile
from pathlib import Path
from urllib.parse import unquote

from loopback import Loopback, Response

from whyred.ecosystems.fetching import Fetcher
from whyred.ecosystems.packages import Project


class _Registry(Loopback):
    def __init__(self):
        super().__init__()
        self.archives, self.releases = {}, {}

    def was_asked_for(self, name):
        return any(name in each.path for each in self.requests)

    def respond(self, request):
        path = unquote(request.path).strip("/")
        if path in self.archives:
            return Response(self.archives[path])
        return self.page(path) if path in self.releases else Response({}, 404)


class PythonIndex(_Registry):
    def release(self, name, version, day="2020-01-01", *, needs=(), files=None):
        notes = f"{name}-{version}.dist-info"
        metadata = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {e}" for e in needs)]
        files = {
            **(files or {f"{name}/__init__.py": f"VERSION = {version!r}\n"}),
            f"{notes}/METADATA": "\n".join(["Metadata-Version: 2.1", *metadata, ""]),
            f"{notes}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        files[f"{notes}/RECORD"] = "".join(f"{e},,\n" for e in (*files, f"{notes}/RECORD"))
        with zipfile.ZipFile(data := io.BytesIO(), "w") as wheel:
            for path, text in files.items():
                wheel.writestr(path, text)
        self.archives[file := f"{name}-{version}-py3-none-any.whl"] = data.getvalue()
        listed = {"filename": file, "url": f"/{file}", "hashes": {}}
        self.releases.setdefault(name, []).append(listed | {"upload-time": f"{day}T00:00:00Z"})
        return file

    def page(self, name):
        body = {"meta": {"api-version": "1.1"}, "name": name, "files": self.releases[name]}
        return Response(body, content_type="application/vnd.pypi.simple.v1+json")


class NpmRegistry(_Registry):
    def release(self, name, version, day="2020-01-01", **fields):
        """The package exports its own version, and then what each of its dependencies does."""
        manifest = {"name": name, "version": version, **fields}
        needs = [*fields.get("dependencies", ()), *fields.get("peerDependencies", ())]
        exports = ", ".join([f"'{name}@{version}'", *(f"require('{each}')" for each in needs)])
        files = {"package.json": json.dumps(manifest), "index.js": f"module.exports = [{exports}];"}
        with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
            for path, text in files.items():
                entry = tarfile.TarInfo(f"package/{path}")
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text.encode()))
        self.archives[file := f"{name}/-/{name}-{version}.tgz"] = data.getvalue()
        digest = base64.b64encode(hashlib.sha512(data.getvalue()).digest()).decode()
        manifest["dist"] = {"tarball": f"{self.url}/{file}", "integrity": f"sha512-{digest}"}
        self.releases.setdefault(name, {})[version] = manifest, f"{day}T00:00:00Z"

    def page(self, name):
        own = self.releases[name]
        versions, times = ({version: own[version][n] for version in own} for n in (0, 1))
        latest = {"latest": [*own][-1]}
        return Response({"name": name, "versions": versions, "time": times, "dist-tags": latest})


def bare_environment(folder, **more):
    """Variables under which no installer finds the machine's own settings or caches."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    bare = {"PIP_CONFIG_FILE": os.devnull, "UV_NO_SYSTEM_CONFIG": "1"}
    return {"PATH": path, "HOME": str(folder / "home"), **bare, **more}


def installation(kind, root, environment, usage, base, head, *, is_offline=False):
    """`base` and `head` are the texts of the project's files. `head` has those that differ."""
    now = base | head
    project = Project(
        root,
        "",
        {*now},
        [each for each in now if each.startswith(".github/")],
        now=lambda path: now.get(path, ""),
        at_base=lambda path: base.get(path, ""),
    )
    fetcher = Fetcher(root.with_name("fetched"), environment, is_offline=is_offline)
    return kind.find(project, usage, fetcher)


def moved(earlier):
    assert earlier.gap == ""
    return {each.name: (each.earlier, each.installed) for each in earlier.swaps}
