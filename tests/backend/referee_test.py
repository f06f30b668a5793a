"""A referee's room, through the control API. The core's tests have its rules."""

import json
from pathlib import Path

from support import KEYS, RIPOSTE, Case, Player, run

LARGEST = 2**64 - 1
CIRCLE = {"shape": "circle", "radius": 2}


def place(entity, x, **more):
    return {"entity": entity, "place": {"at": [x, 0, 0], **more}}


def judge(**more):
    return {"judge": {"area": CIRCLE, **more}}


class Referee(Case):
    def test_the_example_backend(self):
        server = self.serve("--journal", self.journal, env=KEYS)
        example = self.example("referee", server.admin)
        self.assertEqual(example.wait(), 0, example.output())
        self.assertEqual(
            [line.partition(": ")[2] for line in example.output().splitlines()],
            [
                "hit (margin 1.00 m)",
                "miss (margin -1.00 m)",
                "cannot_judge (too_old)",
                "miss (removed)",
                "hit (margin 1.00 m)",
            ],
        )
        self.assertEqual(sum(result["kind"] == "judged" for result in self.verified_results()), 5)

    def test_agrees_with_every_known_case(self):
        server = self.serve()
        server.create(referee={})
        lines = Path("tests/data/areas.jsonl").read_text(encoding="utf-8").splitlines()
        cases, items = [json.loads(line) for line in lines], []
        for entity, case in enumerate(cases):
            pose = {key: case["body"].pop(key) for key in ("at", "yaw") if key in case["body"]}
            items.append(
                {"entity": entity, "place": {"at": [0, 0, 0], **pose, "body": case["body"]}}
            )
            items.append({"judge": {"area": case["area"], "targets": [entity]}})
        answers = server.batch(*items, time_ms=1)["items"][1::2]
        self.assertEqual(len(answers), 1500)
        for case, answer in zip(cases, answers, strict=True):
            self.assertEqual(answer["ruling"]["verdict"] == "hit", case["expect"]["hit"], case)

    def test_takes_any_id_and_names_a_bad_item(self):
        server = self.serve()
        server.create(referee={"history": "500ms"})
        answers = server.batch(
            place(LARGEST, 1),
            place(str(LARGEST - 1), 9),
            {"entity": 5, "despawn": {}},
            place(6, 0, body={"shape": "cylinder", "radius": 1}),
            place(7, 0, time_ms=2e12),
            {"entity": 8, "heal": {}},
            judge(checks={"range": 3}),
            judge(area={**CIRCLE, "width": 1}),
            judge(),
            time_ms=1.8e12,
        )["items"]
        self.assertEqual(
            [answer["error"]["field"] for answer in answers if not answer["ok"]],
            [
                "items.2.entity",
                "items.3.place.body.height",
                "items.4.place.time_ms",
                "items.5.heal",
                "items.6.entity",
                "items.7.judge.area.width",
            ],
        )
        [target] = answers[-1]["ruling"]["targets"]
        self.assertEqual((target["entity"], target["margin"]), (str(LARGEST), 1))
        late = server.error("POST", "/v1/rooms/r/batch", {"time_ms": 5})
        self.assertEqual(late, (400, "invalid", "time_ms"))
        self.assertEqual(Player(server, room="r").ending(), "bad_hello")

    def test_says_that_it_has_restarted_and_judges_nothing_from_before(self):
        server = self.serve("--journal", self.journal)
        server.create(referee={})
        server.batch(place(1, 0), time_ms=0)
        server.batch(place(1, 10), time_ms=100, results_after=0, key="safe")
        server.kill()

        server = self.serve("--journal", self.journal)
        self.assertEqual(server.error("POST", "/v1/rooms/r/batch"), (409, "restarted", "epoch"))
        items = [place(2, 1), judge(time_ms=150), judge(targets=[1]), judge()]
        answers = server.batch(*items, time_ms=200, epoch=1)["items"]
        outage, lost, now = (answer["ruling"] for answer in answers[1:])
        self.assertEqual((outage["verdict"], outage["reason"]), ("cannot_judge", "too_old"))
        self.assertEqual(lost["targets"][0]["reason"], "unknown_target")
        self.assertEqual([target["entity"] for target in now["targets"]], ["2"])
        self.assertEqual(server.stop(), 0)
        explained = run(RIPOSTE, "explain", self.journal, "--tick", "1000")
        self.assertIn("again gives what was recorded", explained.stdout, explained.stderr)
        self.assertEqual(self.verified_results()[-1]["kind"], "judged")
