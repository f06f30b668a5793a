"""What a backend and its players keep when the server stops, or its disk does."""

import resource
from pathlib import Path

from riposte.v1.session_pb2 import Cast, Input
from support import DUEL, KEYS, RIPOSTE, Case, Player, eventually, run, spawn, token


class Restart(Case):
    def start(self):
        return self.serve(DUEL, "--journal", self.journal, env=KEYS)

    def entities(self, server):
        return server.call("GET", "/v1/rooms/r")["contents"]["entities"]

    def test_a_room_goes_on_as_it_was(self):
        for stop in ("stop", "kill"):
            self.journal += stop
            server = self.start()
            server.create()
            first = Player(server, token=token(room="r", archetype="knight"))
            first.send(input=Input(sequence=7, message=b"buy"))
            first.until(lambda message: message.update.last_input == 7)
            items = [
                {"player": "ann", "set_cooldown": {"skill": "cleave", "left": "1h"}},
                {"player": "ann", "set_property": {"name": "gold", "value": "5"}},
                {"set_wall": {"name": "gate", "points": [[9, 9], [9, 12]]}},
                spawn(at=[3, 0, 3]),
            ]
            answer = server.batch(*items, key="once")
            before, seen = self.entities(server), server.results()
            getattr(server, stop)()

            server = self.start()
            second = Player(server, ticket=first.welcome.ticket, room="r")
            welcome = second.welcome
            self.assertEqual((welcome.entity, welcome.epoch, welcome.last_input), (1, 1, 7))
            self.assertTrue(welcome.events_lost)
            update = second.until(bool).update
            self.assertEqual(update.walls.walls[0].name, "gate")
            self.assertEqual(update.snapshot.properties[0].values, {"gold": "5"})
            self.assertEqual(self.entities(server), before)
            second.send(input=Input(sequence=8, cast=Cast(skill=update.kit.skills[0].skill)))
            [event] = second.until(lambda message: message.update.events).update.events
            self.assertEqual(event.cast_refused.reason, 7)

            self.assertEqual(server.batch(*items, key="once"), {**answer, "repeated": True})
            self.assertGreater(server.batch(spawn())["items"][0]["entity"], 1 << 32)
            self.assertEqual(server.results()[: len(seen)], seen)
            self.assertEqual(server.stop(), 0)
            self.assertEqual(self.verified_results()[: len(seen)], seen)

    def test_a_room_that_a_token_opened_outlives_clean_stops(self):
        server = self.start()
        ticket = Player(server, token=token(room="r") + "\r\n").welcome.ticket
        for _ in range(2):
            self.assertEqual(server.stop(), 0)
            server = self.serve(DUEL, "--journal", self.journal, "--grace", "10m", env=KEYS)
        self.assertEqual(Player(server, ticket=ticket, room="r").welcome.entity, 1)
        self.assertEqual(len(server.results(query="kinds=dropped")), 1)

    def test_explains_what_the_backend_dealt(self):
        server = self.start()
        server.create(stepped=True)
        server.batch(spawn())
        server.batch({"entity": 1, "damage": {"amount": 5}}, key="safe")
        account = run(RIPOSTE, "explain", self.journal, "--victim", "#1").stdout
        self.assertRegex(account, r"(?s)^the backend hits .* was ordered by the backend")

    def test_a_damaged_room_is_left_alone_and_the_others_go_on(self):
        server = self.start()
        for room in ("r", "sound"):
            server.create(room, stepped=True)
            server.batch(spawn(), room=room, key="first")
            server.batch(spawn(), room=room, key="second")
        server.kill()
        [segment] = Path(self.journal).glob("*-r-*/*.journal")
        damaged = bytearray(segment.read_bytes())
        damaged[-9] ^= 0xFF
        segment.write_bytes(damaged)

        server = self.start()
        self.assertIn("cannot_recover room=r", server.output())
        self.assertEqual(server.call("GET", "/v1/rooms/r")["state"], "damaged")
        self.assertEqual([r["kind"] for r in server.results()], ["created", "applied", "spawned"])
        self.assertEqual(server.call("GET", "/v1/rooms/sound")["entities"], 2)
        self.assertEqual([file.read_bytes() for file in segment.parent.iterdir()], [damaged])

    def test_a_damaged_last_checkpoint_hides_none_of_the_results_before_it(self):
        server = self.start()
        server.create(stepped=True)
        server.batch(spawn(), key="first")
        results = server.results()
        self.assertEqual(server.stop(), 0)
        [segment] = Path(self.journal).glob("*-r-*/*.journal")
        damaged = bytearray(segment.read_bytes())
        damaged[-9] ^= 0xFF
        segment.write_bytes(damaged)

        server = self.start()
        self.assertEqual(server.call("GET", "/v1/rooms/r")["state"], "damaged")
        self.assertEqual(len(results), 3)
        self.assertEqual(server.results(), results)

    def test_a_room_that_is_cut_to_before_an_acknowledged_result_uses_no_number_twice(self):
        for keeps in (True, False):
            self.journal += str(keeps)
            server = self.start()
            server.create(stepped=True, keep_results=keeps)
            server.batch(spawn(), key="first")
            [segment] = Path(self.journal).glob("*-r-*/*.journal")
            kept = segment.read_bytes()
            server.batch(spawn(), key="second")
            server.call("POST", "/v1/rooms/r/acknowledge", {"sequence": 5})
            self.assertEqual(server.stop(), 0)
            segment.write_bytes(kept)

            lost = "results 4 to 5 were acknowledged"
            replay = run(RIPOSTE, "replay", self.journal)
            self.assertEqual(replay.returncode, 1)
            self.assertIn(lost, replay.stderr)
            server = self.start()
            self.assertRegex(server.output(), f"cannot_recover room=r .*{lost}")
            room = server.call("GET", "/v1/rooms/r")
            self.assertEqual((room["state"], room["last_result"]), ("damaged", 5))
            self.assertEqual(server.call("GET", "/v1/rooms/r/results")["cursor"], 3)
            status, answer = server.request("GET", "/v1/rooms/r/results?after=3")
            self.assertEqual(status, 410)
            self.assertIn(lost, answer["error"]["message"])
            self.assertTrue(server.call("GET", "/v1/rooms/r/results?after=5")["ended"])


class FailingDisk(Case):
    def fail_disk(self, server, failing=True):
        [segment] = Path(self.journal).glob("*-r-*/*.journal")
        # The limit holds for the log's file too, which is far shorter.
        size = segment.stat().st_size if failing else resource.RLIM_INFINITY
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def start(self, **options):
        server = self.serve(DUEL, "--journal", self.journal, "--journal-backlog", "4kB")
        server.create(**options)
        noise = [spawn(at=[i * 7919 % 1000 / 7, 0, i * 104729 % 1000 / 3]) for i in range(1500)]
        server.batch(*noise, key="fill")
        eventually(lambda: server.call("GET", "/v1/rooms/r?limit=0")["state"] == "running")
        return server

    def test_a_room_that_keeps_its_results_stalls_and_loses_none(self):
        server = self.start(keep_results=True)
        player = Player(server, room="r")
        safe = server.results()
        self.fail_disk(server)
        server.batch(*[{"entity": entity, "damage": {"amount": 100}} for entity in range(1, 301)])
        server.says("journal_failed")
        stalled = player.until(lambda message: message.update.paused).update.tick
        self.assertEqual(server.error("POST", "/v1/rooms/r/batch"), (503, "unavailable", "room"))
        self.assertEqual(server.results(), safe)
        room = server.call("GET", "/v1/rooms/r?limit=0")
        self.assertEqual((room["state"], room["tick"]), ("stalled", stalled))

        self.fail_disk(server, False)
        player.until(lambda message: message.update.tick > stalled)
        eventually(lambda: len(server.results(query="kinds=died")) == 300)
        self.assertEqual(server.stop(), 0)
        self.assertNotIn("gap", [result["kind"] for result in self.verified_results()])

    def test_any_other_plays_on_and_tells_of_a_gap(self):
        server = self.start()
        self.fail_disk(server)
        server.says("journal_failed")
        # The first can fall into the end of a gap that filling the room has opened.
        for _ in range(2):
            server.batch(*[spawn()] * 500)
        unrecorded = server.batch({"entity": 1, "damage": {"amount": 100}})
        self.assertTrue(unrecorded["items"][0]["ok"])
        server.says("journal_gap")
        self.fail_disk(server, False)
        tick = unrecorded["tick"]
        gaps = eventually(
            lambda: [gap for gap in server.results(query="kinds=gap") if gap["tick"] >= tick]
        )
        self.assertLessEqual(gaps[0]["gap"]["from_tick"], tick)
        sequences = [result["sequence"] for result in server.results()]
        self.assertEqual(sequences, list(range(1, len(sequences) + 1)))

    def test_results_are_not_rotated_away_until_they_are_acknowledged(self):
        small = ["--journal-size", "20kB", "--journal-segment", "1kB", "--journal-backlog", "4kB"]
        server = self.serve(
            DUEL,
            "--journal",
            self.journal,
            *small,
            "--keep-results",
            "--results-memory",
            "1kB",
            "--checkpoint-interval",
            "20ms",
        )
        server.create(stepped=True)
        eventually(
            lambda: (
                server.request("POST", "/v1/rooms/r/batch", {"items": [spawn()]})[0] == 503
                and "unacknowledged" in server.output()
            )
        )
        kept = server.results()
        self.assertEqual([result["sequence"] for result in kept], list(range(1, len(kept) + 1)))

        server.call("POST", "/v1/rooms/r/acknowledge", {"sequence": len(kept)})
        eventually(lambda: server.request("GET", "/v1/rooms/r/results")[0] == 410)
        eventually(lambda: server.call("GET", f"/v1/rooms/r/results?after={len(kept)}")["results"])
