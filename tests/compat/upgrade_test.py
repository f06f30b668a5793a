"""Release 1's own server is killed under load, and today's takes its place.

RIPOSTE_RELEASE_1_BIN names the folder of that release's programs.
"""

import json
import os
import re
import signal

from fixtures import RELEASE, trimmed
from match_test import fixed_ports
from support import KEYS, RIPOSTE, TOKEN_KEY, Case, Process, Server, eventually, run

OLD = os.environ["RIPOSTE_RELEASE_1_BIN"]
ROOMS, BOTS = 4, 200


class Upgrade(Case):
    def upgrade(self, game, transport):
        ports = fixed_ports()
        flags = [RELEASE / "games" / game / "game.toml", "--journal", self.journal]
        flags += ["--grace", "1h", "--idle-timeout", "1h", "--checkpoint-interval", "2s"]
        old = Server(self, *flags, env=KEYS, ports=ports, program=f"{OLD}/riposte").ready()
        plan = ["--clients", str(BOTS), "--rooms", str(ROOMS), "--transport", transport]
        plan += ["--token-key", self.write("key", TOKEN_KEY), "--resume", "--duration", "1h"]
        plan += ["--max-send-delay", "1h", "--json", self.folder / "report.json"]
        bots = Process(self, [f"{OLD}/riposte-sim", "--connect", old.address, *plan])
        bots.says(f"{BOTS}/{BOTS} clients")
        rooms = [room["id"] for room in old.call("GET", "/v1/rooms")["rooms"]]
        eventually(lambda: all(len(old.results(room, "kinds=hit")) >= 200 for room in rooms))
        read = {room: old.call("GET", f"/v1/rooms/{room}/results?limit=10000") for room in rooms}
        old.kill()

        new = self.serve(*flags, env=KEYS, ports=ports)
        self.assertEqual(len(re.findall("room_recovered", new.output())), ROOMS, new.output())
        for room, page in read.items():
            again = new.call("GET", f"/v1/rooms/{room}/results?limit={len(page['results'])}")
            self.assertEqual(trimmed(again["results"], page["results"]), page["results"])
            [restart] = new.results(room, "kinds=recovered")

            def since(kind, room=room, cursor=restart["sequence"]):
                return new.results(room, f"kinds={kind}", cursor)

            eventually(lambda since=since: len(since("resumed")) == BOTS // ROOMS)
            eventually(lambda since=since: len(since("hit")) >= 200)
        bots.stop(signal.SIGINT)
        report = json.loads((self.folder / "report.json").read_text())
        self.assertEqual((report["errors"], report["honest_flagged"]), (0, 0), bots.output())
        self.assertEqual((report["joins"], report["resumes"]), (BOTS, BOTS))
        self.assertEqual(new.stop(), 0)
        verified = run(RIPOSTE, "replay", self.journal, "--verify")
        self.assertEqual(verified.returncode, 0, verified.stdout + verified.stderr)

    def test_the_arena_over_tcp(self):
        self.upgrade("arena", "tcp")

    def test_claimed_movement_over_udp(self):
        self.upgrade("proving_ground", "udp")
