"""The limits of the files that the programs read, and the defaults of the limits with a flag."""

import json
import subprocess

from support import ADMIN_KEY, PATIENCE, RIPOSTE, TOKEN_KEY, Case, run

GAME = "archetype.a = { health = 1, body.shape = 'point' }\n"
MIB = 1 << 20


class Files(Case):
    def mistakes(self, text):
        checked = run(RIPOSTE, "check", self.write("game.toml", text))
        return checked.stdout + checked.stderr if checked.returncode != 0 else ""

    def test_a_game_files_size(self):
        self.assertEqual(self.mistakes(GAME.ljust(32 * MIB)), "")
        self.assertIn("larger than the limit of 32 MiB", self.mistakes(GAME.ljust(32 * MIB + 1)))

    def test_a_game_files_nesting(self):
        self.assertIn('unknown key "x"', self.mistakes(GAME + "x = " + "[" * 256 + "]" * 256))
        self.assertIn("depth of 256", self.mistakes(GAME + "x = " + "[" * 257 + "]" * 257))
        self.assertIn('unknown key "x"', self.mistakes(GAME + ".".join("x" * 256) + " = 1"))
        self.assertIn("more than 256 parts", self.mistakes(GAME + ".".join("x" * 257) + " = 1"))

    def test_the_depth_of_includes(self):
        for number in range(1, 32):
            self.write(f"{number}.toml", f"include = '{number + 1}.toml'")
        self.write("32.toml", GAME)
        self.assertEqual(self.mistakes("include = '2.toml'"), "")
        self.assertIn("limit of 32 deep", self.mistakes("include = '1.toml'"))

    def test_the_number_of_included_files(self):
        names = [f"{number}.toml" for number in range(4096)]
        for name in names:
            self.write(name, "")
        self.assertEqual(self.mistakes(f"{GAME}include = {names[1:] + names[-1:]}"), "")
        self.assertIn("4,096 files", self.mistakes(f"{GAME}include = {names}"))

    def test_the_mistakes_listed(self):
        for count in (200, 201):
            output = self.mistakes(GAME + "".join(f"status.s{n}.slow = 2\n" for n in range(count)))
            self.assertEqual(output.count(".slow must be"), 200)
            self.assertEqual("there are more mistakes" in output, count > 200)

    def test_a_file_of_keys(self):
        for flag, key in (("--admin-key", ADMIN_KEY), ("--token-key", TOKEN_KEY)):
            self.serve(flag, self.write("at", key.ljust(16 * MIB)))
            past = self.write("past", key.ljust(16 * MIB + 1))
            refused = run(RIPOSTE, "serve", "--port", "0", flag, past)
            self.assertEqual(refused.returncode, 2)
            self.assertIn("longer than the limit of 16 MiB", refused.stderr)

    def test_a_line_for_judge(self):
        line = '{"area": {"shape": "circle", "radius": 1}, "body": {"shape": "point"}}'
        nested = ['{"x":' + "[" * (depth - 1) + "]" * (depth - 1) + "}" for depth in (32, 33)]
        lines = "\n".join([line.ljust(MIB + 1), *nested, line.ljust(MIB), ""])
        judged = subprocess.run(
            [RIPOSTE, "judge"], input=lines, capture_output=True, text=True, timeout=PATIENCE
        )
        too_long, deep, too_deep, long = map(json.loads, judged.stdout.splitlines())
        self.assertIn("longer than the limit of 1 MiB", too_long["error"])
        self.assertNotIn("nested", deep["error"])
        self.assertIn("nested more than 32 deep", too_deep["error"])
        self.assertTrue(long["hit"])


class Flags(Case):
    def test_defaults(self):
        """Other tests go past these limits, after lowering them."""
        usage = run(RIPOSTE, "serve", "--help").stdout
        for flag, default in {
            "max-clients": "20000",
            "max-rooms": "1000",
            "max-room-size": "5000",
            "max-load": "0.7",
            "idle-timeout": "10s",
            "max-backlog": "1MiB",
            "client-budget": "64KiB",
            "results-memory": "2MiB",
            "journal-size": "10GiB",
            "journal-backlog": "16MiB",
        }.items():
            self.assertRegex(usage, rf"--{flag} [^=\n]*={default}\s")
