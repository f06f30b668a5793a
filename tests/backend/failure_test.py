"""Rooms that are set aside at a start, and `riposte resume`."""

import signal
from pathlib import Path

from support import DUEL, KEYS, RIPOSTE, Case, Player, run, spawn, token


class SetAside(Case):
    def start(self, *flags):
        return self.serve(DUEL, "--journal", self.journal, *flags, env=KEYS)

    def setUp(self):
        """Room r has a checkpoint with two entities, and after it a third and a death."""
        super().setUp()
        server = self.start()
        for room in ("r", "other"):
            server.create(room, stepped=True)
            server.batch(spawn(), spawn(), room=room)
        server.stop()
        server = self.start("--checkpoint-interval", "1h")
        self.late = server.batch(spawn())["items"][0]["entity"]
        server.batch({"entity": 1, "damage": {"amount": 10**9}}, key="kill")
        self.seen = server.results()
        server.kill()
        [self.room] = Path(self.journal).glob("*-r-*")
        # As a server leaves it that crashes while it recovers the room.
        (self.room / "recovering").write_text("sc")

    def resume(self, *flags, status=0):
        done = run(RIPOSTE, "resume", self.journal, *flags)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def healths(self, server):
        entities = server.call("GET", "/v1/rooms/r")["contents"]["entities"]
        return {entity["entity"]: entity["health"] > 0 for entity in entities}

    def test_it_stays_aside_while_the_others_play(self):
        for logged in ("room_failed", "room_set_aside"):
            server = self.start()
            server.says(logged)
            room = server.call("GET", "/v1/rooms/r")
            self.assertEqual(room["state"], "failed")
            self.assertIn("crashed while it was recovering", room["failure"])
            self.assertEqual(server.results(), self.seen)
            self.assertEqual(Player(server, token=token(room="r")).ending(), "room_failed")
            self.assertTrue(server.batch(spawn(), room="other")["items"][0]["ok"])
            self.assertEqual(server.probe("/healthz")[0], 200)
            self.assertIn("another server is writing", self.resume(status=2))
            self.assertEqual(server.stop(signal.SIGTERM), 0)

    def test_one_kill_during_its_recovery_is_forgiven(self):
        (self.room / "recovering").write_text("s")
        self.assertEqual(self.healths(self.start()), {1: False, 2: True, self.late: True})

    def test_it_resumes_from_its_last_checkpoint(self):
        self.assertIn("checkpoint of tick 1, which undoes 2 ticks", self.resume())
        server = self.start()
        self.assertEqual(self.healths(server), {1: True, 2: True})
        results = server.results()
        self.assertEqual(results[: len(self.seen)], self.seen)
        gap, recovered = results[len(self.seen) :]
        self.assertEqual(gap["gap"], {"from_tick": 2, "undone": True})
        self.assertEqual(recovered["recovered"], {"epoch": 2})
        self.assertGreater(gap["tick"], self.seen[-1]["tick"])
        self.assertGreater(server.batch(spawn())["items"][0]["entity"], self.late)
        again = server.batch({"entity": 1, "damage": {"amount": 10**9}}, key="kill")
        self.assertFalse(again["repeated"])
        results = server.results()
        server.stop()
        self.assertEqual([r for r in self.verified_results() if r["room"] == "r"], results)
        self.assertIn("nothing to resume", self.resume(status=2))

    def test_it_resumes_from_an_earlier_one(self):
        first = min(self.room.glob("*.journal"))
        first.rename(first.with_suffix(".moved"))
        self.assertIn("no checkpoint that early", self.resume("--tick", "0", status=2))
        first.with_suffix(".moved").rename(first)
        self.assertIn("checkpoint of tick 0", self.resume("--tick", "0"))
        self.assertEqual(self.healths(self.start()), {})

    def test_it_is_tried_again_with_nothing_undone(self):
        self.start().stop()
        self.assertIn("nothing undone", self.resume("--retry"))
        self.assertEqual(self.healths(self.start()), {1: False, 2: True, self.late: True})

    def test_a_damaged_room_resumes_from_a_checkpoint_before_the_damage(self):
        (self.room / "recovering").unlink()
        newest = max(self.room.glob("*.journal"))
        content = bytearray(newest.read_bytes())
        checkpoint = content.index(b"\x5a\x2a\x4d\x18", 1)
        content[checkpoint + 50] ^= 1
        newest.write_bytes(content)
        self.assertIn("is damaged", self.resume("--retry", status=2))
        self.assertIn("its checkpoint of tick", self.resume())
        server = self.start()
        self.assertEqual(server.call("GET", "/v1/rooms/r")["state"], "running")
        self.assertEqual(server.results()[: len(self.seen)], self.seen)

    def test_one_of_several_must_be_chosen(self):
        (next(Path(self.journal).glob("*-other-*")) / "recovering").write_text("sc")
        self.assertIn("choose one of these", self.resume(status=2))
        self.assertIn('room "other"', self.resume("--room", "other"))
