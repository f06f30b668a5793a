"""A release's journals, and what it said of them. record.py made them."""

import gzip
import json
import os
import shutil
from pathlib import Path

from support import KEYS, Case

NUMBER = int(os.environ.get("FIXTURES_OF_RELEASE", "1"))
RELEASE = Path(f"tests/data/release-{NUMBER}")
ROOMS = json.loads((RELEASE / "rooms.json").read_text())


def folder_of(room):
    return RELEASE / "journal" / ROOMS[room]["instance"]


def results_of(room):
    with gzip.open(RELEASE / "results" / f"{room}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def trimmed(found, model):
    """Without the keys that later releases have added."""
    if isinstance(found, dict) and isinstance(model, dict):
        return {key: trimmed(found[key], model[key]) for key in found if key in model}
    if isinstance(found, list) and isinstance(model, list) and len(found) == len(model):
        return [trimmed(*pair) for pair in zip(found, model, strict=True)]
    return found


class FixtureCase(Case):
    def assert_same(self, found, recorded):
        self.assertEqual(trimmed(found, recorded), recorded)

    def recover(self):
        """Serves a copy of all the rooms."""
        if not Path(self.journal).exists():
            shutil.copytree(RELEASE / "journal", self.journal)
        patient = ["--grace", "1h", "--idle-timeout", "1h"]
        server = self.serve("--journal", self.journal, *patient, env=KEYS)
        self.assertNotIn("cannot_recover", server.output())
        return server
