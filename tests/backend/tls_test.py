"""TLS on every port, against Python's own."""

import signal
import ssl

from support import DUEL, SIM, Case, Player, run, spawn


class Tls(Case):
    def certify(self, name, address="127.0.0.1"):
        certificate, key = self.folder / f"{name}.crt", self.folder / f"{name}.key"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=IP:{address}"]
        made = run(*request.split(), *names, "-out", certificate, "-keyout", key)
        self.assertEqual(made.returncode, 0, made.stderr)
        return certificate, key

    def serve_tls(self, address="127.0.0.1", *flags):
        self.certificate, self.key = self.certify("first", address)
        server = self.serve(DUEL, "--tls-cert", self.certificate, "--tls-key", self.key, *flags)
        server.tls = ssl.create_default_context(cafile=self.certificate)
        return server

    def test_every_port_speaks_it(self):
        server = self.serve_tls("127.0.0.1", "--client-budget", "10MB")
        server.create()
        self.assertEqual(len(server.batch(*[spawn()] * 3000)["items"]), 3000)
        self.assertEqual(len(server.results(query="kinds=spawned&limit=10000")), 3000)
        player = Player(server, room="r")
        self.assertEqual(len(player.until(bool).update.snapshot.entered), 3001)
        server.call("DELETE", "/v1/rooms/r")
        self.assertEqual(player.ending(), "room_closed")
        for address, transport in ((server.web, "ws"), (server.address, "udp")):
            flags = ["--transport", transport, "--tls-ca", self.certificate, "--duration", "500ms"]
            bots = run(SIM, "--connect", address, "--clients", "2", *flags)
            self.assertIn("2 of 2 connected", bots.stdout)

    def test_a_plain_client_is_told(self):
        server = self.serve_tls()
        server.tls = None
        self.assertIn("speaks TLS", Player(server).farewell.detail)
        self.assertIn("use https", server.request("GET", "/v1/rooms")[1]["error"]["message"])

    def test_our_client_holds_the_certificate_to_the_address(self):
        def bots(server, *flags):
            brief = ["--clients", "2", "--duration", "500ms"]
            return run(SIM, "--connect", server.address, *brief, *flags).stdout

        server = self.serve_tls()
        self.assertIn("2 of 2 connected", bots(server, "--tls-ca", self.certificate))
        self.assertIn("self-signed", bots(server, "--tls"))
        self.assertIn("mismatch", bots(self.serve_tls("127.0.0.9"), "--tls-ca", self.certificate))
        self.assertIn("does that port speak it", bots(self.serve(), "--tls"))

    def test_a_signal_renews_the_certificate_and_drops_nobody(self):
        server = self.serve_tls()
        player = Player(server)
        certificate, key = self.certify("second")
        self.certificate.write_bytes(certificate.read_bytes())
        server.process.send_signal(signal.SIGHUP)
        server.says("credentials_not_reloaded")
        server.call("GET", "/v1/rooms")

        self.key.write_bytes(key.read_bytes())
        server.process.send_signal(signal.SIGHUP)
        server.says(" credentials_reloaded")
        server.tls = ssl.create_default_context(cafile=certificate)
        self.assertTrue(Player(server).welcome.entity)
        tick = server.call("GET", "/v1/rooms/main")["tick"]
        player.until(lambda message: message.update.tick > tick)
