"""Runs the real programs on loopback, and talks to them as a backend and a player would."""

import contextlib
import ctypes
import http.client
import json
import os
import random
import re
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import jwt
from google.protobuf.internal.encoder import _VarintBytes
from riposte.v1.session_pb2 import ClientMessage, Hello, ServerMessage

RIPOSTE = os.environ["RIPOSTE_BIN"] + "/riposte"
SIM = os.environ.get("RIPOSTE_SIM_BIN", os.environ["RIPOSTE_BIN"]) + "/riposte-sim"
DUEL = "tests/data/duel.toml"
TRAVELLER = "tests/data/traveller/game.toml"
TOKEN_KEY = "a token key that is used only in these tests"
ADMIN_KEY = "an-admin-key-only-for-these-tests"
KEYS = {"RIPOSTE_TOKEN_KEY": TOKEN_KEY, "RIPOSTE_ADMIN_KEY": ADMIN_KEY}
# No test waits for a drain, or is turned away because its machine is slow.
USUAL = {"no_proxy": "*", "RIPOSTE_DRAIN": "0s", "RIPOSTE_MAX_LOAD": "0"}
# It is only there to end a test that has hung.
PATIENCE = 120


def eventually(ask):
    deadline = time.monotonic() + PATIENCE
    while not (answer := ask()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.005)
    return answer


def environment(variables):
    inherited = {name: v for name, v in os.environ.items() if not name.startswith("RIPOSTE_")}
    return {**inherited, **USUAL, **(variables or {})}


def run(*command, env=None):
    return subprocess.run(
        command, env=environment(env), capture_output=True, text=True, timeout=PATIENCE
    )


def token(key=TOKEN_KEY, algorithm="HS256", **changes):
    claims = {"sub": "ann", "room": "main", "exp": int(time.time()) + 3600, **changes}
    return jwt.encode({name: v for name, v in claims.items() if v is not None}, key, algorithm)


def fixed_ports():
    """Two free ones, below those that the system gives to outgoing connections."""
    with contextlib.ExitStack() as held:
        ports = []
        while len(ports) < 2:
            with contextlib.suppress(OSError):
                address = ("127.0.0.1", random.randrange(20_000, 30_000))
                ports.append(held.enter_context(socket.create_server(address)).getsockname()[1])
        return "--port", str(ports[0]), "--admin-port", str(ports[1]), "--web-port", "0"


def framed(message):
    return _VarintBytes(message.ByteSize()) + message.SerializeToString()


def read_frame(source, kind):
    size = shift = 0
    while byte := source.read(1):
        size |= (byte[0] & 0x7F) << shift
        shift += 7
        if byte[0] < 0x80:
            return kind.FromString(source.read(size))
    return None


class Process:
    def __init__(self, case, command, env=None):
        handle, name = tempfile.mkstemp(dir=case.folder)
        self.file = Path(name)
        self.process = subprocess.Popen(command, env=environment(env), stdout=handle, stderr=handle)
        os.close(handle)
        case.addCleanup(self.kill)

    def output(self):
        return self.file.read_text(encoding="utf-8", errors="replace")

    def says(self, text):
        eventually(lambda: text in self.output() or self.process.poll() is not None)
        assert text in self.output(), self.output()

    def catches(self, number):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16) >> (number - 1) & 1

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()

    def wait(self):
        return self.process.wait(PATIENCE)

    @contextlib.contextmanager
    def frozen(self, name):
        """Holds the threads of that name still, as a debugger would."""
        seize, interrupt, resume, detach, any_thread = 0x4206, 0x4207, 7, 17, 0x40000000
        waits = ("202", "232")  # futex and epoll_wait
        ptrace = ctypes.CDLL(None).ptrace
        tasks = Path(f"/proc/{self.process.pid}/task")
        threads = eventually(
            lambda: [int(t.name) for t in tasks.iterdir() if (t / "comm").read_text()[:-1] == name]
        )
        for thread in threads:
            assert ptrace(seize, thread, None, None) == 0
            # One that sleeps holds no lock that the other threads need.
            call = tasks / str(thread) / "syscall"
            while True:
                ptrace(interrupt, thread, None, None)
                os.waitpid(thread, any_thread)
                if call.read_text().split()[0] in waits:
                    break
                ptrace(resume, thread, None, None)
                time.sleep(0.001)
        try:
            yield
        finally:
            for thread in threads:
                if ptrace(detach, thread, None, None) != 0:
                    os.waitpid(thread, any_thread)  # The process has ended.


class Server(Process):
    """A test fails unless it stops cleanly, or the test has killed it."""

    def __init__(self, case, *flags, env=None, ports=("--port", "0"), program=RIPOSTE):
        super().__init__(case, [program, "serve", *ports, "--threads", "2", *flags], env)
        self.case, self.tls, self.statuses = case, None, (0, -signal.SIGKILL)
        self.key = (env or {}).get("RIPOSTE_ADMIN_KEY")
        case.addCleanup(lambda: case.assertIn(self.stop(), self.statuses, self.output()))

    def ready(self):
        self.says(" tls=")
        found = re.search(r"address=(\S+) admin=(\S+) web=(\S+)", self.output())
        self.address, self.admin, self.web = found.groups()
        return self

    def connect(self, address):
        host, port = address.split(":")
        connection = socket.create_connection((host, int(port)), PATIENCE)
        if self.tls:
            connection = self.tls.wrap_socket(connection, server_hostname=host)
        self.case.addCleanup(connection.close)
        return connection

    def request(self, method, path, body=None, headers=None):
        """Gives the status and the JSON. A body that is not text is sent as JSON."""
        connection = http.client.HTTPConnection(self.admin)
        connection.sock = self.connect(self.admin)
        sent = body if body is None or isinstance(body, str | bytes) else json.dumps(body)
        own = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        with contextlib.closing(connection):
            connection.request(method, path, sent, {**own, **(headers or {})})
            response = connection.getresponse()
            return response.status, json.load(response)

    def probe(self, path):
        """Gives the status and the text. It sends no key."""
        with contextlib.closing(http.client.HTTPConnection(self.admin, timeout=PATIENCE)) as asker:
            asker.request("GET", path)
            response = asker.getresponse()
            return response.status, response.read().decode()

    def metrics(self):
        lines = (line.rsplit(" ", 1) for line in self.probe("/metrics")[1].splitlines())
        return {name: float(value) for name, value in lines if not name.startswith("#")}

    def call(self, method, path, body=None):
        status, answer = self.request(method, path, body)
        assert status == 200, answer
        return answer

    def error(self, method, path, body=None, headers=None):
        status, answer = self.request(method, path, body, headers)
        return status, answer["error"]["code"], answer["error"]["field"]

    def create(self, room="r", **options):
        return self.call("POST", "/v1/rooms", {"id": room, **options})

    def batch(self, *items, room="r", **options):
        return self.call("POST", f"/v1/rooms/{room}/batch", {"items": items, **options})

    def do(self, *items, room="r", **options):
        """Gives the last item's answer. All must succeed."""
        answers = self.batch(*items, room=room, **options)["items"]
        assert all(answer["ok"] for answer in answers), answers
        return answers[-1]

    def contents(self, room="r"):
        return self.call("GET", f"/v1/rooms/{room}")["contents"]

    def entity_of(self, player, room="r"):
        return next((e for e in self.contents(room)["entities"] if e.get("player") == player), None)

    def result(self, kind, room="r"):
        """Waits for one of that kind, and gives the latest."""
        return eventually(lambda: self.results(room, f"kinds={kind}"))[-1][kind]

    def results(self, room="r", query="", cursor=0):
        found = []
        path = f"/v1/rooms/{room}/results?{query}&after="
        while (page := self.call("GET", f"{path}{cursor}"))["results"]:
            found += page["results"]
            cursor = page["cursor"]
        return found


class Player:
    def __init__(self, server, **hello):
        self.socket = server.connect(server.address)
        self.input = self.socket.makefile("rb")
        server.case.addCleanup(self.input.close)
        self.send(hello=Hello(protocol_version=1, **hello))
        self.first = read_frame(self.input, ServerMessage)
        self.welcome, self.farewell = self.first.welcome, self.first.farewell

    def send(self, **message):
        self.socket.sendall(framed(ClientMessage(**message)))

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds(message := read_frame(self.input, ServerMessage)):
            assert time.monotonic() < deadline, "it never came"
        return message

    def ending(self):
        if not self.first.HasField("farewell"):
            self.farewell = self.until(lambda message: message.HasField("farewell")).farewell
        return self.farewell.Reason.Name(self.farewell.reason).removeprefix("REASON_").lower()


def modern_player(server, **hello):
    """One that can play games with summons or scripts."""
    return Player(server, features=["abilities"], **hello)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="riposte-test-")))
        self.journal = str(self.folder / "journal")

    def serve(self, *flags, **options):
        return Server(self, *flags, **options).ready()

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(self.folder / name)

    def example(self, name, *flags):
        script = f"examples/python_backend/{name}.py"
        return Process(self, [sys.executable, "-B", script, *map(str, flags)], KEYS)

    def verified_results(self, journal=None):
        replay = run(RIPOSTE, "replay", journal or self.journal, "--verify", "--events", "-")
        self.assertEqual(replay.returncode, 0, replay.stderr)
        self.assertRegex(replay.stderr, r"[1-9]\d* ticks verified")
        return [json.loads(line) for line in replay.stdout.splitlines()]

    def need_descriptors(self, count):
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        if most < count:
            self.skipTest(f"it needs {count} file descriptors, and `ulimit -Hn` allows {most}")
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def spawn(archetype="dummy", **options):
    return {"spawn": {"archetype": archetype, **options}}
