import random
import string

import pytest
from project import vitest, whyred

from whyred.plumbing.sanitise import sanitise

BODY = "Zq81xT4mW0aK7pL2vB9nC3dF6gH5jR8sY1uE"


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        f"ghp_{BODY}",
        f"sk-ant-api03-{BODY}",
        f"postgres://app:{BODY}@db/app",
        f"Authorization: Bearer {BODY}",
        f"headers = {{'x-api-key': '{BODY}'}}",
        f"AWS_SECRET_ACCESS_KEY={BODY}",
        f"https://host/path?token={BODY}&page=2",
        f"password: {BODY}",
        f"DB_PASS={BODY}",
        f"mysql --password {BODY}",
        f"eyJhbGciOiJIUzI1NiJ9.{BODY}.sig",
        f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----",
        f"token      = '{BODY}'",
        f"Db(user=app, password={BODY}, port=1)",
        f"gh\u200bp_\x1b[31m{BODY}",
    ],
)
def test_a_secret_reaches_no_file_and_no_terminal(text):
    report = vitest(**{f"signs in {text}": f"Error: refused {text}", f"signs out {text}": None})
    everything = whyred("run", report, "--write-history").everything
    assert "[redacted]" in everything
    assert BODY not in everything


def test_the_value_of_a_secret_variable_is_redacted_whatever_its_shape(monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "correct horse battery")
    result = whyred("run", vitest(adds="Error: got correct horse battery"))
    assert result.failure["message"] == "Error: got [redacted]"


@pytest.mark.parametrize(
    "text",
    [
        "token = next_token()",
        "login(password=password)",
        "SyntaxError: Unexpected token: identifier",
        "👩\u200d🎨 draws",
        "task-list-with-a-long-name",
        "http://localhost:3000/@scope/pkg",
        "GET http://localhost:3000?email=bob@example.com",
        "SyntaxError: Unexpected token: 'export'",
        "No module named 'hf_transfer_backend_v2'",
        "test_sk-learn-pipeline-with-Python3-and-more",
        "token = self.tokens_v2",
        "password = form.password1",
        "    password=new_password",
        "check(password=password2, token=token1)",
        "password: Optional[str] = None",
        "TOKEN_URL = 'https://example.com/oauth2/token'",
        "PASSWORD_FIELD = 'j_pass1'",
        "fields = ['password', 'username']",
        "errors = {'password': 'Must be 8 characters'}",
        "password: '${{ secrets.DB }}'",
        'assert "Confirm Password: " in result.output + ""',
        "_PassArg.context: 'context'",
        "tokenizer = 'bert-base-uncased-v2'",
        "authorization: AuthorizationService",
        "postgres://app:${DB_PASSWORD}@db/app",
        'if pem.startswith("-----BEGIN PRIVATE KEY-----"):\n    body = read()\n"-----END PRIVATE KEY-----"',
    ],
)
def test_ordinary_code_is_left_alone(text):
    assert sanitise(text) == text


SPELLINGS = [
    "{name} = '{value}'",
    "{name}      = b'{value}'",
    '{name}: str = "{value}"',
    '{name} := "{value}"',
    "{name} = {value}",
    "{name}: {value}",
    "export {name}={value}",
    "Db(user=app, {name}={value}, port=1)",
    "settings['{name}'] = '{value}'",
    "'{name}' => '{value}'",
    '{{\\"{name}\\": \\"{value}\\"}}',
    "<{name}>{value}</{name}>",
    '<add key="{name}" value="{value}"/>',
    "['tool', '--{name}', '{value}']",
    "setenv('{name}', '{value}')",
    "assert {name} == '{value}'",
    "url = '/in?user=a&{name}={value}&page=2'",
    "secret_url = '/in?{name}={value}'",
]
NAMES = ["password", "PGPASSWORD", "DB_PASS", "SECRET_KEY_BASE", "apiKey", "authToken", "token"]
ALPHABETS = [string.ascii_letters + string.digits, "0123456789abcdef", string.ascii_letters]


def drawn(length, alphabets=ALPHABETS):
    chance = random.Random(length)
    return ["".join(chance.choices(a, k=length)) for a in alphabets for _ in range(10)]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_random_value_is_hidden_however_it_is_assigned(spelling):
    lines = ((spelling.format(name=n, value=v), v) for n in NAMES for v in drawn(24))
    assert [line for line, value in lines if value in sanitise(line)] == []


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("password = 'swordfish'", "swordfish"),
        ("DB_PASSWORD=swordfish", "swordfish"),
        (f"aws_secret_access_key = /{BODY}+/x", BODY),
        ("password: hunter22", "hunter22"),
        ("Db(password=p@ssw0rd!, port=1)", "ssw0rd"),
        ("passphrase = 'correct horse battery'", "horse"),
        ("Authorization: Basic dXNlcjpzd29yZGZpc2g=", "dXNl"),
        (f"https://{BODY}@git.example.com/a.git", BODY),
        (f"key = '-----BEGIN PRIVATE KEY-----\\n{BODY[:20]}...", BODY[:20]),
        (f"E   {BODY * 2}\nE   -----END RSA PRIVATE KEY-----", BODY),
    ],
)
def test_a_weak_password_or_a_part_of_a_key_is_hidden_too(text, secret):
    assert secret not in sanitise(text)


@pytest.mark.parametrize("prefix", ["ghs_", "glrt-", "hf_", "sk-proj-", "xoxb-1-", "SG.", "dapi"])
def test_a_vendors_token_needs_no_name(prefix):
    assert {sanitise(f"got {prefix}{each}.") for each in drawn(34)} == {"got [redacted]."}


@pytest.mark.parametrize(
    ("name", "value", "is_secret"),
    [
        ("PGPASSWORD", "hunter22", True),
        ("MYSQL_PWD", BODY, True),
        ("SECRET_KEY_BASE", BODY, True),
        ("AWS_SECRET_ACCESS_KEY", f"/{BODY}+/x", True),
        ("STRIPE_KEY", BODY, True),
        ("SONAR_PROJECT_KEY", "storefront_web", False),
        ("POSTGRES_PASSWORD", "postgres", False),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/etc/robot2.json", False),
        ("TOKEN_TYPE", "refresh-v2", False),
    ],
)
def test_a_variable_is_judged_by_its_name_and_its_value(monkeypatch, name, value, is_secret):
    monkeypatch.setenv(name, value)
    assert (value in whyred("run", vitest(adds=f"Error: got {value}")).everything) != is_secret


@pytest.mark.slow
def test_a_secret_stays_hidden_as_pytest_escapes_shortens_and_repeats_it(project, monkeypatch):
    long, local = drawn(150)[0], drawn(16)[0]
    monkeypatch.setenv("DEPLOY_TOKEN", long)
    monkeypatch.setenv("DB_PASSWORD", 'Qz7\\9x"é&Wv4')
    test = f"""
        import os, pytest

        @pytest.mark.parametrize("given", [os.environ["DB_PASSWORD"]])
        def test_it(given):
            password = "{local[:8]}" + "{local[8:]}"
            both = ("admin", password)
            assert os.environ["DEPLOY_TOKEN"] == "other", password
    """
    project.commit(files={"test_it.py": test})
    everything = whyred("run", project.pytest("report.xml", "-l"), "--write-history").everything
    assert [each for each in (long[:8], long[-8:], "Qz7", "Wv4", local) if each in everything] == []


def test_a_secret_address_hides_no_other(monkeypatch):
    monkeypatch.setenv("WEBHOOK_SECRET", f"https://example.com/{BODY}")
    error = "Error: https://example.org is down"
    assert whyred("run", vitest(adds=error)).failure["message"] == error


def test_a_password_that_is_the_packages_name_too_leaves_paths_alone(project, monkeypatch):
    project.commit(files={"storefront/a.test.js": "", "storefront/db.js": "f()\n"})
    monkeypatch.setenv("DB_PASSWORD", "storefront")
    error = "Error: 'storefront' refused\n    at f (/ci/storefront/db.js:1:1)"
    result = whyred("run", vitest(file="/ci/storefront/a.test.js", adds=error))
    assert result.failure["id"] == "storefront/a.test.js::adds"
    assert "storefront/db.js:1" in result.report
    assert result.failure["message"] == "Error: '[redacted]' refused"


def test_tests_that_redact_alike_keep_their_own_pasts():
    old, new = (f"takes token={each}" for each in drawn(24)[:2])
    for n in range(3):
        whyred("history", "add", vitest(f"{n}.json", **{old: "Error: no", new: None}))
    failures = whyred("run", vitest(**{new: "Error: no", old: "Error: no"})).failures
    assert sorted(each["origin"] for each in failures) == ["already_failing", "new"]


def test_a_cut_is_stated_and_keeps_both_ends():
    cut = sanitise("first " + "x" * 1_000_000 + " last", 300)
    assert cut.startswith("first")
    assert cut.endswith("last")
    assert "999,711 characters cut" in cut


@pytest.mark.parametrize(
    "text",
    [
        "tests/test_auth.py::test_login",
        "tests.test_password::test_reset_v2",
        "crate::token::tests::expires_after_3600",
        "password > rejects-12-common-ones",
        "at Object.check (src/password.spec.ts:123:45)",
        "tests/test_secret.py:10234: in test_it",
    ],
)
def test_a_name_or_a_place_is_no_assignment(text):
    assert sanitise(text) == text
