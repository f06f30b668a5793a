"""Release 1's own bots play on today's server, in a crowd and under loss.

RIPOSTE_RELEASE_1_BIN names the folder of that release's programs.
"""

import json
import os

from fixtures import RELEASE
from support import Case, run

OLD_SIM = f"{os.environ['RIPOSTE_RELEASE_1_BIN']}/riposte-sim"
BOTS = 150


class OldBots(Case):
    def play(self, transport):
        # So small a budget that the crowd's updates are rationed.
        server = self.serve(RELEASE / "games/arena/game.toml", "--client-budget", "16kB")
        plan = ["--clients", str(BOTS), "--mix", "pile=70,duel=30", "--duration", "8s"]
        plan += ["--transport", transport, "--rtt", "120ms", "--jitter", "20ms", "--loss", "5%"]
        plan += ["--max-send-delay", "1h", "--json", self.folder / "report.json"]
        address = server.web if transport == "ws" else server.address
        bots = run(OLD_SIM, "--connect", address, *plan)
        self.assertEqual(bots.returncode, 0, bots.stdout + bots.stderr)
        report = json.loads((self.folder / "report.json").read_text())
        self.assertEqual((report["errors"], report["honest_flagged"]), (0, 0), bots.stdout)
        self.assertEqual(report["joins"], BOTS)
        self.assertGreater(report["hits"], BOTS)
        self.assertEqual(server.stop(), 0)

    def test_over_tcp(self):
        self.play("tcp")

    def test_over_udp(self):
        self.play("udp")

    def test_over_websocket(self):
        self.play("ws")
