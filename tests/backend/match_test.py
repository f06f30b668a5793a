"""The example backend's match, undisturbed and with the server killed again and again."""

import contextlib
import http.client
import random
import signal
import sqlite3
import threading
import time
import urllib.request
from collections import Counter
from json import load

from support import ADMIN_KEY, KEYS, SIM, Case, Process, Server, eventually, fixed_ports

GAME = "examples/python_backend/game.toml"
SEED = 5
CRASHES = 50


class Witness(threading.Thread):
    """Reads every result as soon as the server will give it."""

    def __init__(self, admin):
        super().__init__(daemon=True)
        self.admin, self.seen = admin, []
        self.start()

    def run(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.addheaders = [("Authorization", f"Bearer {ADMIN_KEY}")]
        page = {"ended": False, "cursor": 0}
        while not page["ended"]:
            url = f"http://{self.admin}/v1/rooms/hunt/results?wait=20s&after={page['cursor']}"
            try:
                with opener.open(url) as response:
                    page = load(response)
                self.seen += page["results"]
            except (OSError, http.client.HTTPException):
                time.sleep(0.005)

    def count(self, kind):
        return sum(result["kind"] == kind for result in self.seen)


class Match(Case):
    def start_backend(self, server, *flags):
        files = ["--ledger", self.folder / "ledger", "--tokens", self.folder / "tokens"]
        backend = self.example("match", "--admin", f"http://{server.admin}", *files, *flags)
        backend.says("The room is open")
        return backend

    def start_bots(self, server, count):
        flags = ["--clients", str(count), "--tokens", self.folder / "tokens", "--duration", "1h"]
        return Process(self, [SIM, "--connect", server.address, "--resume", *flags])

    def assert_each_kill_paid_once(self, results):
        deaths = [(r["sequence"], r["died"]) for r in results if r["kind"] == "died"]
        kills = [
            (n, died["killer"]["player"]) for n, died in deaths if not died["victim"]["player"]
        ]
        with contextlib.closing(sqlite3.connect(self.folder / "ledger")) as ledger:
            self.assertEqual(ledger.execute("SELECT result, player FROM loot").fetchall(), kills)
        return kills

    def test_the_example_backend(self):
        server = self.serve(GAME, "--journal", self.journal, env=KEYS)
        backend = self.start_backend(server, "--kills", 4)
        bots = self.start_bots(server, 4)
        self.assertEqual(backend.wait(), 0, backend.output())
        bots.says("room_closed: The ogres are beaten.")
        kills = self.assert_each_kill_paid_once(self.verified_results())
        self.assertGreaterEqual(len(kills), 4)
        self.assertIn(f"{kills[0][1]} kills ogre", backend.output())

    def test_nothing_is_lost_or_paid_twice_however_the_server_is_killed(self):
        players, ogres, ports, moments = 24, 12, fixed_ports(), random.Random(SEED)
        flags = [GAME, "--journal", self.journal, "--grace", "1h", "--idle-timeout", "1h"]
        flags += ["--checkpoint-interval", "150ms", "--journal-segment", "8kB"]
        server = self.serve(*flags, env=KEYS, ports=ports)
        match = ["--players", players, "--ogres", ogres, "--kills", 10**9]
        backend, witness = self.start_backend(server, *match), Witness(server.admin)
        bots = self.start_bots(server, players)
        eventually(lambda: witness.count("joined") == players)

        for crash in range(CRASHES):
            # Most come in the thick of play, and the rest as the server starts or recovers.
            if moments.random() < 0.8:
                server.ready()
                deaths = witness.count("died") + moments.randint(1, 2)
                eventually(lambda goal=deaths: witness.count("died") >= goal)
            time.sleep(moments.uniform(0, 0.06))
            self.assertEqual(server.stop(signal.SIGKILL), -signal.SIGKILL, server.output())
            self.assertNotIn("cannot_recover", server.output())
            server = Server(self, *flags, env=KEYS, ports=ports)
            if crash % 10 == 9:
                backend.kill()
                backend = self.start_backend(server.ready(), *match)

        def room():
            return server.call("GET", "/v1/rooms/hunt")["contents"]["entities"]

        server.ready()
        eventually(lambda: sum(entity.get("connected", False) for entity in room()) == players)
        bots.stop(signal.SIGINT)
        self.assertRegex(bots.output(), r"errors +0\n")
        # With the players gone, each dead ogre has been replaced by exactly one.
        eventually(lambda: [entity["health"] > 0 for entity in room()] == [True] * ogres)
        server.call("DELETE", "/v1/rooms/hunt")
        self.assertEqual(backend.wait(), 0, backend.output())
        eventually(lambda: not witness.is_alive())

        results = self.verified_results()
        self.assertEqual(witness.seen, results)
        self.assertEqual([r["sequence"] for r in results], list(range(1, len(results) + 1)))
        kills = self.assert_each_kill_paid_once(results)
        counts = Counter(result["kind"] for result in results)
        self.assertEqual((counts["joined"], counts["gap"]), (players, 0))
        self.assertEqual(counts["spawned"], players + ogres + len(kills))
        self.assertEqual(counts["applied"], 1 + len(kills))
        self.assertGreater(min(len(kills), counts["recovered"], counts["resumed"]), CRASHES // 2)
