<testsuites>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="parkade.EntranceTest" time="0.358" tests="3" errors="0" skipped="0" failures="0">
  <testcase name="twoGatesShareOneSeriesOfTickets" classname="parkade.EntranceTest" time="0.194"/>
  <testcase name="aFullCarParkTurnsCarsAway" classname="parkade.EntranceTest" time="0.015"/>
  <testcase name="theBarrierOpens" classname="parkade.EntranceTest" time="0.082"/>
</testsuite>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="parkade.PaymentTest" time="0.017" tests="6" errors="0" skipped="0" failures="0">
  <testcase name="aShortStayIsFree" classname="parkade.PaymentTest" time="0"/>
  <testcase name="residentsPayLess" classname="parkade.PaymentTest" time="0"/>
  <testcase name="aDayHasACeiling" classname="parkade.PaymentTest" time="0"/>
  <testcase name="visitorsPayInFull" classname="parkade.PaymentTest" time="0"/>
  <testcase name="theReceiptShowsPlateAndAmount" classname="parkade.PaymentTest" time="0"/>
  <testcase name="anHourThatHasBegunIsCharged" classname="parkade.PaymentTest" time="0.016"/>
</testsuite></testsuites>
