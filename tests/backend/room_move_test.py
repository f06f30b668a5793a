"""Moving a whole room to another server, by the example backend's code."""

import hand_off
from support import DUEL, KEYS, TRAVELLER, Case, fixed_ports, modern_player, token
from travellers import equip, named


def for_backend(server):
    return hand_off.Server(server.admin, server.address, server.web, server.key)


class RoomMoves(Case):
    def start(self, game, journal, ports):
        return self.serve(game, "--journal", journal, "--grace", "1h", env=KEYS, ports=ports)

    def setUp(self):
        super().setUp()
        self.old_settings = TRAVELLER, self.journal + "-old", fixed_ports()
        self.old = self.start(*self.old_settings)
        # The room brings its own game.
        self.new_settings = DUEL, self.journal, fixed_ports()
        self.new = self.start(*self.new_settings)
        self.old.create()
        self.ann = modern_player(self.old, token=token(room="r"))
        equip(self.old, {"player": "ann"}, "ann")
        self.whole = named(self.old, "ann")

    def assert_goes_on(self):
        self.assertEqual(self.old.call("GET", "/v1/rooms"), {"rooms": []})
        ticket = self.ann.welcome.ticket
        redirect = modern_player(self.old, room="r", ticket=ticket).farewell.redirect
        self.assertEqual((redirect.address, redirect.room), (self.new.address, "r"))
        player = modern_player(self.new, room="r", ticket=ticket)
        self.assertEqual(player.welcome.entity, self.ann.welcome.entity)
        self.assertEqual(named(self.new, "ann"), self.whole)
        self.new.do({"player": "ann", "cast": {"skill": "ultimate"}}, key="last")
        self.new.stop()
        self.verified_results()

    def test_the_match_goes_on_there(self):
        self.old.do({"player": "ann", "heal": {"amount": 0}}, key="once")
        hand_off.move_room(hand_off.Room("r", for_backend(self.old)), for_backend(self.new))
        self.assertEqual(self.ann.ending(), "moved")
        self.assertEqual(self.old.result("closed")["moved_to"]["address"], self.new.address)
        self.assertTrue(
            self.new.batch({"player": "ann", "heal": {"amount": 0}}, key="once")["repeated"]
        )
        self.assert_goes_on()

    def test_both_can_crash_halfway(self):
        checkpoint = self.old.call("POST", "/v1/rooms/r/export")["checkpoint"]
        self.new.call("POST", "/v1/rooms", {"checkpoint": checkpoint})
        for server in (self.old, self.new):
            server.kill()
        self.old, self.new = self.start(*self.old_settings), self.start(*self.new_settings)
        for server in (self.old, self.new):
            self.assertEqual(server.call("GET", "/v1/rooms/r")["state"], "frozen")
        hand_off.finish_move("r", [for_backend(self.old), for_backend(self.new)])
        self.old.kill()
        self.old = self.start(*self.old_settings)
        self.assert_goes_on()

    def test_a_refusal_lets_it_go_on_where_it_is(self):
        self.new.create()
        with self.assertRaisesRegex(hand_off.Refused, "conflict"):
            hand_off.move_room(hand_off.Room("r", for_backend(self.old)), for_backend(self.new))
        self.old.do({"player": "ann", "cast": {"skill": "ultimate"}})

    def test_a_frozen_room_takes_no_orders(self):
        checkpoint = self.old.call("POST", "/v1/rooms/r/export")["checkpoint"]
        batch = {"items": [{"player": "ann", "heal": {"amount": 1}}]}
        self.assertEqual(self.old.error("POST", "/v1/rooms/r/batch", batch)[0], 409)
        damaged = {"checkpoint": checkpoint[:400] + checkpoint[404:]}
        self.assertEqual(
            self.new.error("POST", "/v1/rooms", damaged), (400, "invalid", "checkpoint")
        )
