<testsuites>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="parkade.EntranceTest" time="0.574" tests="3" errors="0" skipped="0" failures="0">
  <testcase name="twoGatesShareOneSeriesOfTickets" classname="parkade.EntranceTest" time="0.327"/>
  <testcase name="aFullCarParkTurnsCarsAway" classname="parkade.EntranceTest" time="0.009"/>
  <testcase name="theBarrierOpens" classname="parkade.EntranceTest" time="0.107"/>
</testsuite>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="parkade.PaymentTest" time="0.031" tests="6" errors="0" skipped="0" failures="0">
  <testcase name="aShortStayIsFree" classname="parkade.PaymentTest" time="0"/>
  <testcase name="residentsPayLess" classname="parkade.PaymentTest" time="0"/>
  <testcase name="aDayHasACeiling" classname="parkade.PaymentTest" time="0"/>
  <testcase name="visitorsPayInFull" classname="parkade.PaymentTest" time="0"/>
  <testcase name="theReceiptShowsPlateAndAmount" classname="parkade.PaymentTest" time="0.031"/>
  <testcase name="anHourThatHasBegunIsCharged" classname="parkade.PaymentTest" time="0"/>
</testsuite></testsuites>
