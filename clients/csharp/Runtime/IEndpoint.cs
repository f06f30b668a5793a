using System;

namespace Riposte.Client
{
    /// <summary>Why a session ended, or lost its connection.</summary>
    public sealed class Ending
    {
        public Ending(string reason, string detail, TimeSpan silence = default) => (Reason, Detail, Silence) = (reason, detail, silence);

        /// <summary>The server's, such as "shutdown" or "full"; or "unreachable", "lost", "protocol" or "left".</summary>
        public string Reason { get; }

        public string Detail { get; }

        /// <summary>How long the server had been silent. It counts against <see cref="Join.ResumeFor"/>.</summary>
        public TimeSpan Silence { get; }
    }

    /// <summary>The server to which a session has been sent on. One of the two can be empty.</summary>
    public sealed class ServerAddress
    {
        public ServerAddress(string address, string webAddress) => (Address, WebAddress) = (address, webAddress);

        /// <summary>"HOST:PORT".</summary>
        public string Address { get; }

        /// <summary>For WebSocket: "HOST:PORT" or "HOST:PORT/PATH".</summary>
        public string WebAddress { get; }
    }

    /// <summary>What a carrier of bytes needs of a session. Another can stand between the two.</summary>
    public interface IEndpoint
    {
        Ending? Ending { get; }

        /// <summary>Where to open the next connection, unless that is where the first one was opened.</summary>
        ServerAddress? Server => null;

        /// <summary>Datagrams go by UDP, to the stream's address and port. With none, it asks for no lane.</summary>
        void Open(Action<byte[]> sendStream, Action<byte[]>? sendDatagram);

        void Receive(ReadOnlySpan<byte> bytes);
        void ReceiveDatagram(ReadOnlySpan<byte> datagram);

        /// <summary>The connection has gone. Gives how long to wait before opening another, if at all.</summary>
        TimeSpan? Lose(Ending why);

        /// <summary>Ends the session at both ends, and calls no handler.</summary>
        void Leave();
    }
}
