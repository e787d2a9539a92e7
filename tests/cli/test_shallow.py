"""What a shallow clone lacks is fetched from the forge, or named."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from github_server import GitHubServer
from loopback import Response
from project import vitest, whyred

from whyred import forges
from whyred.checkout.files import Checkout
from whyred.stages.normalise.change import ChangeSource

BOTH = ["shop/prices.py", "shop/tax.py"]


class HistoryServer(GitHubServer):
    """It also gives comparisons, commits and files, and any event."""

    event = None

    def _event(self, event):
        return self.event or super()._event(event)

    def _usual(self, request, url):
        git, wants_diff = self.origin.git, request.headers["accept"].endswith("diff")
        match unquote(url.path).removeprefix("/repos/acme/shop/").split("/", 1):
            case ["compare", span] if wants_diff:
                return Response(git("diff", span) + "\n")
            case ["compare", span]:
                commits = git("rev-list", "--reverse", span.replace("...", "..")).split()
                base = {"sha": git("merge-base", *span.split("..."))}
                return Response(
                    {"merge_base_commit": base, "commits": [*map(self._commit, commits)]}
                )
            case ["commits", sha]:
                return Response(git("diff", f"{sha}^!") + "\n" if wants_diff else self._commit(sha))
            case ["contents", path]:
                return Response(git("show", f"{url.query.removeprefix('ref=')}:{path}") + "\n")
        return super()._usual(request, url)

    def _commit(self, sha):
        parents, message = self.origin.git("log", "-1", "--format=%P%n%B", sha).split("\n", 1)
        return {"commit": {"message": message}, "parents": [{"sha": e} for e in parents.split()]}


@pytest.fixture
def hub(shop, tmp_path):
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit("Tidy the discount")
    shop.commit("Add tax", {"shop/tax.py": "RATE = 1\n"})
    with HistoryServer(shop, tmp_path) as hub:
        yield hub


def push(hub, branch, before, depth, **variables):
    """The change that a job finds."""
    git = hub.origin.git
    payload = {"before": git("rev-parse", before) if before else "0" * 40}
    hub.event = f"refs/heads/{branch}", git("rev-parse", "feature"), payload
    clone, given = hub.job("push", depth=depth)
    forge = forges.detect(lambda name: (given | variables).get(name, ""))
    stamps = {file: file.stat().st_mtime_ns for file in clone.root.rglob("*")}
    change = ChangeSource(ci=forge.ci, fetch_diff=forge.diff).find(Checkout(clone.root))
    assert stamps == {file: file.stat().st_mtime_ns for file in clone.root.rglob("*")}
    return change


def enter(hub, monkeypatch, event, depth):
    clone, variables = hub.job(event, depth=depth)
    monkeypatch.chdir(clone.root)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


@pytest.mark.slow
@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize(("branch", "before"), [("main", "main"), ("feature", None)])
def test_all_of_a_push_is_the_change(hub, branch, before, depth):
    change = push(hub, branch, before, depth)
    assert ([each.path for each in change.hunks], change.gaps) == (BOTH, ())
    assert change.messages == ("Add tax", "Tidy the discount")
    assert change.base_commit == hub.origin.git("rev-parse", "main")


@pytest.mark.slow
@pytest.mark.parametrize(("before", "depth"), [(None, 1), (None, 2), ("feature~", 2)])
def test_one_commit_is_fetched_only_if_its_parent_is_missing(hub, before, depth):
    assert [each.path for each in push(hub, "main", before, depth).hunks] == BOTH[1:]
    assert bool(hub.requests) == (depth == 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "token", "cause"),
    [(403, {}, "contents: read"), (406, {}, "HTTP 406"), (0, {"GITHUB_TOKEN": ""}, "GITHUB_TOKEN")],
)
def test_without_the_comparison_the_last_commit_stands_in_openly(hub, status, token, cause):
    hub.script["GET"] = [Response({}, status)]
    change = push(hub, "main", "main", 2, **token)
    assert [each.path for each in change.hunks] == BOTH[1:]
    assert re.search(f"Only the last commit.*{cause}.*fetch-depth: 0", change.gaps[0])
    assert (change.opaque, change.base_commit) == (True, "")  # Nothing can acquit it.


@pytest.mark.slow
@pytest.mark.parametrize("depth", [1, 2])
def test_annotations_are_numbered_as_the_author_sees_them(hub, shop, monkeypatch, depth):
    shop.git("switch", "main")
    for path in ("shop/cart.py", "tests/test_cart.py"):
        Path(path).write_text("# Ours.\n" * 3 + Path(path).read_text())
    shop.commit()
    enter(hub, monkeypatch, "pull_request", depth)
    places = {"shop/cart.py:8": 5, "tests/test_cart.py:2": 1, "shop/prices.py:2": 2}
    errors = {f"t{n}": f"E{n}Error: no\n    at f{n} ({at}:1)" for n, at in enumerate(places)}
    result = whyred("run", vitest(**errors), "--diff", "/dev/null")
    assert sorted(
        re.findall(r"^::\w+ file=(.*),line=(\d+)", result.stdout, re.MULTILINE)
    ) == sorted((at.partition(":")[0], str(line)) for at, line in places.items())
    assert "shop/cart.py#L8" in result.report  # Its links lead to what was tested.
    assert len(hub.requests) == (3 if depth == 1 else 0)


def test_a_forge_that_gives_no_file_is_asked_once(hub, monkeypatch):
    enter(hub, monkeypatch, "pull_request", 1)
    hub.script["GET"] = [Response({}, 500)]
    errors = {at: f"E{n}Error: no\n    at f{n} ({at}:1:1)" for n, at in enumerate(BOTH)}
    assert whyred("run", vitest(**errors), "--diff", "/dev/null").stdout.count(",line=1,") == 2
    assert len(hub.requests) == 1
