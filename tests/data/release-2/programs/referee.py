"""A game server that keeps its own rules, and asks Riposte only what was hit.

It needs stock protobuf. From the project's root, with `riposte serve` running:

    protoc -I proto --python_out examples/python_backend proto/riposte/v1/*.proto
    python3 examples/python_backend/referee.py 127.0.0.1:7779
"""

import os
import socket
import sys

from riposte.v1.batch_pb2 import AreaSpec, Batch, BodySpec, Item
from riposte.v1.control_pb2 import CloseRoom, CreateRoom, Request, Response
from riposte.v1.results_pb2 import Ruling

HERO, WOLF = 0xA000_0000_0000_0001, 0xB000_0000_0000_0007
BODY = BodySpec(shape="cylinder", radius=0.5, height=1.8)
THRUST = AreaSpec(shape="rect", length=6, width=1)
TICK_MS = 50


class Stream:
    """The control API as framed protobuf, on one connection."""

    def __init__(self, address: str) -> None:
        host, _, port = address.rpartition(":")
        self.socket = socket.create_connection((host, int(port)))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(
            f"GET /v1/stream HTTP/1.1\r\nHost: {address}\r\nConnection: Upgrade\r\n"
            "Upgrade: riposte\r\n"
            f"Authorization: Bearer {os.environ.get('RIPOSTE_ADMIN_KEY', '')}\r\n\r\n".encode()
        )
        self.input = self.socket.makefile("rb")
        status = self.input.readline()
        while self.input.readline().strip():
            pass
        if b" 101 " not in status:
            raise ConnectionError(self.input.read().decode())

    def ask(self, request: Request) -> Response:
        size = request.ByteSize()
        groups = [size >> shift & 0x7F for shift in range(0, size.bit_length() or 1, 7)]
        varint = bytes([group | 0x80 for group in groups[:-1]] + groups[-1:])
        self.socket.sendall(varint + request.SerializeToString())

        groups = [self.input.read(1)[0]]
        while groups[-1] >= 0x80:
            groups.append(self.input.read(1)[0])
        size = sum((group & 0x7F) << 7 * place for place, group in enumerate(groups))
        response: Response = Response.FromString(self.input.read(size))
        if response.HasField("error"):
            raise RuntimeError(response.error.message)
        return response


class Zone:
    def __init__(self, stream: Stream) -> None:
        self.stream, self.now = stream, 0
        create = CreateRoom(referee=CreateRoom.Referee(history="1s"))
        self.room = stream.ask(Request(create_room=create)).room.id

    def tick(self, *items: Item) -> list[Ruling]:
        """One round trip reports what has changed, and brings back the verdicts."""
        self.now += TICK_MS
        batch = Batch(time_ms=self.now, items=items)
        answers = self.stream.ask(Request(room=self.room, batch=batch)).batch.items
        for answer in answers:
            if not answer.ok:
                raise RuntimeError(answer.error.message)
        return [answer.ruling for answer in answers if answer.HasField("ruling")]


def place(entity: int, x: float, z: float, body: BodySpec | None = None) -> Item:
    return Item(entity=entity, place=Item.Place(at=[x, 0, z], body=body))


def thrust_at_wolf(seen_at: int) -> Item:
    """The hero's client claims a hit on the wolf, as it showed the wolf at that time."""
    question = Item.Judge(area=THRUST, from_caster=True, time_ms=seen_at, targets=[WOLF])
    return Item(entity=HERO, judge=question)


def in_words(ruling: Ruling) -> str:
    found = ruling.targets[0] if ruling.targets else ruling
    return f"{found.verdict} ({found.reason or f'margin {ruling.targets[0].margin:.2f} m'})"


def main(address: str) -> None:
    zone = Zone(Stream(address))
    zone.tick(place(HERO, 0, 0, BODY), place(WOLF, -10, 4, BODY))
    # The wolf runs past at 10 m/s. The hero stands still, and so is never sent again.
    for step in range(1, 25):
        zone.tick(place(WOLF, -10 + step / 2, 4))

    lagged, present, ancient = zone.tick(
        thrust_at_wolf(zone.now - 200), thrust_at_wolf(zone.now), thrust_at_wolf(zone.now - 1100)
    )
    print("As the player saw it, 200 ms ago:", in_words(lagged))
    print("As it is now:", in_words(present))
    print("Beyond the history:", in_words(ancient))

    wolf_health = 30 - sum(30 for ruling in (lagged, present, ancient) if ruling.verdict == "hit")
    if wolf_health <= 0:
        # The game's own rules kill it, and give its id to the next wolf.
        zone.tick(Item(entity=WOLF, despawn=Item.Despawn()), place(WOLF, 0, 3, BODY))
    old, new = zone.tick(thrust_at_wolf(zone.now - 300), thrust_at_wolf(zone.now))
    print("A late claim on the dead wolf:", in_words(old))
    print("The new wolf:", in_words(new))
    zone.stream.ask(Request(room=zone.room, close_room=CloseRoom()))


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7779")
