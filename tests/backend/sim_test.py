"""The load tester, against real servers."""

import json
import os
import pty
import re
import signal
import subprocess
import time

from support import KEYS, SIM, Case, Process, environment, eventually, run, token

# However busy the machine is, the run counts.
LENIENT = ["--max-send-delay", "1h"]


class LoadTester(Case):
    def report(self, *flags):
        done = run(SIM, *LENIENT, "--json", "-", *flags)
        self.assertTrue(done.stdout, done.stderr)
        return done.returncode, json.loads(done.stdout)

    def start(self, server, *flags):
        self.file = self.folder / "report.json"
        sim = Process(
            self,
            [SIM, "--connect", server.address, "--duration", "1h", "--json", self.file, *flags],
        )
        sim.says("10/10 clients")
        return sim

    def test_a_plan_plays_every_behaviour_through_stages_and_matches(self):
        server = self.serve()
        behaviours = ["duel", "roam", "pile", "idle", "reconnect", "slow_reader", "cheat"]
        groups = "".join(f'[[group]]\nbehaviour = "{name}"\n' for name in behaviours)
        plan = f"""
            connect = "{server.address}"
            source = ["127.0.0.2", "127.0.0.3"]
            transport = "udp"
            threads = 3
            room_size = 14
            match = "4s"
            storm_interval = "1s"
            stage = [
                {{ ramp = "1s", clients = 21 }}, {{ spike = "2s", clients = 28 }}, {{ hold = "3s" }}
            ]
            {groups}"""
        status, report = self.report(
            self.write("plan.toml", plan), "--html", self.folder / "r.html"
        )
        self.assertEqual((status, report["connected"]), (0, 28), report["errors_by_reason"])
        self.assertGreater(report["joins"], 28)
        for figure in ("resumes", "casts", "cheats_sent", "udp_share"):
            self.assertGreater(report[figure], 0, figure)
        self.assertGreater(report["tick_time_ms"]["p50"], 0)
        for words in ("room=room-2.2 ", "from=127.0.0.2:", "from=127.0.0.3:"):
            self.assertIn(words, server.output())
        self.assertEqual((self.folder / "r.html").read_text().count("<svg"), 9)

    def test_a_run_whose_casts_never_start_is_invalid(self):
        server = self.serve()
        server.create("main")
        server.call("POST", "/v1/rooms/main/pause")
        flags = "--clients", "4", "--mix", "roam=100", "--duration", "3s", "--max-send-delay", "1h"
        bots = run(SIM, "--connect", server.address, *flags, "--require", "cast_p99=1h")
        self.assertEqual(bots.returncode, 3, bots.stdout)
        self.assertIn("casts started, so it measured no play", bots.stdout)

    def test_two_testers_share_two_servers_and_merge(self):
        servers = [self.serve(env=KEYS), self.serve(env=KEYS)]
        lines = [f"{servers[n // 4].address},{token(sub=f'p{n}')}\r\n" for n in range(8)]
        flags = [
            "--clients",
            "8",
            "--duration",
            "2s",
            "--tokens",
            self.write("seats.csv", "".join(lines)),
        ]
        flags += [*LENIENT, "--run-id", "nightly", "--start-at", str(int(time.time()) + 2)]
        files = [self.folder / "1.json", self.folder / "2.json"]
        testers = [
            Process(self, [SIM, *flags, "--shard", f"{k + 1}/2", "--json", files[k]])
            for k in (0, 1)
        ]
        self.assertEqual([tester.wait() for tester in testers], [0, 0], testers[0].output())
        joined = [
            sorted(re.findall(r"joined \S+ player=(\S+)", server.output())) for server in servers
        ]
        self.assertEqual(joined, [["p0", "p1", "p2", "p3"], ["p4", "p5", "p6", "p7"]])

        merged = run(SIM, "merge", *files, "--json", "-")
        whole, parts = json.loads(merged.stdout), [json.loads(file.read_text()) for file in files]
        self.assertEqual((merged.returncode, whole["clients"], whole["connected"]), (0, 8, 8))
        self.assertEqual(whole["casts"], sum(part["casts"] for part in parts))
        self.assertEqual(
            whole["input_latency_ms"]["max"], max(part["input_latency_ms"]["max"] for part in parts)
        )
        alone = run(SIM, "merge", files[1])
        self.assertEqual(alone.returncode, 3)
        self.assertIn("shard 1 of 2 is missing", alone.stdout)

    def pause(self, process):
        process.process.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        process.process.send_signal(signal.SIGCONT)

    def test_a_stalled_server_cannot_hide_and_ctrl_c_still_reports(self):
        server = self.serve()
        sim = self.start(server, *LENIENT, "--require", "input_p99=1s")
        self.pause(server)
        self.assertEqual(sim.stop(signal.SIGINT), 1, sim.output())
        self.assertIn("Failed: input_p99 is", sim.output())
        self.assertTrue(json.loads(self.file.read_text())["interrupted"])

    def test_a_stalled_tester_is_invalid_and_never_passes(self):
        sim = self.start(self.serve())
        self.pause(sim)
        seen = sim.output().count("\n")
        eventually(lambda: sim.output().count("\n") > seen + 2)
        self.assertEqual(sim.stop(signal.SIGINT), 3, sim.output())
        self.assertFalse(json.loads(self.file.read_text())["passed"])

    def test_a_run_that_never_began_does_not_pass(self):
        report = self.folder / "report.json"
        sim = Process(self, [SIM, "--start-at", "2099-01-01T00:00:00Z", "--json", report])
        eventually(lambda: sim.catches(signal.SIGINT))
        self.assertEqual(sim.stop(signal.SIGINT), 3, sim.output())
        self.assertIn("before any client", json.loads(report.read_text())["invalid_because"][0])

    def test_it_names_what_it_is_short_of(self):
        short = run("sh", "-c", 'ulimit -n 64; exec "$0" --clients 100', SIM)
        self.assertEqual(short.returncode, 3)
        self.assertIn("the limit is 64 (ulimit -n)", short.stderr)
        server = self.serve()
        status, report = self.report("--connect", server.address, "--source", "192.0.2.1")
        self.assertEqual(status, 3)
        self.assertIn("--source", report["invalid_because"][0])

    def test_it_finds_the_capacity(self):
        server = self.serve("--max-room-size", "3")
        flags = ["--clients", "2", "--duration", "500ms", "--require", "join_p99=1h"]
        status, report = self.report("--connect", server.address, "--find-capacity", *flags)
        self.assertEqual((status, report["capacity"]), (0, 3))
        self.assertEqual([trial["clients"] for trial in report["trials"]], [2, 4, 3])

    def test_a_terminal_gets_a_live_view(self):
        ours, theirs = pty.openpty()
        flags = ["--connect", self.serve().address, "--duration", "2500ms", *LENIENT]
        with os.fdopen(ours, "rb", 0) as terminal, os.fdopen(theirs, "wb") as end:
            done = subprocess.run(
                [SIM, *flags], env=environment({}), stdout=subprocess.PIPE, stderr=end
            )
            shown = terminal.read(65536).decode()
        self.assertIn(b"Passed.", done.stdout)
        self.assertRegex(shown, r"(?s)server tick.*█.*\x1b\[8A")
