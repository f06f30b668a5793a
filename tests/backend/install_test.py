"""Riposte as it is used from outside the checkout."""

import contextlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from support import Case, Process, run

BUILD = Path(os.environ["RIPOSTE_BIN"]).parent
SERVERS_OWN = ("Boost", "CLI11", "fmt", "nlohmann_json", "OpenSSL", "prometheus-cpp", "Protobuf")
SERVERS_OWN += ("spdlog", "tomlplusplus", "wslay", "zstd", "GTest")


class Install(Case):
    def succeed(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def build_example(self, *options):
        shutil.copytree("examples/embedded", self.folder / "own")
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in SERVERS_OWN]
        self.succeed("cmake", "-S", "own", "-B", "build", "-G", "Ninja", *hidden, *options)
        self.succeed("cmake", "--build", "build", "-j", "2")
        self.assertEqual(self.succeed("build/first_hit"), "25 damage, 75 health left\n")

    def test_the_installed_programs_run_anywhere_and_find_package_finds_the_core(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", "first place")
        prefix = (self.folder / "first place").rename(self.folder / "moved")
        self.build_example(f"-DCMAKE_PREFIX_PATH={prefix}")
        tested = self.succeed(prefix / "bin/riposte", "test", prefix / "share/riposte/examples")
        self.assertRegex(tested, r"[1-9]\d* passed, 0 failed")
        links = [
            (page.parent / target).resolve()
            for page in (prefix / "share/riposte").rglob("*.md")
            for target in re.findall(r"\]\(([^):# ]+)[)#]", page.read_text(encoding="utf-8"))
        ]
        self.assertGreater(len(links), 200)
        self.assertEqual([str(link) for link in links if not link.exists()], [])

        with contextlib.chdir("/"):
            server = Process(self, [prefix / "bin/riposte", "serve", "--port", "0"])
            server.says(" tls=")
            address = re.search(r"address=(\S+)", server.output())[1]
            flags = ("--connect", address, "--clients", "1", "--max-send-delay", "1h")
            played = run(prefix / "bin/riposte-sim", *flags, "--duration", "1s")
        self.assertEqual(played.returncode, 0, played.stdout + played.stderr)

    def test_fetch_content_builds_the_core_alone(self):
        for part in ("core", "cmake"):
            shutil.copytree(part, self.folder / "origin" / part)
        shutil.copy("CMakeLists.txt", self.folder / "origin")
        git = ("git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.com")
        self.succeed(*git, "init", "-b", "main")
        self.succeed(*git, "add", ".")
        self.succeed(*git, "commit", "-m", "The core")
        self.build_example(f"-DRIPOSTE_URL=file://{self.folder}/origin")

    def test_the_packages_hold_their_files_and_name_what_they_need(self):
        self.succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
        [programs], [library] = self.folder.glob("riposte_*.deb"), self.folder.glob("lib*.deb")
        needs = self.succeed("dpkg-deb", "--field", programs, "Depends")
        for package in ("libprotobuf", "libssl3", "libprometheus-cpp-core", "libzstd1"):
            self.assertIn(package, needs)
        self.assertNotIn("-dev", needs)
        files = self.succeed("dpkg-deb", "--contents", programs)
        self.assertIn("./usr/bin/riposte-sim", files)
        self.assertIn("./usr/lib/systemd/system/riposte.service", files)
        self.assertIn("riposte-config.cmake", self.succeed("dpkg-deb", "--contents", library))
