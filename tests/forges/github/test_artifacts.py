"""Artifacts, as the stand-in for GitHub serves them."""

from zipfile import ZIP_BZIP2

import pytest
from github_server import TOKEN, zipped
from loopback import Response

from whyred.forges.forge import ForgeError, Refused
from whyred.forges.github.api import Api
from whyred.forges.github.artifacts import Artifacts


@pytest.fixture
def artifacts(hub):
    return Artifacts(Api(hub.url, "acme/shop", TOKEN, 0))


def test_a_member_is_read_and_the_storage_never_sees_the_token(hub, artifacts):
    run = hub.start("push")
    hub.upload(run, "out", {"a.json": "old"})
    hub.upload(run, "out", {"a.json": "new", "b.json": "other"})
    hub.upload(run, "out", {"a.json": "gone"})["expired"] = True
    hub.upload(hub.start("push"), "out", {"a.json": "another run's"})
    read = [artifacts.read(each, "a.json", limit=1000) for each in artifacts.of_run(run)]
    assert read == [b"new", b"old"]
    assert [TOKEN in repr(each) for each in hub.storage.requests] == [False, False]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "listed", "cause"),
    [
        (b"x" * 1001, {}, "the artifact is larger than 1,000 bytes"),
        (b"x" * 1001, {"size_in_bytes": 1}, "the artifact is larger than 1,000 bytes"),
        ({"a.json": " " * 100_000}, {}, "`a.json` is larger than 1,000 bytes"),
        ({"../a.json": "{}"}, {}, "the artifact has no `a.json`"),
        (b"{}", {}, "not a readable zip file"),
        (zipped({"a.json": "{}"}, ZIP_BZIP2), {}, "compressed in an unusual way"),
    ],
    ids=["large", "larger than listed", "inflates", "lacks it", "no zip", "bzip2"],
)
def test_an_unfit_artifact_is_refused(hub, artifacts, content, listed, cause):
    hub.upload(hub.start("push"), "out", content).update(listed)
    with pytest.raises(Refused, match=cause):
        artifacts.read(*artifacts.named("out"), "a.json", limit=1000)


def test_a_download_that_never_ends_is_given_up(hub, artifacts, monkeypatch):
    monkeypatch.setattr("whyred.forges.wire._LONGEST_DOWNLOAD", 0.1)
    hub.upload(hub.start("push"), "out", {"a.json": "{}"})
    hub.storage.script = [Response(trickle=True)]
    with pytest.raises(ForgeError, match="the download took more than"):
        artifacts.read(*artifacts.named("out"), "a.json", limit=1000)


def test_the_missing_permission_is_named(hub, artifacts):
    hub.reads_actions = False
    with pytest.raises(ForgeError, match="the token lacks `actions: read`"):
        next(artifacts.named("out"))
