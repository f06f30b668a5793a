"""A server's life under Agones."""

import signal

from riposte.v1.session_pb2 import Leave
from sidecar import Sidecar
from support import Case, Player, eventually


class Agones(Case):
    def serve_beside(self, sidecar, *flags):
        variables = {"RIPOSTE_AGONES": "1", "AGONES_SDK_HTTP_PORT": str(sidecar.server_port)}
        return self.serve(*flags, env=variables)

    def open_rooms(self, server):
        return [room["id"] for room in server.call("GET", "/v1/rooms")["rooms"]]

    def await_pings(self, sidecar):
        pings = sidecar.calls.count("/health")
        eventually(lambda: sidecar.calls.count("/health") >= pings + 2)

    def test_it_waits_for_the_sidecar_and_serves_each_allocation(self):
        sidecar = Sidecar(self, players=2)
        server = self.serve_beside(sidecar)
        server.says("agones_failed")
        sidecar.start()
        eventually(lambda: sidecar.state == "Ready")

        sidecar.allocate("one", 'два "2"')
        eventually(lambda: sidecar.counts["rooms"] == 2)
        self.assertCountEqual(self.open_rooms(server), ["one", 'два "2"'])
        for _ in range(3):
            Player(server, room="one")
        self.await_pings(sidecar)
        self.assertEqual(sidecar.counts["players"], 2)  # Its capacity.

        sidecar.cut_watches()
        sidecar.allocate("three", "x" * 65)
        server.says("allocation_refused")
        server.call("DELETE", "/v1/rooms/one")
        eventually(lambda: sidecar.rooms == ['два "2"', "three"])
        self.await_pings(sidecar)
        self.assertCountEqual(self.open_rooms(server), sidecar.rooms)
        self.assertEqual(sidecar.counts, {"rooms": 2, "players": 0, "accepting": 1, "slots": 2})
        self.assertEqual(sidecar.calls.count("/ready"), 1)

        self.assertEqual(server.stop(), 0)
        self.assertEqual(sidecar.state, "Shutdown")

    def test_it_shuts_down_once_its_matches_are_over_and_not_before(self):
        sidecar = Sidecar(self).start()
        server = self.serve_beside(sidecar, "--agones-linger", "100ms")
        self.await_pings(sidecar)
        self.assertEqual(sidecar.state, "Ready")
        ann = Player(server, room="played")
        self.await_pings(sidecar)
        sidecar.allocate("played", "unvisited")
        eventually(lambda: sidecar.rooms == ["played"])
        self.await_pings(sidecar)
        self.assertEqual(sidecar.state, "Allocated")

        ann.send(leave=Leave())
        self.assertEqual(server.wait(), 0)
        self.assertEqual((sidecar.state, sidecar.rooms), ("Shutdown", []))

    def test_a_restart_does_not_hand_an_allocated_server_back(self):
        sidecar = Sidecar(self).start()
        sidecar.allocate("match")
        server = self.serve_beside(sidecar)
        self.await_pings(sidecar)
        self.assertNotIn("/ready", sidecar.calls)
        self.assertEqual(self.open_rooms(server), ["match"])

    def test_it_stays_healthy_while_it_drains_and_wants_no_allocation(self):
        sidecar = Sidecar(self).start()
        server = self.serve_beside(sidecar, "--drain", "1h")
        ann = Player(server)
        server.process.send_signal(signal.SIGTERM)
        ann.until(lambda message: message.HasField("notice"))
        self.await_pings(sidecar)
        self.assertNotIn("/shutdown", sidecar.calls)
        eventually(lambda: sidecar.counts["accepting"] == 0)
        ann.send(leave=Leave())
        self.assertEqual(server.wait(), 0)
        self.assertEqual(sidecar.calls[-1], "/shutdown")

    def test_a_server_that_takes_no_matches_shows_the_autoscaler_no_free_slot(self):
        for cause in ("overload", "retirement"):
            with self.subTest(cause):
                sidecar = Sidecar(self).start()
                limit = "0.0000001" if cause == "overload" else "0"
                server = self.serve_beside(sidecar, "--max-load", limit)
                sidecar.allocate("match")
                if cause == "retirement":
                    eventually(lambda sidecar=sidecar: sidecar.counts["slots"] == 1)
                    sidecar.retire()
                eventually(lambda sidecar=sidecar: sidecar.counts["slots"] == 100)
                self.assertEqual(sidecar.counts["accepting"], 0)
                self.assertEqual(self.open_rooms(server), ["match"])

    def test_the_health_pings_stop_when_no_room_ticks(self):
        sidecar = Sidecar(self).start()
        server = self.serve_beside(sidecar, "--hang-timeout", "500ms")
        sidecar.allocate("match")
        eventually(lambda: sidecar.counts["rooms"] == 1)
        with server.frozen("rooms"):
            eventually(lambda: server.probe("/healthz")[0] == 503)
            # Each of these shows that it has reported again, and so has had its chance to ping.
            pings = []
            for rooms in (2, 3):
                sidecar.allocate(f"match-{rooms}")
                eventually(lambda rooms=rooms: sidecar.counts["rooms"] == rooms)
                pings.append(sidecar.calls.count("/health"))
            self.assertEqual(pings[0], pings[1])
        self.await_pings(sidecar)
        self.assertEqual(sidecar.refusals, [])
