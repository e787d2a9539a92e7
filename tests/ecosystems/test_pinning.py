"""A pin goes into a manifest, and nothing else in the file changes."""

import pytest

from whyred.ecosystems.javascript.packages import pinning as javascript
from whyred.ecosystems.python.packages.pinning import pinned

LIST, PROJECT = "requirements.txt", "pyproject.toml"


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (LIST, "# my-lib\nMy_Lib\nmy-lib-x\n", "# my-lib\nMy_Lib<2\nmy-lib-x\n"),
        (LIST, "my-lib[a] >=1, <3 ; os_name!='x'\r\n", "my-lib[a]>=1,<2 ; os_name!='x'\r\n"),
        (LIST, "my-lib>=2  # new\n", "my-lib<2  # new\n"),
        (LIST, "other\r\nmore", "other\r\nmore\r\nmy-lib<2\r\n"),
        (LIST, "my-lib==2 --hash=sha256:0\n", "my-lib==2 --hash=sha256:0\n"),
        (
            PROJECT,
            '[project]\nkeywords = ["my-lib"]\ndependencies = ["my-lib (>=1)"]\n',
            '[project]\nkeywords = ["my-lib"]\ndependencies = ["my-lib (>=1,<2)"]\n',
        ),
        (
            PROJECT,
            '[project]\ndependencies = [\n    "other",\n]\n',
            '[project]\ndependencies = [\n    "my-lib<2",\n    "other",\n]\n',
        ),
        (
            PROJECT,
            '[tool.poetry.dependencies]\nmy-lib = { version = "*", extras = ["a"] }\n',
            '[tool.poetry.dependencies]\nmy-lib = { version = "<2", extras = ["a"] }\n',
        ),
        ("setup.py", "setup(install_requires=['my-lib'])", "setup(install_requires=['my-lib<2'])"),
    ],
)
def test_a_python_manifest_gets_the_pin(path, before, after):
    assert pinned(path, before, "my-lib<2", "1.9", is_home=True) == after


def test_another_manifest_changes_only_if_it_bars_the_pin():
    found = [pinned(LIST, e, "a==1", "1", is_home=False) for e in ("a>=1\n", "b\n", "a>=2\n")]
    assert found == ["a>=1\n", "b\n", "a==1\n"]


def test_only_a_dependency_on_a_release_is_pinned_in_a_package_json():
    text = '{"scripts": {"a": "a"}, "devDependencies": {"a": "%s", "b": "workspace:*"}}'
    assert javascript.pinned(text % "^2.0.0", "a", "1.0.0") == text % "1.0.0"
    assert javascript.pinned(text, "b", "1.0.0") == text
