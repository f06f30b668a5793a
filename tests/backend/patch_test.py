"""Moving an open room to a changed game file."""

from riposte.v1.session_pb2 import Cast, Input
from support import RIPOSTE, SIM, Case, Process, eventually, modern_player, run

GAME = """
scripts = ["main.lua"]
game.teams = ["red", "blue"]
variable.room.bonus = 0
[archetype.hero]
health = 1000
speed = 5
respawn = "1s"
body = { shape = "cylinder", radius = 0.4, height = 1.8 }
skills = ["poke"]
[skill.poke]
area = { shape = "circle", radius = 30 }
damage = 10
[status.chill]
duration = "1h"
slow = 0.5
"""
SCRIPT = "function room.on_message(e) room.bonus = room.bonus + 1 end"


class Patches(Case):
    def start(self, *flags):
        self.write("main.lua", SCRIPT)
        self.flags = self.write("game.toml", GAME), "--journal", self.journal, *flags
        self.server = self.serve(*self.flags)
        self.server.create()
        self.ann = modern_player(self.server, name="ann", room="r", team="red")
        self.target = self.server.do({"spawn": {"archetype": "hero", "team": "blue"}})["entity"]

    def edit(self, old, new):
        self.write("game.toml", GAME.replace(old, new))

    def patch(self):
        reloaded = self.server.request("POST", "/v1/game/reload")
        return self.server.request("POST", "/v1/rooms/r/reload") if reloaded[0] == 200 else reloaded

    def poke(self):
        before = len(self.server.results(query="kinds=hit"))
        self.server.do({"player": "ann", "cast": {"skill": "poke"}})
        return eventually(lambda: self.server.results(query="kinds=hit")[before:])[0]

    def test_numbers_and_scripts_change_and_replay_crosses_it(self):
        self.start()
        first = self.poke()
        self.assertIn("already has", self.patch()[1]["notes"][0])
        self.server.do({"player": "ann", "signal": {"text": "one"}})
        self.edit("damage = 10", "damage = 25")
        self.write("main.lua", SCRIPT.replace("+ 1", "+ 100"))
        self.assertEqual(self.patch()[1]["notes"], [])
        second = self.poke()
        self.server.do({"player": "ann", "signal": {"text": "two"}})
        self.assertEqual([hit["hit"]["damage"] for hit in (first, second)], [10, 25])
        eventually(lambda: self.server.contents()["variables"]["bonus"] == {"number": 101})

        results = self.server.results()
        self.server.stop()
        self.assertEqual(self.verified_results()[: len(results)], results)
        for hit, damage in ((first, "10"), (second, "25")):
            account = run(RIPOSTE, "explain", self.journal, "--result", str(hit["sequence"]))
            self.assertRegex(account.stdout.splitlines()[0], rf"\b{damage}\b", account.stderr)

    def test_a_client_is_told_and_resumes_into_the_new_game(self):
        self.start()
        self.edit("[skill.poke]", "[skill.first]\naim = 'self'\n[skill.poke]")
        self.patch()
        self.assertEqual((self.ann.ending(), self.ann.farewell.resumable), ("patched", True))
        again = modern_player(self.server, room="r", ticket=self.ann.welcome.ticket)
        self.assertEqual(again.welcome.entity, self.ann.welcome.entity)
        self.assertEqual([skill.name for skill in again.welcome.game.skills], ["first", "poke"])
        again.send(input=Input(sequence=1, cast=Cast(skill=1)))
        self.assertEqual(self.server.result("hit")["cast"]["skill"], "poke")

    def test_the_new_game_outlives_a_crash(self):
        self.start()
        self.server.do({"entity": self.target, "add_status": {"status": "chill"}})
        self.write("game.toml", GAME.replace("chill", "frost").replace("damage = 10", "damage = 7"))
        notes = self.patch()[1]["notes"]
        self.assertEqual(notes, ['the status "chill" no longer exists'])
        self.server.kill()
        self.write("game.toml", GAME)
        self.server = self.serve(*self.flags)
        self.assertEqual(self.server.result("patched")["notes"], notes)
        self.assertEqual(self.poke()["hit"]["damage"], 7)
        self.server.stop()
        self.verified_results()

    def test_what_cannot_be_carried_over_is_refused_whole(self):
        self.start()
        for old, new, cause in [
            ("archetype.hero", "archetype.knight", "archetype.hero has gone"),
            ("game.teams", "game.tick_rate = 60\ngame.teams", "tick_rate cannot change"),
            ("speed = 5", "sped = 5", "sped"),
        ]:
            self.write("game.toml", GAME.replace(old, new).replace("damage = 10", "damage = 1"))
            status, answer = self.patch()
            self.assertIn(status, (400, 409))
            self.assertIn(cause, answer["error"]["message"])
            self.assertEqual(self.poke()["hit"]["damage"], 10)

    def test_a_frozen_characters_archetype_must_stay(self):
        self.start()
        for subject in ({"player": "ann"}, {"entity": self.target}):
            self.server.do({**subject, "hand_off": {"to": "elsewhere"}})
        self.edit("archetype.hero", "archetype.knight")
        self.assertIn('the archetype "hero"', self.patch()[1]["error"]["message"])

    def test_watch_finds_a_script_that_is_listed_before_it_is_written(self):
        self.start("--watch")
        self.edit('"main.lua"', '"main.lua", "late.lua"')
        self.server.says("game_not_reloaded")
        self.write("late.lua", "")
        self.server.result("patched")

    def test_watch_patches_on_each_save_under_bots(self):
        self.start("--watch")
        command = [SIM, "--connect", self.server.address, "--clients", "4", "--duration", "1h"]
        bots = Process(self, [*command, "--room", "bots"])
        eventually(lambda: self.server.metrics()["riposte_players"] == 5)
        self.edit("damage = 10", "damage = 11")
        self.server.result("patched")
        self.assertEqual(self.poke()["hit"]["damage"], 11)
        self.write("main.lua", "function (")
        self.server.says("main.lua:1")
        self.write("main.lua", SCRIPT.replace("+ 1", "+ 2"))
        eventually(lambda: len(self.server.results(query="kinds=patched")) == 2)
        eventually(lambda: self.server.output().count("resumed room=bots") >= 8)
        self.assertEqual(bots.stop(), 0, bots.output())
