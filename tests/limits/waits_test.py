"""The limits that take seconds to reach. They wait side by side, and none may end early."""

import resource
import select
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from backends_test import Caller
from support import DUEL, PATIENCE, Case, eventually, spawn


class Waits(Case):
    def failing_server(self, name):
        """Its room has a result that the disk does not take."""
        journal = self.folder / name
        server = self.serve(DUEL, "--journal", str(journal))
        server.create(stepped=True)
        # The limit holds for the log's file too, so the segment must be the longer.
        noise = [spawn(at=[i * 7919 % 1000 / 7, 0, i * 104729 % 1000 / 3]) for i in range(1500)]
        eventually(lambda: server.request(*self.batch(*noise, key="noise"))[0] == 200)
        [segment] = Path(journal).rglob("*.journal")
        limits = (segment.stat().st_size, resource.RLIM_INFINITY)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        server.batch(spawn())
        server.says("journal_failed")
        return server

    def mend_disk(self, server):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    def batch(self, *items, **options):
        return "POST", "/v1/rooms/r/batch", {"items": items, **options}

    def silence_on_http(self):
        server = self.serve()
        heard = Caller(server)
        heard.get("/v1/rooms")
        start = time.monotonic()
        self.assertEqual(Caller(server).input.read(), b"")
        self.assertGreaterEqual(time.monotonic() - start, 10)
        self.assertEqual(heard.get("/v1/rooms")[0], 200)

    def an_answers_wait_for_the_disk(self):
        server, start = self.failing_server("answer"), time.monotonic()
        status, answer = server.request(*self.batch(spawn(), key="late"))
        self.assertGreaterEqual(time.monotonic() - start, 10)
        self.assertEqual((status, answer["error"]["code"]), (503, "unavailable"))
        self.assertIn("disk has not yet taken it", answer["error"]["message"])
        self.mend_disk(server)

    def the_wait_for_the_disk_on_exit(self):
        server, start = self.failing_server("exit"), time.monotonic()
        server.statuses = (1,)
        server.stop()
        self.assertGreaterEqual(time.monotonic() - start, 5)
        self.assertIn("journal_unfinished", server.output())

    def reads_of_the_journal(self):
        server = self.failing_server("reads")
        callers = {caller.socket: caller for caller in (Caller(server) for _ in range(33))}
        for connection in callers:
            connection.sendall(b"GET /viewer/timeline?room=r HTTP/1.1\r\n\r\n")
        select.select(list(callers), [], [], PATIENCE)
        self.mend_disk(server)
        *taken, (status, body) = sorted(caller.answer() for caller in callers.values())
        self.assertEqual([answer[0] for answer in taken] + [status], [200] * 32 + [429])
        self.assertIn(b"32 reads of the journal", body)

    def test_all(self):
        waits = (
            self.silence_on_http,
            self.an_answers_wait_for_the_disk,
            self.the_wait_for_the_disk_on_exit,
            self.reads_of_the_journal,
        )
        with ThreadPoolExecutor(len(waits)) as pool:
            for wait, outcome in [(wait, pool.submit(wait)) for wait in waits]:
                with self.subTest(wait.__name__):
                    outcome.result()
