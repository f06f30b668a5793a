using System.Security.Cryptography.X509Certificates;
using System.Text.Json.Nodes;
using Riposte.Client;
using Riposte.Samples;

namespace Riposte.Tests;

static class ServerTests
{
    const string Duel = "tests/data/duel.toml";
    static readonly Transport[] Transports = [Transport.Tcp, Transport.WebSocket, Transport.Udp];
    static readonly bool OnMono = Type.GetType("Mono.Runtime") != null;
    static readonly ConnectOptions Udp = new() { Transport = Transport.Udp };

    public static void TheSampleLandsAHit()
    {
        using var server = new Server();
        server.Call("rooms", """{"id": "main"}""");
        server.Call("rooms/main/batch", """{"items": [{"spawn": {"archetype": "knight", "team": "blue", "at": [0, 0, 0]}}]}""");
        string? printed = null;
        using var sample = new FirstHit(server.Address(Transport.Udp), text => printed = text);
        Expect.Eventually(sample.Update, () => printed != null);
        Expect.Equal(printed, "hit for 10 damage");
    }

    public static void ItCommandsItsSummonAndGetsTheKill()
    {
        using var server = new Server("tests/data/kennel.toml");
        using var player = new Player(server.Address(Transport.Udp), Udp, archetype: "keeper");
        var session = player.Session;
        session.Send(new V1.Input { Cast = new() { Skill = session.Skill("call_wolf") } });
        player.Until(() => session.Kit.Summons.Count == 1);
        var before = session.Predicted;
        session.Stride(new V1.Input { Entity = session.Kit.Summons[0].Entity, AttackMove = new() { Z = 18_000 } });
        player.Until(() => player.Events.Any(one => one.Died != null));
        Expect.Equal(player.Events.First(one => one.Died != null).Died.Killer, session.Id);
        Expect.Equal(session.Predicted, before);
    }

    public static void ItsPredictionEndsWhereTheServerDoesOnEveryTransport()
    {
        foreach (var transport in Transports)
        {
            using var server = new Server("tests/data/courtyard.toml");
            var player = new Player(server.Address(transport), new() { Transport = transport });
            var session = player.Session;
            player.Until(() => session.IsOnLane == (transport == Transport.Udp));
            var start = session.Predicted;
            // One stride at a time, so that the outcome does not hang on how fast this machine is.
            for (int tick = 1; tick <= 20; ++tick)
            {
                session.Play(TimeSpan.FromTicks((TimeSpan.TicksPerSecond / 30) + 10), () => new V1.Input { Walk = 1234, Face = tick });
                var predicted = session.Predicted;
                player.Until(() => session.Find(session.Id)?.Pose.Yaw == tick);
                Expect.Equal(session.Find(session.Id)?.Pose, predicted);
            }
            Expect.Equal(session.Predicted.Z > start.Z, true);
            player.Dispose();
            Expect.Eventually(() => { }, () => server.Logs(" left "));
        }
    }

    public static void EveryCastIsAnsweredOnceAndInOrderOnALaneThatIsSpoiledAndThenBlocked()
    {
        using var server = new Server(Duel);
        using var player = new Player(server.Address(Transport.Udp), Udp, 0.05);
        var session = player.Session;
        player.Until(() => session.IsOnLane);
        var sent = new List<ulong>();
        session.OnTick = () => sent.Add(session.Send(new V1.Input { Cast = new() { Skill = session.Skill("bless") } }));
        player.Until(() => sent.Count >= 90);
        player.Link.BlocksDatagrams = true;
        player.Until(() => !session.IsOnLane && sent.Count >= 110);
        session.OnTick = null;
        IEnumerable<ulong> Answered() => player.Events.Select(one => one.CastStarted?.Cast ?? one.CastRefused?.Cast).OfType<V1.CastId>().Select(cast => cast.Sequence);
        player.Until(() => Answered().Contains(sent[^1]));
        Expect.Equal(string.Join(' ', Answered()), string.Join(' ', sent));
    }

    public static void ItResumesAndHearsOnceOfWhatItMissed()
    {
        using var server = new Server(Duel, "--idle-timeout", "2s");
        using var player = new Player(server.Address(Transport.Udp), Udp);
        var story = new List<string>();
        var session = player.Session;
        ulong id = session.Id;
        session.OnDrop = why => story.Add(why.Reason);
        session.OnResume = lost => story.Add($"resumed, {lost}");
        server.Call("rooms/main/batch", """{"items": [{"player": "ann", "damage": {"amount": 1}}]}""");
        player.Until(() => player.Events.Count == 1);
        player.Link.Deaf = true;
        server.Call("rooms/main/batch", """{"items": [{"player": "ann", "damage": {"amount": 2}}]}""");
        player.Until(() => story.Count >= 2 && session.IsOnLane);
        Expect.Equal(string.Join("; ", story.Take(2)), "lost; resumed, False");
        Expect.Equal(string.Join(' ', player.Events.Select(one => one.Hit.Damage)), "1 2");
        Expect.Equal(session.Id, id);
        server.Call("rooms/main/batch", """{"items": [{"player": "ann", "kick": {}}]}""");
        player.Until(() => session.Ending != null);
        Expect.Equal(session.Ending?.Reason, "kicked");
    }

    public static void ItHoldsTheServerToItsCertificate()
    {
        string file = Path.GetTempFileName(), key = Path.GetTempFileName();
        Server.Start("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-out", file, "-keyout", key).WaitForExit();
        using var certificate = new X509Certificate2(file);
        using var server = new Server(Duel, "--tls-cert", file, "--tls-key", key);
        File.Delete(file);
        File.Delete(key);
        foreach (var transport in Transports)
        {
            using var wary = new Player(server.Address(transport), new() { Transport = transport, Tls = true });
            Expect.Equal(wary.Session.Ending?.Reason, "unreachable");
            var pinned = new ConnectOptions { Transport = transport, Tls = true, CheckCertificate = (_, shown, _, _) => certificate.GetCertHashString() == shown?.GetCertHashString() };
            using var trusting = new Player(server.Address(transport), pinned);
            // Mono's WebSocket never asks, so there a pin must refuse every server.
            Expect.Equal(trusting.Session.Joined, !OnMono || transport != Transport.WebSocket);
            using var refusing = new Player(server.Address(transport), new() { Transport = transport, Tls = true, CheckCertificate = (_, _, _, _) => false });
            Expect.Equal(refusing.Session.Ending?.Reason, "unreachable");
        }
    }

    public static void ItFollowsAHandOffToAnotherServerOnEveryTransport()
    {
        foreach (var transport in Transports)
        {
            string folder = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
            using (Server source = new(Duel, "--journal", folder + "/1"), destination = new(Duel, "--journal", folder + "/2"))
            {
                destination.Call("rooms", """{"id": "far"}""");
                using var player = new Player(source.Address(transport) + (transport == Transport.WebSocket ? "/zones/1" : ""), new() { Transport = transport });
                var (session, story) = (player.Session, new List<string>());
                (session.OnDrop, session.OnResume) = (why => story.Add(why.Reason), lost => story.Add($"{session.Room}, {lost}"));
                JsonNode Do(Server server, string room, string item) => JsonNode.Parse(server.Call($"rooms/{room}/batch", $$"""{"items": [{{item}}]}"""))!["items"]![0]!;

                Do(source, "main", """{"player": "ann", "damage": {"amount": 30}}""");
                var parcel = Do(source, "main", """{"player": "ann", "hand_off": {"to": "far"}}""")["parcel"]!;
                player.Until(() => !session.Joined);
                Do(destination, "far", $$"""{"import_parcel": {"data": "{{parcel["data"]}}", "stage": true} }""");
                string server = $$"""{"address": "{{destination.Address(Transport.Tcp)}}", "web_address": "{{destination.Address(Transport.WebSocket)}}"}""";
                Do(source, "main", $$"""{"settle_hand_off": {"character": "{{parcel["character"]}}", "generation": 1, "verdict": "accepted", "server": {{server}} } }""");
                player.Until(() => session.Joined || session.Ending != null);
                Expect.Equal(string.Join("; ", story), "moved; far, False");
                Expect.Equal(session.Find(session.Id)?.Condition.Health, 70);
                Do(destination, "far", """{"player": "ann", "damage": {"amount": 5}}""");
                player.Until(() => player.Events.Count(one => one.Hit != null) == 2);
            }
            Directory.Delete(folder, true);
        }
    }

    public static void ItPassesOnTheNoticeOfAServerThatDrains()
    {
        using var server = new Server(Duel, "--drain", "1h");
        using var player = new Player(server.Address(Transport.Tcp), new());
        TimeSpan? stopsIn = null;
        player.Session.OnNotice = time => stopsIn = time;
        server.Drain();
        player.Until(() => stopsIn != null);
        Expect.Equal(stopsIn?.TotalMinutes is > 50 and <= 60, true);
    }

    public static void ItEndsAtAMessageOfOver64MiB()
    {
        const string TooLong = "a message is longer than the limit of 64 MiB; is this a Riposte server's game port?";
        foreach (int extra in new[] { 0, 1 })
        {
            var session = new Session(new Join());
            session.Open(_ => { }, null);
            session.Receive([(byte)(0x80 + extra), 0x80, 0x80, 0x20]);
            Expect.Equal(session.Ending?.Detail, extra == 0 ? null : TooLong);
        }
    }

    public static void ItSaysWhyItCouldNotJoin()
    {
        using var server = new Server("examples/raid/game.toml");
        foreach (var (address, reason) in new[] { (server.Address(Transport.Tcp), "bad_hello"), ("ws://127.0.0.1:1", "unreachable"), ("", "unreachable") })
        {
            using var player = new Player(address, new());
            Expect.Equal(player.Session.Ending?.Reason, reason);
        }
    }
}
