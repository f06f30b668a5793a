"""What release 2 stored beside its journals, and its use of what it added to the library."""

import base64
import re
from pathlib import Path

import hand_off
from fixtures import RELEASE, ROOMS, FixtureCase
from support import KEYS, RIPOSTE, Player, run

VERBS = RELEASE / "games/verbs/game.toml"


def encoded(name):
    return base64.b64encode((RELEASE / "files" / name).read_bytes()).decode()


class Stored(FixtureCase):
    def assert_is_whole(self, server, room, facts):
        contents = server.contents(room)
        self.assertEqual(contents["variables"]["score"], {"number": 1})
        self.assertEqual(contents["walls"], ["gate"])
        self.assertEqual([parcel["player"] for parcel in contents["staged"]], ["staged"])
        self.assertIn(["party"], [entity["groups"] for entity in contents["entities"]])
        self.assertIsNone(server.entity_of("away", room))
        server.do({"settle_hand_off": {**facts["hand_off"], "verdict": "refused"}}, room=room)
        self.assertEqual(server.entity_of("away", room)["archetype"], "imp")

    def test_a_room_keeps_its_variables_groups_hand_offs_and_hold(self):
        server = self.recover()
        for room in ("verbs-killed", "verbs-stopped"):
            with self.subTest(room):
                self.assert_is_whole(server, room, ROOMS[room])
                self.assertTrue(server.call("GET", f"/v1/rooms/{room}")["held"])

    def test_an_exported_room_goes_on_and_its_backend_moves_it_again(self):
        old, new = (self.serve("--journal", self.journal + name, env=KEYS) for name in "ab")
        room = old.call("POST", "/v1/rooms", {"checkpoint": encoded("exported_room.bin")})["id"]
        old.call("POST", f"/v1/rooms/{room}/unpause")
        self.assertIn(RELEASE.name, hand_off.__file__)
        source, destination = (
            hand_off.Server(one.admin, one.address, one.web, one.key) for one in (old, new)
        )
        hand_off.move_room(hand_off.Room(room, source), destination)
        self.assert_is_whole(new, room, ROOMS[room])
        ticket = bytes.fromhex(ROOMS[room]["ticket"])
        ann = Player(new, room=room, ticket=ticket, **ROOMS[room]["hello"])
        self.assertEqual(ann.welcome.entity, ROOMS[room]["entity"])

    def test_a_parcel_opens_whole(self):
        server = self.serve(VERBS, env=KEYS)
        server.create(stepped=True)
        answer = server.do({"import_parcel": {"data": encoded("saved.parcel")}})
        self.assertEqual(answer["verdict"]["notes"], [])
        saved = server.entity_of("saved")
        pets = [one for one in server.contents()["entities"] if one.get("owner") == saved["entity"]]
        self.assertEqual(sorted(pet["archetype"] for pet in pets), ["imp", "imp"])

    def test_a_case_verifies_and_explains(self):
        case = RELEASE / "files/case.html"
        verified = run(RIPOSTE, "replay", case, "--verify")
        self.assertEqual(verified.returncode, 0, verified.stderr)
        commands = re.findall(r"riposte explain FILE (--room \S+ --result \d+)", case.read_text())
        self.assertGreater(len(commands), 2)
        for flags in commands:
            self.assertIn("What was allowed", run(RIPOSTE, "explain", case, *flags.split()).stdout)

    def test_its_use_of_the_library_reads_its_checkpoints_and_plays_alike(self):
        program = Path(RIPOSTE).with_name("riposte-release-2-library")
        expected = (RELEASE / "library/output.txt").read_text()
        runs = [("read", RELEASE / "library"), ("write", self.folder), ("read", self.folder)]
        for arguments in runs:
            got = run(program, *arguments, RELEASE / "games/dungeon/level.map").stdout
            self.assertEqual(got, expected, arguments)
