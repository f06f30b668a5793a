"""A backend that runs a match: it signs tokens, spawns ogres, and pays loot once for each kill.

It needs PyJWT. Either it or the server can be killed at any moment and started again. From the
project's root, with the last two commands in other terminals that have the same two variables:

    export RIPOSTE_TOKEN_KEY=$(openssl rand -hex 32) RIPOSTE_ADMIN_KEY=$(openssl rand -hex 32)
    riposte serve examples/python_backend/game.toml --journal journal
    python3 examples/python_backend/match.py
    riposte-sim --clients 4 --tokens tokens.txt --resume

The match ends by closing its room. That cuts the bots' run short, which they report as errors.
"""

import argparse
import http.client
import json
import os
import sqlite3
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

import jwt

Json = dict[str, Any]
GOLD_A_KILL = 10
OGRE = {"spawn": {"archetype": "ogre", "team": "monsters"}}


class Refused(Exception):
    """Its arguments are the error's code and its message."""


def call(admin: str, method: str, path: str, body: Json | None = None) -> Json:
    """Tries until the server answers. Every request here is safe to repeat."""
    request = urllib.request.Request(
        admin + path,
        json.dumps(body).encode() if body is not None else None,
        {"Authorization": "Bearer " + os.environ["RIPOSTE_ADMIN_KEY"]},
        method=method,
    )
    while True:
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                answer: Json = json.load(response)
                return answer
        except urllib.error.HTTPError as refusal:
            if refusal.code != 503:
                error = json.load(refusal)["error"]
                raise Refused(error["code"], error["message"]) from None
        except (OSError, http.client.HTTPException):
            pass
        time.sleep(0.05)


def token_for(player: str, room: str) -> str:
    now = int(time.time())
    claims = {"sub": player, "room": room, "iat": now, "exp": now + 600, "team": "heroes"}
    token: str = jwt.encode(claims, os.environ["RIPOSTE_TOKEN_KEY"], "HS256")
    return token


class Match:
    def __init__(self, admin: str, room: str, ledger: sqlite3.Connection) -> None:
        self.admin, self.ledger = admin, ledger
        ledger.execute("CREATE TABLE IF NOT EXISTS match (room PRIMARY KEY, instance, cursor)")
        ledger.execute("CREATE TABLE IF NOT EXISTS loot (instance, result, player, gold)")
        known = ledger.execute("SELECT instance, cursor FROM match WHERE room = ?", [room])
        place: tuple[str, int] = known.fetchone() or (self.create(room), 0)
        self.instance, self.cursor = place
        with ledger:
            ledger.execute("INSERT OR IGNORE INTO match VALUES (?, ?, 0)", [room, self.instance])

    def create(self, room: str) -> str:
        try:
            call(self.admin, "POST", "/v1/rooms", {"id": room, "keep_results": True})
        except Refused as refusal:
            if refusal.args[0] != "conflict":  # An earlier try got through.
                raise
        return str(call(self.admin, "GET", f"/v1/rooms/{room}?limit=0")["instance"])

    def ask(self, method: str, path: str, body: Json | None = None) -> Json:
        return call(self.admin, method, f"/v1/rooms/{self.instance}{path}", body)

    def order(self, key: str, items: list[Json]) -> None:
        """The key makes it apply once, however often it is sent."""
        try:
            self.ask("POST", "/batch", {"key": key, "items": items})
        except Refused as refusal:
            if refusal.args[0] != "closed":
                raise

    def total(self, what: str, player: str | None = None) -> int:
        query = f"SELECT {what} FROM loot WHERE instance = ? AND player = coalesce(?, player)"
        return int(self.ledger.execute(query, [self.instance, player]).fetchone()[0])

    def pay(self, result: Json) -> None:
        victim, killer = result["died"]["victim"], result["died"]["killer"]["player"]
        if victim["player"]:
            return
        self.ledger.execute(
            "INSERT INTO loot VALUES (?, ?, ?, ?)",
            [self.instance, result["sequence"], killer, GOLD_A_KILL],
        )
        gold = self.total("sum(gold)", killer)
        print(f"{killer} kills ogre {victim['entity']} and has {gold} gold", flush=True)
        items: list[Json] = [
            {"entity": victim["entity"], "despawn": {}},
            OGRE,
            {"player": killer, "set_property": {"name": "gold", "value": str(gold)}},
            {"player": killer, "message": {"text": f"You loot {GOLD_A_KILL} gold."}},
        ]
        self.order(f"kill-{result['sequence']}", items)

    def run(self, ogres: int, kills: int) -> None:
        if self.cursor == 0:
            self.order("first-ogres", [OGRE] * ogres)
        while True:
            if self.total("count(*)") >= kills:
                self.ask("DELETE", "", {"reason": "The ogres are beaten."})
            page = self.ask("GET", f"/results?after={self.cursor}&kinds=died&wait=20s")
            # The loot and the cursor are stored together or not at all, so a kill pays once.
            with self.ledger:
                for result in page["results"]:
                    self.pay(result)
                self.cursor = page["cursor"]
                self.ledger.execute(
                    "UPDATE match SET cursor = ? WHERE instance = ?", [self.cursor, self.instance]
                )
            self.ask("POST", "/acknowledge", {"sequence": self.cursor})
            if page["ended"]:
                print(f"The match is over: {self.total('count(*)')} kills were paid.")
                return


def main() -> None:
    flags = argparse.ArgumentParser(description="Runs one match on a Riposte server.")
    flags.add_argument("--admin", default="http://127.0.0.1:7779")
    flags.add_argument("--room", default="hunt")
    flags.add_argument("--players", type=int, default=4)
    flags.add_argument("--ogres", type=int, default=2)
    flags.add_argument("--kills", type=int, default=10, help="that end the match")
    flags.add_argument("--ledger", default="ledger.db")
    flags.add_argument("--tokens", type=Path, default="tokens.txt", help="to write them to")
    chosen = flags.parse_args()

    match = Match(chosen.admin, chosen.room, sqlite3.connect(chosen.ledger))
    players = [f"hero-{number + 1}" for number in range(chosen.players)]
    chosen.tokens.write_text("".join(token_for(player, chosen.room) + "\n" for player in players))
    print(f"The room is open, and its tokens are in {chosen.tokens}.", flush=True)
    match.run(chosen.ogres, chosen.kills)


if __name__ == "__main__":
    main()
