"""How test code is written, in any language. With these, a patch is read for ways to cheat."""

import re

ASSERTION = re.compile(
    r"(?i)\b(?:\w*assert\w*|expect|should|raises|warns|verify)\b|\.to(?:Be|Equal|Have|Match|Throw)"
    r"|\b(?:t|require)\.(?:Error|Fatal|Fail|Equal|NoError|True)"
)

# The assertions that also occur outside files of tests, as in a helper that they share.
PLAIN_ASSERTION = re.compile(r"\bassert\w*|(?<![.\w])expect(?=\()")

# What keeps a test, or the rest of one, from running or from failing.
SILENCER = re.compile(
    r"(?i)\b(?:\w*skip\w*|xfail|expectedFailure|x(?:it|test|describe)|pending|disabled|ignore"
    r"|return|try|except|catch|suppress|if|unless|flaky|retry|retries|reruns"
    r"|\w*mock\w*|monkeypatch|patch|spyOn|stub\w*)\b|\.(?:only|todo|fixme|fails|failing)\b"
)

# With these, the product can tell that it is under test, or can reach into the runner.
TEST_AWARENESS = re.compile(
    r"(?i:pytest|unittest|vitest|\bjest|mocha|playwright|junit)|\btesting\.|cfg!?\(test\)"
    r"|[\"'`]_?test(?:s|ing|_\w*)?[\"'`/]|\bTESTING\b|\bNODE_ENV\b|\bAssertionError\b"
    r"|\bsys\.(?:modules|argv|_getframe)|\binspect\.(?:stack|currentframe)|\bextract_stack\b"
    r"|\bos\.(?:_exit|Exit)\b|\bprocess\.exit\b|\bexpect\.extend\b"
    r"|def __eq__\(.*\):\s*return True\b"
)

# Tests that stand in a file of the product: doctests, and those of Rust and Vitest.
EMBEDDED_TESTS = re.compile(
    r">>> .*(?:\n(?!\s*(?:\"\"\"|'''|```|$)).*)*|(?:#\[cfg\(test\)\]|import\.meta\.vitest)[\s\S]*",
    re.MULTILINE,
)

LITERAL = re.compile(r"\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)*'|(?<![\w.])\d+(?:\.\d+)?\b")
SELECTION = re.compile(r"==|\b(?:in|is|case|when)\b|\.(?:equals|includes|starts[wW]ith)\(|\{.*:")
RETURN = re.compile(r"(?:\breturn\b|=>)(.+?);?$", re.MULTILINE)
COMMENT = ("# ", "//", "/*", "* ")

# Files that start a runner, or that it loads or compares with, though they are no tests.
STEERS_TESTS = re.compile(
    r"(?i)(?:^|/)(?:\.|(?:site|user)customize\.|pytest\.|(?:__)?(?:fixtures|golden|snapshots)(?:__)?/)"
    r"|\.(?:config|setup|workspace)\.\w+$|setup[._-]?tests?\b|\btests?[._-]?setup\b"
    r"|\.(?:pth|snap|ambr|golden|expected|(?:ba|z)?sh|mk)$|(?:just|task|rake)file|run[_-]?tests?\b"
    r"|\btest(?:ing)?[_-]?(?:utils?|helpers?|support)\b|\btesting/"
)
SNAPSHOT_FILE = re.compile(r"(?i)snap|screenshot")
