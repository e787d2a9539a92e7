"""Describes how each runner's red run ends: its exit status, and what it may leave unsaid.

A runner can stop before its last test, and it can fail for a reason that is in no test's result.
Both are told by patterns, on its settings and on its log. Its settings are its command line and
then its configuration files.
"""

import re
from typing import NamedTuple

from ...schemas.triage import MISSING_TESTS, UNEXPLAINED_STATUS, UNRUN_STEPS


class Sign(NamedTuple):
    """A sign shows a gap in a red run, if all of its patterns hold. An empty one always does."""

    reason: str
    meaning: str  # It follows the step's name in a sentence.
    line: str = ""  # in the command line
    settings: tuple[str, ...] = ()  # each in the command line or in a configuration file
    log: str = ""
    unless_log: str = "(?!)"

    def holds(self, line: str, settings: str, log: str) -> bool:
        wanted = [(self.line, line), *((each, settings) for each in self.settings), (self.log, log)]
        is_shown = all(re.search(pattern, text, re.MULTILINE) for pattern, text in wanted)
        return is_shown and not re.search(self.unless_log, log, re.MULTILINE)


class Ending(NamedTuple):
    runner: str
    program: str  # a pattern for the start of its command line
    statuses: tuple[int, ...] = (1,)  # with which it says that tests failed; none if it counts them
    configuration: str = "(?!)"  # a pattern for the names of its configuration files
    signs: tuple[Sign, ...] = ()

    def is_started_by(self, line: str) -> bool:
        return bool(re.match(rf"(?:{self.program})(?: |$)", line))


_UNDER_FLOOR = "also failed its coverage floor"
_FLOOR_UNSEEN = "has a coverage floor, and the log does not show that it was checked"
_STOPS = "is set to stop after a failure"
_BAIL = r"--bail\b(?![= ](?:0|false)\b)|\bbail[\"']?\s*:\s*(?!0|false|\s)"
_JS_COVERAGE = (
    r"--(?:coverage|collectCoverage)\b|\b(?:enabled|collectCoverage)[\"']?\s*:\s*(?!false|\s)"
)
_OTHER_GOAL = "has work after its tests, which a failed test keeps from running"
_OTHER_FAILURE = "also failed outside its tests"
_CARGO_STOPS = Sign(MISSING_TESTS, _STOPS, line=r"^(?!.* --no-fail-fast\b)")

ENDINGS = (
    Ending(
        "pytest",
        r"pytest|py\.test",
        configuration=r"\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|\.coveragerc",
        signs=(
            Sign(
                UNRUN_STEPS,
                _FLOOR_UNSEEN,
                line=r"^(?!.* --(?:no-cov|cov-fail-under[= ]0)(?: |$))",
                settings=(r"--cov\b", r"fail[-_]under"),
                unless_log=r"Required test coverage of|Coverage failure:",
            ),
            Sign(
                UNEXPLAINED_STATUS,
                "also found unused snapshots",
                line=r"^(?!.* --snapshot-warn-unused)",
                log=r"\b\d+ snapshots? unused\.",
            ),
        ),
    ),
    Ending(
        "vitest",
        "vitest",
        configuration=r"vite(?:st)?\.config\.\w+",
        signs=(
            Sign(  # By default, it measures no coverage once a test has failed.
                UNRUN_STEPS,
                _FLOOR_UNSEEN,
                settings=(_JS_COVERAGE, r"\bthresholds\b"),
                unless_log=r"Coverage report from",
            ),
            Sign(MISSING_TESTS, _STOPS, settings=(_BAIL,)),
        ),
    ),
    Ending(
        "jest",
        r"jest|(?:react-scripts|craco) test",
        configuration=r"jest\.config\.\w+|package\.json",
        signs=(
            Sign(
                UNRUN_STEPS,
                _FLOOR_UNSEEN,
                settings=(_JS_COVERAGE, "coverageThreshold"),
                unless_log=r"^Test Suites: ",
            ),
            Sign(MISSING_TESTS, _STOPS, settings=(rf"{_BAIL}|\A.* -b\b",)),
        ),
    ),
    Ending(
        "playwright",
        "playwright test",
        configuration=r"playwright\.config\.\w+",
        signs=(
            Sign(
                MISSING_TESTS,
                _STOPS,
                settings=(r"\A.* (?:-x|--max-failures)\b|\bmaxFailures\b",),
                unless_log=r"^ +\d+ failed$",
            ),
            Sign(MISSING_TESTS, "left tests unrun", log=r"^ +\d+ (?:did not run|interrupted)$"),
        ),
    ),
    Ending(
        "go",
        "go test",
        signs=(
            Sign(MISSING_TESTS, _STOPS, line=r" --?(?:test\.)?failfast\b"),
            Sign(  # Go has no floor of its own, so a `TestMain` words this as it likes.
                UNEXPLAINED_STATUS,
                _UNDER_FLOOR,
                log=r"(?i)^(?!\s|---|===).*\bcoverage\b"
                r".*\b(?:below|under|less than|failed|too low)\b",
            ),
        ),
    ),
    Ending(
        "jvm",
        "mvnw?",
        configuration=r"pom\.xml",
        signs=(
            Sign(MISSING_TESTS, "skipped modules", log=r"^\[INFO\] .* SKIPPED$"),
            Sign(
                MISSING_TESTS,
                "may have skipped modules",
                settings=("<module>",),
                unless_log="Reactor Summary",
            ),
            Sign(MISSING_TESTS, _STOPS, settings=("skipAfterFailureCount",)),
            Sign(
                UNRUN_STEPS,
                _OTHER_GOAL,
                line=r" (?:package|integration-test|verify|install|deploy|site)(?: |$)"
                r"| test .*(?<= )\w[\w.-]*:\w",
            ),
            Sign(
                UNRUN_STEPS,
                _FLOOR_UNSEEN,
                settings=(r"<phase>test</phase>", r"<goal>check</goal>"),
            ),
            Sign(
                UNEXPLAINED_STATUS,
                _OTHER_FAILURE,
                log=r"Failed to execute goal (?!\S*maven-surefire-plugin)",
            ),
        ),
    ),
    Ending(
        "jvm",
        "gradlew?",
        configuration=r"(?:settings|build)\.gradle(?:\.kts)?",
        signs=(
            Sign(
                MISSING_TESTS,
                "stops at the first project that fails, since it lacks `--continue`",
                line=r"^(?!.* --continue\b)",
                settings=(r"^\s*include\b",),
            ),
            Sign(MISSING_TESTS, _STOPS, settings=(r"--fail-fast|\bfailFast\b",)),
            Sign(  # Any task but `test` and `clean` may depend on the tests, or wait for them.
                UNRUN_STEPS,
                _OTHER_GOAL,
                line=r"(?<!--tests)(?<!--console)(?<! -[px]) "
                r"(?!-|(?:\S*:)?(?:test|clean|cleanTest)(?: |$))\S",
            ),
            Sign(
                UNEXPLAINED_STATUS,
                _OTHER_FAILURE,
                log=r"^Execution failed for task '(?![^']*:test')",
            ),
        ),
    ),
    Ending("cargo", r"cargo (?:\+\S+ )?test", statuses=(101,), signs=(_CARGO_STOPS,)),
    Ending("nextest", r"cargo (?:\+\S+ )?nextest run", statuses=(100, 101), signs=(_CARGO_STOPS,)),
    Ending(
        "mocha",
        "_?mocha",
        statuses=(),
        configuration=r"\.mocharc\.\w+",
        signs=(Sign(MISSING_TESTS, _STOPS, settings=(rf"{_BAIL}|\A.* -b\b",)),),
    ),
    Ending("node:test", r"(?:node|tsx)(?: \S+)* --test"),
    Ending("unittest", r"unittest|(?:django(?:-admin)?|(?:python[\d.]* \S*)?manage\.py) test"),
    Ending("rspec", "rspec", signs=(Sign(MISSING_TESTS, _STOPS, line=" --fail-fast"),)),
)
