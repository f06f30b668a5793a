"""A scripted game on a real server: its results, its evidence, and a crash."""

import itertools
import signal

from riposte.v1.session_pb2 import Input
from support import KEYS, RIPOSTE, SIM, Case, Player, Process, eventually, run, spawn

GAME = """
scripts = ["game.lua"]
game.teams = ["red", "blue"]
variable.room.pokes = 0
archetype.monk = { health = 100, body.shape = "point", skills = ["poke"] }
skill.poke = { aim = "unit", range = 5, damage = 10 }
"""
SCRIPT = """\
function skill.poke.before_hit(e)
  room.pokes = room.pokes + 1
  print("poke number", room.pokes)
  e.damage = 25
  report("poked", { victim = e.target, count = room.pokes })
end
function room.on_message(e)
  if e.text == "loop" then while true do end end
  end_match("red")
end
"""


def renumbered(value, ids, key=None):
    """A crash leaves a gap in the ids, so each is replaced by its order of first appearance."""
    if isinstance(value, dict):
        return {name: renumbered(part, ids, name) for name, part in value.items()}
    if isinstance(value, list):
        return [renumbered(part, ids, key) for part in value]
    return ids.setdefault(value, len(ids)) if key == "entity" else value


class Scripts(Case):
    def start(self):
        self.write("game.lua", SCRIPT)
        return self.serve(self.write("game.toml", GAME), "--journal", self.journal)

    def test_what_a_script_does_is_reported_inspected_and_explained(self):
        server = self.start()
        server.create(stepped=True)
        server.batch(spawn("monk", team="red"), spawn("monk", team="blue"))
        server.batch({"entity": 1, "cast": {"skill": "poke", "target": 2}}, key="safe")
        [result] = server.results(query="kinds=reported")
        self.assertEqual(result["reported"]["values"]["victim"], {"entity": 2})
        contents = server.call("GET", "/v1/rooms/r")["contents"]
        self.assertEqual(contents["variables"], {"pokes": {"number": 1}})
        self.assertEqual(contents["entities"][1]["health"], 75)
        account = run(RIPOSTE, "explain", self.journal, "--victim", "#2").stdout
        self.assertRegex(account, r"(?s)skill.poke.before_hit.*game.lua:1.*poke number")

    def test_a_script_that_loops_is_named_and_its_room_plays_on_to_the_end(self):
        server = self.start()
        server.create()
        player = Player(server, room="r", features=["abilities"])
        player.send(input=Input(sequence=1, message=b"loop"))
        [result] = eventually(lambda: server.results(query="kinds=script_failed"))
        failure = result["script_failed"]
        self.assertEqual((failure["handler"], failure["line"]), ("room.on_message", 8))
        server.says("script_failed")
        player.send(input=Input(sequence=2, message=b"gg"))
        self.assertEqual(player.ending(), "room_closed")
        [result] = server.results(query="kinds=match_ended")
        self.assertEqual(result["match_ended"]["winner"], "red")
        self.assertEqual(server.stop(), 0)
        self.verified_results()

    def test_the_load_testers_cheaters_play_on_after_a_match_has_ended(self):
        server = self.start()
        flags = ["--clients", "2", "--cheaters", "1", "--duration", "1h"]
        bots = Process(self, [SIM, "--connect", server.address, *flags])

        def both_are_in():
            status, room = server.request("GET", "/v1/rooms/main")
            return status == 200 and len(room.get("contents", {}).get("entities", [])) == 2

        eventually(both_are_in)
        first = server.call("GET", "/v1/rooms/main")["instance"]
        server.do({"entity": 1, "signal": {"text": "gg"}}, room="main")
        eventually(
            lambda: server.request("GET", "/v1/rooms/main")[1].get("instance", first) != first
        )
        eventually(both_are_in)
        bots.stop(signal.SIGINT)
        self.assertNotIn("room_closed", bots.output())

    def test_an_older_client_is_told_what_it_lacks(self):
        server = self.start()
        self.assertIn("abilities", Player(server).farewell.detail)

    def play_moba(self, kills):
        self.journal += str(len(kills))

        def start():
            return self.serve("examples/moba/game.toml", "--journal", self.journal, env=KEYS)

        server = start()
        server.create(stepped=True, seed=7)
        teams = [("blue", 1), ("red", -1)]
        heroes = list(itertools.product(["warden", "ranger", "mage"], teams))
        spawns = [spawn(name, team=team, at=[0, 0, -9 * way]) for name, (team, way) in heroes]
        for item, (_, (_, way)) in zip(server.batch(*spawns)["items"], heroes, strict=True):
            march = {"waypoints": [{"at": [0, 0, 36 * way]}]}
            server.batch({"entity": item["entity"], "attack_move": march})
        for tick in range(1500):
            server.batch(**({"key": str(tick)} if tick in kills or tick == 1499 else {}))
            if tick in kills:
                server.kill()
                server = start()
        results = server.results(query="kinds=hit,died,spawned")
        self.assertEqual(server.stop(), 0)
        self.verified_results()
        ids = {}
        return [(result["tick"], renumbered(result[result["kind"]], ids)) for result in results]

    def test_a_match_gives_the_same_events_after_kill_9(self):
        whole = self.play_moba([])
        self.assertGreater(len(whole), 200)
        for expected, got in itertools.zip_longest(whole, self.play_moba([100, 620, 1100])):
            self.assertEqual(got, expected)
