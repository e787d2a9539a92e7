"""A value that a rule hides once is hidden from then on, unless it is an ordinary word."""

from random import Random
from string import ascii_letters, digits

import pytest

from whyred.plumbing.known_secrets import KnownSecrets
from whyred.plumbing.late_secrets import hidden_in_history
from whyred.plumbing.sanitise import conceal, identity, known, learn, redact
from whyred.schemas.history import History

VALUE = "m4Tq8Zr2Vx7Kc9Wn5Hb3Jd6F"  # made up


@pytest.mark.parametrize(
    "source",
    [
        "api_key = '{}'",
        "the token={}.",
        "login --password {}",
        "Authorization: Bearer {}",
        "Cookie: session={}",
        "postgres://shop:{}@db/shop",
        "-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----",
    ],
)
def test_every_rule_teaches_its_value_whichever_comes_first(source):
    assert VALUE not in redact(f"rejected {VALUE}\n{source.format(VALUE)}")
    conceal([])
    assert redact(f"rejected {VALUE}") == f"rejected {VALUE}"
    learn(source.format(VALUE))
    assert redact(f"rejected {VALUE}") == "rejected [redacted]"
    assert VALUE[:8] not in redact(f"'{VALUE[:10]}...{VALUE[-9:]}'")


@pytest.mark.parametrize(
    ("password", "kept"),
    [
        ("postgres", "tests/postgres/test_db.py::test_postgres[postgres] on postgres"),
        ("postgresql", "db.test.js::connects to postgresql"),
        ("^1.2.3", "npm.test.js::resolves ^1.2.3"),
        ("test123", "tests/test123/a-test123-b.py::test_test123 test1234 test123.py"),
    ],
)
def test_a_stock_password_leaves_names_and_paths_alone(password, kept):
    known().spare(kept)
    assert redact(f'password="{password}"') == 'password="[redacted]"'
    assert identity(kept) == kept


@pytest.mark.parametrize("password", ["hunter22", "correcthorsebattery", "s3cr3t!pw"])
def test_a_weak_password_is_hidden_as_a_parameter(password):
    known().spare(test := f"test_a.py::test_login[admin-{password}]")
    learn(f"password = '{password}'")
    assert identity(test).startswith("test_a.py::test_login[admin-[redacted]] #")


def test_a_thousand_secrets_are_found_at_any_offset():
    draw = Random(1)
    values = [
        "".join(draw.choices(ascii_letters + digits, k=5 + n % 30)) + "7" for n in range(1000)
    ]
    secrets = KnownSecrets(values)
    for n, value in enumerate(values):
        assert secrets.hide(" " * (n % 7) + value).strip() == "[redacted]"


def test_rows_under_the_open_and_the_hidden_id_become_one():
    learn(f"token = '{VALUE}'")
    test = f"test_login[{VALUE}]"
    history = History(1, [], {test: "PR--", identity(test): "FP", "other": "P"}, {})
    assert hidden_in_history(history).tests == {identity(test): "PRFP", "other": "P"}
