"""A stand-in for GitHub: its API, and the checkouts and variables that its runners give a job."""

import json
from itertools import count
from urllib.parse import parse_qs, urlsplit

from loopback import Loopback, Response
from project import Project

TOKEN = "token-of-the-workflow"
BOT = "github-actions[bot]"
PAGE = 3


class GitHubServer(Loopback):
    def __init__(self, origin, scratch):
        super().__init__()
        self.origin, self._scratch = origin, scratch
        self.comments = []
        self.read_only = False
        self.script = {}  # by method: responses to give first
        self.author = None  # a person, where the token is theirs
        self._runs = count(100)
        self._jobs = count()

    @property
    def writes(self):
        return [
            each.method
            for each in self.requests
            if each.method != "GET" and "graphql" not in each.path
        ]

    def say(self, body, login):
        self.comments.append({"id": len(self.comments) + 1, "body": body, "user": {"login": login}})

    def job(self, event, *, depth=1, again=None):
        """Check out what a workflow would. Returns the checkout and its variables."""
        folder = self._scratch / f"job-{next(self._jobs)}"
        folder.mkdir()
        if again:
            variables = again | {"GITHUB_RUN_ATTEMPT": str(int(again["GITHUB_RUN_ATTEMPT"]) + 1)}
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
                "GITHUB_RUN_ID": str(next(self._runs)),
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
        scripted = self.script.get(request.method, [])
        if scripted and not scripted[0].drop:
            return scripted.pop(0)
        response = self._usual(request, urlsplit(request.path))
        return scripted.pop(0) if scripted else response  # done, but the answer was lost

    def _usual(self, request, url):
        refused = Response({"message": "Resource not accessible by integration"}, 403)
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
            case _ if self.read_only:
                return refused
            case "POST", ["issues", "7", "comments"]:
                self.say(request.body["body"], self.author or BOT)
                return Response(self.comments[-1], 201)
            case "PATCH", ["issues", "comments", number]:
                self.comments[int(number) - 1]["body"] = request.body["body"]
                return Response({})
        return Response({}, 404)
