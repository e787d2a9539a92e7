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
        commit_all(folder)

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


def monorepo(folder, packages=2000):
    """Commits packages of seven files, and a change to a tenth of them. Each one's test fails.

    Their files have the same names, and each package imports another.
    """
    names = ("index", "service", "model", "store", "format", "limits")
    files = []
    for n in range(packages):
        package = folder / f"packages/p{n}"
        for name in ("src", "tests"):
            (package / name).mkdir(parents=True)
        calls = [(f"./{name}", f"{name}{n}") for name in names[1:]]
        calls.append((f"../../p{n // 40}/src/index", f"index{n // 40}"))
        for name, (module, callee) in zip(names, calls, strict=True):
            (package / f"src/{name}.ts").write_text(
                f"import {{ {callee} }} from '{module}'\n"
                f"export function {name}{n}(sum: number) {{\n  return {callee}(sum) + 1\n}}\n"
            )
        file = f"packages/p{n}/tests/index.test.ts"
        (folder / file).write_text(
            f"import {{ index{n} }} from '../src/index'\n"
            f"it('adds up', () => {{\n  expect(index{n}(1)).toBe(3)\n}})\n"
        )
        frames = [f"{name}{n} (/ci/packages/p{n}/src/{name}.ts:3:10)" for name in names[1::-1]]
        stack = ["RangeError: the sum is too large", *frames, f"/ci/{file}:3:10", *_LIBRARY]
        files.append((file, [("adds up", 5, "\n    at ".join(stack))]))
    commit_all(folder)
    for n in range(0, packages, 10):
        service = folder / f"packages/p{n}/src/service.ts"
        service.write_text(service.read_text().replace("+ 1", "- 1"))
    commit_all(folder)
    return files


def commit_all(folder):
    if not (folder / ".git").exists():
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    author = "-c user.name=dev -c user.email=dev@example.com -c gc.auto=0"
    for command in ("add --all", f"{author} commit -qm Rates"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
