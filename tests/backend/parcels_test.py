"""Saving a character, and bringing it back on another server."""

import base64

from riposte.v1.session_pb2 import Cast, Input, Leave
from support import KEYS, TRAVELLER, Case, eventually, modern_player, token
from travellers import equip, named

FIXTURE = "tests/data/parcel-1"


class Parcels(Case):
    def setUp(self):
        super().setUp()
        self.first = self.serve(TRAVELLER, env=KEYS)
        self.second = self.serve(TRAVELLER, "--journal", self.journal, env=KEYS)
        self.first.create(save_characters=True)
        self.second.create()
        self.ann = modern_player(self.first, token=token(room="r"))
        equip(self.first, {"player": "ann"}, "ann")
        [self.whole] = named(self.first, "ann")

    def export(self):
        return self.first.do({"player": "ann", "export_parcel": {}})["parcel"]

    def offer(self, parcel, **more):
        return self.second.batch({"import_parcel": {"data": parcel["data"], **more}})["items"][0]

    def test_a_spent_shield_and_charge_stay_spent(self):
        self.assertEqual((self.whole["shield"], self.whole["skills"][0][2]), (30, 2))
        self.assertTrue(self.offer(self.export(), at=[3, 0, 4])["ok"])
        self.assertEqual(named(self.second, "ann"), [self.whole])
        self.assertEqual(self.second.entity_of("ann")["at"], [3, 0, 4])
        self.second.stop()
        self.verified_results()

    def test_a_poison_keeps_its_casters_credit(self):
        bob = modern_player(self.first, token=token(sub="bob", room="r")).welcome.entity
        poison = {"player": "ann", "add_status": {"status": "poison", "source": bob}}
        self.first.do(poison)
        self.offer(self.export())
        self.assertEqual(self.second.result("died")["killer"]["player"], "bob")

    def test_a_violation_score_goes_along(self):
        forgery = Input(sequence=1, entity=999, face=1)
        self.ann.send(input=forgery)
        first = self.first.result("violation")["score"]
        self.offer(self.export(), stage=True)
        modern_player(self.second, token=token(room="r")).send(input=forgery)
        self.assertGreater(self.second.result("violation")["score"], first)

    def test_no_input_comes_before_one_that_is_staged(self):
        for _ in range(2):
            self.first.do({"player": "ann", "cast": {"skill": "ultimate"}})
        self.offer(self.export(), stage=True)
        self.assertEqual(self.second.contents()["entities"], [])
        player = modern_player(self.second, token=token(room="r"))
        player.send(input=Input(sequence=1, cast=Cast(skill=0)))
        self.assertEqual(self.second.result("cast_refused")["reason"], "cooldown")

    def test_a_departure_carries_the_last_one(self):
        earlier = self.export()
        self.ann.send(leave=Leave())
        last = self.first.result("left")["parcel"]
        self.assertEqual((last["character"], last["generation"]), (earlier["character"], 2))
        self.assertEqual(self.first.contents()["entities"], [])
        self.assertTrue(self.offer(last)["ok"])
        self.assertEqual(self.offer(earlier)["error"]["code"], "superseded")
        self.assertTrue(self.offer(last)["ok"])
        self.assertEqual(named(self.second, "ann"), [self.whole])

    def test_an_old_token_gets_no_blank_character_after_a_save(self):
        self.ann.send(leave=Leave())
        saved = self.first.result("left")["parcel"]
        self.assertEqual(modern_player(self.first, token=token(room="r")).ending(), "unauthorized")
        self.first.do({"import_parcel": {"data": saved["data"], "stage": True}})
        modern_player(self.first, token=token(room="r"))
        self.assertEqual(named(self.first, "ann"), [self.whole])

    def test_one_that_is_staged_outlives_a_crash(self):
        self.second.do({"import_parcel": {"data": self.export()["data"], "stage": True}})
        self.second.kill()
        again = self.serve(TRAVELLER, "--journal", self.journal, env=KEYS)
        modern_player(again, token=token(room="r"))
        self.assertEqual(eventually(lambda: named(again, "ann")), [self.whole])

    def test_damaged_bytes_and_a_second_character_are_refused(self):
        parcel = self.export()
        data = bytearray(base64.b64decode(parcel["data"]))
        data[len(data) // 2] ^= 1
        damaged = self.offer({"data": base64.b64encode(data).decode()})
        self.assertIn("damaged", damaged["error"]["message"])
        modern_player(self.second, token=token(room="r"))
        self.assertIn("another character", self.offer(parcel)["error"]["message"])

    def test_a_hand_off_needs_a_journal(self):
        [answer] = self.first.batch({"player": "ann", "hand_off": {"to": "x"}})["items"]
        self.assertIn("--journal", answer["error"]["message"])


class Fixture(Case):
    def load(self, game):
        server = self.serve(game)
        server.create(stepped=True)
        with open(f"{FIXTURE}/ann.parcel", "rb") as file:
            answer = server.do({"import_parcel": {"data": base64.b64encode(file.read()).decode()}})
        return server, answer["verdict"]["notes"]

    def test_a_parcel_of_version_1_opens_whole(self):
        server, notes = self.load(f"{FIXTURE}/game.toml")
        [ann] = named(server, "ann")
        self.assertEqual(notes, [])
        self.assertEqual((ann["player"], ann["health"], ann["shield"]), ("ann", 70, 30))
        self.assertEqual((ann["resources"], ann["attributes"]["power"]), ({"mana": 90}, 14.5))
        self.assertEqual(ann["skills"], [("ultimate", 1, 2), ("call_wolf", 1, 1)])
        self.assertEqual(ann["statuses"], [("ward", 1), ("curse", 3)])
        self.assertEqual(ann["variables"], {"motto": {"text": "onward, 騎士"}})
        self.assertEqual((ann["groups"], ann["pets"]), (["guild"], [50]))

    def test_it_says_what_a_later_game_lacks(self):
        game = "archetype.hero = { health = 100, body.shape = 'point' }\nstatus.ward.shield = 50"
        server, notes = self.load(self.write("game.toml", game))
        self.assertIn('the status "curse" no longer exists', notes)
        self.assertIn('the archetype "wolf" no longer exists', notes)
        self.assertEqual(named(server, "ann")[0]["shield"], 30)
