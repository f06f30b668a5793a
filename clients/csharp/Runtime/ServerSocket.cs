using System;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Riposte.Client
{
    /// <summary>
    /// One connection, from its first try to its loss. The stream is read on the thread pool, and what
    /// arrives waits for Poll.
    /// </summary>
    sealed class ServerSocket : IDisposable
    {
        // For the server to take what was sent last, and close its own end.
        static readonly TimeSpan Linger = TimeSpan.FromSeconds(1);

        readonly IPipe pipe;
        readonly IEndpoint session;
        readonly ConcurrentQueue<Action> arrivals = new();
        readonly Task reading;
        readonly byte[] datagram = new byte[1200];
        Task writing = Task.CompletedTask;
        Socket? datagrams;
        bool disposed;

        public ServerSocket(Uri address, ConnectOptions options, IEndpoint session)
        {
            this.session = session;
            pipe = options.Transport == Transport.WebSocket ? new WebSocketPipe() : new TcpPipe();
            reading = Task.Run(() => Read(address, options));
        }

        public bool Opened { get; private set; }

        /// <summary>Why it is of no more use.</summary>
        public string? Failure { get; private set; }

        /// <summary>Says whether the stream brought anything.</summary>
        public bool Poll()
        {
            bool heard = !arrivals.IsEmpty;
            while (!disposed && arrivals.TryDequeue(out var arrival)) arrival();
            while (!disposed && datagrams != null && datagrams.Poll(0, SelectMode.SelectRead))
            {
                // An error only reports that an earlier datagram was turned away.
                int size = datagrams.Receive(datagram, SocketFlags.None, out var error);
                if (error != SocketError.Success) break;
                session.ReceiveDatagram(datagram.AsSpan(0, size));
            }
            return heard;
        }

        public void Dispose()
        {
            disposed = true;
            datagrams?.Dispose();
            Task.WhenAny(reading, Task.Delay(Linger)).ContinueWith(_ => pipe.Dispose(), TaskScheduler.Default);
        }

        async Task Read(Uri address, ConnectOptions options)
        {
            string why = "the server closed the connection";
            try
            {
                var server = await pipe.Connect(address, options).ConfigureAwait(false);
                arrivals.Enqueue(() => Open(options.Transport == Transport.Udp ? server : null));
                var buffer = new byte[16_384];
                while (await pipe.Read(buffer).ConfigureAwait(false) is > 0 and var size)
                {
                    byte[] bytes = buffer.AsSpan(0, size).ToArray();
                    arrivals.Enqueue(() => session.Receive(bytes));
                }
            }
            catch (Exception error)
            {
                why = error.GetBaseException().Message;
            }
            arrivals.Enqueue(() => Failure = why);
        }

        void Open(IPEndPoint? server)
        {
            Opened = true;
            try
            {
                if (server != null)
                {
                    var host = server.Address.IsIPv4MappedToIPv6 ? server.Address.MapToIPv4() : server.Address;
                    datagrams = new Socket(host.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
                    datagrams.Connect(host, server.Port);
                    datagrams.Blocking = false;
                }
            }
            catch (SocketException)
            {
                datagrams?.Dispose();
                datagrams = null;
            }
            session.Open(bytes => writing = Write(writing, bytes), datagrams == null ? null : (Action<byte[]>)SendDatagram);
        }

        void SendDatagram(byte[] bytes) => datagrams?.Send(bytes, SocketFlags.None, out _);

        async Task Write(Task earlier, byte[] bytes)
        {
            try
            {
                await earlier.ConfigureAwait(false);
                await pipe.Write(bytes).ConfigureAwait(false);
            }
            catch (Exception)
            {
                // The read reports a broken connection, after any farewell that came before the break.
            }
        }
    }
}
