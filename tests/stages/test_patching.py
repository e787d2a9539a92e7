"""Edits become patches that git applies, and only in the places that a patch may change."""

import subprocess

import pytest

from whyred.checkout.files import Checkout
from whyred.sandbox.content import Content, content_of
from whyred.schemas.answers import Edit
from whyred.stages.patching.diff import diff, shows_a_secret
from whyred.stages.patching.edits import applied
from whyred.stages.patching.places import Places, Unusable


def patched(project, *edits):
    places = Places(Checkout(project.root), [project.root / "out"])
    return applied([Edit(*each) for each in edits], places, reader(project))


def reader(project):
    return lambda path: content_of(project.root / path)


def git_apply(project, files):
    patch = diff(files, reader(project))
    subprocess.run(["git", "apply"], input=patch, cwd=project.root, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\nb\nc\n", b"a\nB\nmore\nc\n"),
        (b"a\r\nb\r\nc\r\n", b"a\r\nB\r\nmore\r\nc\r\n"),
        (b"a\nb", b"a\nB\nmore"),
        (b"a\r\nb", b"a\r\nB\r\nmore"),
        (b"\xef\xbb\xbfa\nb\n# caf\xe9\x0c\n", b"\xef\xbb\xbfa\nB\nmore\n# caf\xe9\x0c\n"),
        (b"x\na\r\nb\r\ny\n", b"x\na\r\nB\r\nmore\r\ny\n"),
        (b"a\n\n  \nb\n", b"a\nB\nmore\n"),
    ],
)
def test_git_applies_an_edit_and_all_other_bytes_stay(project, before, after):
    file = project.root / "my café.py"
    file.write_bytes(before)
    file.chmod(0o755)
    git_apply(project, patched(project, (file.name, "a\nb", "a\nB\nmore")))
    assert content_of(file) == Content(after, 0o100755)


def test_git_applies_it_where_git_itself_makes_the_line_ends(project):
    project.commit("Start", {".gitattributes": "* text eol=crlf\n", "a.py": "a\nb\n"})
    (project.root / "a.py").unlink()
    project.git("checkout", "a.py")
    git_apply(project, patched(project, ("a.py", "b", "c")))
    assert (project.root / "a.py").read_bytes() == b"a\r\nc\r\n"


def test_git_applies_new_files_and_images(project):
    files = {"shots/a.png": Content(b"\x89PNG\0\1"), **patched(project, ("new/deep/a.py", "", "x"))}
    git_apply(project, files)
    assert {path: reader(project)(path) for path in files} == files


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (("a.py", "z", "y"), "lacks the text"),
        (("a.py", "x", "y"), "has 2 times"),
        (("a.py", "", "y"), "already exists"),
        (("gone.py", "x", "y"), "lacks the text"),
        (("a.py", "x\nx", "y \u202e"), "invisible"),
        (("a.py", "x\nx", "key = '[redacted]'"), "hidden"),
    ],
)
def test_an_edit_that_does_not_fit_names_the_reason(project, edit, why):
    project.write({"a.py": "x\nx\n"})
    with pytest.raises(Unusable, match=f"does not apply.*{why}"):
        patched(project, edit)


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("../outside.py", "outside the checkout"),
        ("src/../../outside.py", "outside the checkout"),
        ("{parent}/outside.py", "outside the checkout"),
        ("away/outside.py", "outside the checkout"),
        ("dangling.py", "outside the checkout"),
        ("", "outside the checkout"),
        ("src\\..\\..\\a.py", "no valid path"),
        ("a\0.py", "no valid path"),
        (".git/hooks/pre-commit", "git's own"),
        ("src/.GIT/config", "git's own"),
        ("hooks/pre-commit", "git's own"),
        (".github/workflows/ci.yml", "workflow"),
        ("flows/new.yml", "workflow"),
        (".gitlab-ci.yml", "workflow"),
        (".whyred.toml", "whyred's own"),
        (".whyred/history.json", "whyred's own"),
        ("out/triage.json", "whyred's own"),
        (".env", "secrets"),
        ("vendor/lib.py", "no file of the project"),
        ("vendor/new/lib.py", "no file of the project"),
        ("src", "no file of the project"),
        ("src/a.py/b.py", "no file of the project"),
    ],
)
def test_a_forbidden_place_is_refused(project, path, why):
    files = ("src/a.py", "vendor/lib.py", ".github/workflows/ci.yml")
    project.write(dict.fromkeys(files, "x\n") | {".gitignore": "vendor\n"})
    links = {"away": "..", "dangling.py": "../no.py", "hooks": ".git", "flows": ".github/workflows"}
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    with pytest.raises(Unusable, match=f"refused.*{why}"):
        patched(project, ("src/a.py", "x", "y"), (path.format(parent=project.root.parent), "", "y"))


def test_an_edit_through_a_link_goes_to_the_real_file(project):
    project.write({"real.py": "x\n"})
    (project.root / "link.py").symlink_to("real.py")
    assert patched(project, ("link.py", "x", "y")) == {"real.py": Content(b"y\n")}


def test_a_path_from_the_subfolder_is_found(project):
    project.write({"pkg/a.py": "x\n"})
    places = Places(Checkout(project.root / "pkg"))
    assert applied([Edit("a.py", "x", "y")], places, reader(project)).keys() == {"pkg/a.py"}


def test_a_secret_near_an_edit_stays_out_of_the_patch(project):
    project.write({"a.py": "password = 'q7Zk29xPfa81LmN4'\nb\nc\n"})
    far, near = (diff(patched(project, ("a.py", e, "z")), reader(project)) for e in "cb")
    assert b"+z" in far
    assert b"q7Zk" not in far
    assert (shows_a_secret(far), shows_a_secret(near)) == (False, True)
