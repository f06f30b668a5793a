"""Runs each load at one size and at ten times that, and fails if its cost grows much faster.

Each run has a server of its own, with 2 GB of address space and an idle room beside the loaded one.
The arguments, if there are any, are words from the names of the loads to run.
"""

import contextlib
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from growth_loads import GAME, LOADS
from support import PATIENCE, RIPOSTE, Case

MEMORY_CAP_KIB = 2_000_000_000 // 1024
MOST_MEMORY_GROWTH = 15
MOST_TIME_GROWTH = 30
# A smaller cost is mostly noise, and is counted as this.
LEAST_SECONDS = 0.01
LEAST_MEGABYTES = 2
LEAST_SHARE_OF_TICKS = 0.9


class Run(Case):
    """One load at one size. It notes the limits that the load has met."""

    def setUp(self):
        super().setUp()
        self.program = self.write(
            "riposte", f'#!/bin/sh\nulimit -v {MEMORY_CAP_KIB}\nexec {RIPOSTE} "$@"\n'
        )
        os.chmod(self.program, 0o755)
        self.limits, self.ticks_kept, self.may_fail = [], None, False

    def game(self, more):
        return self.write("game.toml", f'include = ["{GAME}"]\n{more}')

    def start(self, *flags, **room):
        """Gives a server with a stepped room "r", unless the options say otherwise."""
        self.server = self.serve(*flags, "--idle-timeout", "1h", program=self.program)
        for name, options in (("beside", {}), ("r", {"stepped": True, **room})):
            if self.server.request("GET", f"/v1/rooms/{name}")[0] == 404:
                self.server.create(name, **options)
        return self.server

    def usage(self):
        """The server's CPU seconds, and its present and its greatest resident megabytes."""
        folder = Path(f"/proc/{self.server.process.pid}")
        threads = folder.glob("task/*/schedstat")
        status = (folder / "status").read_text()
        sizes = (int(re.search(rf"{name}:\s*(\d+)", status)[1]) for name in ("VmRSS", "VmHWM"))
        return sum(int(t.read_text().split()[0]) for t in threads) / 1e9, *(s / 1000 for s in sizes)

    def tick_beside(self):
        return self.server.call("GET", "/v1/rooms/beside")["tick"], time.monotonic()

    @contextlib.contextmanager
    def measured(self):
        first_tick, began = self.tick_beside()
        Path(f"/proc/{self.server.process.pid}/clear_refs").write_text("5")  # Resets the greatest.
        seconds, megabytes, _ = self.usage()
        yield
        spent, _, most = self.usage()
        self.seconds, self.megabytes = spent - seconds, most - megabytes
        last_tick, ended = self.tick_beside()
        # A short run can begin just after one tick, and end just before another.
        self.ticks_kept = min((last_tick - first_tick + 2) / ((ended - began) * 30), 1)
        for name, count in self.server.metrics().items():
            if count and name.startswith(("riposte_crowd_limits", "riposte_rooms_failed")):
                self.limits.append(name.split('"')[1])
        assert self.may_fail or "room_failed" not in self.server.output(), self.server.output()

    def measure_command(self, *arguments):
        timed = ["/usr/bin/time", "-f", "%U %S %M", "timeout", str(PATIENCE), self.program]
        done = subprocess.run([*timed, *arguments], capture_output=True, text=True, check=True)
        user, system, kilobytes = map(float, done.stderr.split())
        self.seconds, self.megabytes = user + system, kilobytes / 1000


def measure(load, size):
    run = Run()
    run.setUp()
    try:
        load(run, size)
    finally:
        stopped_cleanly = run.doCleanups()
    assert stopped_cleanly, "the server did not stop cleanly"
    return run


def report(name, size, load):
    """Prints a row, and says whether it holds."""
    small, large = measure(load, size // 10), measure(load, size)
    times = large.seconds / max(small.seconds, LEAST_SECONDS)
    memory = large.megabytes / max(small.megabytes, LEAST_MEGABYTES)
    linear = times <= MOST_TIME_GROWTH and memory <= MOST_MEMORY_GROWTH
    kept = large.ticks_kept
    holds = (linear or large.limits) and (kept is None or kept >= LEAST_SHARE_OF_TICKS)
    print(
        f"{name:44}{size:>11,}{large.seconds:9.2f}{times:7.1f}{large.megabytes:8.0f}{memory:7.1f}"
        f"{'' if kept is None else f'{kept:.0%}':>8}  {'holds' if holds else 'FAILS'}"
        f"{''.join(f'; met {limit}' for limit in large.limits)}",
        flush=True,
    )
    return holds


def main(words):
    chosen = [load for load in LOADS if not words or any(word in load[0] for word in words)]
    if not chosen:
        sys.exit("growth: no load has such a word in its name")
    print(f"{'':44}{'size':>11}{'CPU, s':>9}{'x':>7}{'MB':>8}{'x':>7}{'beside':>8}")
    failures = [name for name, size, load in chosen if not report(name, size, load)]
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
