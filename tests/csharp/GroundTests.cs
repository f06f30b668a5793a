using System.Text.Json.Nodes;
using Google.Protobuf;
using Riposte.Client;

namespace Riposte.Tests;

static class GroundTests
{
    const string Folder = "tests/data/client_vectors/ground";
    static readonly byte[] Yard = File.ReadAllBytes($"{Folder}/yard.map");
    static readonly byte[] Damaged = Yard.Select((one, i) => (byte)(i == 100 ? one ^ 1 : one)).ToArray();
    static readonly ulong YardHash = BitConverter.ToUInt64(Yard, 8);

    public static void TheWalkerFetchesItsMapAndIsPredictedExactlyAsByTheCore() => Play("walker");
    public static void SoIsTheFlier() => Play("flier");
    public static void SoIsTheLeaper() => Play("leaper");
    public static void SoIsTheClaimer() => Play("claimer");
    public static void SoIsOneWithNoMap() => Play("no_map");

    public static void AMapThatIsNotTheOneNamedEndsTheSessionWithTheCause()
    {
        foreach (var (hash, size, data, cause) in new (ulong, int, byte[], string)[]
        {
            (YardHash, Yard.Length, Damaged, "do not match its hash"),
            (1, Yard.Length, Yard, "do not match its hash"),
            (YardHash, 100, Yard, "longer than the welcome said"),
            (YardHash, 3, Yard[..3], "no map file"),
            (YardHash, int.MaxValue, Yard, "limit of 128 MiB"),
            (YardHash, Yard.Length, [], "stopped sending"),
        })
        {
            var ending = Fetching(hash, size, null, (0, data)).Ending;
            Expect.Equal((ending?.Reason, ending?.Detail.Contains(cause)), ("protocol", true), cause);
        }
    }

    public static void ItFetchesTheMapIfItsOwnCopyIsDamagedAndSkipsAPieceThatItDidNotAskFor()
    {
        Expect.Equal(Fetching(YardHash, Yard.Length, Yard).Map, Yard);
        Expect.Equal(Fetching(YardHash, Yard.Length, Damaged).Map, null);
        var session = Fetching(YardHash, Yard.Length, Damaged, (7, Damaged), (0, Yard), (0, Damaged));
        Expect.Equal((session.Map?.SequenceEqual(Yard), session.Ending), (true, null));
    }

    public static void ItFetchesARealServersMapBesideALaneFollowsAPathUpASlopeAndShootsDown()
    {
        using var server = new Server("tests/data/yard_shots.toml");
        using var player = new Player(server.Address(Transport.Udp), new() { Transport = Transport.Udp }, archetype: "archer");
        var session = player.Session;
        player.Until(() => session.IsOnLane && session.Map != null);
        Expect.Equal(session.Map?.SequenceEqual(Yard), true);

        session.Send(new V1.Input { GoTo = new() { X = -1500, Y = 2600, Z = -5000 } });
        player.Until(() => session.Predicted is { X: -1500, Y: 2600, Z: -5000 });
        Expect.Equal(player.Events.First(one => one.PathPlanned != null).PathPlanned.Reaches, true);

        server.Call("rooms/main/batch", """{"items": [{"spawn": {"archetype": "archer", "at": [-1.5, 0, 3]}}]}""");
        int pitch = new EntityPose(-1500, 3900, -5000, 0).ElevationTo(new(-1500, 1750, 3000, 0));
        session.Send(new V1.Input { Cast = new() { Skill = session.Skill("rifle"), Yaw = 0, Pitch = pitch } });
        player.Until(() => player.Events.Any(one => one.Hit != null));
        var hit = player.Events.First(one => one.Hit != null).Hit;
        Expect.Equal(hit.Hurtbox, 1U);
        var (up, ahead) = (hit.Impact.Y - 1750, hit.Impact.Z - 3000);
        Expect.Equal(Math.Abs(Math.Sqrt((up * up) + (ahead * ahead)) - 200) < 2, true);
    }

    /// <summary>A session that has been welcomed to a game with that map, and then sent those pieces.</summary>
    static Session Fetching(ulong hash, int size, byte[]? given, params (uint Offset, byte[] Data)[] pieces)
    {
        var session = new Session(new Join { Map = given });
        using var stream = new MemoryStream();
        var game = new V1.Game { TickRate = 30, Map = new() { Hash = hash, Size = (uint)size } };
        new V1.ServerMessage { Welcome = new() { Entity = 1, Game = game } }.WriteDelimitedTo(stream);
        foreach (var (offset, data) in pieces)
            new V1.ServerMessage { MapPiece = new() { Offset = offset, Data = ByteString.CopyFrom(data) } }.WriteDelimitedTo(stream);
        session.Open(_ => { }, null);
        session.Receive(stream.ToArray());
        return session;
    }

    static V1.Input InputOf(JsonNode line)
    {
        var input = new V1.Input { Face = (int)line["face"]!, Jump = line["jump"] != null, Dive = line["dive"] != null };
        if (line["walk"] is { } walk) input.Walk = (int)walk;
        if (line["go_to"] is { } goal) input.GoTo = new() { X = (int)goal[0]!, Y = (int)goal[1]!, Z = (int)goal[2]! };
        if (line["cast"] is { } cast) input.Cast = new() { Skill = (uint)cast[0]!, Yaw = (int)cast[1]!, Pitch = (int)cast[2]! };
        return input;
    }

    static void Play(string name)
    {
        var lines = File.ReadAllLines($"{Folder}/{name}.jsonl").Select(text => JsonNode.Parse(text)!).ToList();
        Expect.Equal(lines.Count > 250, true);
        int events = 0, maps = 0;
        string? path = null;
        var sent = new List<byte>();
        var join = lines[0]["open"]!;
        var session = new Session(new Join { Archetype = (string)join["archetype"]!, Map = (bool)join["map"]! ? Yard : null });
        session.OnMap = map => maps += map.SequenceEqual(Yard) ? 1 : 0;
        session.OnEvent = (happened, _) =>
        {
            ++events;
            if (happened.PathPlanned is { } planned) path = $"[{string.Join(',', planned.Waypoints.Select(at => $"[{at.X},{at.Y},{at.Z}]"))}]";
        };
        foreach (var line in lines)
        {
            if (line["open"] != null)
            {
                if (line != lines[0]) session.Lose(new Ending("lost", ""));
                session.Open(sent.AddRange, null);
            }
            else if (line["receive"] is { } received)
            {
                session.Receive(Convert.FromBase64String((string)received!));
                Expect.Equal((events, maps, path), ((int)line["events"]!, (int)line["maps"]!, line["path"]?.ToJsonString()));
            }
            else
            {
                session.Advance();
                session.Stride(InputOf(line));
                Expect.Equal(session.Predicted.ToString(), line["predicted"]!.ToJsonString());
            }
            Expect.Equal(Convert.ToBase64String(sent.ToArray()), (string?)line["sent"] ?? "");
            sent.Clear();
            path = null;
        }
    }
}
