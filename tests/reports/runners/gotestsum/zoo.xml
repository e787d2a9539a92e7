<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="17" failures="15" errors="0" time="0.032505">
	<testsuite tests="0" failures="0" time="0.000000" name="" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
	</testsuite>
	<testsuite tests="1" failures="0" time="0.025000" name="example.com/zoo/again" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/zoo/again" name="TestSecond" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="7" failures="5" time="0.038000" name="example.com/zoo/cart" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/zoo/cart" name="TestTotal/one_(1+0)_item" time="0.010000">
			<failure message="Failed" type="">=== RUN   TestTotal/one_(1+0)_item&#xA;=== PAUSE TestTotal/one_(1+0)_item&#xA;=== CONT  TestTotal/one_(1+0)_item&#xA;    cart_test.go:15: case one (1+0) item&#xA;    cart_test.go:18: Total() = 0, want 1&#xA;--- FAIL: TestTotal/one_(1+0)_item (0.01s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/cart" name="TestTotal" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestTotal&#xA;    cart_test.go:10: starting the table&#xA;--- FAIL: TestTotal (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/cart" name="TestBoth/inner" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestBoth/inner&#xA;    cart_test.go:25: inner is wrong:&#xA;        second line&#xA;--- FAIL: TestBoth/inner (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/cart" name="TestBoth" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestBoth&#xA;    cart_test.go:26: outer is wrong&#xA;--- FAIL: TestBoth (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/cart" name="ExampleTotal" time="0.000000">
			<failure message="Failed" type="">=== RUN   ExampleTotal&#xA;--- FAIL: ExampleTotal (0.00s)&#xA;got:&#xA;3&#xA;want:&#xA;5&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/cart" name="TestLater" time="0.000000">
			<skipped message="=== RUN   TestLater&#xA;    cart_test.go:29: not yet&#xA;--- SKIP: TestLater (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="example.com/zoo/cart" name="TestTotal/free" time="0.010000"></testcase>
	</testsuite>
	<testsuite tests="3" failures="3" time="0.026000" name="example.com/zoo/crash" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/zoo/crash" name="TestIndex/empty" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestIndex/empty&#xA;    crash_test.go:9: about to look&#xA;--- FAIL: TestIndex/empty (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/crash" name="TestIndex" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestIndex&#xA;--- FAIL: TestIndex (0.00s)&#xA;panic: runtime error: index out of range [3] with length 0 [recovered, repanicked]&#xA;&#xA;goroutine 20 [running]:&#xA;testing.tRunner.func1.2({0x575440, 0x398553e5e018})&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:1974 +0x232&#xA;testing.tRunner.func1()&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:1977 +0x349&#xA;panic({0x575440?, 0x398553e5e018?})&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/runtime/panic.go:860 +0x13a&#xA;example.com/zoo/crash.TestIndex.func1(0x398553e566c8?)&#xA;&#x9;/home/runner/work/zoo/zoo/crash/crash_test.go:11 +0x3f&#xA;testing.tRunner(0x398553e566c8, 0x593fc0)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;created by testing.(*T).Run in goroutine 19&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/crash" name="TestWaits" time="-0.000000">
			<failure message="Failed" type="">=== RUN   TestWaits&#xA;=== PAUSE TestWaits&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="2" failures="1" time="0.015000" name="example.com/zoo/early" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/zoo/early" name="TestExits" time="-0.000000">
			<failure message="Failed" type="">=== RUN   TestExits&#xA;2026/12/27 07:29:22 no settings file&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/early" name="TestFine" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.010000" name="example.com/zoo/initp" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">panic: no driver&#xA;&#xA;goroutine 1 [running]:&#xA;example.com/zoo/initp.init.0()&#xA;&#x9;/home/runner/work/zoo/zoo/initp/initp_test.go:5 +0x25&#xA;FAIL&#x9;example.com/zoo/initp&#x9;0.010s&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="1" failures="0" time="0.023000" name="example.com/zoo/pool" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/zoo/pool" name="TestGrow" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="3" failures="3" time="1.016000" name="example.com/zoo/slow" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/zoo/slow" name="TestPaused" time="-0.000000">
			<failure message="Failed" type="">=== RUN   TestPaused&#xA;=== PAUSE TestPaused&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/slow" name="TestHangs" time="-0.000000">
			<failure message="Failed" type="">=== RUN   TestHangs&#xA;=== RUN   TestHangs/forever&#xA;panic: test timed out after 1s&#xA;&#x9;running tests:&#xA;&#x9;&#x9;TestHangs (1s)&#xA;&#x9;&#x9;TestHangs/forever (1s)&#xA;&#xA;goroutine 5 [running]:&#xA;testing.(*M).startAlarm.func1()&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2802 +0x354&#xA;created by time.goFunc&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/time/sleep.go:215 +0x2d&#xA;&#xA;goroutine 1 [chan receive]:&#xA;testing.(*T).Run(0x31b07c0de008, {0x585b17?, 0x0?}, 0x592ef8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2109 +0x4e5&#xA;testing.runTests.func1(0x31b07c0de008)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2585 +0x3e&#xA;testing.tRunner(0x31b07c0de008, 0x31b07c092c58)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;testing.runTests({0x58774c, 0xf}, {0x5890c8, 0x14}, 0x31b07c098318, {0x6ce9c0, 0x2, 0x2}, {0xc2c44d7510889714, 0x3ba2bf9d, ...})&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2583 +0x505&#xA;testing.(*M).Run(0x31b07c096780)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2443 +0x6ac&#xA;main.main()&#xA;&#x9;_testmain.go:48 +0x9b&#xA;&#xA;goroutine 18 [chan receive]:&#xA;testing.(*T).Parallel(0x31b07c0de248)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:1803 +0x230&#xA;example.com/zoo/slow.TestPaused(0x31b07c0de248?)&#xA;&#x9;/home/runner/work/zoo/zoo/slow/slow_test.go:8 +0x13&#xA;testing.tRunner(0x31b07c0de248, 0x592f00)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;created by testing.(*T).Run in goroutine 1&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5&#xA;&#xA;goroutine 19 [chan receive]:&#xA;testing.(*T).Run(0x31b07c0de488, {0x58548a?, 0x4ea6b3?}, 0x592fa8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2109 +0x4e5&#xA;example.com/zoo/slow.TestHangs(0x31b07c0de488?)&#xA;&#x9;/home/runner/work/zoo/zoo/slow/slow_test.go:11 +0x26&#xA;testing.tRunner(0x31b07c0de488, 0x592ef8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;created by testing.(*T).Run in goroutine 1&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5&#xA;&#xA;goroutine 20 [sleep]:&#xA;time.Sleep(0x34630b8a000)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/runtime/time.go:363 +0x165&#xA;example.com/zoo/slow.TestHangs.func1(0x31b07c0de6c8?)&#xA;&#x9;/home/runner/work/zoo/zoo/slow/slow_test.go:11 +0x1d&#xA;testing.tRunner(0x31b07c0de6c8, 0x592fa8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;created by testing.(*T).Run in goroutine 19&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5&#xA;</failure>
		</testcase>
		<testcase classname="example.com/zoo/slow" name="TestHangs/forever" time="-0.000000">
			<failure message="Failed" type="">=== RUN   TestHangs/forever&#xA;panic: test timed out after 1s&#xA;&#x9;running tests:&#xA;&#x9;&#x9;TestHangs (1s)&#xA;&#x9;&#x9;TestHangs/forever (1s)&#xA;&#xA;goroutine 5 [running]:&#xA;testing.(*M).startAlarm.func1()&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2802 +0x354&#xA;created by time.goFunc&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/time/sleep.go:215 +0x2d&#xA;&#xA;goroutine 1 [chan receive]:&#xA;testing.(*T).Run(0x31b07c0de008, {0x585b17?, 0x0?}, 0x592ef8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2109 +0x4e5&#xA;testing.runTests.func1(0x31b07c0de008)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2585 +0x3e&#xA;testing.tRunner(0x31b07c0de008, 0x31b07c092c58)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;testing.runTests({0x58774c, 0xf}, {0x5890c8, 0x14}, 0x31b07c098318, {0x6ce9c0, 0x2, 0x2}, {0xc2c44d7510889714, 0x3ba2bf9d, ...})&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2583 +0x505&#xA;testing.(*M).Run(0x31b07c096780)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2443 +0x6ac&#xA;main.main()&#xA;&#x9;_testmain.go:48 +0x9b&#xA;&#xA;goroutine 18 [chan receive]:&#xA;testing.(*T).Parallel(0x31b07c0de248)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:1803 +0x230&#xA;example.com/zoo/slow.TestPaused(0x31b07c0de248?)&#xA;&#x9;/home/runner/work/zoo/zoo/slow/slow_test.go:8 +0x13&#xA;testing.tRunner(0x31b07c0de248, 0x592f00)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;created by testing.(*T).Run in goroutine 1&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5&#xA;&#xA;goroutine 19 [chan receive]:&#xA;testing.(*T).Run(0x31b07c0de488, {0x58548a?, 0x4ea6b3?}, 0x592fa8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2109 +0x4e5&#xA;example.com/zoo/slow.TestHangs(0x31b07c0de488?)&#xA;&#x9;/home/runner/work/zoo/zoo/slow/slow_test.go:11 +0x26&#xA;testing.tRunner(0x31b07c0de488, 0x592ef8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;created by testing.(*T).Run in goroutine 1&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5&#xA;&#xA;goroutine 20 [sleep]:&#xA;time.Sleep(0x34630b8a000)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/runtime/time.go:363 +0x165&#xA;example.com/zoo/slow.TestHangs.func1(0x31b07c0de6c8?)&#xA;&#x9;/home/runner/work/zoo/zoo/slow/slow_test.go:11 +0x1d&#xA;testing.tRunner(0x31b07c0de6c8, 0x592fa8)&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2036 +0xea&#xA;created by testing.(*T).Run in goroutine 19&#xA;&#x9;/opt/hostedtoolcache/go/x64/src/testing/testing.go:2101 +0x4c5&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.com/zoo/typo" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;example.com/zoo/typo [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
	<testsuite tests="0" failures="0" time="0.000000" name="example.com/zoo/user" timestamp="2026-12-27T07:29:26Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">FAIL&#x9;example.com/zoo/user [build failed]&#xA;</failure>
		</testcase>
	</testsuite>
</testsuites>