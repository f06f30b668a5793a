"""Leaving is no way out of a fight."""

from riposte.v1.session_pb2 import Cast, Input, Leave
from support import DUEL, KEYS, Case, Player, eventually, token


class Linger(Case):
    def start(self, linger="1h", saves=False, **options):
        with open(DUEL, encoding="utf-8") as duel:
            game = duel.read().replace("[game]", f"[game]\nlinger = '{linger}'")
        self.flags = self.write("game.toml", game), "--journal", self.journal
        server = self.serve(*self.flags, **options)
        server.create(save_characters=saves)
        return server

    def leave_hurt(self, server, **hello):
        player = Player(server, room="r", **hello)
        server.do({"player": "ann", "damage": {"amount": 95}})
        player.send(leave=Leave())
        self.assertEqual(server.result("lingering")["reason"], "left")
        return player.welcome.entity

    def test_joining_again_takes_the_entity_over(self):
        for options, hello in [({"env": KEYS}, {"token": token(room="r")}), ({}, {"name": "ann"})]:
            self.journal += "+"
            server = self.start(**options)
            entity = self.leave_hurt(server, **hello)
            player = Player(server, room="r", **hello)
            self.assertEqual(player.welcome.entity, entity)
            self.assertEqual(server.entity_of("ann")["health"], 5)
            player.send(input=Input(sequence=1, cast=Cast(skill=1)))
            self.assertEqual(server.result("cast_started")["cast"]["caster"]["entity"], entity)

    def test_one_who_has_left_can_die_even_after_a_crash(self):
        server = self.start(env=KEYS)
        entity = self.leave_hurt(server, token=token(room="r"))
        server.kill()
        server = self.serve(*self.flags, env=KEYS)
        server.do({"entity": entity, "damage": {"amount": 5}})
        self.assertEqual(server.result("died")["victim"], {"entity": entity, "player": "ann"})
        server.stop()
        self.verified_results()

    def test_it_goes_when_its_time_is_up_and_its_parcel_is_made_then(self):
        server = self.start("300ms", saves=True, env=KEYS)
        self.leave_hurt(server, token=token(room="r"))
        left = eventually(lambda: server.results(query="kinds=left"))[0]
        self.assertGreaterEqual(left["tick"], server.result("lingering")["until_tick"])
        self.assertEqual(server.contents()["entities"], [])
        server.do({"import_parcel": {"data": left["left"]["parcel"]["data"]}})
        self.assertEqual(server.entity_of("ann")["health"], 5)

    def test_a_backends_kick_removes_it_at_once(self):
        server = self.start(env=KEYS)
        Player(server, token=token(room="r"))
        server.do({"player": "ann", "kick": {"reason": "bye"}})
        self.assertEqual(server.result("left")["reason"], "kicked")

    def test_a_score_follows_the_player_to_a_new_entity(self):
        server = self.start("0s", env=KEYS)
        # Each visit earns too little for an alarm.
        for visit in range(1, 40):
            player = Player(server, token=token(room="r"))
            player.send(input=Input(sequence=1, entity=999, walk=0))
            player.until(lambda message: message.update.last_input == 1)
            player.send(leave=Leave())
            eventually(lambda seen=visit: len(server.results(query="kinds=left")) == seen)
            if alarms := server.results(query="kinds=flagged"):
                break
        self.assertTrue(alarms)
        self.assertGreater(visit, 1)
