"""The routes that the arena's page uses, and who may use them."""

import contextlib
import http.client
import re
import signal
from pathlib import Path

from riposte.v1.session_pb2 import ServerMessage
from riposte.viewer.v1 import viewer_pb2
from support import DUEL, KEYS, RIPOSTE, Case, Process, eventually, read_frame, run, spawn


class Viewer(Case):
    def get(self, server, path, key=None, **headers):
        connection = self.enterContext(contextlib.closing(http.client.HTTPConnection(server.admin)))
        own = {"Authorization": f"Bearer {key}"} if key else {}
        connection.request("GET", path, headers={**own, **headers})
        return self.enterContext(connection.getresponse())

    def fight(self, server):
        """Gives the query that names its hit."""
        server.create()
        server.batch(spawn("knight", at=[0, 0, 0]), spawn(at=[0, 0, 1]), spawn(at=[900, 0, 0]))
        tick = server.batch({"entity": 1, "cast": {"skill": "jab"}})["tick"]
        return f"room=r&tick={tick}&caster=1&skill=1&damage=15&victim=2"

    def test_watching_and_evidence_need_the_admin_key_and_the_page_does_not(self):
        server = self.serve(DUEL, "--journal", self.journal, env=KEYS)
        hit = self.fight(server)
        for route in ("lobby", "watch?room=r", "timeline?room=r", "clip?room=r", f"evidence?{hit}"):
            self.assertEqual(self.get(server, f"/viewer/{route}").status, 401, route)
            other = self.get(server, f"/viewer/{route}", server.key, Origin="http://example.com")
            self.assertEqual(other.status, 403, route)
            self.assertEqual(self.get(server, f"/viewer/{route}", server.key).status, 200, route)
        page = self.get(server, "/", **{"Sec-Fetch-Site": "cross-site"})
        self.assertEqual(page.status, 200)
        self.assertEqual(page.headers["Connection"], "close")
        self.assertIn("default-src 'none'", page.headers["Content-Security-Policy"])

    def test_a_spectator_sees_everything_and_gives_its_seat_back(self):
        server = self.serve(DUEL)
        self.fight(server)

        def watch():
            stream = self.get(server, "/viewer/watch?room=r")
            return stream, read_frame(stream, ServerMessage)

        seats = [watch()[0] for _ in range(16)]
        self.assertEqual(len(read_frame(seats[0], ServerMessage).update.snapshot.entered), 3)
        self.assertEqual(seats[0].headers["X-Accel-Buffering"], "no")
        self.assertIn("16 spectators", watch()[1].farewell.detail)
        self.assertEqual(server.call("GET", "/v1/rooms/r")["players"], 0)
        seats.pop().close()
        eventually(lambda: watch()[1].HasField("welcome"))
        server.call("DELETE", "/v1/rooms/r", {"reason": "done"})
        *_, last = iter(lambda: read_frame(seats[0], ServerMessage), None)
        self.assertEqual(last.farewell.detail, "done")

    def test_evidence_is_that_of_explain_and_says_what_it_lacks(self):
        server = self.serve(DUEL, "--journal", self.journal)
        hit = self.fight(server)
        case = viewer_pb2.Evidence.FromString(self.get(server, f"/viewer/evidence?{hit}").read())
        self.assertTrue(case.verified)
        self.assertEqual([near.words for near in case.strikes[0].nearby], ["hit, 1.4 m inside"])
        self.assertEqual(
            case.account, run(RIPOSTE, "explain", self.journal, "--victim", "#2").stdout
        )
        for query, words in (
            (hit + "9", b"no such verdict"),
            ("room=r&tick=99999999999999999999999", b"no such verdict"),
            ("room=..%2Fjournal", b"there is no room"),
        ):
            self.assertIn(words, self.get(server, f"/viewer/evidence?{query}").read())
        bare = self.serve(DUEL)
        self.assertIn(
            b"--journal DIR", self.get(bare, f"/viewer/evidence?{self.fight(bare)}").read()
        )

    def test_hits_that_look_alike_each_have_their_own_evidence(self):
        server = self.serve(DUEL, "--journal", self.journal)
        server.create()
        server.batch(spawn())
        tick = server.batch(*[{"entity": 1, "damage": {"amount": 5}}] * 3)["tick"]
        path = f"/viewer/evidence?room=r&tick={tick}&skill={2**32 - 1}&victim=1&damage=5&earlier="
        for earlier, health in enumerate([95, 90, 85]):
            found = viewer_pb2.Evidence.FromString(self.get(server, f"{path}{earlier}").read())
            self.assertRegex(found.headline, f"health {health}$")

    def test_a_caster_in_its_own_area_has_its_real_margin(self):
        game = "archetype.a = { health = 9, body.shape = 'point', skills = ['mend'] }\n"
        game += (
            "skill.mend = { area = { shape = 'circle', radius = 3 }, targets = ['self'], heal = 1 }"
        )
        server = self.serve(self.write("game.toml", game), "--journal", self.journal)
        server.create()
        server.do(spawn("a"))
        server.do({"entity": 1, "cast": {"skill": "mend"}}, key="on the disk")
        self.assertIn("3 m inside", run(RIPOSTE, "explain", self.journal, "--victim", "#1").stdout)

    def test_a_spectators_stream_ends_when_its_key_is_replaced(self):
        key = self.write("admin.key", "the first admin key")
        server = self.serve(DUEL, "--admin-key", key)
        server.key = "the first admin key"
        server.create()
        stream = self.get(server, "/viewer/watch?room=r", server.key)
        self.assertTrue(read_frame(stream, ServerMessage).HasField("welcome"))
        self.write("admin.key", "the second admin key")
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: read_frame(stream, ServerMessage) is None)

    def test_a_rooms_map_is_served_from_memory_or_from_its_journal(self) -> None:
        yard = Path("tests/data/client_vectors/ground/yard.map").read_bytes()
        for flags in ([], ["--journal", self.journal]):
            server = self.serve("tests/data/yard_shots.toml", *flags, env=KEYS)
            server.create()
            server.batch(key="on the disk")
            self.assertEqual(self.get(server, "/viewer/map?room=r").status, 401)
            self.assertEqual(self.get(server, "/viewer/map?room=r", server.key).read(), yard)
            self.assertEqual(self.get(server, "/viewer/map?room=s", server.key).status, 404)

        view = Process(self, [RIPOSTE, "view", self.journal])
        view.says("Ctrl-C")
        view.admin = re.search(r"http://(\S+)/", view.output())[1]
        (room,) = viewer_pb2.Lobby.FromString(self.get(view, "/viewer/lobby").read()).rooms
        self.assertEqual(self.get(view, f"/viewer/map?room={room.instance}").read(), yard)

        flat = self.serve(DUEL)
        flat.create()
        self.assertIn(b"has no map", self.get(flat, "/viewer/map?room=r").read())

    def test_view_serves_a_journal_and_nothing_else(self):
        nothing = run(RIPOSTE, "view", self.folder)
        self.assertEqual(nothing.returncode, 2)
        self.assertIn("holds no room", nothing.stderr)

        view = Process(self, [RIPOSTE, "view", "tests/data/journal-1/rooms"])
        view.says("Ctrl-C")
        view.admin = re.search(r"http://(\S+)/", view.output())[1]
        (room,) = viewer_pb2.Lobby.FromString(self.get(view, "/viewer/lobby").read()).rooms
        answer = self.get(view, f"/viewer/timeline?room={room.instance}").read()
        timeline = viewer_pb2.Timeline.FromString(answer)
        self.assertEqual(
            {mark.player for mark in timeline.marks if mark.kind == "violation"}, {"cheater-1"}
        )
        clip = self.get(view, f"/viewer/clip?room={room.instance}&tick=150")
        _welcome, *updates = iter(lambda: read_frame(clip, ServerMessage), None)
        self.assertEqual([one.update.tick for one in updates], list(range(150, timeline.last + 1)))
        self.assertEqual(self.get(view, "/v1/rooms").status, 404)
        self.assertEqual(self.get(view, "/viewer/timeline?room=..").status, 404)
        self.assertEqual(view.stop(), 0)
