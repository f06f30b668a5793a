"""Runs one world of three zones on two servers, with bots that cross while they fight, and upgrades
the second server under them. It needs PyJWT, and `riposte` and `riposte-sim` on the PATH:

    python3 examples/world/demo.py

It prints each server's arena, where you can watch, and exits with the bots' status.
"""

import argparse
import contextlib
import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hand_off import Server
from world import World

GAME = Path(__file__).with_name("game.toml")
TOKEN_KEY = secrets.token_hex(32)


class ServerProcess:
    """A server on loopback. It has the same ports and the same journal each time it starts."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.ports = ["--port", "0"]

    def start(self, program: str) -> Server:
        log = self.folder / "log"
        command = [program, "serve", str(GAME), "--journal", str(self.folder / "journal")]
        command += [*self.ports, "--log-format", "json", "--drain", "0s", "--max-load", "0"]
        with log.open("w") as output:
            variables = {**os.environ, "RIPOSTE_TOKEN_KEY": TOKEN_KEY}
            self.process = subprocess.Popen(command, env=variables, stderr=output)
        while not (lines := [one for one in log.read_text().splitlines() if '"tls"' in one]):
            if self.process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.01)
        said = json.loads(lines[0])
        flags = {"--port": "address", "--web-port": "web", "--admin-port": "admin"}
        self.ports = [f"{flag}={said[field].split(':')[1]}" for flag, field in flags.items()]
        print(f"{self.folder.name} is at {said['arena']}", flush=True)
        return Server(
            said["admin"], said["address"], said["web"], os.getenv("RIPOSTE_ADMIN_KEY", "")
        )

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()


def play(world: World, seconds: float) -> None:
    before = sum(world.crossings.values())
    with world.running():
        time.sleep(seconds)
    print(f"{sum(world.crossings.values()) - before} players crossed", flush=True)


def run(options: argparse.Namespace, folder: Path, stack: contextlib.ExitStack) -> int:
    processes = [ServerProcess(folder / name) for name in ("first", "second")]
    servers = []
    for process in processes:
        servers.append(process.start("riposte"))
        stack.callback(process.stop)
    first, second = servers
    world = World(servers, TOKEN_KEY, str(folder / "world.db"))

    seats = [" ".join(world.log_in(f"bot-{number}")) for number in range(options.bots)]
    (folder / "seats.txt").write_text("\n".join(seats))
    command = ["riposte-sim", "--tokens", str(folder / "seats.txt"), "--clients", str(options.bots)]
    command += ["--duration", f"{2 * options.seconds + 2}s", "--resume", *options.bot_flags]
    bots = stack.enter_context(subprocess.Popen(command))
    stack.callback(bots.kill)
    play(world, options.seconds)

    zones = [zone for zone, room in world.zones.items() if room.server is second]
    for zone in zones:
        world.move(zone, first)
    print(f"the second server is empty: {', '.join(zones)} went on with the first", flush=True)
    processes[1].stop()
    processes[1].start(options.new_release)
    for zone in zones:
        world.move(zone, second)
    print("the second server is upgraded, and has its zones back", flush=True)

    play(world, options.seconds)
    return bots.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description="One world of three zones on two servers.")
    parser.add_argument("--bots", type=int, default=24)
    parser.add_argument("--seconds", type=float, default=15, help="before the upgrade, and after")
    parser.add_argument("--new-release", default="riposte", help="the program to upgrade to")
    parser.add_argument("--folder", type=Path, help="an empty one, in which to keep the journals")
    parser.add_argument("bot_flags", nargs="*", help="for riposte-sim, after --")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = options.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        return run(options, folder, stack)


if __name__ == "__main__":
    sys.exit(main())
