<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="6" failures="4" errors="0" uuid="8d71af1e-6117-4de5-8b24-1790d5dbeb4d" timestamp="2026-12-27T07:29:47.816+00:00" time="0.031">
    <testsuite name="shelf::bin/shelf" tests="2" disabled="0" errors="0" failures="1">
        <testcase name="tests::totals" classname="shelf::bin/shelf" timestamp="2026-12-27T07:29:47.816+00:00" time="0.009">
        </testcase>
        <testcase name="tests::overflows" classname="shelf::bin/shelf" timestamp="2026-12-27T07:29:47.816+00:00" time="0.009">
            <failure message="note: test did not panic as expected at shelf/src/main.rs:10:8" type="test failure with exit code 101">note: test did not panic as expected at shelf/src/main.rs:10:8</failure>
            <system-out>
running 1 test
test tests::overflows - should panic ... FAILED

failures:

---- tests::overflows stdout ----
note: test did not panic as expected at shelf/src/main.rs:10:8

failures:
    tests::overflows

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
            <system-err></system-err>
        </testcase>
    </testsuite>
    <testsuite name="till" tests="2" disabled="0" errors="0" failures="1">
        <testcase name="tests::totals" classname="till" timestamp="2026-12-27T07:29:47.826+00:00" time="0.009">
            <failure message="thread &apos;tests::totals&apos; (19629) panicked at till/src/lib.rs:13:9" type="test failure with exit code 101">thread &apos;tests::totals&apos; (19629) panicked at till/src/lib.rs:13:9:
assertion `left == right` failed
  left: 252
 right: 500
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <system-out>
running 1 test
test tests::totals ... FAILED

failures:

failures:
    tests::totals

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;tests::totals&apos; (19629) panicked at till/src/lib.rs:13:9:
assertion `left == right` failed
  left: 252
 right: 500
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
        <testcase name="tests::totals_nothing" classname="till" timestamp="2026-12-27T07:29:47.828+00:00" time="0.009">
        </testcase>
    </testsuite>
    <testsuite name="till::sale" tests="2" disabled="0" errors="0" failures="2">
        <testcase name="parses" classname="till::sale" timestamp="2026-12-27T07:29:47.837+00:00" time="0.009">
            <failure message="Error: ParseIntError { kind: InvalidDigit }" type="test failure with exit code 101">Error: ParseIntError { kind: InvalidDigit }</failure>
            <system-out>
running 1 test
test parses ... FAILED

failures:

failures:
    parses

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
            <system-err>Error: ParseIntError { kind: InvalidDigit }
</system-err>
        </testcase>
        <testcase name="opens" classname="till::sale" timestamp="2026-12-27T07:29:47.836+00:00" time="0.010">
            <failure message="thread &apos;opens&apos; (19633) panicked at till/src/lib.rs:6:21" type="test failure with exit code 101">thread &apos;opens&apos; (19633) panicked at till/src/lib.rs:6:21:
called `Option::unwrap()` on a `None` value
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace</failure>
            <system-out>
running 1 test
test opens ... FAILED

failures:

failures:
    opens

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s

</system-out>
            <system-err>
thread &apos;opens&apos; (19633) panicked at till/src/lib.rs:6:21:
called `Option::unwrap()` on a `None` value
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
</system-err>
        </testcase>
    </testsuite>
</testsuites>
