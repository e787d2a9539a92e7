"""Lists the errors that come from the machine or the network, and not from a program."""

import re

from ....ecosystems.languages import in_any_language

EXHAUSTED = in_any_language(
    lambda each: each.exhausted,
    r"EADDRINUSE|ENOSPC|EFBIG|EDQUOT|ENOMEM|EMFILE|EAGAIN|EBUSY"
    r"|(?i:(?:address|port)\b.{0,20}already in use|no space left"
    r"|too many open files|cannot allocate memory|out of memory"
    r"|temporarily unavailable|disk quota"
    r"|file too large|file size limit|disk is full|disk I/O error)",
)
KILLED = re.compile(
    r"SIG(?:KILL|TERM|XFSZ|XCPU|HUP)|BrokenProcessPool|(?:exit|status|code)\w* (?:137|143|-9|-15)\b"
    r"|(?i:(?:target|page|browser|renderer)\b.{0,30}"
    r"(?:crashed|has been closed|exited unexpectedly))"
)
DIED = re.compile(
    r"(?i)worker\b.{0,30}(?:crashed|exited unexpectedly)|segmentation fault|SIG(?:SEGV|ABRT|BUS)"
)
NOT_INSTALLED = in_any_language(
    lambda each: each.not_installed,
    r"(?im:command not found|: not found$|executable (?:doesn't exist|file not found)"
    r"|is not installed|cannot open shared object|unsupported locale"
    r"|missing dependencies|exit status 127)",
)
DENIED = re.compile(
    r"EACCES|EPERM|EROFS|CERTIFICATE_VERIFY(?!.*expired)"
    r"|(?i:permission denied|read-?only (?:file|database))"
)
EXPIRED = re.compile(
    r"CERT_HAS_EXPIRED|ExpiredSignature|TokenExpired|ExpiredToken"
    r"|(?i:(?:certificate|token|credentials?|signature|jwt)(?: has| have| is)? expired)"
)
REFUSALS = (EXHAUSTED, KILLED, NOT_INSTALLED, DENIED)
