"""Forks on the stand-in for GitHub, and the `workflow_run` event that follows a run."""

import json
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace
from urllib.parse import parse_qs

from github_server import FORK, REPOSITORY, TOKEN
from loopback import Response
from project import ROOT

RELAY = ROOT / "relay"


class Forks:
    def __init__(self, hub, scratch):
        self._hub, self._scratch, self._events = hub, scratch, count()
        self.source = REPOSITORY  # of pull request 7
        self.reruns = []  # the runs whose failed jobs were asked for again
        self.writes_actions = True  # whether the token has `actions: write`
        self._jobs = {}  # by run
        hub.routes.append(self._route)

    @contextmanager
    def visiting(self):
        """The pull request is a fork's, and so are the runs begun within, which can't write."""
        hub, before = self._hub, set(self._hub.runs)
        self.source, hub.read_only = FORK, True
        yield
        hub.read_only = False
        for run in set(hub.runs) - before:
            hub.runs[run]["head_repository"] = FORK
            for each in hub.artifacts:
                if each["workflow_run"]["id"] == run:
                    each["workflow_run"]["head_repository_id"] = FORK["id"]

    def completed(self, run, conclusion, jobs=None):
        """End a run. Returns the empty workspace and the variables of the job that follows it.

        `jobs` are conclusions by the name that is shown. By default there is one, `test`.
        """
        run = self._hub.runs[int(run)]
        run["conclusion"] = conclusion
        self._jobs[run["id"]] = jobs or {"test": conclusion}
        (folder := self._scratch / f"event-{next(self._events)}").mkdir()
        event = {"workflow_run": run, "repository": REPOSITORY | {"default_branch": "main"}}
        (folder / "event.json").write_text(json.dumps(event))
        (folder / "workspace").mkdir()
        return SimpleNamespace(root=folder / "workspace"), {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": "workflow_run",
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_REF": "refs/heads/main",
            "GITHUB_RUN_ID": "9000",
            "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_SERVER_URL": "https://github.example",
            "GITHUB_API_URL": self._hub.url,
            "GITHUB_TOKEN": TOKEN,
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
        }

    def _route(self, request, url):
        match request.method, url.path.removeprefix("/repos/acme/shop").split("/")[1:]:
            case "GET", ["pulls"]:
                sha = self._hub.origin.git("rev-parse", "feature")
                pull = {
                    "number": 7,
                    "head": {"ref": "feature", "sha": sha, "repo": self.source},
                    "base": {"ref": "main", "sha": "", "repo": REPOSITORY},
                }
                label = f"{self.source['owner']['login']}:feature"
                return Response([pull] * (parse_qs(url.query)["head"] == [label]))
            case "GET", ["actions", "runs", run, "attempts", _, "jobs"] if self._hub.reads_actions:
                jobs = [{"name": k, "conclusion": v} for k, v in self._jobs[int(run)].items()]
                return Response({"total_count": len(jobs), "jobs": jobs[:100]})
            case "POST", ["actions", "runs", run, "rerun-failed-jobs"]:
                if not self.writes_actions:
                    return Response({"message": "Resource not accessible by integration"}, 403)
                self.reruns.append(int(run))
                return Response("", 201)
        return None
