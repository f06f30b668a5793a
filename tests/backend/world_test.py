"""The example world: three zones on two servers, one of which is upgraded under the bots."""

import json
import os
import sys
from collections import Counter

from support import Case, run


class World(Case):
    def test_bots_cross_while_they_fight_and_outlast_an_upgrade(self):
        report = self.folder / "report.json"
        command = [sys.executable, "-B", "examples/world/demo.py", "--folder", self.folder]
        path = {"PATH": os.environ["RIPOSTE_BIN"] + os.pathsep + os.environ["PATH"]}
        demo = run(*command, "--bots", "12", "--seconds", "6", "--", "--json", report, env=path)
        self.assertEqual(demo.returncode, 0, demo.stdout + demo.stderr)
        self.assertIn("the second server is upgraded", demo.stdout)

        results = [
            result
            for server in ("first", "second")
            for result in self.verified_results(str(self.folder / server / "journal"))
        ]
        kinds = Counter(kind for result in results for kind in result)
        self.assertEqual(kinds["joined"] - kinds["entered"], 12, kinds)
        self.assertGreater(min(kinds["settled"], kinds["hit"]), 0, kinds)
        self.assertGreater(json.loads(report.read_text())["moves"], 0)
