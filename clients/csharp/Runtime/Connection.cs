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
    /// Connects, and connects again for as long as the session wants to resume. Handlers are called
    /// only from inside Poll. Disposing of it leaves the room.
    /// </summary>
    public sealed class Connection : IDisposable
    {
        // The wait for a silent server is counted in parts, so that a pause of our own uses up only one.
        const int SecondsOfPatience = 10;

        readonly string text;
        readonly Uri? address;
        readonly IEndpoint session;
        readonly ConnectOptions options;
        readonly Stopwatch clock = Stopwatch.StartNew();
        ServerSocket? link;
        TimeSpan redialAfter;
        int silentSeconds;

        /// <param name="address">"HOST:PORT". The port is 7777 if left out, or 7778 for WebSocket.</param>
        public Connection(string address, IEndpoint session, ConnectOptions? options = null)
        {
            (text, this.session, this.options) = (address, session, options ?? new ConnectOptions());
            if (!Uri.TryCreate("tcp://" + address, UriKind.Absolute, out var parsed) || parsed.PathAndQuery != "/") return;
            int usualPort = this.options.Transport == Transport.WebSocket ? 7778 : 7777;
            this.address = parsed.Port < 0 ? new UriBuilder(parsed) { Port = usualPort }.Uri : parsed;
        }

        /// <summary>Handles what has arrived, and does not wait. Call it once a frame.</summary>
        public void Poll()
        {
            if (session.Ending != null) HangUp();
            else if (address == null) session.Lose(new Ending("unreachable", $"\"{text}\" is not HOST:PORT, such as 127.0.0.1:7777"));
            else if (link != null) Poll(link);
            else if (clock.Elapsed >= redialAfter) (link, silentSeconds) = (new ServerSocket(address, options, session), 0);
        }

        public void Dispose()
        {
            session.Leave();
            HangUp();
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
            var why = new Ending(current.Opened ? "lost" : "unreachable", $"{text}: {current.Failure ?? "no answer for 10 s"}", TimeSpan.FromSeconds(silentSeconds));
            redialAfter = session.Lose(why) ?? TimeSpan.MaxValue;
            clock.Restart();
        }

        void HangUp()
        {
            link?.Dispose();
            link = null;
        }
    }
}
