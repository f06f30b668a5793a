using System.Text.Json.Nodes;
using Riposte.Client;

namespace Riposte.Tests;

static class VectorTests
{
    public static void TheKnightIsShownAndPredictedExactlyAsByTheCore() => Play("knight");
    public static void SoIsTheCart() => Play("cart");
    public static void SoIsTheWisp() => Play("wisp");

    public static void BytesThatAreNoServersEndTheSessionAndThrowNothing()
    {
        foreach (string hex in "03FFFFFF FFFFFFFF7F 0412020801 020A00".Split())
        {
            var session = new Session(new Join());
            session.Open(_ => { }, null);
            session.Receive(Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray());
            Expect.Equal(session.Ending?.Reason, "protocol", hex);
        }
    }

    public static void ItKnowsHeightsHealthHazardsPropertiesAndStances()
    {
        var session = new Session(new Join());
        session.Open(_ => { }, null);
        string[] lines = File.ReadAllLines("tests/data/client_vectors/sights.jsonl");
        Expect.Equal(lines.Length > 30, true);
        foreach (var line in lines.Select(text => JsonNode.Parse(text)!))
        {
            session.Receive(Convert.FromBase64String((string)line["receive"]!));
            string Properties(EntityView entity) => string.Join(',', entity.Properties.OrderBy(one => one.Key, StringComparer.Ordinal).Select(one => $"\"{one.Key}\":\"{one.Value}\""));
            string Stance(EntityView entity) => session.StanceOf(entity.Id).ToString().ToLowerInvariant();
            var entities = session.Entities.Select(one => $"{{\"id\":{one.Id},\"pose\":{one.Pose},\"health\":{one.Condition.Health},\"stance\":\"{Stance(one)}\",\"properties\":{{{Properties(one)}}}}}");
            Expect.Equal($"[{string.Join(',', entities)}]", line["entities"]!.ToJsonString());
            var hazards = session.Hazards.Select(one => $"[{one.Id},{one.Area.Pose.At.X},{one.Area.Pose.At.Y},{one.Area.Pose.At.Z}]");
            Expect.Equal($"[{string.Join(',', hazards)}]", line["hazards"]!.ToJsonString());
        }
    }

    static void Play(string name)
    {
        int events = 0;
        string sent = "";
        var session = new Session(new Join()) { OnEvent = (_, _) => ++events };
        session.Open(bytes => sent = Convert.ToBase64String(bytes), null);
        string[] lines = File.ReadAllLines($"tests/data/client_vectors/{name}.jsonl");
        Expect.Equal(lines.Length > 400, true);
        foreach (var line in lines.Select(text => JsonNode.Parse(text)!))
        {
            if (line["receive"] is { } received)
            {
                foreach (byte one in Convert.FromBase64String((string)received!)) session.Receive([one]);
                Expect.Equal(events, (int)line["events"]!);
                continue;
            }
            var input = new V1.Input { Face = (int)line["face"]!, Cast = (bool)line["cast"]! ? new() : null };
            if (line["walk"] is { } walk) input.Walk = (int)walk;
            session.Advance();
            session.Stride(input);
            var others = session.Entities.Select(entity => (entity.Id, Pose: session.PoseAt(entity.Id, session.Shown)));
            string shown = string.Join(',', others.Where(other => other.Pose != null).Select(other => $"\"{other.Id}\":{other.Pose}"));
            Expect.Equal($"{{{shown}}}", line["others"]!.ToJsonString());
            Expect.Equal($"[{session.Shown.Tick},{session.Shown.Fraction}]", line["shown"]!.ToJsonString());
            Expect.Equal(session.Predicted.ToString(), line["predicted"]!.ToJsonString());
            Expect.Equal(sent, (string)line["sent"]!);
        }
    }
}
