<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="rspec" tests="5" skipped="0" failures="4" errors="0" time="0.040752" timestamp="2026-12-27T07:29:45+00:00" hostname="runner">
<properties>
<property name="seed" value="9938"/>
</properties>
<testcase classname="spec.till_spec" name="Till totals" file="./spec/till_spec.rb" time="0.031607"><failure message="
expected: 500
     got: 252

(compared using ==)
" type="RSpec::Expectations::ExpectationNotMetError">Failure/Error: it(&apos;totals&apos;) { expect(Till.total(250, 2)).to eq(500) }

  expected: 500
       got: 252

  (compared using ==)
./spec/till_spec.rb:2:in `block (2 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
<testcase classname="spec.till_spec" name="Till totals nothing" file="./spec/till_spec.rb" time="0.000199"></testcase>
<testcase classname="spec.till_spec" name="Till says &quot;it&apos;s $5.00&quot; [a|b]+ #1" file="./spec/till_spec.rb" time="0.000123"><failure message="undefined method `upcase&apos; for nil:NilClass

    name.upcase
        ^^^^^^^" type="NoMethodError">Failure/Error: name.upcase

NoMethodError:
  undefined method `upcase&apos; for nil:NilClass

      name.upcase
          ^^^^^^^
./lib/till.rb:7:in `shout&apos;
./spec/till_spec.rb:4:in `block (2 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
<testcase classname="spec.till_spec" name="Till is expected to be odd" file="./spec/till_spec.rb" time="0.002673"><failure message="expected `2.odd?` to be truthy, got false" type="RSpec::Expectations::ExpectationNotMetError">Failure/Error: it { expect(Till.total(1, 1)).to be_odd }
  expected `2.odd?` to be truthy, got false
./spec/till_spec.rb:5:in `block (2 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
<testcase classname="spec.till_spec" name="Till.total rounds" file="./spec/till_spec.rb" time="0.002869"><failure message="expected [2] to include 1" type="RSpec::Expectations::ExpectationNotMetError">Failure/Error: it(&apos;rounds&apos;) { expect([Till.total(1, 1)]).to include(1) }
  expected [2] to include 1
./spec/till_spec.rb:8:in `block (3 levels) in &lt;top (required)&gt;&apos;</failure></testcase>
</testsuite>
