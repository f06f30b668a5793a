"""The limits of what one request of a backend's can hold or ask for."""

from support import DUEL, Case, Player, spawn

CIRCLE = {"shape": "circle", "radius": 2}
BATCH = "/v1/rooms/r/batch"
RESULTS = "/v1/rooms/r/results"


def wall(name, points=1):
    return {"set_wall": {"name": name, "points": [[x, 50] for x in range(points)]}}


def judge(**more):
    return {"judge": {"area": CIRCLE, **more}}


class Requests(Case):
    def setUp(self):
        super().setUp()
        self.server = self.serve(DUEL, "--results-memory", "64MB", "--idle-timeout", "1h")

    def assert_error(self, error, code, words):
        self.assertEqual(error["code"], code, error)
        self.assertRegex(error["message"], words)

    def assert_refused(self, request, code, words):
        self.assert_error(self.server.request(*request)[1]["error"], code, words)

    def assert_only_last_fails(self, items, code, words, **options):
        *taken, last = self.server.batch(*items, **options)["items"]
        self.assertEqual([answer for answer in taken if not answer["ok"]], [])
        self.assertFalse(last["ok"], words)
        self.assert_error(last["error"], code, words)


class Games(Requests):
    def setUp(self):
        super().setUp()
        self.server.create()

    def test_a_body(self):
        self.server.call("POST", BATCH, "{}".ljust(16 << 20))
        self.assert_refused(("POST", BATCH, "{}".ljust((16 << 20) + 1)), "too_large", "16 MiB")

    def test_items_in_a_batch(self):
        self.assertEqual(len(self.server.batch(*[{}] * 100_000)["items"]), 100_000)
        past = {"items": [{}] * 100_001}
        self.assert_refused(("POST", BATCH, past), "too_large", "items.* 100,000")
        # It is refused before the rest is read.
        unfinished = '{"items": [' + "{}," * 100_001 + "!"
        self.assert_refused(("POST", BATCH, unfinished), "too_large", "items.* 100,000")
        twice = '{"items": [{}], "items": [{}]}'
        self.assert_refused(("POST", BATCH, twice), "invalid", "items.* twice")

    def test_values_in_an_item(self):
        route = {"entity": 1, "route": {"waypoints": [[0, 0]] * 30_000}}
        self.assertEqual(len(self.server.batch(route, route)["items"]), 2)
        route["route"]["waypoints"] *= 2
        self.assert_refused(("POST", BATCH, {"items": [route]}), "too_large", "100000 values")

    def test_a_mistake_in_json_has_its_line(self):
        for rest, words in (
            ('\n    "damage": {}}]}', "a comma is missing after line 4, column 15"),
            ("}\n    {}]}", "a comma is missing after line 4, column 16"),
            (",\n    oops}]}", "not valid JSON at line 5, column 5"),
        ):
            body = '{\n  "items": [\n    {\n    "entity": 1' + rest
            self.assert_refused(("POST", BATCH, body), "invalid", words)

    def test_only_the_first_few_mistakes_get_a_hint(self):
        answers = self.server.batch(*[spawn("knigt")] * 9)["items"]
        hinted = ['did you mean "knight"' in answer["error"]["message"] for answer in answers]
        self.assertEqual(hinted, [True] * 8 + [False])
        self.assert_error(answers[-1]["error"], "invalid", 'unknown archetype "knigt"')

    def test_attributes(self):
        self.server.batch(spawn())
        for name, most in (("detection", 1e12), ("max_health", 1e15), ("speed", 1000)):
            values = most, most * 1.001
            items = [
                {"entity": 1, "set_attribute": {"attribute": name, "value": v}} for v in values
            ]
            self.assert_only_last_fails(items, "invalid", "value: must be from")
            items = [spawn(attributes={name: value}) for value in values]
            self.assert_only_last_fails(items, "invalid", "attributes: must be from")

    def test_waypoints(self):
        self.server.batch(spawn())
        items = [{"entity": 1, "route": {"waypoints": [[0, 0]] * count}} for count in (256, 257)]
        self.assert_only_last_fails(items, "bad_value", "route.* 256 waypoints")

    def test_a_key_and_a_reason(self):
        self.server.batch(key="x" * 256)
        self.assert_refused(("POST", BATCH, {"key": "x" * 257}), "invalid", "key.* 256 bytes")

        ann, _bob = (Player(self.server, room="r", name=name) for name in ("ann", "bob"))
        kicks = [
            {"player": name, "kick": {"reason": "x" * size}}
            for name, size in (("ann", 256), ("bob", 257))
        ]
        self.assert_only_last_fails(kicks, "invalid", "reason.* 256 bytes")
        self.assertEqual((ann.ending(), ann.farewell.detail), ("kicked", "x" * 256))

        past = ("DELETE", "/v1/rooms/r", {"reason": "x" * 257})
        self.assert_refused(past, "invalid", "reason.* 256 bytes")
        self.server.call("DELETE", "/v1/rooms/r", {"reason": "x" * 256})

    def test_a_message_to_a_player(self):
        items = [{"message": {"everyone": True, "text": "x" * size}} for size in (32_768, 32_769)]
        self.assert_only_last_fails(items, "too_large", "text.* 32 KiB")

    def test_properties(self):
        def setting(name, size):
            return {"entity": 1, "set_property": {"name": str(name), "value": "x" * size}}

        self.server.batch(spawn())
        self.assert_only_last_fails([setting(0, 1024), setting(0, 1025)], "too_large", "1 KiB")
        names = [setting("x" * size, 1) for size in (64, 65)]
        self.assert_only_last_fails(names, "invalid", "name.* 64 bytes")
        self.assert_only_last_fails([setting(n, 1) for n in range(64)], "limit", "64 properties")

    def test_named_walls(self):
        self.assert_only_last_fails([wall("0", 256), wall("0", 257)], "invalid", "points.* 256")
        self.assert_only_last_fails([wall("w" * 128), wall("w" * 129)], "invalid", "name.* 128")
        self.server.batch({"remove_wall": {"name": "w" * 128}})
        walls = [wall(str(number)) for number in range(1025)]
        self.assert_only_last_fails(walls, "world_full", "set_wall.* 1,024 walls")

    def test_entities_in_an_inspection(self):
        for count, more in ((1000, False), (1, True)):
            self.server.batch(*[spawn()] * count)
            contents = self.server.call("GET", "/v1/rooms/r")["contents"]
            self.assertEqual((len(contents["entities"]), contents["more"]), (1000, more))
        self.assert_refused(("GET", "/v1/rooms/r?limit=1001"), "invalid", "limit.* 1,000")

    def test_bytes_in_an_inspection(self):
        self.server.batch(*[spawn()] * 130)
        values = [{"name": str(name), "value": "x" * 1024} for name in range(64)]
        self.server.batch(
            *({"entity": n, "set_property": v} for n in range(1, 131) for v in values)
        )
        first = self.server.call("GET", "/v1/rooms/r")["contents"]
        self.assertEqual((len(first["entities"]), first["more"]), (127, True))
        rest = self.server.call("GET", "/v1/rooms/r?after=127")["contents"]
        self.assertEqual((len(rest["entities"]), rest["more"]), (3, False))

    def test_the_results_in_a_page_and_the_wait_for_them(self):
        self.server.batch(*[spawn(at=[x, 0, 50]) for x in range(10_000)])
        page = self.server.call("GET", RESULTS + "?limit=10000&wait=60s")
        self.assertEqual((len(page["results"]), page["more"]), (10_000, True))
        rest = self.server.call("GET", f"{RESULTS}?after={page['cursor']}")
        self.assertEqual([result["sequence"] for result in rest["results"]], [10_001])
        self.assert_refused(("GET", RESULTS + "?limit=10001"), "invalid", "limit.* 10,000")
        self.assert_refused(("GET", RESULTS + "?wait=60001ms"), "invalid", "wait.* 60s")

    def test_paging_through_one_large_tick(self):
        # Refused commands have no number.
        self.server.batch(*[spawn(at=[9, 0, 50]), {"entity": 10**9, "despawn": {}}] * 12_000)
        self.server.batch({"entity": 1, "revive": {}}, {"entity": 12_000, "despawn": {}})
        results = self.server.results(query="limit=700")
        self.assertEqual([result["sequence"] for result in results], list(range(1, 12_003)))
        self.assertEqual(self.server.results(query="kinds=despawned"), results[-1:])


class Referees(Requests):
    def setUp(self):
        super().setUp()
        self.server.create(referee={"history": "60s"})
        self.server.batch({"entity": 1, "place": {"at": [0, 0, 0]}}, time_ms=0)

    def test_history(self):
        past = {"id": "q", "referee": {"history": "60001ms"}}
        self.assert_refused(("POST", "/v1/rooms", past), "invalid", "history.* 60s")

    def test_the_move_interval(self):
        self.server.create("at", referee={"move_interval": "60s"})
        past = {"id": "q", "referee": {"move_interval": "60001ms"}}
        self.assert_refused(("POST", "/v1/rooms", past), "invalid", "move_interval.* 60s")

    def test_the_tolerance(self):
        items = [judge(tolerance=metres) for metres in (10_000, 10_000.001)]
        self.assert_only_last_fails(items, "invalid", "tolerance.* 10 km")

    def test_changes_of_a_body(self):
        items = [{"entity": 2, "place": {"at": [n, 0, 0], "time_ms": n}} for n in range(16_385)]
        self.assert_only_last_fails(items, "invalid", "16,384 times", time_ms=20_000)

    def test_targets_in_a_question(self):
        items = [judge(targets=list(range(count))) for count in (4096, 4097)]
        self.assert_only_last_fails(items, "invalid", "targets.* 4,096")

    def test_targets_in_a_batch(self):
        questions = [judge(targets=list(range(4000)))] * 126
        self.assert_only_last_fails(questions, "limit", "500000 targets .--max-batch-targets")
        self.assertTrue(self.server.batch(judge())["items"][0]["ok"])

    def test_bodies_that_a_batch_tries_in_vain(self):
        self.server.batch(*({"entity": n, "place": {"at": [0, 50, 0]}} for n in range(1, 10_001)))
        low = {"judge": {"area": {**CIRCLE, "height": [0, 1]}}}
        answers = self.server.batch(*[low] * 401)["items"]
        self.assertTrue(all(answer["ok"] for answer in answers[:390]))
        self.assert_error(
            answers[-1]["error"], "limit", r"tried 4\d{6} bodies .--max-batch-targets"
        )
        self.assertTrue(self.server.batch(low)["items"][0]["ok"])

    def test_a_label(self):
        items = [judge(label="x" * size) for size in (256, 257)]
        self.assert_only_last_fails(items, "invalid", "label.* 256 bytes")

    def test_running_cooldowns(self):
        checks = [{"cooldown": "1s", "cooldown_key": key} for key in range(1025)]
        items = [{"entity": 1, **judge(checks=one)} for one in checks]
        self.assert_only_last_fails(items, "invalid", "cooldown.* 1,024 running")
