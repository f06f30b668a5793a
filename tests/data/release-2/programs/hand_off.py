"""Moves characters between rooms, and rooms between servers.

It keeps no state of its own. The servers journal each step, and every request is safe to repeat,
so after any crash `finish_hand_offs` and `finish_move` pick up where it stopped.
"""

import http.client
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


class Refused(Exception):
    """Its arguments are the error's code and its message."""


@dataclass
class Server:
    admin: str  # HOST:PORT, as are the next two.
    address: str
    web_address: str
    key: str

    def send(self, method: str, path: str, body: Json | None) -> tuple[int, Json]:
        connection = http.client.HTTPConnection(self.admin, timeout=30)
        try:
            text = json.dumps(body) if body is not None else None
            connection.request(method, path, text, {"Authorization": "Bearer " + self.key})
            response = connection.getresponse()
            return response.status, json.load(response)
        finally:
            connection.close()

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Tries until the server answers."""
        while True:
            try:
                status, answer = self.send(method, "/v1/" + path, body)
            except (OSError, http.client.HTTPException):
                status = 503
            if status == 200:
                return answer
            if status != 503:
                raise Refused(answer["error"]["code"], answer["error"]["message"])
            time.sleep(0.05)

    def open_room(self, room: str) -> Json | None:
        rooms: list[Json] = self.call("GET", "rooms")["rooms"]
        return next((known for known in rooms if known["id"] == room), None)

    def for_players(self) -> Json:
        return {"address": self.address, "web_address": self.web_address}


@dataclass
class Room:
    id: str
    server: Server

    def batch(self, items: list[Json], key: str = "") -> list[Json]:
        body = {"items": items, "key": key}
        answers: list[Json] = self.server.call("POST", f"rooms/{self.id}/batch", body)["items"]
        return answers


def hand_off(source: Room, destination: Room, who: list[Json], arrival: Json, key: str) -> int:
    """Each of `who` names a player or an entity. `arrival` has more fields for the import, such
    as `at`. The key keeps a late repeat from freezing them again. Gives how many have crossed."""
    items = [{**subject, "hand_off": {"to": destination.id}} for subject in who]
    parcels = [answer["parcel"] for answer in source.batch(items, key) if answer["ok"]]
    return deliver(source, destination, parcels, arrival)


def deliver(source: Room, destination: Room, parcels: list[Json], arrival: Json) -> int:
    if not parcels:
        return 0
    imports = [{"import_parcel": {"data": parcel["data"], **arrival}} for parcel in parcels]
    verdicts = []
    for parcel, answer in zip(parcels, destination.batch(imports), strict=True):
        if not answer["ok"]:
            # A mistake in the request is no verdict, and the source must not thaw without one.
            [answer] = destination.batch([{"cancel_hand_off": {"data": parcel["data"]}}])
        verdicts.append({f: answer["verdict"][f] for f in ("character", "generation", "verdict")})

    server = destination.server.for_players()
    source.batch([{"settle_hand_off": {**verdict, "server": server}} for verdict in verdicts])
    return sum(verdict["verdict"] != "refused" for verdict in verdicts)


def finish_hand_offs(rooms: dict[str, Room], arrival: Callable[[str, str], Json]) -> None:
    """`arrival` takes the ids of the source and the destination."""
    for source in rooms.values():
        path = f"rooms/{source.id}?limit=0"
        while parcels := source.server.call("GET", path)["contents"]["hand_offs"]:
            for parcel in parcels:
                deliver(source, rooms[parcel["to"]], [parcel], arrival(source.id, parcel["to"]))


def move_room(room: Room, server: Server) -> None:
    checkpoint = room.server.call("POST", f"rooms/{room.id}/export")["checkpoint"]
    try:
        server.call("POST", "rooms", {"checkpoint": checkpoint})
    except Refused:
        # An earlier try may have made it. If not, the room goes on where it is.
        if not (copy := server.open_room(room.id)) or copy["state"] != "frozen":
            room.server.call("POST", f"rooms/{room.id}/unpause")
            raise
    room.server = finish_move(room.id, [room.server, server]) or server


def finish_move(room: str, servers: list[Server]) -> Server | None:
    """Gives the server that has the room, once it runs there and nowhere else."""
    copies = [(copy, server) for server in servers if (copy := server.open_room(room))]
    if not copies:
        return None
    # A copy that runs is the room. Of frozen ones, the later has all that the earlier has.
    copies.sort(key=lambda pair: (pair[0]["state"] != "frozen", pair[0]["opened"]))
    *earlier, (latest, home) = copies
    for copy, server in earlier:
        server.call("DELETE", f"rooms/{copy['instance']}", {"moved_to": home.for_players()})
    if latest["state"] == "frozen":
        home.call("POST", f"rooms/{room}/unpause")
    return home
