"""A stand-in for the Agones sidecar, with the habits of the real one."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Refused(Exception):
    pass


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def answer(self, status, body):
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def do_GET(self):
        assert self.path == "/watch/gameserver"
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.close_connection = True
        for line in self.server.watch():
            for part in (line[:20], line[20:]):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if not body:
            self.answer(400, {"code": 3, "message": "EOF"})
            return
        try:
            self.server.take(self.command, self.path, json.loads(body))
            self.answer(200, {})
        except Refused as refusal:
            self.answer(500, {"code": 2, "message": str(refusal)})

    do_PATCH = do_POST


class Sidecar(ThreadingHTTPServer):
    """It has its port from the first, and refuses connections until it is started."""

    def __init__(self, case, state="Scheduled", players=100):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.case, self.state, self.rooms, self.calls, self.refusals = case, state, [], [], []
        self.counts = {"rooms": 0, "players": 0, "accepting": 1, "slots": 0}
        self.capacities = {"rooms": 100, "players": players, "accepting": 1, "slots": 100}
        self.labels = {"version": "current"}
        self.changed, self.watches = threading.Condition(), 0
        case.addCleanup(self.server_close)

    def start(self):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        self.case.addCleanup(self.shutdown)
        self.case.addCleanup(self.cut_watches)
        return self

    def allocate(self, *rooms):
        with self.changed:
            self.state = "Allocated"
            self.rooms += rooms
            self.changed.notify_all()

    def retire(self):
        with self.changed:
            self.labels = {"version": "retired"}
            self.changed.notify_all()

    def cut_watches(self):
        with self.changed:
            self.watches += 1
            self.changed.notify_all()

    def line(self):
        counters = {
            name: {"count": str(count), "capacity": str(self.capacities[name])}
            for name, count in self.counts.items()
        }
        lists = {"rooms": {"capacity": "100", "values": self.rooms}}
        status = {"state": self.state, "counters": counters, "lists": lists}
        server = {"object_meta": {"labels": self.labels}, "status": status}
        return json.dumps({"result": server}).encode() + b"\n"

    def watch(self):
        sent, mine = None, self.watches
        while True:
            with self.changed:
                while self.line() == sent and self.watches == mine:
                    self.changed.wait()
                if self.watches != mine:
                    return
                sent = self.line()
            yield sent

    def take(self, method, path, body):
        with self.changed:
            self.calls.append(path)
            counter = re.fullmatch(r"/v1beta1/counters/(\w+)", path)
            if method == "PATCH" and counter and body.keys() == {"count"}:
                self.require(int(body["count"]) <= self.capacities.get(counter[1], -1), path)
                self.counts[counter[1]] = int(body["count"])
            elif method == "POST" and path == "/v1beta1/lists/rooms:removeValue":
                self.require(body["value"] in self.rooms, path)
                self.rooms.remove(body["value"])
            else:
                states = {"/ready": "Ready", "/health": self.state, "/shutdown": "Shutdown"}
                self.require(method == "POST" and path in states, path)
                self.state = states[path]
            self.changed.notify_all()

    def require(self, holds, path):
        if not holds:
            self.refusals.append(path)
            raise Refused(path)
