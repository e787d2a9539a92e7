<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="21" errors="9" failures="7" skipped="1">
	<testsuite name="example.com/zoo/again" tests="1" failures="0" errors="0" id="0" hostname="runner" time="0.006" timestamp="2026-12-27T07:30:07Z">
		<testcase name="TestSecond" classname="example.com/zoo/again" time="0.000"></testcase>
	</testsuite>
	<testsuite name="example.com/zoo/cart" tests="7" failures="5" errors="0" id="1" hostname="runner" skipped="1" time="0.012" timestamp="2026-12-27T07:30:07Z">
		<testcase name="TestTotal" classname="example.com/zoo/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:10: starting the table]]></failure>
		</testcase>
		<testcase name="TestTotal/one_(1+0)_item" classname="example.com/zoo/cart" time="0.010">
			<failure message="Failed"><![CDATA[    cart_test.go:15: case one (1+0) item
    cart_test.go:18: Total() = 0, want 1]]></failure>
		</testcase>
		<testcase name="TestTotal/free" classname="example.com/zoo/cart" time="0.010">
			<system-out><![CDATA[    cart_test.go:15: case free]]></system-out>
		</testcase>
		<testcase name="TestBoth" classname="example.com/zoo/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:26: outer is wrong]]></failure>
		</testcase>
		<testcase name="TestBoth/inner" classname="example.com/zoo/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:25: inner is wrong:
        second line]]></failure>
		</testcase>
		<testcase name="TestLater" classname="example.com/zoo/cart" time="0.000">
			<skipped message="Skipped"><![CDATA[    cart_test.go:29: not yet]]></skipped>
		</testcase>
		<testcase name="ExampleTotal" classname="example.com/zoo/cart" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<system-out><![CDATA[got:
3
want:
5]]></system-out>
	</testsuite>
	<testsuite name="example.com/zoo/crash" tests="3" failures="2" errors="1" id="2" hostname="runner" time="0.013" timestamp="2026-12-27T07:30:07Z">
		<testcase name="TestWaits" classname="example.com/zoo/crash" time="0.000">
			<error message="No test result found"></error>
		</testcase>
		<testcase name="TestIndex" classname="example.com/zoo/crash" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<testcase name="TestIndex/empty" classname="example.com/zoo/crash" time="0.000">
			<failure message="Failed"><![CDATA[    crash_test.go:9: about to look]]></failure>
		</testcase>
		<system-out><![CDATA[panic: runtime error: index out of range [3] with length 0 [recovered, repanicked]

goroutine 20 [running]:
testing.tRunner.func1.2({0x575440, 0x353670c5e018})
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:1974 +0x232
testing.tRunner.func1()
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:1977 +0x349
panic({0x575440?, 0x353670c5e018?})
	/opt/hostedtoolcache/go/x64/src/runtime/panic.go:860 +0x13a
example.com/zoo/crash.TestIndex.func1(0x353670c566c8?)
	/home/runner/work/zoo/zoo/crash/crash_test.go:11 +0x3f
testing.tRunner(0x353670c566c8, 0x593fc0)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea
created by testing.(*T).Run in goroutine 19
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5]]></system-out>
	</testsuite>
	<testsuite name="example.com/zoo/early" tests="2" failures="0" errors="1" id="3" hostname="runner" time="0.013" timestamp="2026-12-27T07:30:07Z">
		<testcase name="TestFine" classname="example.com/zoo/early" time="0.000"></testcase>
		<testcase name="TestExits" classname="example.com/zoo/early" time="0.000">
			<error message="No test result found"><![CDATA[2026/12/27 07:29:59 no settings file]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/zoo/initp" tests="1" failures="0" errors="1" id="4" hostname="runner" time="0.014" timestamp="2026-12-27T07:30:07Z">
		<testcase name="Failure" classname="example.com/zoo/initp" time="0.000">
			<error message="Runtime error"><![CDATA[panic: no driver

goroutine 1 [running]:
example.com/zoo/initp.init.0()
	/home/runner/work/zoo/zoo/initp/initp_test.go:5 +0x25]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/zoo/pool" tests="1" failures="0" errors="0" id="5" hostname="runner" time="0.010" timestamp="2026-12-27T07:30:07Z">
		<testcase name="TestGrow" classname="example.com/zoo/pool" time="0.000"></testcase>
	</testsuite>
	<testsuite name="example.com/zoo/slow" tests="3" failures="0" errors="3" id="6" hostname="runner" time="1.009" timestamp="2026-12-27T07:30:07Z">
		<testcase name="TestPaused" classname="example.com/zoo/slow" time="0.000">
			<error message="No test result found"></error>
		</testcase>
		<testcase name="TestHangs" classname="example.com/zoo/slow" time="0.000">
			<error message="No test result found"></error>
		</testcase>
		<testcase name="TestHangs/forever" classname="example.com/zoo/slow" time="0.000">
			<error message="No test result found"><![CDATA[panic: test timed out after 1s
	running tests:
		TestHangs (1s)
		TestHangs/forever (1s)

goroutine 2 [running]:
testing.(*M).startAlarm.func1()
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2802 +0x354
created by time.goFunc
	/opt/hostedtoolcache/go/x64/src/time/sleep.go:215 +0x2d

goroutine 1 [chan receive]:
testing.(*T).Run(0x230384656008, {0x585b17?, 0x0?}, 0x592ef8)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2109 +0x4e5
testing.runTests.func1(0x230384656008)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2585 +0x3e
testing.tRunner(0x230384656008, 0x230384616c58)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea
testing.runTests({0x58774c, 0xf}, {0x5890c8, 0x14}, 0x23038461c318, {0x6ce9c0, 0x2, 0x2}, {0xc2c44d7e430b6493, 0x3ba13eca, ...})
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2583 +0x505
testing.(*M).Run(0x23038461a960)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2443 +0x6ac
main.main()
	_testmain.go:48 +0x9b

goroutine 21 [chan receive]:
testing.(*T).Parallel(0x230384656248)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:1803 +0x230
example.com/zoo/slow.TestPaused(0x230384656248?)
	/home/runner/work/zoo/zoo/slow/slow_test.go:8 +0x13
testing.tRunner(0x230384656248, 0x592f00)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea
created by testing.(*T).Run in goroutine 1
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5

goroutine 22 [chan receive]:
testing.(*T).Run(0x230384656488, {0x58548a?, 0x4ea6b3?}, 0x592fa8)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2109 +0x4e5
example.com/zoo/slow.TestHangs(0x230384656488?)
	/home/runner/work/zoo/zoo/slow/slow_test.go:11 +0x26
testing.tRunner(0x230384656488, 0x592ef8)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea
created by testing.(*T).Run in goroutine 1
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5

goroutine 23 [sleep]:
time.Sleep(0x34630b8a000)
	/opt/hostedtoolcache/go/x64/src/runtime/time.go:363 +0x165
example.com/zoo/slow.TestHangs.func1(0x2303846566c8?)
	/home/runner/work/zoo/zoo/slow/slow_test.go:11 +0x1d
testing.tRunner(0x2303846566c8, 0x592fa8)
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea
created by testing.(*T).Run in goroutine 22
	/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/zoo/typo" tests="1" failures="0" errors="1" id="7" hostname="runner" time="0.000" timestamp="2026-12-27T07:30:07Z">
		<testcase name="[build failed]" classname="example.com/zoo/typo" time="0.000">
			<error message="Build error"><![CDATA[typo/typo.go:3:25: undefined: totl]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/zoo/user" tests="1" failures="0" errors="1" id="8" hostname="runner" time="0.000" timestamp="2026-12-27T07:30:07Z">
		<testcase name="Failure" classname="example.com/zoo/user" time="0.000">
			<error message="Runtime error"></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/zoo/typo" tests="1" failures="0" errors="1" id="9" hostname="runner" time="0.000" timestamp="2026-12-27T07:30:07Z">
		<testcase name="" classname="example.com/zoo/typo" time="0.000">
			<error message="Build error"><![CDATA[typo/typo.go:3:25: undefined: totl]]></error>
		</testcase>
	</testsuite>
</testsuites>
