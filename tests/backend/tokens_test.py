"""Who gets in, with tokens that another library signs."""

import hashlib
import hmac
import json
import signal
import time
from pathlib import Path

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.utils import base64url_encode
from riposte.v1.control_pb2 import CloseRoom, Request
from riposte.v1.session_pb2 import Input
from support import (
    ADMIN_KEY,
    DUEL,
    KEYS,
    RIPOSTE,
    SIM,
    TOKEN_KEY,
    Case,
    Player,
    framed,
    run,
    spawn,
    token,
)


def key_pair(curve=ec.SECP256R1):
    key, pem = ec.generate_private_key(curve()), serialization.Encoding.PEM
    return (
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
        key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo),
    )


def signed(header, payload, secret):
    text = b".".join(base64url_encode(json.dumps(part).encode()) for part in (header, payload))
    return (text + b"." + base64url_encode(hmac.digest(secret, text, hashlib.sha256))).decode()


class Tokens(Case):
    def test_a_token_says_who_plays_as_what(self):
        server = self.serve(DUEL, env=KEYS)
        claims = {"name": "Ann 騎士", "team": "blue", "archetype": "ogre", "aud": ["x", "riposte"]}
        given = token(sub=42, room="cup", attributes={"max_health": 777}, **claims)
        player = Player(server, token=given, name="liar", team="red", archetype="knight")
        self.assertEqual(player.welcome.room, "cup")
        [entity] = server.call("GET", "/v1/rooms/cup")["contents"]["entities"]
        self.assertEqual(
            [entity[key] for key in ("player", "team", "archetype", "health")],
            ["42", "blue", "ogre", 777],
        )
        self.assertEqual(player.until(bool).update.snapshot.entered[0].name, "Ann 騎士")

    def test_refuses_each_kind_of_bad_token(self):
        private, public = key_pair()
        server = self.serve(DUEL, "--token-key", self.write("public.pem", public), env=KEYS)
        good = {"sub": "ann", "room": "main", "exp": time.time() + 3600}
        head, _, signature = token().split(".")
        for given, cause in [
            ("", "no token"),
            (token(exp=int(time.time()) - 1), "expired"),
            (token(exp=None), 'no "exp"'),
            (token(exp=int(time.time()) * 1000), "not in seconds"),
            (token(nbf=int(time.time()) + 3000), "not valid for another"),
            (token(None, "none"), "not signed with HS256 or ES256"),
            (token().rpartition(".")[0] + ".", "not signed by any"),
            (token("another key that is just as long as the right one"), "not signed by any"),
            (token(TOKEN_KEY + "\n"), "line break"),
            (token(key_pair()[0], "ES256"), "not signed by any"),
            (signed({"alg": "HS256"}, good, public), "not signed by any"),
            (signed({"alg": "HS256"}, good, public.strip()), "not signed by any"),
            (f"{head}.{token(sub='bob').split('.')[1]}.{signature}", "not signed by any"),
            (signed({"alg": "HS256", "crit": ["x"]}, good, TOKEN_KEY.encode()), "crit"),
            (signed({"alg": "HS256"}, [1], TOKEN_KEY.encode()), "not a JSON object"),
            (token(room="other"), 'is for the room "other"'),
            (token(room=None), 'no "room"'),
            (token(sub=None), 'no "sub"'),
            (token(aud="shop"), '"aud"'),
            (token(attributes={"speed": "fast"}), '"attributes"'),
            ("nonsense", "three parts"),
            ("é.é.é", "header"),
            ("W" * 3000 + "..", "header"),
        ]:
            with self.subTest(cause):
                player = Player(server, token=given, room="main")
                self.assertEqual(player.ending(), "unauthorized")
                self.assertIn(cause, player.farewell.detail)
        self.assertEqual(server.call("GET", "/v1/rooms"), {"rooms": []})
        self.assertTrue(Player(server, token=token(private, "ES256")).welcome.entity)
        for attributes in ({"sped": 1}, {"health": 1}):
            player = Player(server, token=token(sub="bob", attributes=attributes))
            self.assertEqual(player.ending(), "bad_hello")

    def test_a_long_name_is_cut_between_characters(self):
        server = self.serve(DUEL, env=KEYS)
        self.assertTrue(Player(server, token=token(name="騎" * 30)).welcome.entity)
        self.assertEqual(server.result("joined", "main")["name"], "騎" * 21)

    def test_a_token_from_the_second_of_a_kick_gets_in_but_not_the_kicked_one(self):
        server = self.serve(DUEL, env=KEYS)
        server.create("main")
        kicked = token(iat=int(time.time()) - 5)
        Player(server, token=kicked)
        server.do({"player": "ann", "kick": {}}, room="main")
        self.assertEqual(Player(server, token=kicked).ending(), "unauthorized")
        self.assertTrue(Player(server, token=token(iat=int(time.time()))).welcome.entity)

    def test_an_open_server_does_not_pretend_to_check_a_token(self):
        self.assertEqual(Player(self.serve(), token=token()).ending(), "unauthorized")

    def test_a_player_cannot_act_as_the_backend_or_for_another(self):
        server = self.serve(DUEL, env=KEYS)
        server.create("main")
        [dummy] = server.batch(spawn(at=[1, 0, 1]), room="main")["items"]
        player = Player(server, token=token())
        player.send(input=Input(sequence=1, entity=dummy["entity"], face=9000))
        [event] = player.until(lambda message: message.update.events).update.events
        self.assertEqual(event.input_refused.reason, 1)

        player.socket.sendall(framed(Request(room="main", close_room=CloseRoom())))
        self.assertEqual(player.ending(), "malformed")
        for secret in (token(), TOKEN_KEY, ""):
            refusal = server.error(
                "DELETE", "/v1/rooms/main", {}, {"Authorization": "Bearer " + secret}
            )
            self.assertEqual(refusal, (401, "unauthorized", "Authorization"))
        room = server.call("GET", "/v1/rooms/main")
        self.assertEqual((room["state"], room["contents"]["entities"][0]["yaw"]), ("running", 0))

    def test_keys_rotate_on_a_signal(self):
        old, new = "o" * 32, "n" * 32
        files = [
            self.write("first", old),
            self.write("second", b"\xef\xbb\xbf" + b"s" * 32 + b"\r\n"),
        ]
        server = self.serve("--token-key", files[0], "--token-key", files[1], DUEL)
        self.assertTrue(Player(server, token=token("s" * 32, sub="bob")).welcome.entity)
        ticket = Player(server, token=token(old)).welcome.ticket

        self.write("first", "short")
        server.process.send_signal(signal.SIGHUP)
        server.says("credentials_not_reloaded")
        self.assertTrue(Player(server, token=token(old, sub="cat")).welcome.entity)
        self.write("first", new)
        server.process.send_signal(signal.SIGHUP)
        server.says(" credentials_reloaded")
        self.assertEqual(Player(server, token=token(old, sub="dan")).ending(), "unauthorized")
        self.assertTrue(Player(server, token=token(new, sub="dan")).welcome.entity)
        self.assertTrue(Player(server, ticket=ticket).welcome.entity)

    def test_our_programs_mint_tokens_that_others_accept(self):
        private, public = key_pair()
        signing = ["--token-key", self.write("private.pem", private)]
        minted = run(RIPOSTE, "token", "--player", "ann", "--attribute", "speed=7.5", *signing)
        claims = jwt.decode(minted.stdout.strip(), public, ["ES256"])
        self.assertEqual((claims["sub"], claims["attributes"]), ("ann", {"speed": 7.5}))
        minted = run(RIPOSTE, "token", "--player", "ann", "--room", "cup", env=KEYS)
        self.assertEqual(jwt.decode(minted.stdout.strip(), TOKEN_KEY, ["HS256"])["room"], "cup")

        server = self.serve("--token-key", self.write("public.pem", public))
        sim = [SIM, "--connect", server.address, "--clients", "2", "--duration", "500ms"]
        self.assertIn("2 of 2 connected", run(*sim, *signing).stdout)
        self.assertIn("unauthorized: it sent no token", run(*sim).stdout)

    def test_no_secret_reaches_the_log_or_the_journal(self):
        server = self.serve("--journal", self.journal, "--log-level", "debug", env=KEYS)
        good, stale = token(), token(exp=1)
        ticket = Player(server, token=good).welcome.ticket
        Player(server, ticket=ticket)
        Player(server, token=stale)
        server.request("GET", "/v1/rooms", None, {"Authorization": f"Bearer {ADMIN_KEY}x"})
        self.assertEqual(server.stop(), 0)
        [segment] = Path(self.journal).glob("*/*.journal")
        self.assertEqual(run("zstd", "-d", segment, "-o", self.folder / "plain").returncode, 0)
        written = (self.folder / "plain").read_bytes() + server.file.read_bytes()
        self.assertIn(hashlib.sha256(ticket).digest(), written)
        for secret in [*KEYS.values(), good.split(".")[2], stale.split(".")[2]]:
            self.assertNotIn(secret.encode(), written)
        self.assertNotIn(ticket, written)

    def test_names_what_is_wrong_with_a_key(self):
        private, public = key_pair()
        for flag, content, cause in [
            ("--token-key", "s" * 31, "shorter than 32 bytes"),
            ("--token-key", "\n", "is empty"),
            ("--token-key", "s" * 40 + "\n" + "t" * 40, "several lines"),
            ("--token-key", ("s" * 40).encode("utf-16"), "UTF-16"),
            ("--token-key", key_pair(ec.SECP384R1)[1], "P-256"),
            ("--token-key", b"".join(public.splitlines()[1:-1]), "another form than PEM"),
            ("--token-key", public + key_pair()[1], "several keys"),
            ("--admin-key", "short", "at least 16"),
            ("--tls-cert", private, "certificates in PEM"),
        ]:
            result = run(RIPOSTE, "serve", "--port", "0", flag, self.write("key", content))
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)
        mistaken = run(RIPOSTE, "serve", "--port", "0", "--token-key", TOKEN_KEY)
        self.assertIn("takes a file", mistaken.stderr)
        self.assertNotIn(TOKEN_KEY, mistaken.stderr)

    def test_a_variable_can_list_files_and_a_flag_overrides_it(self):
        old, new, other = (self.write(name, name * 40) for name in "abc")
        env = {"RIPOSTE_TOKEN_KEY_FILE": f"{old}:{new}"}
        server = self.serve(env=env)
        minted = run(RIPOSTE, "token", "--player", "bob", env=env).stdout.strip()
        for good in (minted, token("a" * 40), token("b" * 40)):
            self.assertTrue(Player(server, token=good).first.HasField("welcome"))
        overridden = self.serve("--token-key", other, env=env)
        self.assertEqual(Player(overridden, token=minted).ending(), "unauthorized")

    def test_a_mistaken_variable_leaves_no_port_open_or_easy_to_guess(self):
        for name in KEYS:
            for variable, value, cause in (
                (name, self.write("secret", TOKEN_KEY), f"set {name}_FILE instead"),
                (name, "/a/volume/that/was/not/mounted/secret.key", f"set {name}_FILE instead"),
                (name, "", "is empty"),
                (name + "_FILE", "", f"{name}_FILE takes a file"),
            ):
                refused = run(RIPOSTE, "serve", "--port", "0", env={variable: value})
                self.assertEqual(refused.returncode, 2)
                self.assertIn(cause, refused.stderr)

    def test_an_open_port_stays_on_loopback(self):
        for flag, key in (("--bind", "RIPOSTE_TOKEN_KEY"), ("--admin-bind", "RIPOSTE_ADMIN_KEY")):
            # No machine has this address, so one that passes the check fails to bind it.
            serve = [RIPOSTE, "serve", "--port", "0", flag, "192.0.2.1"]
            others = {name: value for name, value in KEYS.items() if name != key}
            self.assertIn("or --insecure", run(*serve, env=others).stderr)
            self.assertIn("Cannot assign", run(*serve, env={key: KEYS[key]}).stderr)
            self.assertIn("Cannot assign", run(*serve, "--insecure").stderr)
