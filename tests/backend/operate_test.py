"""What an operator relies on: variables, probes, metrics, overload and draining."""

import re
import resource
import signal
import subprocess
import time
from pathlib import Path

from riposte.v1.session_pb2 import Cast, Input, Leave
from support import (
    ADMIN_KEY,
    DUEL,
    KEYS,
    RIPOSTE,
    SIM,
    Case,
    Player,
    Process,
    eventually,
    run,
    spawn,
    token,
)


def names_in(text):
    return set(re.findall(r"\b(?:riposte|process)_[a-z_]+", text))


class CommandLine(Case):
    def test_every_flag_has_a_variable(self):
        usage = run(RIPOSTE, "serve", "--help").stdout
        flags = re.findall(r"^  (--[a-z-]+|GAME) (.*(?:\n {6}.*)?)", usage, re.MULTILINE)
        self.assertGreater(len(flags), 30)
        self.assertEqual([flag for flag, rest in flags if "Env:" not in rest], [])

    def test_variables_set_a_server_up_and_flags_override_them(self):
        variables = {
            "RIPOSTE_GAME": DUEL,
            "RIPOSTE_PORT": "0",
            "RIPOSTE_NO_UDP": "true",
            "RIPOSTE_KEEP_RESULTS": "false",
            "RIPOSTE_THREADS": "7",
            "RIPOSTE_ADMIN_KEY_FILE": self.write("key", ADMIN_KEY),
        }
        server = self.serve(env=variables, ports=())
        self.assertRegex(server.output(), r"udp=off .* game=duel .* threads=2 .* admin_keys=1")

    def test_a_bad_variable_is_named_and_troubles_no_other_command(self):
        bad = {"RIPOSTE_PORT": "tcp://10.0.0.1:7777"}
        refused = run(RIPOSTE, "serve", env=bad)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("RIPOSTE_PORT is set", refused.stderr)
        self.assertEqual(run(RIPOSTE, "check", DUEL, env=bad).returncode, 0)

    def test_a_misspelt_variable_is_logged_without_its_value(self):
        near = {"RIPOSTE_MAX_CLEINTS": "1", "RIPOSTE_TLS_KEY": "a-secret"}
        far = {"RIPOSTE_SERVICE_HOST": "10.0.0.1", "RIPOSTE_UNITY": "ON"}
        log = self.serve(env={**near, **far, **KEYS}).output()
        self.assertCountEqual(
            re.findall(r"unknown_variable name=(\w+) nearest=(\w+)", log),
            [
                ("RIPOSTE_MAX_CLEINTS", "RIPOSTE_MAX_CLIENTS"),
                ("RIPOSTE_TLS_KEY", "RIPOSTE_TLS_KEY_FILE"),
            ],
        )
        self.assertNotIn("a-secret", log)

    def test_numbers_are_decimal(self):
        server = Process(self, [RIPOSTE, "serve", "--port", "00", "--threads", "010"])
        server.says(" threads=10 ")
        for *command, number in (
            (RIPOSTE, "serve", "--port", "0", "--max-load", "nan"),
            (RIPOSTE, "serve", "--port", "0", "--seed", "-1"),
            (RIPOSTE, "serve", "--port", "0", "--max-backlog", "0x10"),
            (SIM, "--connect", "127.0.0.1:0", "--cheaters", "-1"),
        ):
            refused = run(*command, number)
            self.assertEqual(refused.returncode, 2)
            self.assertIn(f"{command[-1]}: must be a decimal number of 0 or more", refused.stderr)

    def test_each_command_shows_examples_of_its_own(self):
        listed = run(RIPOSTE, "--help").stdout.split("Subcommands:")[1].split("Examples:")[0]
        commands = re.findall(r"^  (\w+)", listed, re.MULTILINE)
        self.assertIn("serve", commands)
        for command in commands:
            self.assertIn(f"Examples:\n  riposte {command}", run(RIPOSTE, command, "-h").stdout)
        self.assertIn("Examples:", run(SIM, "--help").stdout)

    def test_the_version_names_each_format(self):
        self.assertRegex(run(RIPOSTE, "--version").stdout, r"protocol 1, journal \d+, rules \d+")


class Monitoring(Case):
    def test_probes_need_no_key_and_open_nothing_else(self):
        server = self.serve(env=KEYS)
        self.assertEqual(server.probe("/healthz"), (200, "ok\n"))
        self.assertEqual(server.probe("/readyz?verbose"), (200, "ok\n"))
        self.assertEqual(server.probe("/metrics")[0], 200)
        for path in ("/v1/rooms", "/metrics/../v1/rooms", "/v1/rooms?/metrics"):
            self.assertEqual(server.probe(path)[0], 401)

    def test_metrics_count_what_happens_and_gain_no_series(self):
        server = self.serve(DUEL, "--journal", self.journal)
        before = server.metrics()
        ann = Player(server, name="ann", archetype="knight")
        ann.send(input=Input(sequence=1, cast=Cast(skill=0, shown={"tick": 1})))
        ann.send(input=Input(sequence=2, cast=Cast(skill=999)))
        ann.send(input=Input(sequence=3, entity=999))
        ann.until(lambda message: message.update.last_input == 3)
        self.assertEqual(Player(server, team="nobody's").ending(), "bad_hello")
        server.create(referee={})
        server.batch({"judge": {"area": {"shape": "circle", "radius": 1}}}, time_ms=1)

        eventually(lambda: server.metrics()["riposte_clients"] == 1)
        after = server.metrics()
        self.assertEqual(after.keys(), before.keys())
        for name in (
            'riposte_casts_total{verdict="started"}',
            'riposte_casts_total{verdict="unknown_skill"}',
            'riposte_violations_total{offence="authority"}',
            'riposte_drops_total{reason="bad_hello"}',
            'riposte_rulings_total{verdict="miss"}',
            "riposte_rewind_seconds_count",
            "riposte_players",
        ):
            self.assertEqual((before[name], after[name]), (0, 1), name)
        self.assertEqual(after["riposte_rooms"], 2)
        for name in (
            'riposte_bytes_total{direction="in",transport="tcp"}',
            'riposte_bytes_total{direction="out",transport="tcp"}',
            'riposte_tick_phase_seconds_sum{phase="step"}',
            "riposte_tick_seconds_sum",
            "process_open_fds",
        ):
            self.assertGreater(after[name], before[name], name)
        eventually(lambda: server.metrics()["riposte_journal_lag_seconds"] > 0)

    def test_promtool_passes_the_output_and_the_alerts(self):
        scraped = self.serve().probe("/metrics")[1]
        for command in (
            ("check", "metrics"),
            ("check", "config", "docker/monitoring/prometheus.yaml"),
            ("test", "rules", "tests/data/alerts_test.yaml"),
        ):
            done = subprocess.run(
                ["promtool", *command], input=scraped, capture_output=True, text=True
            )
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_docs_the_alerts_and_the_dashboard_name_real_metrics(self):
        scraped = self.serve().probe("/metrics")[1]
        families = set(re.findall(r"^# TYPE (\w+)", scraped, re.MULTILINE))
        self.assertEqual(names_in(Path("docs/operating.md").read_text()), families)
        for file in ("alerts.yaml", "dashboard.json"):
            used = names_in(Path("docker/monitoring", file).read_text())
            self.assertEqual(used - names_in(scraped), set())

    def test_a_hung_room_fails_the_probes_until_it_ticks_again(self):
        server = self.serve("--hang-timeout", "500ms")
        server.create()
        with server.frozen("rooms"):
            eventually(lambda: server.probe("/healthz")[0] == 503)
            self.assertRegex(server.probe("/readyz")[1], "^hung rooms: 1 ")
            self.assertEqual(server.metrics()["riposte_hung_rooms"], 1)
        eventually(lambda: server.probe("/healthz")[0] == 200)
        self.assertGreater(server.metrics()["riposte_ticks_skipped_total"], 0)

    def test_a_hung_room_counts_even_after_it_is_told_to_close(self):
        server = self.serve("--hang-timeout", "500ms")
        server.create()
        with server.frozen("rooms"):
            closing = server.connect(server.admin)
            closing.sendall(b"DELETE /v1/rooms/r HTTP/1.1\r\nHost: localhost\r\n\r\n")
            eventually(lambda: server.metrics()["riposte_rooms"] == 0)
            eventually(lambda: server.probe("/healthz")[0] == 503)
        eventually(lambda: server.probe("/healthz")[0] == 200)

    def test_players_cannot_take_the_descriptors_that_probes_need(self):
        server = self.serve("--idle-timeout", "1h")
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (80, 80))
        players = [Player(server) for _ in range(80)]
        self.assertIn("file descriptors", players[-1].farewell.detail)
        self.assertEqual(server.probe("/healthz")[0], 200)


class Overload(Case):
    def test_it_keeps_new_players_out_and_lets_present_ones_back_in(self):
        # Any tick at all is too much for it.
        server = self.serve("--max-load", "1e-12", env=KEYS)
        ann = Player(server, token=token())
        self.assertTrue(ann.welcome.entity)
        eventually(lambda: server.probe("/readyz") == (503, "overloaded (--max-load)\n"))
        self.assertEqual(server.probe("/healthz")[0], 200)

        bob = Player(server, token=token(sub="bob"))
        self.assertEqual(bob.ending(), "full")
        self.assertIn("overloaded", bob.farewell.detail)
        resumed = Player(server, ticket=ann.welcome.ticket, room="main")
        self.assertEqual(resumed.welcome.entity, ann.welcome.entity)
        self.assertEqual(Player(server, token=token()).welcome.entity, ann.welcome.entity)


class Draining(Case):
    def drain(self, server):
        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: server.probe("/readyz") == (503, "draining\n"))

    def test_a_match_plays_on_until_its_last_player_leaves(self):
        server = self.serve(DUEL, "--drain", "1h", "--journal", self.journal)
        ann = Player(server, name="ann")
        self.drain(server)
        notice = ann.until(lambda message: message.HasField("notice")).notice
        self.assertTrue(3_000_000 < notice.stops_in_ms <= 3_600_000)
        self.assertEqual(server.probe("/healthz")[0], 200)
        self.assertEqual(Player(server, name="bob").ending(), "shutdown")
        self.assertEqual(Player(server, name="bob", room="other").ending(), "shutdown")
        self.assertEqual(server.error("POST", "/v1/rooms", {}), (503, "unavailable", ""))

        ann = Player(server, ticket=ann.welcome.ticket, room="main")
        ann.until(lambda message: message.HasField("notice"))
        ann.send(input=Input(sequence=1, message=b"last words"))
        ann.until(lambda message: message.update.last_input == 1)
        ann.send(leave=Leave())
        self.assertEqual(server.wait(), 0)
        kinds = [result["kind"] for result in self.verified_results()]
        self.assertEqual(kinds.count("joined"), 1)
        self.assertEqual(kinds[-1], "closed")

    def test_the_deadline_ends_it_and_a_backends_room_waits_in_the_journal(self):
        server = self.serve(DUEL, "--drain", "300ms", "--journal", self.journal)
        server.create()
        server.batch(spawn())
        ann = Player(server, room="r")
        self.assertEqual(server.stop(), 0)
        self.assertEqual((ann.ending(), ann.farewell.resumable), ("shutdown", True))
        again = self.serve(DUEL, "--journal", self.journal)
        self.assertEqual(again.call("GET", "/v1/rooms/r")["entities"], 2)

    def test_a_backend_has_time_to_read_the_last_results(self):
        server = self.serve("--drain", "1h")
        server.create()
        ann = Player(server, room="r")
        self.drain(server)
        closed = time.monotonic()
        # That reason is the backend's own word, and does not mean that the server stops.
        server.call("DELETE", "/v1/rooms/r?reason=shutdown")
        self.assertEqual(ann.ending(), "room_closed")
        self.assertEqual(server.wait(), 0)
        self.assertGreaterEqual(time.monotonic() - closed, 5)

    def test_a_second_signal_ends_it_at_once(self):
        server = self.serve("--drain", "1h")
        server.create()
        self.drain(server)
        self.assertEqual(server.stop(), 0)

    def test_a_hung_room_cannot_keep_the_server_from_stopping(self):
        server = Process(self, [RIPOSTE, "serve", "--port", "0", "--hang-timeout", "1ms"])
        server.says(" tls=")
        with server.frozen("rooms"):
            server.process.send_signal(signal.SIGTERM)
            eventually(lambda: "stop_timed_out" in server.output())
        self.assertIn(server.wait(), (0, 1))
