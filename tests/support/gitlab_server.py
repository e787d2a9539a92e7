"""A stand-in for GitLab: its API, the jobs of its pipelines, and a player of the manual's recipe."""

import json
import os
import re
import subprocess
import sys
from base64 import b64encode
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from urllib.parse import parse_qsl

import yaml
from actions import script
from forge_server import ForgeServer
from loopback import Response
from project import ROOT, Project

TOKEN, JOB_TOKEN = "token-of-the-bot", "token-of-the-job"
BOT, VISITOR = 7, 8
PROJECT, FORK, MERGE_REQUEST = "1", "2", "3"
PAGE = 3
RECIPE = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/gitlab.md").read_text("utf-8"))[1]
RELEASED_RECIPE = (ROOT / "tests/stored/ffbf7fc.gitlab-ci.yml").read_text("utf-8")
_LONGEST_NOTE = 1_000_000
_BASIC = f"Basic {b64encode(f'gitlab-ci-token:{JOB_TOKEN}'.encode()).decode()}"


def quick_actions(body):
    """All that some GitLab might obey: unlike the real one, this spares no fence and no indent."""
    lines = [*body.splitlines(), *body.replace("\r", "").split("\n")]
    return sorted({line for line in lines if re.match(r"[\s\0\u200b\ufeff]*/", line)})


class GitLabServer(ForgeServer):
    """Project 1, whose merge request 3 is open for the branch `feature`."""

    def __init__(self, origin, scratch):
        super().__init__(origin, scratch)
        self.notes = []  # oldest first
        self.quick_actions = []  # those that a posted or edited note held
        self.packages = {}  # by path: the place in the storage of the newest file
        self._ids = count(100)

    @property
    def writes(self):
        return [each.method for each in self.requests if each.method != "GET"]

    @property
    def history(self):
        (newest,) = self.packages.values()
        return self.storage.files[newest]

    def say(self, body, author=VISITOR):
        self.notes.append({"id": len(self.notes) + 1, "body": body, "author": {"id": author}})

    def job(self, branch="feature", *, fork=False):
        """Start a pipeline, of the merge request or of `main`. Returns a checkout and variables."""
        number, commit = str(next(self._ids)), self.origin.git("rev-parse", branch)
        checkout = Project(self._scratch / f"pipeline-{number}")
        checkout.git("fetch", "--depth=20", f"file://{self.origin.root}", commit)
        checkout.git("checkout", "--detach", "FETCH_HEAD")
        variables = {
            "GITLAB_CI": "true",
            "GITLAB_TOKEN": TOKEN,
            "CI_API_V4_URL": f"{self.url}/api/v4",
            "CI_PROJECT_ID": FORK if fork else PROJECT,
            "CI_PROJECT_URL": f"https://gitlab.example/{'visitor' if fork else 'acme'}/shop",
            "CI_DEFAULT_BRANCH": "main",
            "CI_COMMIT_SHA": commit,
            "CI_COMMIT_BEFORE_SHA": "0" * 40,
            "CI_PIPELINE_ID": number,
            "CI_JOB_ID": number,
            "CI_JOB_TOKEN": JOB_TOKEN,
        }
        if branch == "main":
            return checkout, variables | {"CI_COMMIT_BRANCH": branch}
        return checkout, variables | {
            "CI_MERGE_REQUEST_IID": MERGE_REQUEST,
            "CI_MERGE_REQUEST_PROJECT_ID": PROJECT,
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.origin.git("merge-base", "main", branch),
        }

    def _usual(self, request, url):
        path = url.path.removeprefix("/api/v4/").split("/")
        if path[:4] == ["projects", PROJECT, "packages", "generic"]:
            return self._package(request, url.path)
        return self._api(request, path, dict(parse_qsl(url.query)))

    def _api(self, request, path, query):
        if request.headers.get("private-token") != TOKEN:
            return Response({"message": "401 Unauthorized"}, 401)
        if self.read_only and request.method != "GET":
            return Response({"error": "insufficient_scope"}, 403)
        if path == ["user"]:
            return Response({"id": BOT})
        if path[:4] != ["projects", PROJECT, "merge_requests", MERGE_REQUEST]:
            return Response({"message": "404 Not found"}, 404)
        match request.method, path[4:]:
            case "GET", []:
                return Response({"sha": self.origin.git("rev-parse", "feature")})
            case "GET", ["notes"]:
                return self._page(query)
            case _, _ if not 0 < len(request.body["body"].strip()) <= _LONGEST_NOTE:
                return Response({"error": "body is invalid"}, 400)
            case "POST", ["notes"]:
                self.say(self._stored(request.body["body"]), BOT)
                return Response(self.notes[-1], 201)
            case "PUT", ["notes", number] if self.notes[int(number) - 1]["author"]["id"] == BOT:
                self.notes[int(number) - 1]["body"] = self._stored(request.body["body"])
                return Response(self.notes[int(number) - 1])
        return Response({"message": "403 Forbidden"}, 403)

    def _page(self, query):
        """Shorter than was asked for, as a real page may be. Its link names another host."""
        page = int(query.get("page", 1))
        notes = self.notes if query.get("sort") == "asc" else self.notes[::-1]
        headers = {"x-next-page": ""}
        if len(notes) > page * PAGE:
            headers = {"x-next-page": str(page + 1), "link": f'<{self.storage.url}/0>; rel="next"'}
        return Response(notes[(page - 1) * PAGE :][:PAGE], headers=headers)

    def _stored(self, body):
        self.quick_actions += quick_actions(body)
        return body.replace("\r", "").rstrip()

    def _package(self, request, path):
        """Only a download takes the job's token as a password."""
        is_download = request.method == "GET"
        has_password = is_download and request.headers.get("authorization") == _BASIC
        if not has_password and request.headers.get("job-token") != JOB_TOKEN:
            return Response({"message": "401 Unauthorized"}, 401)
        if not is_download:
            self.packages[path] = len(self.storage.files)
            self.storage.files.append(request.body)
            return Response({"message": "201 Created"}, 201)
        if path not in self.packages:
            return Response({"message": "404 Not Found"}, 404)
        return Response("", 302, {"location": f"{self.storage.url}/{self.packages[path]}"})


@dataclass
class Pipeline:
    status: int
    log: str
    report: str | None  # the exposed artifact
    code_quality: list | None


def play_pipeline(checkout, variables, recipe=RECIPE, *, installs=True):
    """Run a recipe in a `GitLabServer.job`, with real pytest and whyred.

    `variables` come on top of this process's environment.
    """
    job = yaml.safe_load(recipe)["test"]
    # Tests have no network, so the environment that they run in stands in for both installs.
    tools, ours = Path(f"{checkout.root}-tools"), Path(sys.executable).parent
    script(tools / "bin/pip", "")
    script(tools / "bin/python3", f"exit {int(not installs)}")
    script(tools / "bin/whyred", f'exec "{ours / "whyred"}" "$@"')
    done = subprocess.run(
        ["sh", "-ec", "\n".join(job["script"]).replace("/tmp/whyred", str(tools))],
        cwd=checkout.root,
        env=os.environ | {"PATH": f"{tools}/bin:{ours}:{os.environ['PATH']}"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    artifacts = (*job["artifacts"]["paths"], job["artifacts"]["reports"]["codequality"])
    report, findings = (
        file.read_text("utf-8") if file.exists() else None
        for file in map(checkout.root.joinpath, artifacts)
    )
    return Pipeline(done.returncode, done.stdout, report, findings and json.loads(findings))
