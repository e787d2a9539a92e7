import os

import pytest
import typer.core

from whyred.cli.main import app
from whyred.cli.options import parse_list
from whyred.stages.review.scope import Scope


@pytest.mark.parametrize(
    ("pattern", "path", "spared"),
    [
        ("a/**/b/**/*.sql", "a/b/c/d.sql", "a/c/d.sql"),
        ("a/**/b/**/*.sql", "a/x/b/d.sql", "x/b/d.sql"),
        ("**/vault", ".hidden/vault/a", "vaults/a"),
        ("app/[id]", "app/[id]/page.ts", "app/x/page.ts"),
        ("app/[...slug]/*.ts", "app/[...slug]/page.ts", "app/[id]/page.ts"),
        ("dump[0-9].sql", "dump1.sql", "dumpx.sql"),
        ("*.md,*.{sql,c{s,t}v}", "db/a.ctv", "db/a.txt"),
        ("{data,fixtures/real}/**", "fixtures/real/a", "fixtures/a"),
        ("data/*.csv", "data/deep/a.csv", "other/a.csv"),
        (r"data\private", "data/private/a", "data/a"),
        ("private/** *.sql", "a.sql", "a.py"),
        ("*.SQL", "a.sql", "a.py"),
        ("./hf_private_datasets_2024/", "hf_private_datasets_2024/a", "a"),
    ],
)
def test_a_pattern_blocks_by_any_reading(pattern, path, spared):
    scope = Scope(blocked=parse_list([pattern]))
    assert (scope.is_blocked(path), scope.is_blocked(spared)) == (True, False)


def test_a_glob_stays_a_glob_on_windows(monkeypatch, capsys):
    class Windows:
        name, __getattr__ = "nt", lambda _, name: getattr(os, name)

    for name in ("a.sql", "b.sql"):
        os.close(os.open(name, os.O_CREAT))
    monkeypatch.setattr(typer.core, "os", Windows())
    monkeypatch.setattr("sys.argv", ["whyred", "review", "--models", "a/b", "--block", "*.sql"])
    with pytest.raises(SystemExit):
        app()
    assert "no API key" in capsys.readouterr().err
