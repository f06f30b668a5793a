"""The WebSocket port's handshake and frames, byte by byte."""

import io
import socket

from riposte.v1.session_pb2 import ClientMessage, Hello, ServerMessage
from support import DUEL, KEYS, SIM, Case, Process, framed, read_frame, run

HELLO = framed(ClientMessage(hello=Hello(protocol_version=1, name="ann")))
BINARY, CONTINUATION, TEXT, CLOSE, PING, PONG = 2, 0, 1, 8, 9, 10


def frame(opcode, payload, last=True, mask=b"mask"):
    head = bytes([opcode | (0x80 if last else 0), len(payload) | (0x80 if mask else 0)])
    return head + mask + bytes(b ^ mask[i % 4] if mask else b for i, b in enumerate(payload))


class Browser:
    def __init__(self, server, first=b"", **changes):
        headers = {
            "Host": server.web,
            "Upgrade": "WebSocket",
            "Connection": "keep-alive, Upgrade",
            # With the answer below, the example in RFC 6455.
            "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
            "Sec-WebSocket-Version": "13",
            **changes,
        }
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.socket = server.connect(server.web)
        self.input = server.case.enterContext(self.socket.makefile("rb"))
        self.socket.sendall(f"GET /any/path HTTP/1.1\r\n{lines}\r\n".encode() + first)
        self.answer = b"".join(iter(self.input.readline, b"\r\n")).decode()
        self.status = int(self.answer.split()[1])

    def receive(self):
        opcode, size = self.input.read(2)
        if size >= 126:
            size = int.from_bytes(self.input.read(2 if size == 126 else 8), "big")
        return opcode & 15, self.input.read(size)

    def until(self, wanted):
        return next(payload for opcode, payload in iter(self.receive, None) if opcode == wanted)

    def message(self):
        return read_frame(io.BytesIO(self.until(BINARY)), ServerMessage)


class WebSockets(Case):
    def test_messages_can_be_cut_anywhere_and_pings_are_answered(self):
        browser = Browser(self.serve(DUEL), frame(BINARY, HELLO[:1]))
        self.assertIn("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", browser.answer)
        rest = (
            frame(BINARY, HELLO[1:4], False) + frame(PING, b"hi") + frame(CONTINUATION, HELLO[4:])
        )
        for byte in rest:
            browser.socket.sendall(bytes([byte]))
        self.assertEqual(browser.until(PONG), b"hi")
        self.assertEqual(browser.message().welcome.room, "main")
        browser.socket.sendall(frame(CLOSE, b"\x03\xe8"))
        self.assertEqual(browser.until(CLOSE), b"\x03\xe8")
        self.assertEqual(browser.input.read(), b"")

    def test_a_bad_frame_or_message_is_named_in_the_close(self):
        server = self.serve(DUEL)
        for bad, code in ((frame(TEXT, b"hello"), 1003), (frame(BINARY, HELLO, mask=b""), 1002)):
            self.assertEqual(Browser(server, bad).until(CLOSE)[:2], code.to_bytes(2, "big"))
        endless = Browser(
            server, b"\x82\xff" + (1 << 30).to_bytes(8, "big") + bytes(4) + b"\xff" * 4
        )
        self.assertIn("limit of 4096 bytes", endless.message().farewell.detail)

    def test_a_long_handshake_is_taken_up_to_its_limit(self):
        server = self.serve(DUEL)
        for count, status in ((100, 101), (200, 431)):
            cookies = {f"Cookie-{number}": "x" * 100 for number in range(count)}
            self.assertEqual(Browser(server, **cookies).status, status)

    def test_a_flood_of_frames_with_no_data_ends_the_connection(self):
        server = self.serve(DUEL)
        browser = Browser(server, frame(BINARY, HELLO))
        browser.socket.sendall((frame(PONG, b"") + frame(BINARY, b"")) * 501)
        server.says("1,000 frames with no data")

    def test_only_local_pages_can_join_an_open_server(self):
        server, keyed = self.serve(DUEL), self.serve(DUEL, env=KEYS)
        for origin in ("http://localhost:5173", "http://127.0.0.1:7779", "https://[::1]"):
            self.assertEqual(Browser(server, Origin=origin).status, 101)
        for origin in ("https://example.com", "null", "http://127.0.0.1.example.com"):
            self.assertEqual(Browser(server, Origin=origin).status, 403)
            self.assertEqual(Browser(keyed, Origin=origin).status, 101)

    def test_bots_ask_for_the_path_that_they_are_given(self):
        with socket.create_server(("127.0.0.1", 0)) as ingress:
            address = f"127.0.0.1:{ingress.getsockname()[1]}/zones/7"
            Process(self, [SIM, "--connect", address, "--transport", "ws", "--clients", "1"])
            with ingress.accept()[0] as connection, connection.makefile("rb") as request:
                self.assertEqual(request.readline(), b"GET /zones/7 HTTP/1.1\r\n")

    def test_one_who_has_the_wrong_port_is_told(self):
        server = self.serve(DUEL)
        page = Browser(server, Upgrade="none")
        self.assertEqual(page.status, 426)
        self.assertIn(b"the arena is on the admin port", page.input.read())
        brief = ["--clients", "1", "--duration", "5s"]
        bots = run(SIM, "--connect", server.address, "--transport", "ws", *brief)
        self.assertIn("WebSocket failed: that port does not speak it", bots.stdout)
        self.assertIn("game port?", run(SIM, "--connect", server.web, *brief).stdout)
