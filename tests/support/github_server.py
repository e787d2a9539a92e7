"""A stand-in for GitHub: its API, and the checkouts and variables that its runners give a job."""

import json
from datetime import UTC, datetime
from io import BytesIO
from itertools import count
from urllib.parse import parse_qs
from zipfile import ZIP_DEFLATED, ZipFile

from forge_server import ForgeServer
from loopback import Response
from project import Project

TOKEN = "token-of-the-workflow"
BOT = "github-actions[bot]"
PAGE = 3
REPOSITORY = {"id": 1, "full_name": "acme/shop", "owner": {"login": "acme"}}
FORK = {"id": 2, "full_name": "visitor/shop", "owner": {"login": "visitor"}}


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(data := BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class GitHubServer(ForgeServer):
    def __init__(self, origin, scratch):
        super().__init__(origin, scratch)
        self.comments = []
        self.author = None  # a person, where the token is theirs
        self.reads_actions = True  # whether the token has `actions: read`
        self.runs = {}  # by id, as the API gives them
        self.artifacts = []  # likewise, oldest first
        self._jobs = count()
        self.routes = []  # functions of a request and its URL, which may answer it first

    @property
    def writes(self):
        return [
            each.method
            for each in self.requests
            if each.method != "GET" and "graphql" not in each.path
        ]

    def say(self, body, login):
        self.comments.append({"id": len(self.comments) + 1, "body": body, "user": {"login": login}})

    def start(self, event, **fields):
        """Begin a run, and return its id. `fields` replace the API's: `head_repository=FORK`."""
        run = 100 + len(self.runs)
        branch = "feature" if event == "pull_request" else "main"
        self.runs[run] = {
            "id": run,
            "workflow_id": 1,
            "event": event,
            "run_attempt": 1,
            "head_branch": branch,
            "head_sha": self.origin.git("rev-parse", branch),
            "repository": REPOSITORY,
            "head_repository": REPOSITORY,
        } | fields
        return run

    def upload(self, run, name, files, *, overwrite=False):
        """`files` are contents by name, or the bytes of a zip. Returns the entry of the listing."""
        run, number = self.runs[int(run)], len(self.storage.files)
        if overwrite:
            self.artifacts = [
                each
                for each in self.artifacts
                if (each["name"], each["workflow_run"]["id"]) != (name, run["id"])
            ]
        self.storage.files.append(files if isinstance(files, bytes) else zipped(files))
        self.artifacts.append(
            {
                "id": number,
                "name": name,
                "size_in_bytes": len(self.storage.files[-1]),
                "expired": False,
                "created_at": f"{datetime.fromtimestamp(number, UTC):%Y-%m-%dT%H:%M:%SZ}",
                "workflow_run": {key: run[key] for key in ("id", "head_branch", "head_sha")}
                | {f"{key}_id": run[key]["id"] for key in ("repository", "head_repository")},
            }
        )
        return self.artifacts[-1]

    def job(self, event, *, depth=1, again=None):
        """Check out what a workflow would. Returns the checkout and its variables."""
        folder = self._scratch / f"job-{next(self._jobs)}"
        folder.mkdir()
        if again:
            variables = again | {"GITHUB_RUN_ATTEMPT": str(int(again["GITHUB_RUN_ATTEMPT"]) + 1)}
            self.runs[int(again["GITHUB_RUN_ID"])]["run_attempt"] += 1
        else:
            ref, sha, payload = self._event(event)
            (folder / "event.json").write_text(
                json.dumps(payload | {"repository": {"default_branch": "main"}})
            )
            variables = {
                "GITHUB_ACTIONS": "true",
                "GITHUB_EVENT_NAME": event,
                "GITHUB_EVENT_PATH": str(folder / "event.json"),
                "GITHUB_REF": ref,
                "GITHUB_SHA": sha,
                "GITHUB_RUN_ID": str(self.start(event)),
                "GITHUB_RUN_ATTEMPT": "1",
                "GITHUB_REPOSITORY": "acme/shop",
                "GITHUB_SERVER_URL": "https://github.example",
                "GITHUB_API_URL": self.url,
                "GITHUB_TOKEN": TOKEN,
            }
        checkout = Project(folder / "shop")
        checkout.git(
            "fetch", f"--depth={depth}", f"file://{self.origin.root}", variables["GITHUB_SHA"]
        )
        checkout.git("checkout", "--detach", "FETCH_HEAD")
        return checkout, variables | {
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
        }

    def _event(self, event):
        main, head = (self.origin.git("rev-parse", branch) for branch in ("main", "feature"))
        if event not in ("pull_request", "merge_group"):
            return "refs/heads/main", main, {"before": "0" * 40}
        tree = self.origin.git("merge-tree", "--write-tree", main, head)
        merge = self.origin.git("commit-tree", tree, "-p", main, "-p", head, "-m", "Merge")
        self.origin.git("update-ref", f"refs/merges/{merge}", merge)
        if event == "merge_group":
            ref = f"refs/heads/gh-readonly-queue/main/pr-7-{main}"
            return (
                ref,
                merge,
                {"merge_group": {"base_sha": main, "head_sha": merge, "head_ref": ref}},
            )
        return (
            "refs/pull/7/merge",
            merge,
            {"pull_request": {"number": 7, "base": {"sha": main}, "head": {"sha": head}}},
        )

    def respond(self, request):
        assert request.headers["authorization"] == f"Bearer {TOKEN}"
        return super().respond(request)

    def _usual(self, request, url):
        refused = Response({"message": "Resource not accessible by integration"}, 403)
        if answer := next(filter(None, (route(request, url) for route in self.routes)), None):
            return answer
        match request.method, url.path.removeprefix("/repos/acme/shop").split("/")[1:]:
            case "GET", ["user"]:
                return Response({"login": self.author}) if self.author else refused
            case "POST", ["graphql"]:
                return Response({"data": {"viewer": {"login": BOT}}})
            case "GET", ["pulls", "7"] if request.headers["accept"].endswith("diff"):
                return Response(self.origin.git("diff", "main...feature") + "\n")
            case "GET", ["pulls", "7"]:
                return Response({"head": {"sha": self.origin.git("rev-parse", "feature")}})
            case "GET", ["issues", "7", "comments"]:
                page = int(parse_qs(url.query).get("page", [0])[0])
                more = len(self.comments) > (page + 1) * PAGE
                link = (
                    {"link": f'<{self.url}{url.path}?page={page + 1}>; rel="next"'} if more else {}
                )
                return Response(self.comments[page * PAGE :][:PAGE], headers=link)
            case "GET", ["actions", *path]:
                return self._actions(path, parse_qs(url.query)) if self.reads_actions else refused
            case _ if self.read_only:
                return refused
            case "POST", ["issues", "7", "comments"]:
                self.say(request.body["body"], self.author or BOT)
                return Response(self.comments[-1], 201)
            case "PATCH", ["issues", "comments", number]:
                self.comments[int(number) - 1]["body"] = request.body["body"]
                return Response({})
        return Response({}, 404)

    def _actions(self, path, query):
        named = [each for each in self.artifacts if query.get("name") in (None, [each["name"]])]
        match path:
            case ["runs", run] if int(run) in self.runs:
                return Response(self.runs[int(run)])
            case ["runs", run, "artifacts"]:
                own = [each for each in named if each["workflow_run"]["id"] == int(run)]
                return Response({"total_count": len(own), "artifacts": own[:100]})
            case ["artifacts"]:  # GitHub promises no order, so a page has its newest last.
                page = named[::-1][(int(query.get("page", [1])[0]) - 1) * 100 :][:100]
                return Response({"total_count": len(named), "artifacts": page[::-1]})
            case ["artifacts", number, "zip"]:
                if any(each["id"] == int(number) and not each["expired"] for each in named):
                    return Response("", 302, {"location": f"{self.storage.url}/{number}"})
                return Response({}, 410)
        return Response({}, 404)
