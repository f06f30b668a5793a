"""Records a release's journals, and what that release says of them. See docs/development.md.

It takes the fixtures' folder, which must hold the release's games and no journal yet.
"""

import contextlib
import gzip
import json
import os
import random
import resource
import shutil
import sys
import time
from pathlib import Path

from record_features import export_case, record_referee_on_a_map, record_verbs
from riposte.v1.geometry_pb2 import GroundPoint, Moment, Pose, Position
from riposte.v1.session_pb2 import Cast, HitClaim, Input
from support import KEYS, RIPOSTE, SIM, TOKEN_KEY, Case, Player, Process, eventually, run, token

EXAMPLES = {
    "arena": "closed",
    "brawler": "stopped",
    "cookbook": "killed",
    "dungeon": "stopped",
    "moba": "killed",
    "proving_ground": "killed",
    "python_backend": "closed",
    "raid": "stopped",
}
HELLO = {"features": ["ground", "shots", "abilities"]}
PATIENT = {"RIPOSTE_GRACE": "1h", "RIPOSTE_IDLE_TIMEOUT": "1h", "RIPOSTE_CHECKPOINT_INTERVAL": "2s"}
AREAS = [
    {"shape": "circle", "radius": 3, "inner_radius": 0.5, "height": [0, 2]},
    {"shape": "sector", "radius": 5, "angle": 90, "inner_radius": 1, "test": "center"},
    {"shape": "triangle", "side": 5, "angle": 70, "yaw": 30},
    {"shape": "rect", "length": 6, "width": 2, "pitch": 10, "height": [-1, 3]},
    {"shape": "capsule", "length": 4, "radius": 1, "at": [1, 0, 0]},
    {"shape": "polygon", "points": [[-2, 0], [0, 4], [2, 0]]},
]
BODIES = [
    {"shape": "point"},
    {"shape": "cylinder", "radius": 0.5, "height": 2},
    {"shape": "box", "size": [1, 2, 3]},
]


def every_action(mage, knight, cart):
    """Each is legal in the game `everything`."""
    return [
        {"entity": cart, "move": {"at": [5, 0, 1], "yaw": 40}},
        {"entity": mage, "move": {"yaw": 77}},
        {"entity": mage, "teleport": {"at": [3, 0, 3]}},
        {"entity": mage, "route": {"waypoints": [[4, 4], [2, 5]]}},
        {"entity": knight, "attack": {"target": mage}},
        {"entity": knight, "cancel": {}},
        {"entity": mage, "damage": {"amount": 9, "type": "cut", "source": knight}},
        {"entity": mage, "heal": {"amount": 4, "source": mage}},
        {"entity": cart, "damage": {"amount": 9999}},
        {"entity": cart, "revive": {"at": [5, 0, 2], "health": 200}},
        {"entity": cart, "set_team": {"team": "blue"}},
        {"entity": mage, "set_attribute": {"attribute": "power", "value": 12.5}},
        {"entity": mage, "set_attribute": {"attribute": "health", "value": 70}},
        {"entity": knight, "set_resource": {"resource": "rage", "amount": 33.25}},
        {"entity": mage, "set_skill": {"skill": "gust", "rank": 2}},
        {"entity": mage, "set_cooldown": {"skill": "arc", "left": "1h"}},
        {"entity": cart, "add_status": {"status": "warded", "duration": "1h", "source": mage}},
        {"entity": cart, "add_status": {"status": "thorns", "rank": 3}},
        {"entity": knight, "remove_status": {"status": "sapped"}},
        {"entity": knight, "pose_collider": {"collider": "sword", "at": [0, 0.2, 0], "yaw": 30}},
        {"entity": mage, "switch_collider": {"collider": "aura", "on": True}},
        {"entity": mage, "reveal": {"team": "red", "duration": "1h"}},
        {"entity": mage, "cast": {"skill": "gust", "target": knight}},
        {"set_wall": {"name": "gate", "points": [[-8, 8], [-7, 8]], "thickness": 0.2, "height": 2}},
        {"set_wall": {"name": "fence", "points": [[8, -8], [8, -7]]}},
        {"remove_wall": {"name": "fence"}},
        {"message": {"text": "begin", "everyone": True}},
        {"entity": cart, "set_property": {"name": "cargo", "value": "茶", "audience": "everyone"}},
        {"entity": cart, "set_property": {"name": "toll", "value": "1", "audience": "team"}},
        {"entity": cart, "set_property": {"name": "toll"}},
    ]


class Recorder(Case):
    def __init__(self):
        super().__init__()
        self.setUp()
        self.random = random.Random(1)
        self.rooms = {}
        self.key_file = self.write("key", TOKEN_KEY)

    def start(self, game, *flags):
        return self.serve(
            f"games/{game}/game.toml", "--journal", self.journal, *flags, env=KEYS | PATIENT
        )

    def open(self, server, room, **options):
        self.rooms[room] = {"instance": server.create(room, **options)["instance"]}

    def join(self, server, room, **claims):
        """Ann's ticket is kept."""
        player = Player(server, token=token(room=room, **claims), **HELLO)
        if "sub" not in claims:
            self.rooms[room] |= {
                "ticket": player.welcome.ticket.hex(),
                "entity": player.welcome.entity,
                "hello": HELLO,
            }
        return player

    def entities(self, server, room):
        return server.call("GET", f"/v1/rooms/{room}")["contents"]["entities"]

    def note_backend(self, server, room, items, **options):
        """Keeps what a backend would hold: a batch with a key, its answer, and a cursor."""
        batch = {"items": items, "key": "once", **options}
        answer = server.call("POST", f"/v1/rooms/{room}/batch", batch)
        assert all(item["ok"] for item in answer["items"]), answer
        cursor = server.call("GET", f"/v1/rooms/{room}?limit=0")["last_result"]
        self.rooms[room] |= {"batch": batch, "answer": answer, "cursor": cursor}

    def note_players(self, server, room):
        Player(server, token=token(room=room, sub="mallory", iat=1), **HELLO)
        server.batch({"player": "mallory", "kick": {"reason": "rude"}}, room=room)
        self.rooms[room]["kicked"] = "mallory"
        mark = {"player": "ann", "set_property": {"name": "mark", "value": "5"}}
        self.note_backend(server, room, [mark])

    def end(self, server, room, ending):
        if ending == "closed":
            server.call("DELETE", f"/v1/rooms/{room}", {"reason": "done"})
        if ending == "killed":
            time.sleep(0.4)  # Some ticks are then lost, and some come after the cursor.
            server.kill()
        else:
            assert server.stop() == 0, server.output()
        self.rooms[room]["ending"] = "closed" if ending == "won" else ending
        self.keep_journal()

    def keep_journal(self):
        for folder in Path(self.journal).glob("*-*"):
            shutil.move(folder, "journal")

    def add_bots(self, server, room, count, *flags):
        flags = ["--room", room, "--clients", str(count), "--token-key", self.key_file, *flags]
        lasting = ["--duration", "1h", "--resume", "--rtt", "80ms"]
        bots = Process(self, [SIM, "--connect", server.address, *flags, *lasting])
        bots.says(f"{count}/{count} clients")
        return bots

    def await_hits(self, server, room, count):
        eventually(lambda: len(server.results(room, "kinds=hit")) >= count)

    def record_example(self, game, ending):
        room = f"{game}-{ending}"
        server = self.start(game)
        self.open(server, room)
        self.join(server, room)
        cheaters = ["--cheaters", "2"] if game == "proving_ground" else []
        bots = self.add_bots(server, room, 6 if cheaters else 4, *cheaters)
        if game == "python_backend":
            server.batch(*[{"spawn": {"archetype": "ogre", "team": "monsters"}}] * 2, room=room)
        if game in ("moba", "raid", "dungeon"):  # Their spawn points are far from the fight.
            z = {"moba": 0, "raid": -7, "dungeon": 5}[game]
            players = [one for one in self.entities(server, room) if "player" in one]
            for i, one in enumerate(players):
                server.batch({"entity": one["entity"], "teleport": {"at": [i, 0, z]}}, room=room)
        self.await_hits(server, room, 8)
        if cheaters:
            eventually(lambda: len(server.results(room, "kinds=violation")) >= 12)
        self.note_players(server, room)
        self.end(server, room, ending)
        bots.kill()

    def random_input(self, player, tick, sequence, entities):
        draw = self.random
        game = player.welcome.game
        me = next(one for one in entities if one["entity"] == player.welcome.entity)
        archetype = next(one for one in game.archetypes if one.name == me["archetype"])
        x, _, z = (round(1000 * part) for part in me["at"])
        other = draw.choice(entities)["entity"]
        yaw, shown = draw.randrange(36000), Moment(tick=tick - 2, fraction=draw.randrange(256))
        spot = GroundPoint(x=draw.randint(-4000, 4000), z=draw.randint(-4000, 4000))
        skill = draw.choice(archetype.skills)
        aims = [{}, {"yaw": yaw}, {"point": Position(x=spot.x, z=spot.z)}, {"unit": other}, {}]
        cast = {"cast": Cast(skill=skill, shown=shown, **aims[game.skills[skill].aim])}
        if game.skills[skill].claimed:
            near = [one["entity"] for one in entities if one is not me]
            cast["hits"] = HitClaim(targets=draw.sample(near, 3), shown=shown)
        moves = [
            {"walk": yaw},
            {"walk": yaw, "stride": True},
            {"stand": Input.Stand(), "face": yaw},
            {"route": Input.Route(waypoints=[spot])},
            {"attack": other},
            {"guard": draw.random() < 0.3},
            {"cancel": True, "message": b"buy \xff"},
        ]
        if me["archetype"] == "runner":
            moves = [{"claim": Pose(at=Position(x=x + draw.randint(-200, 200), z=z), yaw=yaw)}]
        parts = draw.choice([cast, cast, draw.choice(moves), draw.choice(moves)])
        return Input(sequence=sequence, acknowledged=tick, **parts)

    def brawl(self, server, room, players, ticks):
        for _ in range(ticks):
            tick = server.batch(room=room)["tick"]
            entities = self.entities(server, room)
            for player in players:
                with contextlib.suppress(OSError, StopIteration):  # It has been kicked.
                    player.send(input=self.random_input(player, tick, tick, entities))

    def record_everything(self, ending):
        room = f"everything-{ending}"
        server = self.start("everything", "--journal-segment", "20kB")
        self.open(server, room)
        players = [self.join(server, room, archetype="knight", team="red")]
        for i, archetype in enumerate(["mage", "runner", "knight", "mage"]):
            claims = {"sub": f"p{i}", "archetype": archetype, "attributes": {"armor": i}}
            players.append(self.join(server, room, **claims))
        spawns = [
            {"spawn": {"archetype": archetype, "attributes": {"power": 3}}}
            for archetype in ("mage", "knight", "cart", "ogre")
        ]
        mage, knight, cart, ogre = (
            item["entity"] for item in server.batch(*spawns, room=room)["items"]
        )
        answer = server.batch(*every_action(mage, knight, cart), room=room, key="all")
        assert all(item["ok"] for item in answer["items"]), answer
        self.brawl(server, room, players, 120)

        # The release recovers it once itself, and the players resume.
        server.kill()
        server = self.start("everything", "--journal-segment", "20kB")
        players = [Player(server, ticket=one.welcome.ticket, room=room) for one in players]
        players = [player for player in players if player.welcome.entity]
        players[-1].socket.shutdown(2)
        server.says("disconnected")
        players[-1] = Player(server, ticket=players[-1].welcome.ticket, room=room)
        cheat = self.join(server, room, sub="cheat")
        for _ in range(20):
            cheat.send(input=Input(sequence=1, walk=0))
        assert cheat.ending() == "cheating"
        server.batch({"entity": ogre, "despawn": {}}, room=room)
        server.call("POST", f"/v1/rooms/{room}/pause")
        server.call("POST", f"/v1/rooms/{room}/unpause")
        self.brawl(server, room, players, 90)
        self.note_players(server, room)
        self.brawl(server, room, players[1:], 10)
        if ending == "stopped":
            server.call("POST", f"/v1/rooms/{room}/pause")
            self.rooms[room]["entities"] = self.entities(server, room)
        self.end(server, room, ending)

    def record_stepped(self):
        """It keeps its results, and half of them have been acknowledged."""
        room = "stepped-killed"
        server = self.start("everything")
        self.open(server, room, stepped=True, keep_results=True)
        spawns = [{"spawn": {"archetype": name}} for name in ("mage", "knight", "cart")]
        server.batch(*spawns, room=room)
        server.batch(*every_action(2, 3, 4), room=room)
        for tick in range(60):
            skill = ["bolt", "vortex", "seeker"][tick % 3]
            aim = {"bolt": {"yaw": 225}, "vortex": {"at": [1, 0, 4]}, "seeker": {"target": 1}}
            server.batch({"entity": 2, "cast": {"skill": skill, **aim[skill]}}, room=room)
        self.note_backend(server, room, [{"entity": 2, "despawn": {}}])
        half = self.rooms[room]["cursor"] // 2
        server.call("POST", f"/v1/rooms/{room}/acknowledge", {"sequence": half})
        self.rooms[room]["entities"] = self.entities(server, room)
        self.end(server, room, "killed")

    def record_gap(self):
        room = "gap-stopped"
        server = self.start("arena", "--journal-backlog", "4kB")
        self.open(server, room)
        self.join(server, room)
        bots = self.add_bots(server, room, 4)
        self.await_hits(server, room, 8)
        [segment] = Path(self.journal).glob("*/*.journal")
        limit = (segment.stat().st_size, resource.RLIM_INFINITY)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
        server.says("journal_gap")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (limit[1], limit[1]))
        eventually(lambda: server.results(room, "kinds=gap"))
        self.await_hits(server, room, len(server.results(room, "kinds=hit")) + 2)
        self.note_players(server, room)
        self.end(server, room, "stopped")
        bots.kill()

    def record_referee(self, ending):
        room = f"referee-{ending}"
        server = self.start("arena", "--checkpoint-interval", "20ms")
        self.open(server, room, referee={"history": "1s", "move_interval": "100ms"})
        draw = self.random
        checks = {"range": 9, "cooldown": "200ms", "cooldown_key": 4, "max_rewind": "500ms"}
        checks |= {"enemies_only": True, "walls": True, "no_teleport": True}
        for tick in range(40):
            now = 1000 + 50 * tick
            items = [{"set_wall": {"name": "gate", "points": [[2, -1], [2, tick / 10]]}}]
            for body in (1, 2, 3, 2**64 - 1):
                at = [draw.uniform(-3, 3), 0, draw.uniform(-3, 3)]
                place = {"at": at, "yaw": tick, "body": BODIES[body % 3], "team": body % 2}
                place |= {"teleport": draw.random() < 0.1, "time_ms": now - 5}
                items.append({"entity": str(body), "place": place})
            items += [{"entity": 3, "despawn": {}}, {"remove_wall": {"name": "gate"}}][: tick % 3]
            area = {"area": AREAS[tick % 6], "time_ms": now - draw.uniform(-20, 1100)}
            claim = {"targets": [2, 3, 9], "tolerance": 0.25, "from_caster": True}
            claim |= {"caster_time_ms": now - 20, "checks": checks, "label": f"swing {tick}"}
            items += [{"judge": area}, {"entity": 1, "judge": area | claim}]
            answer = server.batch(*items, room=room, time_ms=now, results_after=0)
            assert all(item["ok"] for item in answer["items"]), answer
        self.note_backend(server, room, [{"judge": {"area": AREAS[0]}}], results_after=0)
        self.end(server, room, ending)

    def record_extremes(self):
        room = "extremes-stopped"
        server = self.start("extremes", "--journal-segment", "1kB", "--checkpoint-interval", "1s")
        self.open(server, room)
        self.join(server, room)
        blessing = {"entity": 1, "add_status": {"status": "blessed"}}
        for _ in range(30):
            server.batch(*[blessing] * 10_000, room=room)
        wall = {"name": "high", "points": [[9, 9]], "base": 900_000, "height": 900_000}
        server.batch({"set_wall": wall}, room=room, key="wall")
        bulky = sorted(Path(self.journal).glob("*/*.journal"))
        eventually(lambda: len(list(Path(self.journal).glob("*/*.journal"))) > len(bulky))
        server.batch(blessing, room=room)
        self.note_players(server, room)
        for segment in bulky:  # As rotation would.
            segment.unlink()
        self.end(server, room, "stopped")

    def write_expectations(self):
        for room, facts in self.rooms.items():
            select = [f"journal/{facts['instance']}"]
            export = run(RIPOSTE, "replay", *select, "--events", "-")
            assert export.returncode == 0, export.stderr
            Path(f"results/{room}.jsonl.gz").write_bytes(
                gzip.compress(export.stdout.encode(), mtime=0)
            )
            facts["audit"] = json.loads(run(RIPOSTE, "audit", *select, "--json").stdout)
            print(room, run(RIPOSTE, "replay", *select, "--verify").stdout, end="")
        lines = (f"{json.dumps(room)}: {json.dumps(facts)}" for room, facts in self.rooms.items())
        Path("rooms.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    def record(self):
        for folder in ("journal", "results", "files"):
            Path(folder).mkdir()
        self.record_extremes()
        self.record_gap()
        self.record_stepped()
        record_referee_on_a_map(self)
        for ending in ("killed", "stopped", "won"):
            record_verbs(self, ending)
        for ending in ("killed", "stopped", "closed"):
            self.record_everything(ending)
            self.record_referee(ending)
        for game, ending in EXAMPLES.items():
            self.record_example(game, ending)
        export_case()
        self.write_expectations()


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    recorder = Recorder()
    try:
        recorder.record()
    finally:
        recorder.doCleanups()
