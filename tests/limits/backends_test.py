"""How much backends and the arena can have open, under way or remembered."""

import contextlib

from google.protobuf.internal.encoder import _VarintBytes
from riposte.v1.control_pb2 import Request, Response
from riposte.v1.session_pb2 import Input
from riposte.viewer.v1.viewer_pb2 import Lobby, Timeline
from support import DUEL, Case, Player, eventually, framed, read_frame, spawn

MIB = 1 << 20
WAIT = Request(room="r", read_results={"kinds": ["spawned"], "wait": "60s"})
LIST = Request(id=7, list_rooms={})


def padded(request, size):
    """Framed, and brought to that size by a field that the server does not know."""
    start = request.SerializeToString() + _VarintBytes(1000 << 3 | 2)
    rest = size - len(start) - len(_VarintBytes(size - 100))
    return _VarintBytes(size) + start + _VarintBytes(rest) + bytes(rest)


def fill(server):
    """Makes an inspection of the room a little over 1 MiB."""
    server.batch(*[spawn()] * 16)
    server.batch(
        *(
            {"entity": entity, "set_property": {"name": str(name), "value": "x" * 1024}}
            for entity in range(1, 17)
            for name in range(64)
        )
    )


class Caller:
    def __init__(self, server):
        self.socket = server.connect(server.admin)
        self.input = server.case.enterContext(self.socket.makefile("rb"))

    def get(self, path, headers=""):
        """Gives the status and the body."""
        self.socket.sendall(f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode())
        return self.answer()

    def answer(self):
        status = int(self.input.readline().split()[1])
        headers = dict(line.split(b": ", 1) for line in iter(self.input.readline, b"\r\n"))
        return status, self.input.read(int(headers.get(b"Content-Length", 0)))


class Stream(Caller):
    def __init__(self, server):
        super().__init__(server)
        assert self.get("/v1/stream", "Upgrade: riposte\r\n")[0] == 101

    def ask(self, request):
        self.socket.sendall(framed(request))
        return self.response()

    def response(self):
        return read_frame(self.input, Response)


class Connections(Case):
    def test_their_number(self):
        self.need_descriptors(4500)
        server = self.serve()
        for _ in range(4096):
            self.assertEqual(Caller(server).get("/v1/rooms")[0], 200)
        status, body = Caller(server).answer()
        self.assertEqual(status, 429)
        self.assertIn(b"4,096 connections", body)

    def test_the_bodies_that_are_arriving(self):
        server = self.serve()
        start = f"POST /v1/rooms HTTP/1.1\r\nContent-Length: {16 * MIB}\r\n\r\n".encode()
        callers = [Caller(server) for _ in range(17)]
        for caller in callers:
            caller.socket.sendall(start + b" " * (16 * MIB - 1))
        server.says("256 MiB of bodies")
        statuses = []
        for caller in callers:
            with contextlib.suppress(OSError):
                caller.socket.sendall(b" ")
            statuses.append(caller.answer()[0])
        self.assertEqual(sorted(statuses), [200] * 16 + [429])

    def test_headers(self):
        server = self.serve()
        rest = 16_384 - len("X: \r\n\r\n")
        self.assertEqual(Caller(server).get("/v1/rooms", f"X: {'x' * rest}\r\n")[0], 200)
        status, body = Caller(server).get("/v1/rooms", f"X: {'x' * (rest + 1)}\r\n")
        self.assertEqual(status, 413)
        self.assertIn(b"limit of 16 KiB", body)

    def test_the_responses_left_unread(self):
        server = self.serve(DUEL)
        server.create(stepped=True)
        fill(server)
        size, caller = len(Caller(server).get("/v1/rooms/r")[1]), Caller(server)
        inspect = b"GET /v1/rooms/r HTTP/1.1\r\n\r\n"
        marker = b'POST /v1/rooms HTTP/1.1\r\nContent-Length: 11\r\n\r\n{"id": "m"}'
        caller.socket.sendall(inspect * (16 * MIB // size) + marker)
        eventually(lambda: server.request("GET", "/v1/rooms/m")[0] == 200)
        self.assertNotIn("backend_dropped", server.output())
        caller.socket.sendall(inspect * 10)  # The kernel's buffers take some.
        server.says("it left more than 16 MiB unread")


class Streams(Case):
    def setUp(self):
        super().setUp()
        self.server = self.serve(DUEL, "--results-memory", "64MB")
        self.server.create(stepped=True)
        self.stream = Stream(self.server)

    def assert_full(self, response, words):
        self.assertEqual((response.id, response.error.code), (LIST.id, "limit"))
        self.assertIn(words, response.error.message)

    def test_a_requests_size(self):
        self.stream.socket.sendall(padded(LIST, 16 * MIB) + _VarintBytes(16 * MIB + 1))
        self.assertTrue(self.stream.response().HasField("rooms"))
        self.assertIn("limit of 16 MiB", self.stream.response().error.message)

    def test_items_in_a_batch(self):
        server = self.serve(DUEL)
        server.create()
        request = Request(id=5, room="r", batch={"items": [{}] * 100_000})
        stream = Stream(server)
        self.assertEqual(len(stream.ask(request).batch.items), 100_000)
        request.batch.items.add()
        response = stream.ask(request)
        self.assertEqual((response.id, response.error.code), (5, "too_large"))

    def test_the_requests_under_way(self):
        self.stream.socket.sendall(framed(WAIT) * 1023)
        self.assertTrue(self.stream.ask(LIST).HasField("rooms"))
        self.stream.socket.sendall(framed(WAIT))
        self.assert_full(self.stream.ask(LIST), "1,024 requests")

    def test_the_bytes_under_way(self):
        self.stream.socket.sendall(padded(WAIT, 16 * MIB) * 3 + padded(WAIT, 15 * MIB))
        self.stream.socket.sendall(padded(LIST, MIB) + padded(LIST, MIB + 1))
        self.assertTrue(self.stream.response().HasField("rooms"))
        self.assert_full(self.stream.response(), "64 MiB")

    def test_the_requests_that_wait(self):
        for count in [1023] * 64 + [63]:
            stream = Stream(self.server)
            stream.socket.sendall(framed(WAIT) * count)
            self.assertTrue(stream.ask(LIST).HasField("rooms"))
        self.stream.socket.sendall(framed(WAIT))
        self.assert_full(self.stream.ask(LIST), "65,536 requests are waiting")

    def test_the_bytes_in_a_page(self):
        self.server.create("q", referee={})
        question = {"area": {"shape": "circle", "radius": 1}, "targets": range(4096)}
        batch = {"time_ms": 0, "items": [{"judge": question}] * 70}
        self.stream.ask(Request(room="q", batch=batch))
        page = self.stream.ask(Request(room="q", read_results={})).results
        sizes = [result.ByteSize() for result in page.results]
        self.assertLess(sum(sizes[:-1]), 8 * MIB)
        self.assertGreaterEqual(sum(sizes), 8 * MIB)
        self.assertTrue(page.more)
        rest = self.stream.ask(Request(room="q", read_results={"after": page.cursor})).results
        self.assertEqual(len(page.results) + len(rest.results), 1 + 70)

    def test_the_responses_left_unread(self):
        fill(self.server)
        inspect, other = Request(room="r", inspect_room={}), Stream(self.server)
        size = other.ask(inspect).ByteSize()

        def leave_unread(count):
            for _ in range(count):
                self.stream.socket.sendall(framed(inspect))
                other.ask(Request(room="r", inspect_room={"limit": 0}))

        leave_unread(64 * MIB // size)
        self.assertNotIn("backend_dropped", self.server.output())
        leave_unread(8)  # The kernel's buffers take some.
        self.server.says("it left more than 64 MiB unread")

        # Answers that come after the last request count too.
        other.socket.sendall(framed(inspect) * 300)
        eventually(lambda: self.server.output().count("it left more than 64 MiB unread") == 2)


class Rooms(Case):
    def open_and_close(self, server, numbers):
        stream = Stream(server)
        for number in numbers:
            stream.socket.sendall(
                framed(Request(create_room={"id": str(number), "stepped": True}))
                + framed(Request(room=str(number), close_room={}))
            )
        for _ in range(2 * len(numbers)):
            response = stream.response()
            # The room has been closed all the same if the disk is slow.
            self.assertIn(response.error.code, ("", "unavailable"))

    def test_closed_rooms(self):
        server = self.serve(DUEL)
        self.open_and_close(server, range(256))
        self.assertEqual(server.call("GET", "/v1/rooms/0")["state"], "closed")
        self.open_and_close(server, [256])
        self.assertEqual(server.error("GET", "/v1/rooms/0"), (404, "not_found", "room"))
        self.assertEqual(len(server.call("GET", "/v1/rooms?closed=true")["rooms"]), 256)

    def test_closed_rooms_that_the_journal_has_deleted(self):
        server = self.serve(DUEL, "--journal", self.journal, "--journal-size", "1KiB")
        server.create("kept", stepped=True, keep_results=True)
        eventually(lambda: server.request("DELETE", "/v1/rooms/kept")[0] != 503)
        self.open_and_close(server, range(256))
        self.assertEqual(server.call("GET", "/v1/rooms/0")["state"], "closed")

        def forgets_the_first():
            self.open_and_close(server, ["more"])  # It looks whenever a room closes.
            return server.request("GET", "/v1/rooms/0")[0] == 404

        eventually(forgets_the_first)
        rooms = [room["id"] for room in server.call("GET", "/v1/rooms?closed=true")["rooms"]]
        self.assertIn("kept", rooms)
        self.assertGreaterEqual(len(rooms), 1 + 256)

    def test_the_closed_rooms_that_the_arena_lists(self):
        server = self.serve(DUEL, "--journal", self.journal)
        self.open_and_close(server, [0])
        self.open_and_close(server, range(1, 501))
        self.assertEqual(len(server.call("GET", "/v1/rooms?closed=true")["rooms"]), 501)
        lobby = Lobby.FromString(Caller(server).get("/viewer/lobby")[1])
        self.assertEqual(sorted(int(room.id) for room in lobby.rooms), list(range(1, 501)))

    def test_the_violations_on_a_timeline(self):
        server = self.serve(DUEL, "--journal", self.journal, "--idle-timeout", "1h")
        server.create()
        for count in [1250] * 8 + [1]:
            player = Player(server, room="r")
            for sequence in range(1, count + 1):
                player.send(input=Input(sequence=sequence, entity=999))
            player.until(lambda message, count=count: message.update.last_input == count)
        eventually(lambda: server.request("DELETE", "/v1/rooms/r")[0] == 200)
        timeline = Timeline.FromString(Caller(server).get("/viewer/timeline?room=r")[1])
        self.assertEqual((len(timeline.marks), timeline.marks_left_out), (10_000, 1))
