"""For record.py: the rooms and files that hold what came after release 1."""

import base64
import json
import shutil
from pathlib import Path

from riposte.v1.session_pb2 import Input, Leave
from support import KEYS, RIPOSTE, eventually, run


def every_later_action(monk, imp):
    """Each is legal in the game `verbs`."""
    route = [{"at": [0, 0, 8]}, {"at": [4, 0, -4]}]
    return [
        {"entity": monk, "jump": {}},
        {"entity": monk, "go_to": {"at": [9, 3, 8]}},
        {"entity": imp, "attack_move": {"waypoints": route, "patrol": True}},
        {"entity": monk, "join_group": {"group": "party"}},
        {"entity": imp, "join_group": {"group": "party"}},
        {"entity": imp, "leave_group": {"group": "party"}},
        {"entity": monk, "set_relation": {"target": imp, "stance": "neutral"}},
        {"set_relation": {"group": "party", "to_group": "red", "stance": "friendly"}},
        *({"entity": monk, "signal": {"text": text}} for text in ("keep", "call", "fail")),
    ]


def move_characters(recorder, server, room):
    """It leaves one hand-off unsettled, and one player staged."""

    def do(item):
        return server.do(item, room=room)

    def names_of(parcel):
        return {field: parcel[field] for field in ("character", "generation")}

    def send_away(name):
        recorder.join(server, room, sub=name, team="red")
        return do({"player": name, "hand_off": {"to": "elsewhere"}})["parcel"]

    do({"settle_hand_off": {**names_of(send_away("back")), "verdict": "lost"}})
    recorder.rooms[room]["hand_off"] = names_of(send_away("away"))

    saves = []
    for name in ("saved", "staged"):
        cheat = recorder.join(server, room, sub=name, team="red")
        cheat.send(input=Input(sequence=1, walk=0, entity=99_999))
        eventually(lambda: len(server.results(room, "kinds=violation")) > len(saves))
        do({"player": name, "signal": {"text": "call"}})
        server.batch(room=room)  # Its summons appear a tick later.
        do({"player": name, "export_parcel": {}})
        do({"player": name, "kick": {}})
        saves.append(server.result("left", room)["parcel"]["data"])
    do({"import_parcel": {"data": saves[0], "at": [1, 0, -3]}})
    do({"import_parcel": {"data": saves[1], "stage": True}})
    return saves[0]


def record_verbs(recorder, ending):
    room = f"verbs-{ending}"
    game = shutil.copytree("games/verbs", recorder.folder / room) / "game.toml"
    flags = ["--journal", recorder.journal, "--journal-segment", "60kB", "--grace", "1h"]
    flags += ["--idle-timeout", "1h", "--checkpoint-interval", "1s"]
    server = recorder.serve(game, *flags, env=KEYS)
    recorder.open(server, room)
    players = [recorder.join(server, room, team="blue")]
    players += [recorder.join(server, room, sub=f"p{i}") for i in range(3)]
    monk, imp = (
        server.do({"spawn": {"archetype": name, "team": "blue"}}, room=room)["entity"]
        for name in ("monk", "imp")
    )
    server.do(*every_later_action(monk, imp), room=room)
    recorder.brawl(server, room, players, 90)
    parcel = move_characters(recorder, server, room)
    players[-1].send(leave=Leave())
    server.result("lingering", room)

    game.write_text(game.read_text().replace("damage = 30", "damage = 31"))
    server.call("POST", "/v1/game/reload")
    server.call("POST", f"/v1/rooms/{room}/reload")
    server.call("POST", f"/v1/rooms/{room}/hold")
    recorder.join(server, room)
    recorder.note_players(server, room)
    if ending == "stopped":
        checkpoint = server.call("POST", f"/v1/rooms/{room}/export")["checkpoint"]
        Path("files/exported_room.bin").write_bytes(base64.b64decode(checkpoint))
        Path("files/saved.parcel").write_bytes(base64.b64decode(parcel))
        server.call("POST", f"/v1/rooms/{room}/unpause")
    if ending == "won":
        server.do({"entity": monk, "signal": {"text": "finish"}}, room=room)
        server.result("closed", room)
    recorder.end(server, room, ending)


def record_referee_on_a_map(recorder):
    room = "referee_on_a_map-killed"
    server = recorder.start("dungeon", "--checkpoint-interval", "20ms")
    recorder.open(server, room, referee={"map": True})
    parts = [
        {"name": "torso", "body": {"shape": "cylinder", "radius": 0.4, "height": 1.5}},
        {"name": "head", "body": {"shape": "capsule", "radius": 0.15}, "at": [0, 1.65, 0]},
    ]
    ray = {"area": {"shape": "ray", "length": 40, "at": [0, 1.65, 0]}, "checks": {"walls": True}}
    bullet = {"area": {"shape": "sphere", "radius": 0.05, "at": [0, 1, 0]}}
    bullet["sweep"] = {"to": [0, 1, 20], "turn": 5, "tilt": 1, "duration": "100ms"}
    for tick in range(20):
        now = 1000 + 50 * tick
        items = [{"entity": 7, "place": {"at": [tick / 10 - 1, 0, 2 * tick], "parts": parts}}]
        items += [{"judge": ray}, {"judge": bullet | {"time_ms": now - 120}}]
        server.do(*items, room=room, time_ms=now, results_after=0)
    recorder.note_backend(server, room, [{"judge": ray}], results_after=0)
    recorder.end(server, room, "killed")


def export_case():
    audit = json.loads(run(RIPOSTE, "audit", "journal", "--json").stdout)
    worst = next(one["player"] for one in audit["players"] if one["player"].startswith("cheater"))
    done = run(RIPOSTE, "case", "journal", worst, "--html", "files/case.html")
    assert done.returncode == 0, done.stderr
