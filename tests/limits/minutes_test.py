"""The limits that take minutes to reach, on a server whose clock libfaketime speeds up."""

import contextlib
import time

from backends_test import Caller
from support import Case, eventually

SPEED = 100
# The loader fills in $LIB.
HASTY = {"LD_PRELOAD": "/usr/$LIB/faketime/libfaketimeMT.so.1", "FAKETIME": f"+0 x{SPEED}"}


def answered_caller(server):
    """None if the request was too late, as it has only a tenth of a second."""
    caller, asked = Caller(server), time.monotonic()
    with contextlib.suppress(ConnectionError, IndexError):
        caller.get("/v1/rooms")
        return caller, asked
    return None


class Minutes(Case):
    def test_silence_on_http_after_a_request(self):
        server = self.serve(env=HASTY)
        caller, asked = eventually(lambda: answered_caller(server))
        self.assertEqual(caller.input.read(), b"")
        self.assertGreaterEqual((time.monotonic() - asked) * SPEED, 600)
