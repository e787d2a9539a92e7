<?xml version="1.0" encoding="utf-8"?>
<test-run testcasecount="4" result="Failed" failed="2">
  <test-suite type="Assembly" name="Shop.dll" fullname="D:/a/shop/shop/bin/Shop.dll" result="Failed" site="Child">
    <failure><message>One or more child tests had errors</message></failure>
    <test-suite type="TestFixture" fullname="Shop.CartTests" result="Failed" site="TearDown">
      <failure><message>TearDown : System.IO.IOException : the till is still open</message></failure>
      <test-case name="Adds(price: 1.5)" fullname="Shop.CartTests.Adds(price: 1.5)" classname="Shop.CartTests" result="Failed" duration="1.25">
        <failure>
          <message><![CDATA[  Expected: 3
  But was:  2
]]></message>
          <stack-trace><![CDATA[   at Shop.CartTests.Adds(Decimal price) in D:\a\shop\shop\tests\CartTests.cs:line 14]]></stack-trace>
        </failure>
      </test-case>
      <test-case name="Counts" fullname="Shop.CartTests.Counts" result="Passed" />
      <test-case name="Ships" fullname="Shop.CartTests.Ships" result="Skipped" label="Ignored" />
    </test-suite>
    <test-suite type="TestFixture" fullname="Shop.StockTests" result="Failed" label="Error" site="SetUp">
      <failure>
        <message>System.TimeoutException : no database</message>
        <stack-trace>   at Shop.StockTests.Connect() in D:\a\shop\shop\tests\StockTests.cs:line 8</stack-trace>
      </failure>
      <test-case name="Reserves" fullname="Shop.StockTests.Reserves" result="Failed" label="Error" site="Parent">
        <failure><message>OneTimeSetUp: System.TimeoutException : no database</message></failure>
      </test-case>
    </test-suite>
  </test-suite>
</test-run>
