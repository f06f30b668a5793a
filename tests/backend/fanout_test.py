"""A room whose updates several threads share."""

import signal

from support import SIM, Case, Process


class Fanout(Case):
    def test_a_large_room_is_sent_from_several_threads(self):
        server = self.serve("--idle-timeout", "1h")
        flags = ["--clients", "260", "--mix", "idle=9,duel=1", "--transport", "udp"]
        flags += ["--duration", "1h", "--max-send-delay", "1h"]
        sim = Process(self, [SIM, "--connect", server.address, *flags])
        sim.says("260/260 clients")
        sim.stop(signal.SIGINT)
        self.assertIn("260 of 260 connected", sim.output())
        self.assertNotIn("protocol", sim.output())
