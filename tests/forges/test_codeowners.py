from pathlib import Path

import pytest

from whyred.checkout.files import Checkout
from whyred.forges.codeowners import CodeOwners
from whyred.forges.sites import GitHubSite, GitLabSite, Site

HUB, LAB = GitHubSite("https://hub.example/a/b"), GitLabSite("https://lab.example/a/b")


def owners(text, path, site=HUB, encoding="utf-8"):
    Path("CODEOWNERS").write_bytes(text.encode(encoding))
    return " ".join(CodeOwners(Checkout(Path()), site).of(path))


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", "a/.b/c.js", True, True),
        ("*.js", "a/c.js", True, True),
        ("*.js", "a/c.JS", False, False),
        ("/tests/", "tests/a/b.js", True, True),
        ("/tests/", "web/tests/b.js", False, False),
        ("tests/", "web/tests/b.js", True, True),
        ("/tests", "tests/b.js", True, False),
        ("tests/*", "tests/b.js", True, True),
        ("tests/*", "tests/a/b.js", False, False),
        ("tests/b.js", "web/tests/b.js", False, True),
        ("/web/**/b.js", "web/a/c/b.js", True, True),
        (r"my\ tests/", "my tests/b.js", True, True),
        ("/app/[id]/", "app/[id]/b.js", True, False),
        ("[id]", "app/[id]/b.js", True, False),
    ],
)
def test_each_forge_reads_a_pattern_in_its_own_way(pattern, path, on_github, on_gitlab):
    found = [owners(f"{pattern} @a", path, site) == "@a" for site in (HUB, LAB)]
    assert found == [on_github, on_gitlab]


def test_the_last_match_wins_even_without_an_owner():
    text = "# @nobody\n* @all\n/web/ @web dev@example.com # not @them\n/web/old/\n!/web/ @no\n"
    found = [owners(text, path) for path in ("a.js", "web/a.js", "web/old/a.js")]
    assert found == ["@all", "@web dev@example.com", ""]


@pytest.mark.parametrize("site", [LAB, Site()])
def test_sections_add_up_with_their_defaults_and_exclusions(site):
    text = "* @all\n[Web][2] @web\n/web/\n!/web/old/\n^[Quality]\n*.js @qa\n[QUALITY]\nb.js @b\n"
    found = [owners(text, path, site) for path in ("web/a.js", "web/old/a.js", "b.js")]
    assert found == ["@all @web @qa", "@all @qa", "@all @b"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_alike(encoding):
    assert owners("/café/ @a\r\n* @b\r/café/\t@c\r\n", "café/a.js", encoding=encoding) == "@c"


def test_each_forge_looks_in_its_own_place_first(project):
    project.write({".github/CODEOWNERS": "* @hub", "CODEOWNERS": "* @root"})
    found = [CodeOwners(Checkout(Path()), site).of("a.js") for site in (HUB, LAB)]
    assert found == [("@hub",), ("@root",)]
