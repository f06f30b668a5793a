"""Checks the JSON Schema against the reference, and against good and bad game files."""

import json
import subprocess
import sys
import tomllib
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

SCHEMA = Path("schema/riposte.schema.json").read_text(encoding="utf-8")


def errors_in(text):
    validator = Draft7Validator(json.loads(SCHEMA))
    return [error.message for error in validator.iter_errors(tomllib.loads(text))]


class SchemaTest(unittest.TestCase):
    def test_is_what_the_reference_gives(self):
        made = subprocess.check_output([sys.executable, "schema/make_schema.py"], encoding="utf-8")
        self.assertTrue(made == SCHEMA, "run: python3 schema/make_schema.py > the schema's file")
        Draft7Validator.check_schema(json.loads(SCHEMA))

    def test_the_annotations_are_what_the_script_reference_gives(self):
        made = subprocess.check_output([sys.executable, "schema/make_annotations.py"])
        kept = Path("schema/riposte.lua").read_bytes()
        self.assertTrue(made == kept, "run: python3 schema/make_annotations.py > that file")

    def test_accepts_every_game_and_scenario(self):
        files = [*Path("examples").rglob("*.toml"), *Path("tests").rglob("*.toml")]
        files.remove(Path("tests/bench/soak.toml"))  # A plan of the load tester's.
        self.assertGreater(len(files), 80)
        for file in files:
            self.assertEqual(errors_in(file.read_text(encoding="utf-8")), [], file)

    def test_refuses_mistakes(self):
        for text in [
            "skill.a.area.raduis = 5",
            "skill.a.cooldown = 1.5",
            "skill.a.aim = 'pont'",
            "skill.a.damage = { base = 'much' }",
            "wall = [{ points = [[1, 2, 3]] }]",
        ]:
            self.assertNotEqual(errors_in(text), [], text)


if __name__ == "__main__":
    unittest.main()
