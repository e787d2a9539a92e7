"""Synthetic runs and repositories for `make bench`."""

import json
import subprocess
from random import Random
from xml.sax.saxutils import escape

CAUSES = 20
_PER_FILE = 25
_LIBRARY = [f"async hop{n} (/ci/node_modules/runner/dist/core.js:{100 + n}:9)" for n in range(16)]


def outcomes(tests, failures):
    """For each file, its tests: (title, milliseconds, stack or None)."""
    rng = Random(0)
    red = {index: n % CAUSES for n, index in enumerate(rng.sample(range(tests), failures))}
    for start in range(0, tests, _PER_FILE):
        file = f"tests/area{start % 7}/feature{start}.test.ts"
        indexes = range(start, min(start + _PER_FILE, tests))
        yield (
            file,
            [
                (
                    f"handles input {n}",
                    rng.randint(1, 300),
                    _stack(red[n], file, rng) if n in red else None,
                )
                for n in indexes
            ],
        )


def _stack(cause, file, rng):
    message = (
        f"Error: request {rng.getrandbits(48):012x}0 was refused after {rng.randint(10, 9999)}ms"
    )
    frames = [
        f"step{cause} (/ci/src/service{cause}.ts:30:5)",
        f"/ci/{file}:{rng.randint(5, 200)}:3",
    ]
    return "\n    at ".join([message, *frames, *_LIBRARY])


def vitest(files):
    def result(title, ms, stack):
        names = {"ancestorTitles": ["feature"], "fullName": f"feature {title}", "title": title}
        status = "failed" if stack else "passed"
        return names | {
            "status": status,
            "duration": ms,
            "failureMessages": [stack] * bool(stack),
            "meta": {},
        }

    results = [
        {"name": f"/ci/{file}", "assertionResults": [result(*each) for each in tests]}
        for file, tests in files
    ]
    return json.dumps({"testResults": results})


def playwright(files):
    def spec(title, ms, stack):
        result = {"status": "failed" if stack else "passed", "duration": ms, "workerIndex": ms % 4}
        result |= {"errors": [{"message": stack}] * bool(stack), "stdout": [], "attachments": []}
        test = {"status": "unexpected" if stack else "expected", "projectName": "chromium"}
        return {"title": title, "line": 1, "tests": [test | {"results": [result]}]}

    suites = [{"file": file, "specs": [spec(*each) for each in tests]} for file, tests in files]
    return json.dumps({"config": {"rootDir": "/ci"}, "suites": suites})


def junit(files):
    def case(file, title, ms, stack):
        failure = f"<failure>{escape(stack)}</failure>" if stack else ""
        return (
            f'<testcase classname="{file}" name="{title}" time="{ms / 1000}">{failure}</testcase>'
        )

    suites = (
        f'<testsuite name="{file}">{"".join(case(file, *each) for each in tests)}</testsuite>'
        for file, tests in files
    )
    return f'<testsuites name="vitest tests">{"".join(suites)}</testsuites>'


def repository(folder, modules=500):
    """Commits a change of 20 lines to each module, and returns a run where each one's test fails."""

    def commit(factor):
        for n in range(modules):
            steps = (
                f"export function rate{n}x{k}(sum) {{\n  return sum * {factor} + {k}\n}}\n"
                for k in range(10)
            )
            (folder / f"src/part{n}.js").write_text("".join(steps))
        for command in (
            "add --all",
            "-c user.name=dev -c user.email=dev@example.com commit -qm Rates",
        ):
            subprocess.run(["git", *command.split()], cwd=folder, check=True)

    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    for name in ("src", "tests"):
        (folder / name).mkdir()
    files = []
    for n in range(modules):
        file = f"tests/part{n}.test.js"
        source = f"import {{ rate{n}x0 }} from '../src/part{n}'\nit('rates', () => {{\n  expect(rate{n}x0(1)).toBe(3)\n}})\n"
        (folder / file).write_text(source)
        files.append(
            (file, [("rates", 5, f"AssertionError: expected 4 to be 3\n    at /ci/{file}:3:24")])
        )
    commit("3")
    commit("(3 + 1)")
    return files
