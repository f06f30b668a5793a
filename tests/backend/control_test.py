"""The control API, over HTTP and the stream."""

import socket
from pathlib import Path

from riposte.v1.batch_pb2 import Batch, Item
from riposte.v1.control_pb2 import ListRooms, ReadResults, Request, Response
from support import DUEL, KEYS, Case, Player, eventually, framed, read_frame, spawn


def kinds(results):
    return [result["kind"] for result in results]


class Rooms(Case):
    def test_a_room_from_start_to_end(self):
        server = self.serve(DUEL)
        name, path = "cup/ü 1", "/v1/rooms/cup%2F%C3%BC%201"
        created = server.create(name, paused=True)
        self.assertEqual((created["id"], created["state"], created["tick"]), (name, "paused", 0))
        self.assertEqual([room["id"] for room in server.call("GET", "/v1/rooms")["rooms"]], [name])
        self.assertEqual(server.error("POST", "/v1/rooms", {"id": name}), (409, "conflict", "id"))

        player = Player(server, room=name, name="ann")
        self.assertTrue(player.until(bool).update.paused)
        self.assertEqual(server.call("POST", path + "/unpause")["state"], "running")
        eventually(lambda: server.call("GET", path)["tick"] > 3)

        for _ in range(2):
            self.assertEqual(server.call("DELETE", path, {"reason": "won"})["state"], "closed")
        self.assertEqual((player.ending(), player.farewell.detail), ("room_closed", "won"))
        self.assertEqual(Player(server, room=name).ending(), "room_closed")
        self.assertEqual(server.error("POST", path + "/batch"), (409, "closed", "room"))
        self.assertEqual(server.call("GET", "/v1/rooms")["rooms"], [])
        self.assertEqual(len(server.call("GET", "/v1/rooms?closed=true")["rooms"]), 1)

        server.create(name)
        page = server.call("GET", f"/v1/rooms/{created['instance']}/results")
        self.assertEqual(
            kinds(page["results"]),
            ["created", "paused", "joined", "spawned", "paused", "left", "closed"],
        )
        self.assertTrue(page["ended"])
        self.assertEqual(server.error("GET", path + "/results?after=7"), (400, "invalid", "after"))

    def test_an_assist_goes_to_a_duellist_and_not_to_a_party_member(self):
        server = self.serve(DUEL)
        server.create(stepped=True)
        server.do(*(spawn(team=team) for team in ("red", "red", "blue", "blue")))
        duel = {"entity": 2, "set_relation": {"target": 1, "stance": "hostile"}}
        server.do(duel, *({"entity": n, "join_group": {"group": "party"}} for n in (1, 3)))
        for source, amount in [(2, 1), (3, 1), (4, 1000)]:
            server.do({"entity": 1, "damage": {"amount": amount, "source": source}})
        self.assertEqual([party["entity"] for party in server.result("died")["assists"]], [2])

    def test_errors_name_the_field(self):
        server = self.serve(DUEL, "--max-rooms", "1")
        server.create()
        batch = "/v1/rooms/r/batch"
        for method, path, body, expected in [
            ("GET", "/v2/rooms", None, (404, "not_found", "")),
            ("PUT", "/v1/rooms", None, (405, "wrong_method", "")),
            ("GET", "/v1/rooms/q", None, (404, "not_found", "room")),
            ("POST", "/v1/rooms", {}, (429, "limit", "")),
            ("POST", "/v1/rooms", {"id": "x" * 65}, (400, "invalid", "id")),
            ("POST", batch, "[]", (400, "invalid", "")),
            ("POST", batch, '{"items": [{"spawn": NaN}]}', (400, "invalid", "items.spawn")),
            ("POST", batch, "[" * 100_000, (400, "invalid", "")),
            ("POST", batch, " " * (17 << 20), (413, "too_large", "")),
            ("POST", batch, {"itmes": []}, (400, "invalid", "itmes")),
            ("POST", batch, {"items": [{}, {"entity": -1}]}, (400, "invalid", "items.1.entity")),
            (
                "POST",
                batch,
                {"items": [spawn(at=[0, None, 0])]},
                (400, "invalid", "items.0.spawn.at.1"),
            ),
            (
                "POST",
                batch,
                {"items": [{"kick": {}, "heal": {}}]},
                (400, "invalid", "items.0.heal"),
            ),
            ("GET", "/v1/rooms/r/results?kinds=dead", None, (400, "invalid", "kinds")),
            ("GET", "/v1/rooms/r/results?wait=5", None, (400, "invalid", "wait")),
            (
                "POST",
                "/v1/rooms/r/query",
                {"area": {"shape": "circle"}},
                (400, "invalid", "area.radius"),
            ),
            ("POST", "/v1/rooms/r/acknowledge", {"sequence": 9}, (400, "invalid", "sequence")),
        ]:
            self.assertEqual(server.error(method, path, body), expected, path)

    def test_a_page_of_another_origin_cannot_drive_an_open_port(self):
        server = self.serve()
        for headers in [
            {"Origin": "https://evil.example"},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1:1"},
            {"Sec-Fetch-Site": "cross-site"},
            {"Host": "rebound.example:7779", "Origin": "http://rebound.example:7779"},
            {"Host": "127.0.0.1.example"},
        ]:
            for method, path in (("POST", "/v1/rooms"), ("GET", "/v1/stream")):
                self.assertEqual(server.error(method, path, "", headers)[:2], (403, "forbidden"))
        own = {"Origin": "http://localhost:1", "Host": "localhost:1"}
        self.assertEqual(server.request("GET", "/v1/rooms", None, own), (200, {"rooms": []}))

    def test_reloads_the_game_for_new_rooms_unless_it_is_bad(self):
        text = Path(DUEL).read_text(encoding="utf-8")
        server = self.serve(self.write("game.toml", text))
        server.create("old")
        self.write("game.toml", text.replace("health = 500", "health = 7"))
        server.call("POST", "/v1/game/reload")
        self.write("game.toml", text.replace("health = 500", "helth = 8"))
        status, answer = server.request("POST", "/v1/game/reload")
        self.assertEqual(status, 400)
        self.assertRegex(answer["error"]["message"], r'game.toml:\d+: unknown key "helth"')
        server.create("new")
        for room, health in (("old", 500), ("new", 7)):
            server.batch(spawn("ogre"), room=room)
            [ogre] = server.call("GET", f"/v1/rooms/{room}")["contents"]["entities"]
            self.assertEqual(ogre["health"], health)

    def test_one_connection_takes_requests_in_any_pieces(self):
        server = self.serve()
        first = (
            b"POST /v1/rooms HTTP/1.1\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n"
        )
        first += b'5\r\n{"id"\r\n5\r\n:"a"}\r\n0\r\n\r\n'
        both = first + b"GET /v1/rooms/a HTTP/1.1\r\nConnection: close\r\n\r\n"
        for size in (len(both), 1):
            connection = server.connect(server.admin)
            for start in range(0, len(both), size):
                connection.sendall(both[start : start + size])
            with connection.makefile("rb") as answers:
                text = answers.read()
            self.assertEqual((text.count(b" 100 Continue"), text.count(b" 200 OK")), (1, 2), text)
            server.call("DELETE", "/v1/rooms/a")

    def test_answers_a_caller_that_half_closes_or_gives_a_whole_url(self):
        server = self.serve()
        server.create()
        body = b'{"items": [{"spawn": {"archetype": "knight"}}]}'
        for origin in ("", f"http://{server.admin}"):
            connection = server.connect(server.admin)
            head = f"POST {origin}/v1/rooms/r/batch HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n"
            connection.sendall(head.encode() + body)
            connection.shutdown(socket.SHUT_WR)
            with connection.makefile("rb") as answer:
                self.assertRegex(answer.read(), rb'(?s)^HTTP/1.1 200 .*"ok":true')


class Results(Case):
    def fill(self, server):
        server.create(stepped=True)
        for entity in range(1, 201):
            server.batch(spawn())
            server.batch({"entity": entity, "damage": {"amount": 100}})

    def test_come_from_the_disk_once_memory_has_forgotten_them(self):
        flags = [DUEL, "--journal", self.journal, "--results-memory", "1kB"]
        server = self.serve(*flags, "--journal-segment", "1kB", "--checkpoint-interval", "50ms")
        self.fill(server)
        server.call("DELETE", "/v1/rooms/r")
        everything = server.results(query="limit=77")
        self.assertEqual([result["sequence"] for result in everything], list(range(1, 603)))
        deaths = server.results(query="kinds=died,closed&limit=50")
        self.assertEqual(deaths, [r for r in everything if r["kind"] in ("died", "closed")])
        self.assertEqual(server.stop(), 0)
        self.assertEqual(self.serve(*flags).results(), everything)
        self.assertEqual(self.verified_results(), everything)

    def test_say_where_they_go_on_when_some_are_gone(self):
        server = self.serve(DUEL, "--results-memory", "1kB")
        self.fill(server)
        status, answer = server.request("GET", "/v1/rooms/r/results")
        self.assertEqual((status, answer["error"]["code"]), (410, "gone"))
        after = int(answer["error"]["message"].split()[-1])
        page = server.call("GET", f"/v1/rooms/r/results?after={after}")
        self.assertEqual(
            [result["sequence"] for result in page["results"]], [*range(after + 1, 602)]
        )

    def test_a_batch_says_when_its_results_stop_short(self):
        server = self.serve(DUEL, "--results-memory", "1kB")
        server.create(stepped=True)
        page = server.batch(*[spawn()] * 1001, results_after=1)["results"]
        self.assertEqual((page["cursor"], page["more"]), (1001, True))
        self.assertFalse(server.batch(results_after=1001)["results"]["more"])
        answer = server.batch(spawn(), results_after=0)
        self.assertTrue(answer["items"][0]["ok"])
        self.assertEqual(answer["results_error"]["code"], "gone")

    def test_a_stepped_room_answers_with_its_verdicts(self):
        server = self.serve(DUEL, "--journal", self.journal)
        server.create(stepped=True)
        server.batch(spawn("knight", at=[0, 0, 0]), spawn(at=[0, 0, -1]))
        answer = server.batch({"entity": 1, "cast": {"skill": "jab"}}, results_after=3)
        started, hit = answer["results"]["results"]
        self.assertEqual(
            (answer["tick"], started["kind"], hit["hit"]["damage"]), (2, "cast_started", 15)
        )
        self.assertEqual(hit["hit"]["cast"]["sequence"], answer["items"][0]["cast"])


class Stream(Case):
    def test_answers_overtake_a_read_that_waits(self):
        server = self.serve(DUEL, env=KEYS)
        upgrade = {"Upgrade": "riposte", "Authorization": "Bearer wrong"}
        self.assertEqual(server.error("GET", "/v1/stream", None, upgrade)[0], 401)
        server.create()
        connection = server.connect(server.admin)
        answers = self.enterContext(connection.makefile("rb"))
        wait = Request(id=1, room="r", read_results=ReadResults(kinds=["spawned"], wait="60s"))
        connection.sendall(
            b"GET /v1/stream HTTP/1.1\r\nUpgrade: riposte\r\n"
            + f"Authorization: Bearer {server.key}\r\n\r\n".encode()
            + framed(wait)
            + b"\x02\xff\xff"
            + framed(Request(id=2, list_rooms=ListRooms()))
        )
        self.assertIn(b" 101 ", answers.readline())
        while answers.readline().strip():
            pass
        self.assertEqual(read_frame(answers, Response).error.code, "invalid")
        self.assertEqual(read_frame(answers, Response).rooms.rooms[0].id, "r")

        items = [Item(spawn=Item.Spawn(archetype="dummy", at=[x, 0, 0])) for x in (float("nan"), 1)]
        connection.sendall(framed(Request(id=3, room="r", batch=Batch(items=items))))
        read, batch = sorted((read_frame(answers, Response) for _ in range(2)), key=lambda r: r.id)
        self.assertEqual(batch.batch.items[0].error.field, "items.0.spawn.at")
        self.assertEqual(read.results.results[0].spawned.party.entity, batch.batch.items[1].entity)

        connection.sendall(b"\xff\xff\xff\x7f")
        self.assertEqual(read_frame(answers, Response).error.code, "too_large")
        self.assertIsNone(read_frame(answers, Response))
