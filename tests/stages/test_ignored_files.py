"""A file that an ignore rule kept out of the commit."""

import pytest
from project import vitest, whyred

RULES = {".gitignore": "lib/\n", "tests/.gitignore": "# Outputs\n*.csv\n!kept.csv\n"}
TEST = "import { slug } from '../src/lib/slug';\nread('data/towns.csv', 'kept.csv');\n"


def triaged(project, error):
    project.commit("Start", RULES | {"src/index.js": "export {};\n"})
    project.git("switch", "-c", "topic")
    project.commit("Test the towns", {"tests/a.test.js": TEST})
    file = f"{project.root}/tests/a.test.js"
    return whyred("run", vitest(file=file, towns=error.format(root=project.root)))


@pytest.mark.parametrize(
    ("error", "path", "line"),
    [
        ("Error: ENOENT: no such file, open '{root}/tests/data/towns.csv'", "tests/.gitignore", 2),
        ("Error: ENOENT: no such file, open 'tests/data/towns.csv'", "tests/.gitignore", 2),
        ("Error: open data/towns.csv: no such file or directory", "tests/.gitignore", 2),
        ("Error: ENOENT, open '/home/runner/work/a/a/tests/data/towns.csv'", "tests/.gitignore", 2),
        ("Error: Cannot find module '../src/lib/slug'", ".gitignore", 1),
    ],
)
def test_the_rule_is_the_first_suspect(project, error, path, line):
    result = triaged(project, error)
    assert result.failure["suspects"][0] == {"path": path, "line": line}
    assert f"at `{path}:{line}` makes git ignore it" in result.report
    assert "git add -f" in result.stdout


@pytest.mark.parametrize(
    "error",
    [
        "Error: ENOENT: no such file, open 'tests/kept.csv'",
        "Error: ENOENT: no such file, open '/srv/data/towns.csv'",
        "AssertionError: expected 'tests/data/towns.csv' to be empty",
    ],
)
def test_no_rule_is_named_for_a_file_that_is_not_ignored_or_not_missing(project, error):
    assert "ignore" not in triaged(project, error).report
