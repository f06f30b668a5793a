"""Joins a Riposte server, walks to the nearest enemy and casts at it until a hit lands.

It needs stock protobuf, the .proto files, and an opponent such as `riposte-sim --clients 3`.
From the project's root:

    protoc -I proto --python_out examples/python_client proto/riposte/v1/*.proto
    python3 examples/python_client/first_hit.py 127.0.0.1:7777
"""

import math
import socket
import sys
from collections.abc import Iterator
from io import BufferedIOBase

from riposte.v1 import game_pb2, session_pb2, snapshot_pb2


def send(connection: socket.socket, message: session_pb2.ClientMessage) -> None:
    body = message.SerializeToString()
    length, prefix = len(body), bytearray()
    while length >= 0x80:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    connection.sendall(prefix + bytes([length]) + body)


def receive(stream: BufferedIOBase) -> Iterator[session_pb2.ServerMessage]:
    length = shift = 0
    while byte := stream.read(1):
        length |= (byte[0] & 0x7F) << shift
        shift += 7
        if byte[0] < 0x80:
            yield session_pb2.ServerMessage.FromString(stream.read(length))
            length = shift = 0


def apply(snapshot: snapshot_pb2.Snapshot, view: dict[int, snapshot_pb2.Entity]) -> None:
    for entity_id in snapshot.left:
        del view[entity_id]
    for entity in snapshot.entered:
        view[entity.condition.entity] = entity
    bits = int.from_bytes(snapshot.moved, "little")
    moved = [entity_id for row, entity_id in enumerate(sorted(view)) if bits >> row & 1]
    for nth, entity_id in enumerate(moved):
        view[entity_id].pose.at.x += snapshot.dx[nth] if snapshot.dx else 0
        view[entity_id].pose.at.z += snapshot.dz[nth] if snapshot.dz else 0
    for entity_id, health in zip(snapshot.health_changed, snapshot.health, strict=True):
        view[entity_id].condition.health = health
    for condition in snapshot.changed:
        view[condition.entity].condition.CopyFrom(condition)


def attack(
    me: snapshot_pb2.Entity, view: dict[int, snapshot_pb2.Entity], game: game_pb2.Game
) -> session_pb2.Input:
    """Uses the archetype's first skill, which in the arena is aimed by direction."""
    ways = [
        (other.pose.at.x - me.pose.at.x, other.pose.at.z - me.pose.at.z)
        for other in view.values()
        if other is not me and other.condition.health > 0
        if other.condition.team != me.condition.team or me.condition.team == 0
    ]
    if not ways:
        return session_pb2.Input()
    x, z = min(ways, key=lambda way: math.hypot(*way))
    yaw = round(math.degrees(math.atan2(x, z)) * 100)
    skill = game.archetypes[me.archetype].skills[0]
    if math.hypot(x, z) > game.skills[skill].reach / 2:
        return session_pb2.Input(walk=yaw)
    cast = session_pb2.Cast(skill=skill, yaw=yaw)
    return session_pb2.Input(stand=session_pb2.Input.Stand(), cast=cast)


def play(connection: socket.socket) -> str | None:
    hello = session_pb2.Hello(protocol_version=1, name="python")
    send(connection, session_pb2.ClientMessage(hello=hello))
    welcome = session_pb2.Welcome()
    view: dict[int, snapshot_pb2.Entity] = {}
    for message in receive(connection.makefile("rb")):
        if message.HasField("farewell"):
            return f"The server said goodbye: {message.farewell.detail}"
        if message.HasField("welcome"):
            welcome = message.welcome
        if not message.HasField("update"):
            continue
        apply(message.update.snapshot, view)
        ticks = [*(missed.events for missed in message.update.missed), message.update.events]
        for event in (event for events in ticks for event in events):
            if event.HasField("hit") and event.hit.cast.caster == welcome.entity:
                print(f"Hit entity {event.hit.victim} for {event.hit.damage} damage.")
                send(connection, session_pb2.ClientMessage(leave=session_pb2.Leave()))
                return None
        order = attack(view[welcome.entity], view, welcome.game)
        order.sequence = message.update.tick
        send(connection, session_pb2.ClientMessage(input=order))
    return "The server closed the connection."


if __name__ == "__main__":
    host, _, port = (sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7777").rpartition(":")
    with socket.create_connection((host, int(port))) as server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sys.exit(play(server))
