<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="Shop::OtherTest" filepath="test/till_test.rb" skipped="0" failures="0" errors="0" tests="1" assertions="1" time="1.6371000015169557e-05">
    <testcase name="test_totals" lineno="15" classname="Shop::OtherTest" assertions="1" time="1.6371000015169557e-05" file="test/till_test.rb">
    </testcase>
  </testsuite>
  <testsuite name="Shop::TillTest" filepath="test/till_test.rb" skipped="0" failures="1" errors="0" tests="2" assertions="2" time="9.65620000670242e-05">
    <testcase name="test_totals_nothing" lineno="9" classname="Shop::TillTest" assertions="1" time="2.6230000003124587e-05" file="test/till_test.rb">
    </testcase>
    <testcase name="test_totals" lineno="5" classname="Shop::TillTest" assertions="1" time="7.033200006389961e-05" file="test/till_test.rb">
    <failure type="Minitest::Assertion" message="Expected: 500...">
Failure:
test_totals(Minitest::Result) [test/till_test.rb:6]:
Expected: 500
  Actual: 252
    </failure>
    </testcase>
  </testsuite>
  <testsuite name="a till" filepath="test/till_test.rb" skipped="0" failures="0" errors="1" tests="1" assertions="0" time="0.00022321900007682416">
    <testcase name="test_0001_says &quot;it's $5.00&quot; [a|b]+ /x/" lineno="22" classname="a till" assertions="0" time="0.00022321900007682416" file="test/till_test.rb">
    <error type="NoMethodError" message="NoMethodError: undefined method `upcase' for nil:NilClass...">
Failure:
test_0001_says "it's $5.00" [a|b]+ /x/(Minitest::Result) [/home/runner/work/app/app/lib/till.rb:7]:
NoMethodError: undefined method `upcase' for nil:NilClass

    name.upcase
        ^^^^^^^
    /home/runner/work/app/app/lib/till.rb:7:in `shout'
    test/till_test.rb:22:in `block (2 levels) in &lt;main&gt;'
    </error>
    </testcase>
  </testsuite>
</testsuites>
