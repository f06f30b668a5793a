"""Maps, paths and shots, through the real program and the control API."""

import json
from pathlib import Path

from support import RIPOSTE, Case, Player, run, spawn

# Three squares of 4 m in an L. The far one is a ramp that rises by 2 m.
LEVEL = """
v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nv 4 0 8\nv 0 0 8\nv 8 2 4\nv 8 2 8
f 1 4 3 2\nf 4 6 5 3\nf 3 5 8 7
"""
GAME = """
game.map = "level.map"
spawn.at = [2, 2]
[archetype.scout]
health = 100
speed = 6
jump = 1
skills = ["rifle"]
body = { shape = "cylinder", radius = 0.5, height = 2 }
[skill.rifle]
area = { shape = "ray", length = 20, at = [0, 1, 0] }
max_pitch = 80
damage = 10
"""


class Ground(Case):
    def setUp(self):
        super().setUp()
        self.map = self.folder / "level.map"
        level = self.write("level.obj", LEVEL)
        imported = run(RIPOSTE, "map", "import", level, "--navmesh", "-o", str(self.map))
        self.assertEqual(imported.returncode, 0, imported.stderr)
        self.game = self.write("game.toml", GAME)

    def test_a_walk_goes_on_after_a_crash_with_the_map_file_gone(self):
        server = self.serve(self.game, "--journal", self.journal)
        server.create(stepped=True)
        server.batch(spawn("scout", at=[2, 0, 1]), spawn("scout", at=[1, 0, 6]))
        server.batch({"entity": 1, "go_to": {"at": [7, 1.5, 6]}}, {"entity": 2, "jump": {}})
        server.batch(key="safe")
        [path] = (result["path_planned"] for result in server.results(query="kinds=path_planned"))
        self.assertTrue(path["reaches"])
        self.assertEqual(path["waypoints"][-1]["at"], [7, 1.5, 6])
        self.assertIn("ground", Player(server, room="r").farewell.detail)
        server.kill()

        self.map.unlink()
        server = self.serve("--journal", self.journal)

        def places():
            entities = server.call("GET", "/v1/rooms/r")["contents"]["entities"]
            return [entity["at"] for entity in entities]

        self.assertGreater(places()[1][1], 0.2)
        for _ in range(50):
            server.batch()
        self.assertEqual(places(), [[7, 1.5, 6], [1, 0, 6]])
        server.batch({"entity": 2, "cast": {"skill": "rifle", "yaw": 90, "pitch": 20}})
        self.assertEqual(server.stop(), 0)
        [hit] = (result["hit"] for result in self.verified_results() if result["kind"] == "hit")
        self.assertEqual(hit["impact"], [6.5, 3.002, 6])

    def test_a_referee_uses_the_map_and_its_journal_keeps_it(self):
        server = self.serve(self.game, "--journal", self.journal)
        server.create(referee={"map": True})
        parts = [{"name": "head", "body": {"shape": "capsule", "radius": 0.5}, "at": [0, 1, 0]}]
        server.batch({"entity": 1, "place": {"at": [10, 0, 6], "parts": parts}}, time_ms=0)

        def shot(z, **more):
            area = {"shape": "ray", "length": 20, "at": [0, 1, z], "yaw": 90}
            return {"judge": {"area": area, "time_ms": 0, **more}}

        sweep = {"to": [0, 1, 10], "duration": "100ms"}
        items = shot(6), shot(6, checks={"walls": True}), shot(0, sweep=sweep)
        answers = server.batch(*items, time_ms=100)["items"]
        bare, hidden, swept = (answer["ruling"]["targets"][0] for answer in answers)
        self.assertEqual((bare["part"], bare["impact"]), ("head", [9.5, 1, 6]))
        self.assertEqual(hidden["reason"], "shielded")
        self.assertAlmostEqual(swept["time_ms"], 55, delta=0.02)
        self.assertEqual(server.stop(), 0)
        self.map.unlink()
        self.assertEqual(sum(result["kind"] == "judged" for result in self.verified_results()), 3)
        refused = self.serve().error("POST", "/v1/rooms", {"referee": {"map": True}})
        self.assertEqual(refused, (400, "invalid", "referee.map"))

    def test_a_referee_agrees_with_every_known_shot(self):
        server = self.serve()
        server.create(referee={})
        lines = Path("tests/data/shots.jsonl").read_text(encoding="utf-8").splitlines()
        cases, items = [json.loads(line) for line in lines], []
        for entity, case in enumerate(cases):
            body = case["body"]
            pose = {key: body.pop(key) for key in ("at", "yaw") if key in body}
            if "to" in body:
                body["to"] = [to - at for to, at in zip(body["to"], pose["at"], strict=True)]
            items.append({"entity": entity, "place": {**pose, "body": body}})
            items.append({"judge": {"area": case["area"], "targets": [entity]}})
        answers = server.batch(*items, time_ms=1)["items"][1::2]
        verdicts = [answer["ruling"]["verdict"] == "hit" for answer in answers]
        self.assertEqual(verdicts, [case["expect"]["hit"] for case in cases])

    def test_path_answers_each_line(self):
        lines = self.write("a.jsonl", '{"from":[2,0,2],"to":[6,1,5]}\r\n\n{"from":[2,0,2]}\n')
        answered = run(RIPOSTE, "path", self.game, lines)
        path, mistake = map(json.loads, answered.stdout.splitlines())
        self.assertAlmostEqual(path["length"], 8**0.5 + 5**0.5, delta=0.01)
        self.assertEqual((answered.returncode, mistake["error"]), (2, "line 3: to is missing"))
