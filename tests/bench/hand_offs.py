"""Measures the pause that players see when they or their room move, and hand-offs a second.

The example backend drives two real servers on loopback, each with a journal.
"""

import json
import random
import time

import hand_off
from support import KEYS, SIM, Case, Process, eventually

GAME = "examples/world/game.toml"
BOTS = 100
SECONDS = 15


class TwoServers(Case):
    def setUp(self):
        super().setUp()
        self.servers = [self.serve(GAME, "--journal", self.journal + n, env=KEYS) for n in "ab"]
        self.links = [hand_off.Server(s.admin, s.address, s.web, s.key) for s in self.servers]
        self.rooms = [
            hand_off.Room(*pair) for pair in zip(("main", "other"), self.links, strict=True)
        ]
        for server, room in zip(self.servers, self.rooms, strict=True):
            server.create(room.id)

    def __enter__(self):
        self.setUp()
        return self

    def __exit__(self, *_):
        self.doCleanups()


def pause(move, transport, interval):
    """Calls `move` that often, while bots play."""
    with TwoServers() as run:
        first, report = run.servers[0], run.folder / "report.json"
        command = [SIM, "--connect", first.address, "--transport", transport, "--json", report]
        bots = Process(
            run, [*command, "--clients", str(BOTS), "--duration", f"{SECONDS + 4}s"], KEYS
        )
        eventually(lambda: first.call("GET", "/v1/rooms/main")["players"] == BOTS)
        moves, end = move(run, random.Random(1)), time.monotonic() + SECONDS
        while time.monotonic() < end:
            time.sleep(interval * random.uniform(0.5, 1.5))
            next(moves)
        assert bots.wait() == 0, bots.output()
        return json.loads(report.read_text())


def hand_one_off(run, chance):
    entities = run.servers[0].contents("main")["entities"]
    players = [entity["player"] for entity in entities if "player" in entity]
    chance.shuffle(players)
    source, destination = run.rooms
    while True:
        for player in players:
            who = [{"player": player}]
            assert hand_off.hand_off(source, destination, who, {"stage": True}, "") == 1
            yield
        source, destination = destination, source


def move_the_room(run, _):
    while True:
        for link in reversed(run.links):
            hand_off.move_room(run.rooms[0], link)
            yield


def hand_offs_per_second(batch):
    with TwoServers() as run:
        source, destination = run.rooms
        source.batch([{"spawn": {"archetype": "ranger"}}] * batch)
        who = [{"entity": n + 1} for n in range(batch)]
        source.batch([{**one, "add_status": {"status": "ward", "duration": "1h"}} for one in who])
        crossed, began = 0, time.monotonic()
        while time.monotonic() < began + SECONDS / 3:
            crossed += hand_off.hand_off(source, destination, who, {}, "")
            source, destination = destination, source
            entities = source.server.call("GET", f"rooms/{source.id}")["contents"]["entities"]
            who = [{"entity": entity["entity"]} for entity in entities]
            assert len(who) == batch
        return crossed / (time.monotonic() - began)


def main():
    print("| What moves | Transport | Pauses | p50, ms | p99 |\n|---|---|---|---|---|")
    for name, move, transport, interval in [
        ("one player", hand_one_off, "tcp", 0.03),
        ("one player", hand_one_off, "udp", 0.03),
        (f"a room of {BOTS}", move_the_room, "tcp", 1),
    ]:
        report = pause(move, transport, interval)
        times = " | ".join(f"{report['move_pause_ms'][rank]:.0f}" for rank in ("p50", "p99"))
        print(f"| {name} | {transport.upper()} | {report['moves']:,} | {times} |", flush=True)
    print("\n| Characters in each request | Hand-offs a second |\n|---|---|")
    for batch in (1, 100, 1000):
        print(f"| {batch:,} | {hand_offs_per_second(batch):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
