"""Hand-offs between two servers, by the example backend's code, with and without faults.

RIPOSTE_HAND_OFFS says how many the test of faults makes.
"""

import contextlib
import itertools
import json
import os
import random
import signal
import time
from collections import Counter

import hand_off
from riposte.v1.session_pb2 import Cast, Input
from support import KEYS, TRAVELLER, Case, eventually, fixed_ports, modern_player, token
from travellers import equip, named

HAND_OFFS = int(os.environ.get("RIPOSTE_HAND_OFFS", "72"))
SEED = 18
OTHER = {"east": "west", "west": "east"}


class TwoServers(Case):
    def setUp(self):
        super().setUp()
        self.ports, self.servers = {}, {}
        for room in OTHER:
            self.ports[room] = fixed_ports()
            self.start(room).create(room, keep_results=True)

    def start(self, room):
        flags = [TRAVELLER, "--journal", self.journal + room, "--grace", "1h"]
        flags += ["--idle-timeout", "1h", "--checkpoint-interval", "300ms"]
        self.servers[room] = self.serve(*flags, env=KEYS, ports=self.ports[room])
        return self.servers[room]

    def do(self, room, *items, **options):
        return self.servers[room].do(*items, room=room, **options)

    def join(self, name, room="east"):
        player = modern_player(self.servers[room], token=token(sub=name, room=room))
        equip(self.servers[room], {"player": name}, name, room)
        return player

    def copies(self, name):
        return [(room, copy) for room in OTHER for copy in named(self.servers[room], name, room)]


class Steps(TwoServers):
    def setUp(self):
        super().setUp()
        self.ann = self.join("ann")
        [(_, self.whole)] = self.copies("ann")
        self.parcel = self.do("east", {"player": "ann", "hand_off": {"to": "west"}})["parcel"]

    def offer(self, action="import_parcel", room="west", **more):
        item = {action: {"data": self.parcel["data"], **more}}
        return self.servers[room].batch(item, room=room)["items"][0]

    def settle(self, verdict):
        names = {field: self.parcel[field] for field in ("character", "generation")}
        server = {"address": self.servers["west"].address}
        item = {"settle_hand_off": {**names, "verdict": verdict, "server": server}}
        return self.servers["east"].batch(item, room="east")["items"][0]

    def test_the_player_is_sent_on_and_comes_in_with_its_ticket(self):
        self.ann.until(lambda message: message.HasField("moving"))
        self.assertEqual(self.offer(stage=True)["verdict"]["verdict"], "accepted")
        self.assertEqual(self.copies("ann"), [])
        self.assertTrue(self.settle("accepted")["ok"])
        self.assertEqual(self.ann.ending(), "moved")
        redirect = self.ann.farewell.redirect
        self.assertEqual((redirect.address, redirect.room), (self.servers["west"].address, "west"))

        ticket = self.ann.welcome.ticket
        again = modern_player(self.servers["east"], ticket=ticket, room="east")
        self.assertEqual(again.farewell.redirect, redirect)
        there = modern_player(self.servers["west"], ticket=ticket, room="west")
        self.assertEqual(self.copies("ann"), [("west", self.whole)])
        there.send(input=Input(sequence=1, cast=Cast(skill=0)))
        eventually(lambda: self.copies("ann")[0][1]["skills"][0] == ("ultimate", 1, 1))

    def test_an_old_token_makes_no_second_character(self):
        self.offer()
        self.settle("accepted")
        modern_player(self.servers["east"], token=token(room="east")).ending()
        self.assertEqual(self.servers["east"].contents("east")["entities"], [])

    def test_a_cancel_stands_against_a_late_import(self):
        self.assertEqual(self.offer("cancel_hand_off")["verdict"]["verdict"], "refused")
        self.assertTrue(self.settle("refused")["ok"])
        self.assertEqual(self.offer()["verdict"]["verdict"], "refused")
        self.assertEqual(self.settle("accepted")["error"]["code"], "conflict")
        self.assertEqual(self.ann.ending(), "moved")
        self.assertTrue(
            modern_player(self.servers["east"], ticket=self.ann.welcome.ticket, room="east")
        )
        self.assertEqual(eventually(lambda: self.copies("ann")), [("east", self.whole)])

    def test_an_import_stands_against_a_late_cancel(self):
        self.offer()
        self.assertEqual(self.offer("cancel_hand_off")["verdict"]["verdict"], "accepted")

    def test_only_the_room_that_it_names_takes_it(self):
        self.assertEqual(self.offer(room="east")["error"]["code"], "wrong_room")

    def test_a_room_that_closes_gives_up_the_parcel(self):
        self.servers["east"].call("DELETE", "/v1/rooms/east")
        left = self.servers["east"].results("east", "kinds=left")[-1]["left"]
        self.assertEqual(left["reason"], "unsettled")
        self.do("west", {"import_parcel": {"data": left["parcel"]["data"]}})
        self.assertEqual(named(self.servers["west"], "ann", "west"), [self.whole])


class BackendKilled(Exception):
    pass


class FaultyLink(hand_off.Server):
    """The backend's way to one server. The test decides what becomes of each batch."""

    def __init__(self, test, room):
        server = test.servers[room]
        super().__init__(server.admin, server.address, "", server.key)
        self.test, self.room = test, room

    def send(self, method, path, body):
        if method != "POST":
            return super().send(method, path, body)
        return self.test.carry(self.room, path, body)


class Faults(TwoServers):
    STEPS = ("hand_off", "import_parcel", "settle_hand_off")
    MOMENTS = ("before", "under way", "answer lost", "after")
    VICTIMS = ("source", "destination", "backend")

    def strike(self):
        _, moment, victim = self.fault
        self.struck[self.fault] += 1
        self.fault = None
        if victim == "backend":
            raise BackendKilled
        room = self.source if victim == "source" else OTHER[self.source]
        self.assertEqual(self.servers[room].stop(signal.SIGKILL), -signal.SIGKILL)
        self.assertNotIn("cannot_recover", self.start(room).output())

    def send_late_copies(self):
        while self.sent and self.random.random() < 0.4:
            room, path, body = self.random.choice(self.sent[-self.random.choice([3, 30, 300]) :])
            # A freeze that never arrived begins a hand-off now, which `finish` will find.
            self.assertEqual(self.servers[room].request("POST", path, body)[0], 200)

    def carry(self, room, path, body):
        self.send_late_copies()
        for name in self.wholes:
            self.assertLessEqual(len(self.copies(name)), 1)
        self.sent.append((room, path, body))
        [item] = body["items"]
        moment = self.fault[1] if self.fault and self.fault[0] in item else None
        if "import_parcel" in item and self.random.random() < 0.1:
            body = {"items": [{"cancel_hand_off": {"data": item["import_parcel"]["data"]}}]}

        server = self.servers[room]
        if moment == "under way":
            text = json.dumps(body).encode()
            head = f"POST {path} HTTP/1.1\r\nAuthorization: Bearer {server.key}\r\n"
            with server.connect(server.admin) as connection:
                connection.sendall(f"{head}Content-Length: {len(text)}\r\n\r\n".encode() + text)
                time.sleep(self.random.uniform(0, 0.015))
                self.strike()
        elif moment == "before":
            self.strike()
        else:
            answer = server.request("POST", path, body)
            if moment:
                self.strike()
            if moment != "answer lost":
                return answer
        raise ConnectionResetError

    def finish(self, rooms):
        """First waits for any request that was under way when its backend died."""
        for room in OTHER:
            self.do(room, {"message": {"everyone": True, "text": "sync"}}, key=next(self.keys))
        hand_off.finish_hand_offs(rooms, lambda *_: {})

    def subject(self, name, room):
        entities = self.servers[room].contents(room)["entities"]
        return {
            "entity": next(e["entity"] for e in entities if e["properties"].get("name") == name)
        }

    def check_everyone(self, rooms):
        """Gives where each is."""

        def settled():
            self.finish(rooms)
            found = {name: self.copies(name) for name in self.wholes}
            frozen = any(self.servers[room].contents(room)["hand_offs"] for room in OTHER)
            return None if frozen else found

        found = eventually(settled)
        for name, whole in self.wholes.items():
            self.assertEqual([copy for _, copy in found[name]], [whole])
        return {name: copies[0][0] for name, copies in found.items()}

    def check_times(self, began):
        """An hour's cooldown and status have run for no longer than the test has, and have run."""
        for room, server in self.servers.items():
            info = server.call("GET", f"/v1/rooms/{room}")
            for hero in filter(lambda e: e["statuses"], info["contents"]["entities"]):
                for end in (hero["skills"][0]["ready"], *(s["ends"] for s in hero["statuses"])):
                    run = 3600 - (end - info["tick"]) / info["tick_rate"]
                    self.assertTrue(0 < run < time.monotonic() - began, run)

    def test_nobody_is_lost_doubled_or_changed(self):
        began, self.random = time.monotonic(), random.Random(SEED)
        self.sent, self.struck, self.fault = [], Counter(), None
        self.keys = map(str, itertools.count())
        tickets = {name: self.join(name).welcome.ticket for name in ("ann", "bob")}
        npc = self.do("east", {"spawn": {"archetype": "hero", "team": "red"}})["entity"]
        equip(self.servers["east"], {"entity": npc}, "npc", "east")
        for name in ("ann", "bob", "npc") * 2:
            self.do("east", {**self.subject(name, "east"), "cast": {"skill": "ultimate"}})
        self.wholes = {name: self.copies(name)[0][1] for name in ("ann", "bob", "npc")}
        rooms = {room: hand_off.Room(room, FaultyLink(self, room)) for room in OTHER}
        faults = list(itertools.product(self.STEPS, self.MOMENTS, self.VICTIMS))
        self.random.shuffle(faults)

        places, crossed = self.check_everyone(rooms), 0
        for fault in itertools.cycle(faults):
            if crossed >= HAND_OFFS and len(self.struck) == len(faults):
                break
            name = self.random.choice(list(self.wholes))
            self.source, key = places[name], next(self.keys)
            subject = self.subject(name, self.source)
            # So that an earlier copy of it would show.
            change = {"set_property": {"name": "last", "value": key, "audience": "owner"}}
            self.do(self.source, {**subject, **change}, key="change " + key)
            self.wholes[name]["properties"]["last"] = key

            self.fault = fault
            with contextlib.suppress(BackendKilled):
                hand_off.hand_off(rooms[self.source], rooms[OTHER[self.source]], [subject], {}, key)
            self.fault = None
            places = self.check_everyone(rooms)
            crossed += places[name] != self.source

        self.check_times(began)
        for name, ticket in tickets.items():
            player = modern_player(self.servers[places[name]], ticket=ticket, room=places[name])
            self.assertEqual({"entity": player.welcome.entity}, self.subject(name, places[name]))
        for room, server in self.servers.items():
            self.assertEqual(server.stop(), 0)
            self.verified_results(self.journal + room)
        print(f"{crossed} hand-offs, {self.struck.total()} kills, {len(self.sent)} requests")
