"""Measures casts over TCP and UDP under real packet loss. It needs root.

It makes two network namespaces, with a TUN device in each and no other way out. It carries every IP
packet between the two itself, late or not at all, so the kernel's own TCP does the recovering.
"""

import argparse
import collections
import contextlib
import fcntl
import json
import os
import random
import select
import signal
import struct
import subprocess
import sys
import tempfile
import time

BIN = os.environ.get("RIPOSTE_BIN", "build/release/bin")
SERVER, CLIENT = "192.0.2.1", "192.0.2.2"
TUNSETIFF, IFF_TUN_NO_PI = 0x400454CA, 0x1001


def ip(*words):
    subprocess.run(["ip", *words], check=True)


class Host:
    def __init__(self, stack, role, address):
        self.stack, self.name = stack, f"riposte{os.getpid()}{role}"[-15:]
        ip("netns", "add", self.name)
        stack.callback(ip, "netns", "delete", self.name)
        self.device = os.open("/dev/net/tun", os.O_RDWR)
        stack.callback(os.close, self.device)
        fcntl.ioctl(
            self.device, TUNSETIFF, struct.pack("16sH22x", self.name.encode(), IFF_TUN_NO_PI)
        )
        ip("link", "set", self.name, "netns", self.name)
        ip("-n", self.name, "address", "add", f"{address}/30", "dev", self.name)
        for device in (self.name, "lo"):
            ip("-n", self.name, "link", "set", device, "up")

    def start(self, program, *words, **pipes):
        command = ["ip", "netns", "exec", self.name, f"{BIN}/{program}", *map(str, words)]
        process = self.stack.enter_context(subprocess.Popen(command, text=True, **pipes))
        self.stack.callback(process.kill)
        return process


def carry(ends, delay, loss, running):
    """Gives the share of packets that it dropped."""
    chance, held, counts = random.Random(1), collections.deque(), collections.Counter()
    while running():
        wait = max(held[0][0] - time.monotonic(), 0) if held else 0.05
        for source in select.select(ends, [], [], wait)[0]:
            packet, lost = os.read(source, 65536), chance.random() < loss
            counts[lost] += 1
            if not lost:
                held.append((time.monotonic() + delay, ends[source == ends[0]], packet))
        while held and held[0][0] <= time.monotonic():
            os.write(*held.popleft()[1:])
    return counts[True] / counts.total()


def measure(transport, loss, options):
    with contextlib.ExitStack() as stack:
        near, far = Host(stack, "s", SERVER), Host(stack, "c", CLIENT)
        flags = ["--bind", SERVER, "--insecure", "--seed", 1]
        server = near.start("riposte", "serve", *flags, stderr=subprocess.PIPE)
        if not any(" listening " in line for line in server.stderr):
            sys.exit("the server did not start")
        flags = ["--connect", SERVER, "--transport", transport, "--json", "-"]
        flags += ["--clients", options.clients, "--duration", f"{options.seconds}s"]
        output = stack.enter_context(tempfile.TemporaryFile())  # The report would fill a pipe.
        bots = far.start("riposte-sim", *flags, stdout=output, stderr=subprocess.DEVNULL)
        ends = [near.device, far.device]
        dropped = carry(ends, options.rtt / 2000, loss, lambda: bots.poll() is None)
        output.seek(0)
        report = json.load(output)
    if bots.returncode != 0 or (transport == "udp" and report["udp_share"] < 0.95):
        sys.exit(f"the run proves nothing: {json.dumps(report)}")
    latency = report["cast_latency_ms"]
    print(
        f"| {transport.upper()} | {dropped:.1%} | {report['casts']:,} | {latency['p50']:.0f} "
        f"| {latency['p99']:.0f} | {latency['max']:.0f} "
        f"| {report['seen_hits_confirmed'] / report['seen_hits']:.1%} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=40)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--rtt", type=float, default=60, help="in milliseconds")
    options = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit("it needs root, to make network namespaces")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the namespaces go too.
    print("| Transport | Packets lost | Casts | p50, ms | p99 | Most | Seen hits confirmed |")
    print("|---" * 7 + "|")
    for loss in (0, 0.02):
        for transport in ("tcp", "udp"):
            measure(transport, loss, options)


if __name__ == "__main__":
    main()
