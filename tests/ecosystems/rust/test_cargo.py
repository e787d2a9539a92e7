"""Real runs of `cargo test` under its hook."""

import os
from pathlib import Path

import pytest
from hooking import hooked
from probing import answers, change, culprits, probe, shell
from toolchains import needs

pytestmark = needs("cargo")

LIBRARY = """/// ```
/// assert_eq!(my_till::twice(3), 6);
/// ```
pub fn twice(n: u32) -> u32 {
    n * 2
}

#[cfg(test)]
mod tests {
    #[test]
    fn doubles() { assert_eq!(super::twice(3), 6); }
    #[test]
    fn doubles_two() { assert!(std::env::var("WHYRED_HOOK_REPORTS").is_err()); }
    #[test]
    #[ignore]
    fn waits() {}
}
"""
SLIP = ("n * 2", "n + 2")
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))


def manifest(name):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n'


CRATE = {".gitignore": "target/\n", "Cargo.toml": manifest("my-till"), "src/lib.rs": LIBRARY}


@pytest.fixture(autouse=True)
def _rustup_finds_its_toolchains(monkeypatch):
    """The tests' home folder is a new one."""
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)


def test_each_test_of_a_workspace_is_reported_and_can_run_alone(project):
    project.write(
        {
            "Cargo.toml": '[workspace]\nmembers = ["till", "shelf"]\nresolver = "2"\n',
            "till/Cargo.toml": manifest("my-till"),
            "till/src/lib.rs": LIBRARY.replace(*SLIP),
            "till/tests/a-sale.rs": "#[test]\nfn sells() -> Result<(), u8> { Err(7) }\n",
            "shelf/Cargo.toml": manifest("shelf"),
            "shelf/tests/a-sale.rs": "#[test]\nfn sells() {}\n",
        }
    )
    command = "cargo test --workspace --no-fail-fast"
    ran = hooked(command)
    assert ran.status == 101
    assert {t.id: (t.status.value, t.error.message) for t in ran.tests} == {
        "my-till::tests::doubles": (
            "failed",
            "assertion `left == right` failed: left: 5, right: 6",
        ),
        "my-till::tests::doubles_two": ("passed", ""),
        "my-till::tests::waits": ("skipped", ""),
        "my-till::a-sale::sells": ("failed", "Error: 7"),
        "shelf::a-sale::sells": ("passed", ""),
        "my-till::doc/my-till::till/src/lib.rs - twice": (
            "failed",
            "assertion `left == right` failed: left: 5, right: 6",
        ),
    }, ran.output
    for flags in ("-q", "-v", "-- --nocapture 2>/dev/null"):
        other = hooked(f"{command} {flags}")
        assert [t.id for t in other.failures] == [t.id for t in ran.failures], other.output
    planned = [ran.failures[0], ran.failures[-1]]
    alone = hooked(f"cd shelf && cargo test -p shelf && cd .. && {command}", planned)
    assert [t.id for t in alone.tests] == [t.id for t in planned], alone.output


def test_a_test_that_ends_its_program_is_named(project):
    tests = "fn deep(n: u64) -> u64 { deep(n + 1) + 1 }\n#[test]\nfn dives() { deep(0); }\n"
    project.write(CRATE | {"src/lib.rs": tests})
    [failure] = hooked("cargo test --lib").failures
    assert (failure.id, failure.is_unfinished) == ("my-till::dives", True)
    assert "SIGABRT" in failure.error.message


def test_a_file_that_does_not_compile_is_a_failure_until_it_does(project):
    project.write(CRATE | {"src/lib.rs": LIBRARY.replace("n * 2", "m * 2")})
    [failure] = hooked("cargo test").tests
    assert (failure.file, failure.line, failure.is_unbuilt) == ("src/lib.rs", 5, True)
    assert "cannot find value `m`" in failure.error.message
    project.write(CRATE)
    assert hooked("cargo test", [failure]).results == {"": "passed"}


def test_a_culprit_is_proved_with_a_new_build_of_each_version(project):
    """Both versions have one size, and an earlier build of the change lies in the checkout."""
    change(project, CRATE, {"src/lib.rs": SLIP})
    shell("cargo test --lib --no-run --target-dir target")
    failure = probe("cargo test --lib --target-dir target").failure
    assert (answers(failure), culprits(failure)) == ((True, False), ["src/lib.rs:5"])
    assert failure["command"] == "cargo test -p my-till --lib -- --exact tests::doubles"
    assert "0 passed; 1 failed" in shell(failure["command"]).stdout


def test_a_dependency_is_built_once_for_each_copy_and_a_red_base_acquits(project, monkeypatch):
    counts = 'fn main() { std::process::Command::new("sh").args(["-c", "echo >>$SPOOL"]).status().unwrap(); }'
    (other := project.root.with_name("other")).mkdir()
    (other / "src").mkdir()
    for path, text in {
        "Cargo.toml": manifest("other"),
        "src/lib.rs": "",
        "build.rs": counts,
    }.items():
        (other / path).write_text(text)
    shell(
        f"cd {other} && git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a"
    )
    monkeypatch.setenv("HOME", str(home := project.root.with_name("own-home")))
    monkeypatch.delenv("CARGO_HOME", raising=False)
    home.mkdir()
    base = {
        "Cargo.toml": f'{manifest("my-till")}[dependencies]\nother.git = "{other.as_uri()}"\n',
        "src/lib.rs": LIBRARY.replace(*SLIP),
    }
    project.write(CRATE | base)
    assert shell("cargo fetch").returncode == 0
    change(project, CRATE | base, {"src/lib.rs": ("n + 2", "2 + n")})
    failure = probe("cargo test --lib").failure
    assert answers(failure) == (False, False), failure["proof"]
    builds = project.root.with_name("spool").read_text().count("\n")
    assert builds == 2 < failure["proof"]["runs"]  # in the first run, and in the copy
