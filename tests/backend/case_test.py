"""From a player's name to a case that another machine can verify."""

import json
import re
import shutil
import xml.etree.ElementTree as xml
from pathlib import Path

from riposte.v1.geometry_pb2 import Moment, Pose, Position
from riposte.v1.session_pb2 import Cast, HitClaim, Input
from support import DUEL, KEYS, RIPOSTE, Case, Player, eventually, run, spawn, token

MARKUP = "<img src=x onerror=alert(1)>"
GAME = """
game.teams = ["red", "blue"]
[archetype.runner]
health = 100
speed = 4
movement = "claimed"
body = { shape = "cylinder", radius = 0.4, height = 1.8 }
skills = ["stab", "meteor"]
[skill.stab]
area = { shape = "circle", radius = 2 }
claimed = true
damage = 1
[skill.meteor]
aim = "point"
range = 10
area = { shape = "circle", radius = 1 }
cooldown = "1h"
[[wall]]
points = [[-5, -1], [5, -1]]
"""


class Cases(Case):
    def riposte(self, *words, status=0):
        done = run(RIPOSTE, *map(str, words))
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout if status == 0 else done.stderr

    def evidence_of(self, result):
        svg = self.folder / "picture.svg"
        place = "--room", result["instance"], "--result", result["sequence"]
        text = self.riposte("explain", self.journal, *place, "--svg", svg)
        xml.parse(svg)
        self.assertIn("again gives what was recorded", text)
        return text


class Games(Cases):
    def setUp(self):
        super().setUp()
        flags = "--journal", self.journal, "--idle-timeout", "1h"
        self.server = self.serve(self.write("game.toml", GAME), *flags, env=KEYS)
        self.players, self.sequence = {}, 0
        self.join("r")

    def join(self, room):
        self.server.create(room)
        for sub, name, team, z in [("17", MARKUP, "red", 0), ("18", "Bob", "blue", 9)]:
            given = token(sub=sub, name=name, room=room, team=team)
            self.players[room, sub] = Player(self.server, token=given)
            self.server.do({"player": sub, "teleport": {"at": [0, 0, z]}}, room=room)
        self.wait_until_blamed_again(room)

    def wait_until_blamed_again(self, room="r"):
        tick = self.server.call("GET", f"/v1/rooms/{room}")["tick"]
        self.players[room, "17"].until(lambda message: message.update.tick > tick + 30)

    def offend(self, room="r", **fields):
        before = len(self.server.results(room, "kinds=violation"))
        self.sequence += 1
        self.players[room, "17"].send(input=Input(**{"sequence": self.sequence, **fields}))
        return eventually(lambda: self.server.results(room, "kinds=violation")[before:])[0]

    def test_each_violation_says_what_was_done_and_what_was_allowed(self):
        def says(result, *sentences):
            text = self.evidence_of(result)
            for sentence in sentences:
                self.assertIn(sentence, text)

        says(
            self.offend(claim=Pose(at=Position(x=8000))),
            "moved too fast, by 5 m",
            "a move of 8 m, from [0, 0] to [8, 0]",
            "It had earned 3 m, at its speed of 4 m/s",
            "This added 2, which made 2.0",
        )
        self.wait_until_blamed_again()
        says(self.offend(claim=Pose(at=Position(z=-2000))), "went through a wall", "to [0, -2]")
        self.wait_until_blamed_again()
        now = Moment(tick=self.server.call("GET", "/v1/rooms/r")["tick"] + 1000)
        far = Cast(skill=1, point=Position(z=50_000), shown=now)
        says(self.offend(cast=far), "which is 50 m away", "reaches 10 m", "Its round trip was")
        claim = HitClaim(targets=[self.players["r", "18"].welcome.entity])
        says(
            self.offend(cast=Cast(skill=0, shown=now), hits=claim),
            "a hit on 18 (runner) with stab, which missed by 6.6 m",
            "can miss by 0.25 m",
        )
        self.server.do({"player": "17", "set_cooldown": {"skill": "meteor", "left": "1h"}})
        near = Cast(skill=1, point=Position(z=5000), shown=now)
        says(self.offend(cast=near), "cast too early", "It cast meteor")
        says(self.offend(cast=Cast(skill=0, shown=Moment(tick=1))), "claimed too old a moment")
        says(self.offend(entity=2, face=1), "another's entity")
        says(self.offend(sequence=1), "a number that it had used before")

    def test_a_name_leads_to_one_file_that_verifies_without_the_journal(self):
        self.join("s")
        for room in "rs":
            self.offend(room, claim=Pose(at=Position(x=8000)))
        self.server.stop()

        file = self.folder / "case.html"
        text = self.riposte("case", self.journal, MARKUP.upper(), "--html", file)
        self.assertIn(f'The case of "17", who plays as "{MARKUP}"', text)
        self.assertIn("In 2 rooms", text)
        self.assertIn("Violations: 2 (2 speed).", text)
        self.assertIn('did you mean "Bob"', self.riposte("case", self.journal, "Bobb", status=2))
        audit = json.loads(self.riposte("audit", self.journal, "--json"))["players"][0]
        self.assertEqual(
            audit["rooms"], sorted(path.name for path in Path(self.journal).glob("2*"))
        )

        html = file.read_text(encoding="utf-8")
        self.assertNotRegex(html, r"<img|<link|href=|\bsrc=\"|url\(")
        self.assertRegex(html, r"The journal names 2 players: .*17.*18")
        places = re.findall(r"riposte explain FILE (--room \S+ --result \d+)", html)
        originals = [self.riposte("explain", self.journal, *place.split()) for place in places]
        shutil.rmtree(self.journal)
        self.assertEqual(self.riposte("replay", file, "--verify").count("ticks verified"), 2)
        self.assertEqual([self.riposte("explain", file, *p.split()) for p in places], originals)

        middle = html.rindex("</script>") - 40
        file.write_text(html[:middle] + "AAAAAAAA" + html[middle + 8 :], encoding="utf-8")
        self.assertIn("damaged", self.riposte("replay", file, "--verify", status=1))
        self.assertIn("nor a case file", self.riposte("replay", DUEL, status=2))


class Referees(Cases):
    def test_a_casters_rulings_make_a_case(self):
        server = self.serve("--journal", self.journal)
        server.create(referee={})
        body = {"shape": "cylinder", "radius": 0.5, "height": 2}
        bodies = [
            {"entity": n, "place": {"at": [0, 0, z], "body": body}} for n, z in [(7, 0), (9, 6)]
        ]
        server.do(*bodies, time_ms=1000)
        for radius in (2, 8):
            area = {"shape": "circle", "radius": radius}
            question = {"area": area, "from_caster": True, "targets": [9], "time_ms": 1020}
            server.do({"entity": 7, "judge": {**question, "label": "nova"}}, time_ms=1100)
        missed, _ = eventually(lambda: server.results(query="kinds=judged"))
        server.stop()

        text = self.evidence_of(missed)
        for words in (
            '7 asks "nova": a miss',
            "80 ms in the past",
            "Body 9: missed, 3.5 m outside",
        ):
            self.assertIn(words, text)
        self.assertIn("a hit on 9", self.riposte("explain", self.journal, "--victim", "9"))
        file = self.folder / "case.html"
        text = self.riposte("case", self.journal, "7", "--html", file)
        for words in (
            "1 reach",
            "Hit rate: 50%",
            "Mean rewind: 80 ms",
            "reached too far, by 3.5 m",
        ):
            self.assertIn(words, text)
        self.assertIn("ticks verified", self.riposte("replay", file, "--verify"))

    def test_evidence_counts_height_and_says_by_how_much(self):
        server = self.serve("--journal", self.journal)
        server.create(referee={})
        body = {"shape": "cylinder", "radius": 0.5, "height": 2}
        places = {7: [0, 0, 0], 9: [0, 0, 6], 11: [40, 0, 6]}
        items = [{"entity": n, "place": {"at": at, "body": body}} for n, at in places.items()]
        server.do(*items, time_ms=1000)
        ball = {"area": {"shape": "sphere", "radius": 0.5, "at": [0, 5, 6]}}
        slow = {**ball, "checks": {"cooldown": "2s"}}
        questions = [
            {**ball, "targets": [9, 11]},
            {"area": {"shape": "sphere", "radius": 1, "at": [0, 8, 0]}, "checks": {"range": 3}},
            {**ball, "targets": [9], "time_ms": 1000, "checks": {"max_rewind": "100ms"}},
            slow,
            slow,
        ]
        for i, question in enumerate(questions):
            server.do({"entity": 7, "judge": question}, time_ms=1100 + 100 * i)
        eventually(lambda: len(server.results(query="kinds=judged")) == len(questions))
        over, far, old, _, early = map(self.evidence_of, server.results(query="kinds=judged"))

        self.assertIn("2.5 m outside. The area passed over or under it", over)
        self.assertRegex(over, r"reached too far, by 39\.\d+ m")
        self.assertIn("The caster stood 6 m from there", far)
        self.assertIn("reached too far, by 3 m", far)
        self.assertIn("too old a moment, by 200 ms", old)
        self.assertIn("cast too early, by 1900 ms", early)


class Holds(Case):
    def start(self):
        return self.serve(DUEL, "--journal", self.journal, "--journal-size", "1kB")

    def churn(self, server):
        """Until a room that closes after the held one has been deleted."""
        instance = server.create("other")["instance"]
        server.batch(*[spawn()] * 300, room="other", key="k")
        server.call("DELETE", "/v1/rooms/other")
        eventually(lambda: not (Path(self.journal) / instance).exists())

    def test_a_held_room_outlasts_rotation_and_a_crash_until_it_is_released(self):
        server = self.start()
        folder = Path(self.journal) / server.create()["instance"]
        self.assertTrue(server.call("POST", "/v1/rooms/r/hold")["held"])
        server.batch(*[spawn()] * 300, key="k")
        server.call("DELETE", "/v1/rooms/r")
        self.churn(server)
        server.kill()
        server = self.start()
        self.churn(server)
        self.assertTrue(server.call("GET", "/v1/rooms/r")["held"])
        self.assertEqual(len(server.results(query="kinds=spawned")), 300)
        self.assertFalse(server.call("DELETE", "/v1/rooms/r/hold")["held"])
        eventually(lambda: not folder.exists())

    def test_the_folder_of_a_room_that_has_moved_is_deleted_too(self):
        server = self.start()
        folder = Path(self.journal) / server.create()["instance"]
        server.batch(*[spawn()] * 300, key="k")
        server.call("POST", "/v1/rooms/r/export")
        server.call("DELETE", "/v1/rooms/r", {"moved_to": {"address": "127.0.0.1:1"}})
        self.churn(server)
        eventually(lambda: not folder.exists())

    def test_a_hold_needs_a_journal(self):
        server = self.serve()
        server.create()
        self.assertEqual(server.error("POST", "/v1/rooms/r/hold")[:2], (400, "invalid"))
