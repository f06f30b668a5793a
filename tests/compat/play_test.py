"""A release's rooms play on, and its programs run. All messages come from its own .proto files."""

import sys
import unittest
from pathlib import Path

from fixtures import NUMBER, RELEASE, ROOMS, FixtureCase, results_of
from riposte.v1 import session_pb2
from riposte.v1.geometry_pb2 import Position
from riposte.v1.session_pb2 import Cast, Input
from support import KEYS, RIPOSTE, SIM, Player, Process, run, token

OPEN = {room: facts for room, facts in ROOMS.items() if facts["ending"] != "closed"}


class Recovery(FixtureCase):
    def assert_cursors_hold(self, server):
        for room, facts in ROOMS.items():
            with self.subTest(room):
                recorded = [r for r in results_of(room) if r["sequence"] > facts["cursor"]]
                query = f"after={facts['cursor']}&limit=10000"
                page = server.call("GET", f"/v1/rooms/{facts['instance']}/results?{query}")
                self.assert_same(page["results"][: len(recorded)], recorded)
                self.assertEqual(page["ended"], room not in OPEN)
                if room in OPEN:
                    self.assertEqual(page["results"][len(recorded)]["kind"], "recovered")

    def assert_keys_hold(self, server):
        for room, facts in OPEN.items():
            with self.subTest(room):
                epoch = server.call("GET", f"/v1/rooms/{room}?limit=0")["epoch"]
                extra = {"epoch": epoch} if room.startswith("referee") else {}
                answer = server.call("POST", f"/v1/rooms/{room}/batch", facts["batch"] | extra)
                first = {key: facts["answer"][key] for key in ("tick", "items")}
                self.assert_same(answer, first | {"repeated": True})

    def land_a_hit(self, server, room, player):
        """It casts each skill in turn at a new puppet, until one of them lands."""
        me, game = player.welcome.entity, player.welcome.game
        inspect = f"/v1/rooms/{room}?limit=1&after={me - 1}"
        [own] = server.call("GET", inspect)["contents"]["entities"]
        skills = next(one for one in game.archetypes if one.name == own["archetype"]).skills
        for attempt in range(200):
            _, _, spawned = server.batch(
                {"entity": me, "revive": {}},
                {"entity": me, "teleport": {"at": [3, 0, 2], "yaw": 0}},
                {"spawn": {"archetype": own["archetype"], "at": [3, 0, 3], "puppet": True}},
                room=room,
            )["items"]
            puppet, skill = spawned["entity"], skills[attempt % len(skills)]
            aims = [{}, {"yaw": 0}, {"point": Position(x=3000, z=3000)}, {"unit": puppet}, {}]
            cast = Cast(skill=skill, **aims[game.skills[skill].aim])
            sequence = player.welcome.last_input + 1 + attempt
            player.send(input=Input(sequence=sequence, guard=False, cast=cast))
            player.until(lambda message, sent=sequence: message.update.last_input == sent)
            for _ in range(game.skills[skill].cast_ticks + 1):
                server.batch(room=room)
            hits = [hit["hit"] for hit in server.results(room, "kinds=hit", ROOMS[room]["cursor"])]
            if (me, puppet) in {
                (h["cast"]["caster"]["entity"], h["victim"]["entity"]) for h in hits
            }:
                return
            server.batch({"entity": puppet, "despawn": {}}, room=room)
        self.fail("no hit landed")

    def assert_players_play_on(self, server):
        for room, facts in OPEN.items():
            if "ticket" not in facts:
                continue
            with self.subTest(room):
                hello = facts.get("hello", {})
                ann = Player(server, ticket=bytes.fromhex(facts["ticket"]), room=room, **hello)
                self.assertEqual(ann.welcome.entity, facts["entity"])
                shown = ann.until(bool).update.snapshot.properties
                name = facts["batch"]["items"][0]["set_property"]["name"]
                self.assertIn("5", [one.values.get(name) for one in shown])
                kicked = Player(server, token=token(room=room, sub=facts["kicked"], iat=1), **hello)
                self.assertEqual(kicked.ending(), "unauthorized")
                server.call("POST", f"/v1/rooms/{room}/unpause")
                self.land_a_hit(server, room, ann)
                server.call("POST", f"/v1/rooms/{room}/pause")
                ann.socket.shutdown(2)

    def test_every_open_room_goes_on_with_its_tickets_keys_and_cursors(self):
        self.assertIn(RELEASE.name, session_pb2.__file__)
        server = self.recover()
        for room, facts in ROOMS.items():
            info = server.call("GET", f"/v1/rooms/{room}")
            self.assertIn(info["state"], ("running", "paused") if room in OPEN else ("closed",))
            if "entities" in facts:  # Its clock stands still.
                away = [e | {"connected": False} if "player" in e else e for e in facts["entities"]]
                self.assert_same(info["contents"]["entities"], away)
        self.assert_cursors_hold(server)
        self.assert_keys_hold(server)
        self.assert_players_play_on(server)

        # Each folder now holds segments of both releases.
        server.kill()
        server = self.recover()
        self.assert_cursors_hold(server)
        self.assert_keys_hold(server)
        self.assertEqual(server.stop(), 0)
        verified = run(RIPOSTE, "replay", self.journal, "--verify")
        self.assertEqual(verified.returncode, 0, verified.stdout + verified.stderr)
        for file in (RELEASE / "journal").glob("*/*.journal"):
            self.assertEqual(Path(self.journal, *file.parts[-2:]).read_bytes(), file.read_bytes())


class Programs(FixtureCase):
    def start(self, name, *arguments):
        command = [sys.executable, "-B", RELEASE / "programs" / name, *map(str, arguments)]
        return Process(self, command, KEYS)

    def test_its_client_lands_a_hit(self):
        server = self.serve(RELEASE / "games/arena/game.toml")
        Process(self, [SIM, "--connect", server.address, "--clients", "3", "--duration", "1h"])
        client = self.start("first_hit.py", server.address)
        self.assertEqual(client.wait(), 0, client.output())
        self.assertIn("Hit entity", client.output())

    def test_its_backend_runs_a_match(self):
        game = RELEASE / "games/python_backend/game.toml"
        server = self.serve(game, "--journal", self.journal, env=KEYS)
        files = ["--ledger", self.folder / "ledger", "--tokens", self.folder / "tokens"]
        backend = self.start("match.py", "--admin", f"http://{server.admin}", *files, "--kills", 1)
        backend.says("The room is open")
        flags = ["--clients", "4", "--tokens", self.folder / "tokens", "--duration", "1h"]
        Process(self, [SIM, "--connect", server.address, *flags])
        self.assertEqual(backend.wait(), 0, backend.output())
        self.assertIn("kills ogre", backend.output())

    def test_its_backend_asks_a_referee(self):
        backend = self.start("referee.py", self.serve(env=KEYS).admin)
        self.assertEqual(backend.wait(), 0, backend.output())
        self.assertIn("hit (margin 1.00 m)", backend.output())


@unittest.skipUnless(NUMBER == 1, "features_test.py runs the later programs")
class Library(FixtureCase):
    def test_its_use_of_the_library_reads_its_checkpoints_and_plays_alike(self):
        program = Path(RIPOSTE).with_name("riposte-release-1-library-pinned")
        expected = (RELEASE / "library/output.txt").read_text()
        runs = [("read", RELEASE / "library"), ("write", self.folder), ("read", self.folder)]
        for arguments in runs:
            self.assertEqual(run(program, *arguments).stdout, expected, arguments)

    def test_its_use_of_the_library_plays_on_under_the_corrected_rules(self):
        program = Path(RIPOSTE).with_name("riposte-release-1-library")
        expected = (RELEASE / "library/output.txt").read_text().splitlines()
        got = run(program, "read", RELEASE / "library").stdout.splitlines()
        # The tenth line is the first pulse of an area that has opened since.
        self.assertEqual((got[:9], got[-1]), (expected[:9], expected[-1]))
        written = run(program, "write", self.folder).stdout
        self.assertIn("dies", written)
        self.assertEqual(run(program, "read", self.folder).stdout, written)
