using System;
using System.Diagnostics;
using System.Net.Security;

namespace Riposte.Client
{
    public enum Transport
    {
        Tcp,
        WebSocket,

        /// <summary>TCP, with a lane of datagrams beside it for as long as they get through.</summary>
        Udp,
    }

    public sealed class ConnectOptions
    {
        public Transport Transport { get; set; }
        public bool Tls { get; set; }

        /// <summary>In place of the system's own check. It is called on another thread.</summary>
        public RemoteCertificateValidationCallback? CheckCertificate { get; set; }
    }

    /// <summary>
    /// Connects, and connects again for as long as the session wants to resume, wherever it is sent. Handlers are called
    /// only from inside Poll. Disposing of it leaves the room.
    /// </summary>
    public sealed class Connection : IDisposable
    {
        // The wait for a silent server is counted in parts, so that a pause of our own uses up only one.
        const int SecondsOfPatience = 10;

        string text;
        readonly IEndpoint session;
        readonly ConnectOptions options;
        readonly Stopwatch clock = Stopwatch.StartNew();
        ServerSocket? socket;
        TimeSpan redialAfter;
        int silentSeconds;

        /// <param name="address">"HOST:PORT". The port is 7777 if left out, or 7778 for WebSocket, which also takes "HOST:PORT/PATH".</param>
        public Connection(string address, IEndpoint session, ConnectOptions? options = null)
        {
            (text, this.session, this.options) = (address, session, options ?? new ConnectOptions());
        }

        /// <summary>Handles what has arrived, and does not wait. Call it once a frame.</summary>
        public void Poll()
        {
            if (session.Ending != null) HangUp();
            else if (socket != null) Poll(socket);
            else if (clock.Elapsed >= redialAfter) Dial();
        }

        public void Dispose()
        {
            session.Leave();
            HangUp();
        }

        void Dial()
        {
            bool web = options.Transport == Transport.WebSocket;
            if (session.Server is { } server) text = web ? server.WebAddress : server.Address;
            if (!Uri.TryCreate("tcp://" + text, UriKind.Absolute, out var parsed) || parsed.Host.Length == 0 || text.Contains("//") || (!web && parsed.PathAndQuery != "/"))
            {
                bool redirected = session.Server != null && text.Length == 0;
                Lose(new Ending("unreachable", redirected ? "the redirect has no address for this transport" : $"\"{text}\" is not HOST:PORT, such as 127.0.0.1:7777"));
                return;
            }
            var address = parsed.Port < 0 ? new UriBuilder(parsed) { Port = web ? 7778 : 7777 }.Uri : parsed;
            (socket, silentSeconds) = (new ServerSocket(address, options, session), 0);
        }

        void Poll(ServerSocket current)
        {
            if (current.Poll()) silentSeconds = 0;
            if (clock.Elapsed.TotalSeconds >= 1)
            {
                clock.Restart();
                ++silentSeconds;
            }
            if (current.Failure == null && silentSeconds <= SecondsOfPatience) return;
            HangUp();
            Lose(new Ending(current.Opened ? "lost" : "unreachable", $"{text}: {current.Failure ?? "no answer for 10 s"}", TimeSpan.FromSeconds(silentSeconds)));
            // A redirect is followed in the same frame.
            if (redialAfter == TimeSpan.Zero) Dial();
        }

        void Lose(Ending why)
        {
            redialAfter = session.Lose(why) ?? TimeSpan.MaxValue;
            clock.Restart();
        }

        void HangUp()
        {
            socket?.Dispose();
            socket = null;
        }
    }
}
