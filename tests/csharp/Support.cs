using System.Collections.Concurrent;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using Riposte.Client;

namespace Riposte.Tests;

static class Expect
{
    public static void Equal<T>(T actual, T expected, [CallerArgumentExpression(nameof(actual))] string what = "")
    {
        if (!Equals(actual, expected)) throw new InvalidOperationException($"{what} is {actual}, not {expected}");
    }

    /// <summary>The time allowed is only there to end a test that has hung.</summary>
    public static void Eventually(Action step, Func<bool> holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        for (var clock = Stopwatch.StartNew(); !holds(); Thread.Sleep(1))
        {
            if (clock.Elapsed.TotalSeconds > 120) throw new TimeoutException($"it never came true: {what}");
            step();
        }
    }
}

/// <summary>The real server, on free ports of the loopback interface.</summary>
sealed class Server : IDisposable
{
    readonly Process process;
    readonly ConcurrentQueue<string> log = new();
    readonly HttpClient http = new(new HttpClientHandler { UseProxy = false });

    public Server(params string[] flags)
    {
        string program = (Environment.GetEnvironmentVariable("RIPOSTE_BIN") ?? "build/release/bin") + "/riposte";
        process = Start(program, ["serve", "--port", "0", "--max-load", "0", .. flags]);
        process.ErrorDataReceived += (_, line) => log.Enqueue(line.Data ?? "");
        process.BeginErrorReadLine();
        Expect.Eventually(() => Expect.Equal(process.HasExited, false), () => Logs(" listening "));
    }

    public static Process Start(string program, params string[] words) =>
        Process.Start(new ProcessStartInfo(program, string.Join(' ', words.Select(word => $"\"{word}\""))) { RedirectStandardError = true, UseShellExecute = false })!;

    public bool Logs(string text) => log.Any(line => line.Contains(text));

    public string Address(Transport transport) => Field(transport == Transport.WebSocket ? "web" : "address");

    public string Call(string path, string? body = null)
    {
        string url = $"{Field("arena")}v1/{path}";
        using var response = (body == null ? http.GetAsync(url) : http.PostAsync(url, new StringContent(body))).Result;
        return response.EnsureSuccessStatusCode().Content.ReadAsStringAsync().Result;
    }

    public void Drain() => Start("sh", "-c", $"kill -TERM {process.Id}").WaitForExit();

    public void Dispose()
    {
        process.Kill();
        process.WaitForExit();
        process.Dispose();
        http.Dispose();
    }

    string Field(string name) => Regex.Match(string.Join('\n', log), $@" {name}=(\S+)").Groups[1].Value;
}

/// <summary>Stands between a session and its connection, and spoils or blocks what passes.</summary>
sealed class BadLink(Session session, double spoiled) : IEndpoint
{
    readonly Random random = new(1);
    byte[]? lateUp, lateDown;

    public Ending? Ending => session.Ending;
    public ServerAddress? Server => session.Server;
    public bool BlocksDatagrams { get; set; }
    public bool Deaf { get; set; }

    public void Open(Action<byte[]> sendStream, Action<byte[]>? sendDatagram)
    {
        Deaf = false;
        session.Open(bytes => { if (!Deaf) sendStream(bytes); }, sendDatagram == null ? null : bytes => Pass(bytes, ref lateUp, sendDatagram));
    }

    public void Receive(ReadOnlySpan<byte> bytes)
    {
        if (!Deaf) session.Receive(bytes);
    }

    public void ReceiveDatagram(ReadOnlySpan<byte> datagram) => Pass(datagram.ToArray(), ref lateDown, bytes => session.ReceiveDatagram(bytes));
    public TimeSpan? Lose(Ending why) => session.Lose(why);
    public void Leave() => session.Leave();

    /// <summary>That share is lost, as many are damaged, as many repeated, and as many overtaken.</summary>
    void Pass(byte[] datagram, ref byte[]? late, Action<byte[]> deliver)
    {
        int fate = (int)Math.Min(random.NextDouble() / spoiled, 4);
        if (fate == 0 || BlocksDatagrams || Deaf) return;
        if (fate == 1) datagram[random.Next(datagram.Length)] ^= 1;
        if (fate == 2) deliver(datagram);
        var overtaken = late;
        late = fate == 3 ? datagram : null;
        if (fate != 3) deliver(datagram);
        if (overtaken != null) deliver(overtaken);
    }
}

sealed class Player : IDisposable
{
    public Player(string address, ConnectOptions options, double spoiled = 0, string archetype = "knight")
    {
        Session = new(new Join { Name = "ann", Archetype = archetype });
        Link = new BadLink(Session, spoiled);
        Connection = new Connection(address, Link, options);
        int thread = Environment.CurrentManagedThreadId;
        Session.OnEvent = (happened, _) =>
        {
            Expect.Equal(Environment.CurrentManagedThreadId, thread);
            Events.Add(happened);
        };
        Until(() => Session.Joined || Session.Ending != null);
    }

    public Session Session { get; }
    public BadLink Link { get; }
    public Connection Connection { get; }
    public List<V1.Event> Events { get; } = [];

    public void Until(Func<bool> holds, [CallerArgumentExpression(nameof(holds))] string what = "") => Expect.Eventually(Connection.Poll, holds, what);

    public void Dispose() => Connection.Dispose();
}
