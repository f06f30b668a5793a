"""A backend for one world of three zones in a ring. It logs players in, hands those who walk into
a gate to the next zone, and saves those who leave. It needs PyJWT. demo.py runs it."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Iterator

import jwt
from hand_off import Json, Room, Server, finish_hand_offs, finish_move, hand_off, move_room

ZONES = ("coast", "forest", "peaks")
GATES = {"east": 1, "west": -1}


def beyond(zone: str, gate: str) -> str:
    return ZONES[(ZONES.index(zone) + GATES[gate]) % len(ZONES)]


def arrival(source: str, destination: str) -> Json:
    """Just inside the gate that leads back. It stays out of the world until its player is there."""
    return {"at": [-4 if beyond(source, "east") == destination else 4, 0, 0], "stage": True}


class World:
    def __init__(self, servers: list[Server], token_key: str, database: str) -> None:
        self.token_key = token_key
        self.crossings = dict.fromkeys(ZONES, 0)
        self.lock = threading.Lock()  # For the database.
        self.database = sqlite3.connect(database, check_same_thread=False)
        self.database.executescript(
            "CREATE TABLE IF NOT EXISTS saves"
            " (player PRIMARY KEY, character, generation, data, zone);"
            "CREATE TABLE IF NOT EXISTS cursors (instance PRIMARY KEY, cursor);"
        )
        self.zones: dict[str, Room] = {}
        for place, zone in enumerate(ZONES):
            if not (server := finish_move(zone, servers)):
                server = servers[place % len(servers)]
                options = {"id": zone, "keep_results": True, "save_characters": True}
                server.call("POST", "rooms", options)
            self.zones[zone] = Room(zone, server)
        finish_hand_offs(self.zones, arrival)

    def log_in(self, player: str) -> tuple[str, str]:
        """Gives the address and the token for that player."""
        zone = self.zone_of(player)
        if zone is None:
            for room in self.zones.values():
                self.read(room)  # The player may have left a moment ago.
            with self.lock:
                query = "SELECT zone, data FROM saves WHERE player = ?"
                zone, data = self.database.execute(query, [player]).fetchone() or (ZONES[0], None)
            if data:
                item = {"import_parcel": {"data": data, "stage": True}}
                [answer] = self.zones[zone].batch([item])
                if not answer["ok"]:
                    raise RuntimeError(answer["error"]["message"])
        now = time.time()
        claims = {"sub": player, "room": zone, "iat": now, "exp": int(now) + 60}
        return self.zones[zone].server.address, jwt.encode(claims, self.token_key, "HS256")

    def zone_of(self, player: str) -> str | None:
        """Where it plays, lingers or is awaited. A large world would keep this from the results."""
        for zone, room in self.zones.items():
            contents = room.server.call("GET", f"rooms/{zone}")["contents"]
            known = contents["entities"] + contents["staged"] + contents["hand_offs"]
            if any(one.get("player") == player for one in known):
                return zone
        return None

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Follows each zone's results on a thread of its own."""
        stopping = threading.Event()

        def follow(room: Room) -> None:
            while not stopping.is_set():
                self.read(room, wait="200ms")

        threads = [threading.Thread(target=follow, args=[room]) for room in self.zones.values()]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            for thread in threads:
                thread.join()

    def move(self, zone: str, server: Server) -> None:
        """Not while it is `running`."""
        room = self.zones[zone]
        old = Room(zone, room.server)
        move_room(room, server)
        self.read(old)  # Its last results stay with the old server.

    def read(self, room: Room, wait: str = "0s") -> None:
        instance = room.server.call("GET", f"rooms/{room.id}?limit=0")["instance"]
        while True:
            with self.lock:
                query = "SELECT cursor FROM cursors WHERE instance = ?"
                [cursor] = self.database.execute(query, [instance]).fetchone() or [0]
            path = f"rooms/{instance}/results?kinds=contact,left&wait={wait}&after={cursor}"
            page = room.server.call("GET", path)
            self.cross(self.zones[room.id], page["results"])
            self.save(room.id, page)
            room.server.call("POST", f"rooms/{instance}/acknowledge", {"sequence": page["cursor"]})
            if not page["more"]:
                return

    def cross(self, source: Room, results: list[Json]) -> None:
        for result in results:
            contact = result.get("contact", {})
            if contact.get("entered") and contact["party"]["player"] and contact["trigger"]:
                zone = beyond(source.id, contact["trigger"])
                who = [{"entity": contact["party"]["entity"]}]
                key = f"{result['instance']} {result['sequence']}"
                crossed = hand_off(source, self.zones[zone], who, arrival(source.id, zone), key)
                self.crossings[source.id] += crossed

    def save(self, zone: str, page: Json) -> None:
        with self.lock, self.database:
            for result in page["results"]:
                if parcel := result.get("left", {}).get("parcel"):
                    self.database.execute(
                        "INSERT INTO saves VALUES (:player, :character, :generation, :data, :zone)"
                        " ON CONFLICT DO UPDATE"
                        " SET generation = :generation, data = :data, zone = :zone"
                        " WHERE character = :character AND generation < :generation",
                        {**parcel, "zone": zone},
                    )
            self.database.execute(
                "INSERT OR REPLACE INTO cursors VALUES (?, ?)", [page["instance"], page["cursor"]]
            )
