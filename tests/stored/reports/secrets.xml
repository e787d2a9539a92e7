<testsuites><testsuite name="pytest">
<testcase classname="tests.test_queue" name="test_dials[amqp://till:sw0rdfish9@broker/sales]"><failure message="KeyError: 'port'">tests/test_queue.py:4: KeyError</failure></testcase>
<testcase classname="tests.test_queue" name="test_signs[k7Qw2ZpL9xVb4TnM]"><failure message="ValueError: k7Qw2ZpL9xVb4TnM is revoked">tests/test_queue.py:9: ValueError</failure></testcase>
</testsuite></testsuites>
