<?xml version="1.0" encoding="utf-8"?>
<assemblies schema-version="3">
  <assembly name="D:\a\shop\shop\bin\Shop.dll" run-date="2026-01-05" total="4" failed="1" errors="1">
    <errors>
      <error type="assembly-cleanup">
        <failure exception-type="System.IO.IOException"><message>the till is still open</message></failure>
      </error>
    </errors>
    <collection name="Test collection for Shop.CartTests">
      <test name="Shop.CartTests.Adds(price: 1.5)" type="Shop.CartTests" method="Adds" time="1.25" result="Fail">
        <failure exception-type="Xunit.Sdk.EqualException">
          <message><![CDATA[Assert.Equal() Failure\r\nExpected: \"3\"]]></message>
          <stack-trace><![CDATA[   at Shop.CartTests.Adds(Decimal price) in D:\a\shop\shop\tests\CartTests.cs:line 14]]></stack-trace>
        </failure>
      </test>
      <test name="Shop.CartTests.Counts" type="Shop.CartTests" method="Counts" result="Pass" />
      <test name="ships to Zürich" type="Shop.CartTests" method="Ships" result="Skip" />
      <test name="Shop.CartTests.Migrates" type="Shop.CartTests" method="Migrates" result="NotRun" />
    </collection>
  </assembly>
</assemblies>
