"""How much of a journal the arena gets at once."""

import io

from backends_test import MIB, Caller, Stream
from riposte.v1.control_pb2 import Request
from riposte.v1.session_pb2 import ServerMessage
from support import DUEL, Case, eventually, framed, read_frame


class Clips(Case):
    def setUp(self):
        super().setUp()
        self.server = self.serve(DUEL, "--journal", self.journal)
        self.server.create(stepped=True)

    def record(self, ticks):
        """Takes the items of each tick."""
        stream = Stream(self.server)
        stream.socket.sendall(
            b"".join(framed(Request(room="r", batch={"items": t})) for t in ticks)
        )
        for _ in ticks:
            # The tick has been run all the same if the disk is slow.
            self.assertIn(stream.response().error.code, ("", "unavailable"))
        eventually(lambda: self.server.request("DELETE", "/v1/rooms/r")[0] == 200)

    def clip(self, tick):
        """Gives its ticks, and its size."""
        body = Caller(self.server).get(f"/viewer/clip?room=r&tick={tick}")[1]
        source = io.BytesIO(body)
        _welcome, *updates = iter(lambda: read_frame(source, ServerMessage), None)
        return [message.update.tick for message in updates], len(body)

    def test_its_length(self):
        self.record([[]] * 301)
        self.assertEqual(self.clip(1)[0], list(range(1, 301)))
        self.assertEqual(self.clip(301)[0], [301])

    def test_its_size(self):
        def wall(name, z):
            return {"set_wall": {"name": str(name), "points": [[x, z] for x in range(256)]}}

        # A tick on which one wall changes shows them all.
        self.server.batch(*(wall(name, name) for name in range(200)))
        for z in range(1, 50):
            self.server.batch(wall(0, -z))
        self.record([])
        ticks, size = self.clip(1)
        self.assertGreater(size, 16 * MIB)
        self.assertLess(size - size / len(ticks), 16 * MIB)
        self.assertEqual(ticks + self.clip(ticks[-1] + 1)[0], list(range(1, 51)))
