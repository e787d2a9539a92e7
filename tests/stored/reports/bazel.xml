<testsuites><testsuite name="till/till_test" tests="1" errors="1">
<testcase name="till/till_test" status="run"><error message="exited with error code 1"></error></testcase>
<system-out>
Generated test.log (if the file is not UTF-8, then this may be unreadable):
Executing tests from //till:till_test
Traceback (most recent call last):
  File "till/till_test.py", line 8, in opens
    drawers["front"]
KeyError: 'front'
</system-out></testsuite></testsuites>
