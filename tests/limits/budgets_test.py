"""What a room does when it passes its memory budget, and what one player can cost it."""

from datetime import datetime

from riposte.v1.session_pb2 import HitClaim, Input
from support import DUEL, KEYS, RIPOSTE, Case, Player, run, spawn, token

BATCH = "/v1/rooms/r/batch"
CROWD = {"items": [spawn(at=[x % 300, 0, x // 300 + 50]) for x in range(50_000)]}


class Memory(Case):
    def start(self, size):
        flags = "--journal", self.journal, "--room-memory", size, "--idle-timeout", "1h"
        return self.serve(DUEL, *flags, env=KEYS)

    def test_a_room_past_its_budget_fails_alone(self):
        server = self.start("16MiB")
        players = {}
        for room in ("r", "other"):
            server.create(room)
            players[room] = Player(server, token=token(room=room))
        server.batch(spawn(), key="kept")
        reason = "it needed more than 16 MiB of memory (--room-memory)"
        for body in (CROWD, {}):
            error = server.request("POST", BATCH, body)[1]["error"]
            self.assertEqual(
                (error["code"], error["message"]), ("closed", f"room: has failed: {reason}")
            )

        self.assertEqual(
            (players["r"].ending(), players["r"].farewell.detail), ("room_failed", reason)
        )
        self.assertEqual(server.results()[-1]["closed"], {"reason": reason, "failed": True})
        self.assertTrue(server.call("GET", "/v1/rooms/r/results")["ended"])
        self.assertEqual(server.metrics()['riposte_rooms_failed_total{cause="memory"}'], 1)
        server.says("room_failed room=r")
        tick = server.batch(spawn(), room="other")["tick"]
        players["other"].until(lambda message: message.update.tick > tick)
        self.assertEqual(server.stop(), 0)

        server = self.start("16MiB")
        self.assertEqual(server.call("GET", "/v1/rooms/r")["failure"], reason)
        server.stop()
        self.assertEqual(run(RIPOSTE, "resume", self.journal, "--retry").returncode, 0)
        server = self.start("1GiB")
        self.assertTrue(server.batch(spawn(), key="kept")["repeated"])
        self.assertEqual(server.call("GET", "/v1/rooms/r")["entities"], 2)
        server.stop()
        self.verified_results()

    def test_a_room_that_cannot_be_recovered_within_it_is_set_aside(self):
        server = self.start("1GiB")
        for room in ("r", "other"):
            server.create(room, stepped=True)
        server.call("POST", BATCH, {**CROWD, "key": "k"})
        server.kill()
        server = self.start("16MiB")
        rooms = server.call("GET", "/v1/rooms?closed=true")["rooms"]
        self.assertEqual({r["id"]: r["state"] for r in rooms}, {"r": "failed", "other": "running"})
        server.stop()
        self.assertIn("checkpoint of tick 0", run(RIPOSTE, "resume", self.journal).stdout)
        self.assertEqual(self.start("16MiB").call("GET", "/v1/rooms/r")["state"], "running")

    def test_a_room_that_cannot_even_open(self):
        server = self.start("1KiB")
        self.assertEqual(Player(server, token=token(room="r")).ending(), "room_failed")
        self.assertEqual(server.stop(), 0)

    def test_memory_that_is_given_back_no_longer_counts(self):
        server = self.start("16MiB")
        server.create(stepped=True)
        items = [{"message": {"text": "x" * 30_000, "everyone": True}}] * 100
        for _ in range(20):
            self.assertTrue(server.batch(*items)["items"][-1]["ok"])


class Players(Case):
    def test_bogus_claims_do_not_erase_a_rooms_results_even_by_joining_again(self):
        server = self.serve(DUEL, "--player-results", "64", env=KEYS)
        server.create()
        for _ in range(3):
            player = Player(server, token=token(room="r"))
            for sequence in range(1, 1001):
                player.send(input=Input(sequence=sequence, hits=HitClaim(targets=[9] * 64)))
            player.until(lambda message: message.update.last_input == 1000)
            player.send(leave={})
            player.input.read()
        results = server.results()
        self.assertEqual(results[0]["kind"], "created")
        self.assertIn("flood", [r["violation"]["offence"] for r in results if "violation" in r])
        # The burst is ten claims, and each second earns one more.
        first, last = (datetime.fromisoformat(results[i]["time"]) for i in (0, -1))
        judged = [r for r in results if "hit_judged" in r]
        self.assertLessEqual(len(judged), 64 * (11 + (last - first).total_seconds()))
