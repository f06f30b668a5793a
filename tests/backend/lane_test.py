"""The UDP lane on real sockets, against a client that was written from docs/protocol.md."""

import hmac
import json
import os
import select
import socket

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from riposte.v1.session_pb2 import Cast, ClientDatagram, Input, ServerDatagram
from support import DUEL, PATIENCE, RIPOSTE, SIM, Case, Player, Server, eventually, run


def tag_of(key, body):
    return hmac.digest(key[:16], body + (128).to_bytes(8, "big"), "sha256")[:16]


class Lane:
    def __init__(self, case, server, host="127.0.0.1"):
        self.case, self.counter, self.serial = case, 0, 0
        self.player = Player(server, lane=True, archetype="knight")
        self.keys = self.player.welcome.lane
        self.server = host, int(server.address.split(":")[1])
        self.change_port()

    def change_port(self):
        self.socket = self.case.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        self.socket.connect(self.server)

    def sealed(self, key=None, **fields):
        key, iv = key or self.keys.client_key, os.urandom(16)
        self.counter += 1
        content = ClientDatagram(serial=self.serial, **fields).SerializeToString()
        padding = 16 - len(content) % 16
        cipher = Cipher(algorithms.AES(key[16:]), modes.CBC(iv)).encryptor()
        body = self.keys.id + self.counter.to_bytes(8, "big") + iv
        body += cipher.update(content + bytes([padding] * padding))
        return body + tag_of(key, body)

    def receive(self):
        self.socket.settimeout(PATIENCE)
        datagram, key = self.socket.recv(2000), self.keys.server_key
        self.case.assertLess(len(datagram), 1200)
        self.case.assertEqual(datagram[-16:], tag_of(key, datagram[:-16]))
        cipher = Cipher(algorithms.AES(key[16:]), modes.CBC(datagram[16:32])).decryptor()
        content = cipher.update(datagram[32:-16])
        return ServerDatagram.FromString(content[: -content[-1]])

    def open(self):
        """Gives the first update that comes by it."""
        self.socket.send(self.sealed())
        self.socket.send(self.sealed(challenge=self.receive().challenge))
        update = self.receive().update
        self.case.assertTrue(update.lane_open)
        return update

    def is_silent(self, ticks=15):
        """Whether no datagram comes while the room goes through that many more ticks."""
        self.player.send(ping={"token": 7})
        self.player.until(lambda message: message.HasField("pong"))
        for _ in range(ticks):
            self.player.until(lambda message: message.HasField("update"))
        return not select.select([self.socket], [], [], 0)[0]


class Lanes(Case):
    def serve_duel(self, *flags):
        return self.serve(DUEL, "--idle-timeout", "1h", *flags)

    def test_an_input_that_is_repeated_takes_effect_once(self):
        server = self.serve_duel()
        lane = Lane(self, server)
        self.assertGreater(lane.open().serial, 1)
        inputs = [Input(sequence=1, cast=Cast(skill=1)), Input(sequence=2, cast=Cast(skill=1))]
        for count in (1, 1, 2, 2):
            lane.socket.send(lane.sealed(inputs=inputs[:count]))
        eventually(lambda: len(server.results("main", "kinds=cast_started,cast_refused")) == 2)
        lane.player.until(lambda message: message.update.last_input == 2)
        self.assertEqual(len(server.results("main", "kinds=cast_started,cast_refused")), 2)
        self.assertEqual(server.results("main", "kinds=violation"), [])

    def test_it_falls_back_on_the_stream_when_nothing_is_acknowledged(self):
        lane = Lane(self, self.serve_duel())
        first = lane.open()
        update = lane.player.until(lambda message: message.update.serial > first.serial).update
        self.assertFalse(update.lane_open)
        self.assertEqual(update.snapshot.baseline, first.snapshot.baseline)

    def test_it_follows_a_change_of_port(self):
        lane = Lane(self, self.serve_duel())
        first = lane.open()
        lane.change_port()
        self.assertGreater(lane.open().serial, first.serial)

    def test_it_answers_from_the_address_that_was_called(self):
        server = Server(self, DUEL, "--bind", "0.0.0.0", "--insecure").ready()
        server.address = server.address.replace("0.0.0.0", "127.0.0.1")
        self.assertGreater(Lane(self, server, "127.0.0.2").open().tick, 0)

    def test_it_never_answers_a_forged_damaged_or_replayed_datagram(self):
        lane = Lane(self, self.serve_duel())
        genuine = lane.sealed()
        lane.socket.send(genuine)
        self.assertNotEqual(lane.receive().challenge, 0)
        lane.change_port()
        fresh = lane.sealed()
        for datagram in (
            genuine,
            b"",
            os.urandom(64),
            os.urandom(1400),
            lane.keys.id,
            fresh[:-1],
            fresh + bytes(16),
            fresh[:-1] + bytes([fresh[-1] ^ 1]),
            lane.sealed(key=lane.keys.server_key),
            lane.sealed(inputs=[Input(sequence=1, message=bytes(1200))]),
        ):
            lane.socket.send(datagram)
        self.assertTrue(lane.is_silent())
        lane.socket.send(fresh)
        self.assertNotEqual(lane.receive().challenge, 0)

    def test_bots_play_over_every_transport(self):
        server, plain = self.serve(), self.serve("--no-udp")
        for address, transport, on_udp in (
            (server.address, "udp", True),
            (server.web, "ws", False),
            (plain.address, "udp", False),
        ):
            flags = ["--connect", address, "--transport", transport, "--duration", "2s"]
            report = json.loads(run(SIM, *flags, "--json", "-").stdout)
            self.assertEqual((report["connected"], report["errors"]), (10, 0), report)
            self.assertEqual(report["udp_share"] > 0, on_udp, report)

    def test_a_taken_udp_port_is_named(self):
        taken = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        taken.bind(("127.0.0.1", 0))
        port = str(taken.getsockname()[1])
        refused = run(RIPOSTE, "serve", "--port", port, "--web-port", "0", "--admin-port", "0")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("Address already in use", refused.stderr)
