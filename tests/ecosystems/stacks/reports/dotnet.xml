<?xml version="1.0" encoding="utf-8"?>
<!-- Written by hand, in the shape that JunitXml.TestLogger documents. -->
<testsuites>
  <testsuite name="Shop.Tests.dll" tests="3" skipped="0" failures="2" errors="0" time="0.1" id="0" package="Shop.Tests.dll">
    <testcase classname="Shop.Tests.TillTests" name="Totals" time="0.01">
      <failure type="failure" message="Assert.Equal() Failure: Values differ&#xA;Expected: 500&#xA;Actual:   252">at Shop.Tests.TillTests.Totals() in /home/runner/work/app/app/Shop.Tests/TillTests.cs:line 5
   at System.RuntimeMethodHandle.InvokeMethod(Object target, Void** arguments, Signature sig, Boolean isConstructor)</failure>
    </testcase>
    <testcase classname="Shop.Tests.TillTests" name="TotalsNothing" time="0.01" />
    <testcase classname="Shop.Tests.TillTests" name="Shouts(name: null)" time="0.01">
      <failure type="failure" message="System.NullReferenceException : Object reference not set to an instance of an object.">at Shop.Till.Shout(String name) in /home/runner/work/app/app/Shop/Till.cs:line 6
   at Shop.Tests.TillTests.Shouts(String name) in /home/runner/work/app/app/Shop.Tests/TillTests.cs:line 7</failure>
    </testcase>
  </testsuite>
</testsuites>
