"""Today's tools on a release's journals."""

import http.client
import json
import re

from fixtures import NUMBER, RELEASE, ROOMS, FixtureCase, folder_of, results_of
from riposte.v1.session_pb2 import ServerMessage
from riposte.viewer.v1 import viewer_pb2
from support import RIPOSTE, Process, read_frame, run

GAME_ROOMS = [room for room in ROOMS if not room.startswith("referee")]
# Nobody fights in these.
FOUGHT = [room for room in GAME_ROOMS if not room.startswith(("vacant_slot", "extremes"))]


def strikes_of(room):
    hits = [result for result in results_of(room) if result["kind"] == "hit"]
    return [hit for hit in hits if hit["hit"]["cast"]["skill"] and not hit["hit"]["status"]]


class Review(FixtureCase):
    def succeed(self, *arguments):
        done = run(RIPOSTE, *arguments)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done

    def test_each_verifies_and_exports_the_same_results(self):
        self.assertEqual(len(ROOMS), {1: 29, 2: 21}[NUMBER])
        for room in ROOMS:
            with self.subTest(room):
                done = self.succeed("replay", folder_of(room), "--verify", "--events", "-")
                unhashed = NUMBER == 1 and room in GAME_ROOMS
                how = r" \(\1 of format 1: .* without state hashes\)" if unhashed else ""
                self.assertRegex(done.stderr, rf": ([1-9]\d*) ticks verified{how}\n")
                self.assert_same(list(map(json.loads, done.stdout.splitlines())), results_of(room))

    def test_each_is_audited_alike(self):
        for room, facts in ROOMS.items():
            with self.subTest(room):
                audit = self.succeed("audit", folder_of(room), "--json").stdout
                self.assert_same(json.loads(audit), facts["audit"])

    def test_hits_are_explained(self):
        for room in FOUGHT:
            strikes = strikes_of(room)
            for hit in (strikes[0], strikes[len(strikes) // 2], strikes[-1]):
                with self.subTest(room, result=hit["sequence"]):
                    question = ["--result", str(hit["sequence"]), "--svg", self.folder / "a.svg"]
                    account = self.succeed("explain", folder_of(room), *question).stdout
                    self.assertIn(hit["hit"]["cast"]["skill"], account.splitlines()[0])
                    checked = "events" if NUMBER == 1 else "events and state"
                    self.assertIn(f"gives the recorded {checked} exactly", account)

    def test_each_is_viewed(self):
        view = Process(self, [RIPOSTE, "view", RELEASE / "journal"])
        view.says("Ctrl-C")

        def get(route):
            connection = http.client.HTTPConnection(re.search(r"http://(\S+)/", view.output())[1])
            self.addCleanup(connection.close)
            connection.request("GET", f"/viewer/{route}")
            response = connection.getresponse()
            self.assertEqual(response.status, 200, route)
            return response

        def clip_from(query, tick):
            clip = get(f"clip?{query}&tick={tick}")
            _welcome, *updates = iter(lambda: read_frame(clip, ServerMessage), None)
            return updates

        listed = {room.instance for room in viewer_pb2.Lobby.FromString(get("lobby").read()).rooms}
        for room in GAME_ROOMS:
            with self.subTest(room):
                self.assertIn(ROOMS[room]["instance"], listed)
                query = f"room={ROOMS[room]['instance']}"
                timeline = viewer_pb2.Timeline.FromString(get(f"timeline?{query}").read())
                recorded = results_of(room)
                self.assertEqual(sum(timeline.hits), sum(r["kind"] == "hit" for r in recorded))
                updates = clip_from(query, timeline.first)
                if room.startswith("verbs"):  # A clip ends at a patch.
                    updates += clip_from(query, updates[-1].update.tick + 1)
                self.assertEqual(updates[-1].update.tick, timeline.last)
                self.assertTrue(any(one.update.snapshot.entered for one in updates))
        self.assertEqual(view.stop(), 0)
