"""The limits of the players' ports: TCP, WebSocket and UDP."""

import contextlib
import signal
import time

from lane_test import Lane
from riposte.v1.session_pb2 import ClientMessage, Hello, Input, ServerMessage
from support import DUEL, Case, Player, eventually, framed, read_frame
from websocket_test import BINARY, HELLO, PING, PONG, Browser, frame


class Ports(Case):
    def serve_duel(self, *flags):
        return self.serve(DUEL, "--idle-timeout", "1h", *flags)


class Streams(Ports):
    def test_one_who_resumes_gets_into_a_full_server(self):
        server = self.serve_duel("--max-clients", "1")
        ann, bob = Player(server), Player(server)
        self.assertEqual(bob.ending(), "full")
        self.assertIn("--max-clients", bob.farewell.detail)
        self.assertEqual(Player(server, ticket=ann.welcome.ticket).welcome.entity, 1)

    def test_those_who_have_yet_to_say_hello(self):
        self.need_descriptors(2500)
        for clients, visitors in ((1, 1024), (1100, 1100)):
            server = self.serve_duel("--max-clients", str(clients))
            oldest, second, *_ = (server.connect(server.address) for _ in range(visitors + 1))
            farewell = read_frame(self.enterContext(oldest.makefile("rb")), ServerMessage).farewell
            self.assertEqual(farewell.reason, farewell.REASON_FULL)
            self.assertIn("yet to say hello", farewell.detail)
            second.sendall(HELLO)
            answer = read_frame(self.enterContext(second.makefile("rb")), ServerMessage)
            self.assertTrue(answer.HasField("welcome"))

    def test_a_message(self):
        player = Player(self.serve_duel())
        for sequence, size in enumerate((4096, 4097), 1):
            message = ClientMessage(input=Input(sequence=sequence, message=bytes(size - 8)))
            self.assertEqual(message.ByteSize(), size)
            player.socket.sendall(framed(message))
            if size == 4096:
                player.until(lambda answer: answer.update.last_input == 1)
        self.assertEqual(player.ending(), "oversized")
        self.assertIn("limit of 4096 bytes", player.farewell.detail)

    def test_names(self):
        server = self.serve_duel()
        for field in ("name", "room"):
            self.assertTrue(Player(server, **{field: "é" * 32}).first.HasField("welcome"))
            player = Player(server, **{field: "é" * 32 + "x"})
            self.assertEqual(player.ending(), "bad_hello")
            self.assertIn("limit of 64 bytes", player.farewell.detail)

    def test_the_time_to_take_a_farewell(self):
        server, start = self.serve_duel(), time.monotonic()
        connection = server.connect(server.address)
        connection.sendall(framed(ClientMessage(hello=Hello(protocol_version=0))))
        with self.assertRaises(ConnectionError):
            eventually(lambda: connection.sendall(b"x"))
        self.assertGreaterEqual(time.monotonic() - start, 1)

    def test_skipped_ticks_are_logged(self):
        server = self.serve_duel()
        Player(server)
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(0.3)
        server.process.send_signal(signal.SIGCONT)
        server.says("ticks_skipped room=main")


class WebSockets(Ports):
    def test_a_handshake(self):
        server = self.serve_duel()
        start = (
            "GET / HTTP/1.1\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nCookie: "
        )
        for size, words in ((16_384, b" 101 "), (16_385, b" 431 ")):
            connection = server.connect(server.web)
            connection.sendall(start.ljust(size, "x").encode() + b"\r\n\r\n")
            answer = self.enterContext(connection.makefile("rb"))
            self.assertIn(words, answer.readline())
        self.assertIn(b"limit of 16 KiB", answer.read())

    def test_frames_with_no_data(self):
        server = self.serve_duel()
        browser = Browser(server, frame(PONG, b"") * 999 + frame(PING, b"last"))
        self.assertEqual(browser.until(PONG), b"last")
        browser.socket.sendall(frame(PONG, b""))
        server.says("limit of 1,000 frames with no data")
        browser.input.read()

    def test_pongs_left_unread(self):
        server = self.serve_duel()
        browser = Browser(server, frame(BINARY, HELLO))
        browser.message()
        # Each ping comes with a byte of data, so that no other limit is reached.
        data = framed(ClientMessage(input=Input(message=bytes(500))))
        pings = b"".join(frame(PING, bytes(125)) + frame(BINARY, bytes([byte])) for byte in data)
        self.assertLess(len(data) * 127, 64 << 10)
        browser.socket.sendall(pings + frame(PING, b"last"))
        while browser.until(PONG) != b"last":
            pass
        # The kernel's buffers take some. Under 1 MiB in all keeps clear of --max-backlog.
        with contextlib.suppress(ConnectionError):
            browser.socket.sendall(pings * 15)
        server.says("disconnected")


class Datagrams(Ports):
    def test_their_size(self):
        lane = Lane(self, self.serve_duel())
        at, past = (lane.sealed(inputs=[Input(message=bytes(size))]) for size in (1129, 1130))
        self.assertEqual((len(at), len(past)), (1184, 1200))
        lane.socket.send(past)
        self.assertTrue(lane.is_silent())
        lane.socket.send(at)
        self.assertNotEqual(lane.receive().challenge, 0)

    def test_their_number_between_two_ticks(self):
        server = self.serve_duel()
        lane = Lane(self, server)
        datagrams = [lane.sealed(inputs=[Input(sequence=number)]) for number in range(1, 66)]
        datagrams.append(b"x")  # Once this is counted, the rest have been dealt with.
        received = 'riposte_bytes_total{direction="in",transport="udp"}'
        with server.frozen("rooms"):
            for datagram in datagrams:
                lane.socket.send(datagram)
            eventually(lambda: server.metrics()[received] == sum(map(len, datagrams)))
        update = lane.player.until(lambda message: message.update.last_input).update
        self.assertEqual(update.last_input, 64)
