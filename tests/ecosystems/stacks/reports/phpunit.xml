<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="" tests="7" assertions="6" errors="1" warnings="0" failures="3" skipped="0" time="0.005880">
    <testsuite name="unit" tests="7" assertions="6" errors="1" warnings="0" failures="3" skipped="0" time="0.005880">
      <testsuite name="Shop\Tests\TillTest" file="/home/runner/work/app/app/tests/TillTest.php" tests="7" assertions="6" errors="1" warnings="0" failures="3" skipped="0" time="0.005880">
        <testcase name="testTotals" class="Shop\Tests\TillTest" classname="Shop.Tests.TillTest" file="/home/runner/work/app/app/tests/TillTest.php" line="7" assertions="1" time="0.005075">
          <failure type="PHPUnit\Framework\ExpectationFailedException">Shop\Tests\TillTest::testTotals
Failed asserting that 252 is identical to 500.

/home/runner/work/app/app/tests/TillTest.php:8</failure>
        </testcase>
        <testcase name="testTotalsNothing" class="Shop\Tests\TillTest" classname="Shop.Tests.TillTest" file="/home/runner/work/app/app/tests/TillTest.php" line="10" assertions="1" time="0.000064"/>
        <testcase name="testShouts" class="Shop\Tests\TillTest" classname="Shop.Tests.TillTest" file="/home/runner/work/app/app/tests/TillTest.php" line="13" assertions="0" time="0.000360">
          <error type="Error">Shop\Tests\TillTest::testShouts
Error: Call to undefined method Shop\Till::loud()

/home/runner/work/app/app/src/Till.php:9
/home/runner/work/app/app/tests/TillTest.php:14</error>
        </testcase>
        <testsuite name="Shop\Tests\TillTest::testLabels" tests="4" assertions="4" errors="0" warnings="0" failures="2" skipped="0" time="0.000380">
          <testcase name="testLabels with data set #0" class="Shop\Tests\TillTest" classname="Shop.Tests.TillTest" file="/home/runner/work/app/app/tests/TillTest.php" line="17" assertions="1" time="0.000040"/>
          <testcase name="testLabels with data set #1" class="Shop\Tests\TillTest" classname="Shop.Tests.TillTest" file="/home/runner/work/app/app/tests/TillTest.php" line="17" assertions="1" time="0.000266">
            <failure type="PHPUnit\Framework\ExpectationFailedException">Shop\Tests\TillTest::testLabels with data set #1 ('owed')
Failed asserting that two strings are identical.
--- Expected
+++ Actual
@@ @@
-'due'
+'owed'

/home/runner/work/app/app/tests/TillTest.php:18</failure>
          </testcase>
          <testcase name="testLabels with data set #2" class="Shop\Tests\TillTest" classname="Shop.Tests.TillTest" file="/home/runner/work/app/app/tests/TillTest.php" line="17" assertions="1" time="0.000028"/>
          <testcase name="testLabels with data set &quot;it's &quot;$5&quot; [a|b]+ /x/ #1@y&quot;" class="Shop\Tests\TillTest" classname="Shop.Tests.TillTest" file="/home/runner/work/app/app/tests/TillTest.php" line="17" assertions="1" time="0.000046">
            <failure type="PHPUnit\Framework\ExpectationFailedException">Shop\Tests\TillTest::testLabels with data set "it's "$5" [a|b]+ /x/ #1@y" ('paid')
Failed asserting that two strings are identical.
--- Expected
+++ Actual
@@ @@
-'due'
+'paid'

/home/runner/work/app/app/tests/TillTest.php:18</failure>
          </testcase>
        </testsuite>
      </testsuite>
    </testsuite>
  </testsuite>
</testsuites>
