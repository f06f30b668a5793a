"""Runs the real programs under churn, and fails unless memory and descriptors stay flat."""

import http.client
import json
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

BIN = Path("build/release/bin")
LEVELS = ("process_resident_memory_bytes", "process_open_fds", "riposte_clients", "riposte_rooms")
MOST_GROWTH = 1.05


def ask(admin, method, path, body=None):
    with closing(http.client.HTTPConnection(admin, timeout=30)) as connection:
        connection.request(method, path, body and json.dumps(body))
        response = connection.getresponse()
        text = response.read().decode()
    assert response.status == 200, text
    return text


def levels(admin):
    scraped = ask(admin, "GET", "/metrics")
    return [float(re.search(rf"^{name} (\S+)", scraped, re.MULTILINE)[1]) for name in LEVELS]


def run_backend_match(admin):
    ask(admin, "POST", "/v1/rooms", {"id": "backend"})
    items = [{"spawn": {"archetype": "knight"}}] * 20
    ask(admin, "POST", "/v1/rooms/backend/batch", {"items": items, "key": "k"})
    ask(admin, "GET", "/v1/rooms/backend/results")
    ask(admin, "DELETE", "/v1/rooms/backend")


def start(stack, log, program, *flags):
    output = stack.enter_context(log.open("w"))
    process = subprocess.Popen([BIN / program, *flags], stdout=output, stderr=output)
    stack.callback(process.wait)
    stack.callback(process.kill)
    return process


def soak(stack, seconds):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="riposte-soak-")))
    # A closed room takes memory while the journal holds it, so the journal must fill early.
    journal = ("--journal", folder / "journal", "--journal-size", "10MB")
    server = start(stack, folder / "log", "riposte", "serve", "--port", "0", *journal)
    while not (found := re.search(r"address=(\S+) admin=(\S+) web=(\S+)", log(folder))):
        assert server.poll() is None, log(folder)
        time.sleep(0.1)
    address, admin, web = found.groups()
    idle = levels(admin)

    plan = ("tests/bench/soak.toml", "--duration", f"{seconds}s")
    by_web = ("--connect", web, "--transport", "ws", "--mix", "duel=1", "--room", "web")
    testers = [
        start(stack, folder / "0", "riposte-sim", *plan, "--clients", "200", "--connect", address),
        start(stack, folder / "1", "riposte-sim", *plan, "--clients", "40", *by_web),
    ]
    samples = []
    while all(tester.poll() is None for tester in testers):
        run_backend_match(admin)
        samples.append(levels(admin))
        time.sleep(1)
    for number, tester in enumerate(testers):
        tester.wait()
        print(*(folder / str(number)).read_text().splitlines()[-25:], sep="\n")

    time.sleep(40)  # For the grace of those who dropped.
    after = levels(admin)
    server.terminate()
    assert server.wait() == 0, log(folder)[-2000:]
    print(f"{log(folder).count(' room_opened '):,} rooms, {log(folder).count(' joined '):,} joins")
    return judge(samples, idle, after) and not any(tester.returncode for tester in testers)


def log(folder):
    return (folder / "log").read_text()


def judge(samples, idle, after):
    size = len(samples) // 10
    tenths = [
        [statistics.median(column) for column in zip(*samples[i : i + size], strict=True)]
        for i in range(0, 10 * size, size)
    ]
    print("When      MB  Descriptors  Clients  Rooms")
    rows = {"before": idle, **{f"{10 * (i + 1)}%": t for i, t in enumerate(tenths)}, "after": after}
    for when, (memory, descriptors, clients, rooms) in rows.items():
        print(f"{when:6} {memory / 1e6:5.1f} {descriptors:12.0f} {clients:8.0f} {rooms:6.0f}")
    flat = all(tenths[-1][level] <= MOST_GROWTH * tenths[4][level] for level in (0, 1))
    return flat and after[1:] == idle[1:]


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the programs end too.
    with ExitStack() as cleanup:
        held = soak(cleanup, int(sys.argv[1]))
    print("It held." if held else "It did not hold.")
    sys.exit(0 if held else 1)
