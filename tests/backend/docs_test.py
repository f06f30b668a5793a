"""Runs the commands of the README and of the four ways to start, on ports of its own."""

import os
import re
import subprocess
from pathlib import Path

from support import PATIENCE, RIPOSTE, SIM, Case, environment, fixed_ports, run

# These build, package or wait for Ctrl-C. `./dev test` itself has done the building.
LEFT_OUT = re.compile(r"^(\./dev|docker|riposte view) .*", re.MULTILINE)


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


class Docs(Case):
    def follow(self, text, **variables):
        _, port, _, admin, *_ = fixed_ports()
        (self.folder / "examples").symlink_to(Path("examples").resolve())
        # A busy machine must not fail the run.
        flags = f"--connect 127.0.0.1:{port} --max-send-delay 1h"
        self.write(".curlrc", "fail\nretry = 20\nretry-connrefused\n")
        script = f"""
            set -e; trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
            sleep() {{ curl -s localhost:{admin}/readyz; }}
            riposte-sim() {{ {SIM} {flags} "$@"; }}
        """ + LEFT_OUT.sub("", "".join(blocks(text, "sh"))).replace("7779", admin)
        own = {
            "PATH": os.environ["RIPOSTE_BIN"] + os.pathsep + os.environ["PATH"],
            "CURL_HOME": str(self.folder),
            "RIPOSTE_PORT": port,
            "RIPOSTE_ADMIN_PORT": admin,
            "RIPOSTE_WEB_PORT": "0",
        }
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=self.folder,
            env=environment({**own, **variables}),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def follow_path(self, title):
        sections = Path("docs/getting-started.md").read_text(encoding="utf-8").split("\n## ")
        return self.follow(next(section for section in sections if section.startswith(title)))

    def test_the_readme(self):
        readme = Path("README.md").read_text(encoding="utf-8")
        self.write("game.toml", blocks(readme, "toml")[0])
        printed = self.follow(readme, RIPOSTE_JOURNAL="DIR")
        for words in ("Passed.", "ticks verified", 'The case of "bot-1"', *blocks(readme, "json")):
            self.assertIn(words, printed)

    def test_a_moba(self):
        self.assertRegex(self.follow_path("A MOBA"), r"(?s) 0 failed.*9 of 9 connected")

    def test_check_takes_a_scenario(self):
        scenario = next(Path("examples/moba/scenarios").glob("*.toml"))
        self.assertIn(": ok (a scenario", run(RIPOSTE, "check", scenario).stdout)

    def test_an_mmo_zone(self):
        self.assertRegex(self.follow_path("An MMO zone"), r'(?s)"epoch":1.*"archetype":"wolf"')

    def test_a_referee(self):
        self.assertIn("Body 9: missed, 4 m outside", self.follow_path("A referee"))

    def test_a_load_test(self):
        self.assertIn("Passed.", self.follow_path("A load test"))
        self.assertIn("<svg", (self.folder / "report.html").read_text(encoding="utf-8"))
