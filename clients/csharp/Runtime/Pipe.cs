using System;
using System.IO;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Authentication;
using System.Threading;
using System.Threading.Tasks;

namespace Riposte.Client
{
    /// <summary>A stream of bytes to a server. Disposing of it ends whatever is under way.</summary>
    interface IPipe : IDisposable
    {
        /// <summary>Gives the address that a lane can use, if there is one.</summary>
        Task<IPEndPoint?> Connect(Uri address, ConnectOptions options);

        /// <summary>0 once the server has closed it.</summary>
        Task<int> Read(byte[] buffer);

        Task Write(byte[] bytes);
    }

    sealed class TcpPipe : IPipe
    {
        readonly Socket socket = new(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        Stream stream = Stream.Null;

        public async Task<IPEndPoint?> Connect(Uri address, ConnectOptions options)
        {
            await socket.ConnectAsync(address.IdnHost, address.Port).ConfigureAwait(false);
            stream = new NetworkStream(socket);
            if (options.Tls)
            {
                var secured = new SslStream(stream, false, options.CheckCertificate);
                stream = secured;
                await secured.AuthenticateAsClientAsync(address.IdnHost).ConfigureAwait(false);
            }
            return socket.RemoteEndPoint as IPEndPoint;
        }

        public Task<int> Read(byte[] buffer) => stream.ReadAsync(buffer, 0, buffer.Length);
        public Task Write(byte[] bytes) => stream.WriteAsync(bytes, 0, bytes.Length);

        public void Dispose()
        {
            socket.Dispose();
            stream.Dispose();
        }
    }

    sealed class WebSocketPipe : IPipe
    {
        readonly ClientWebSocket socket = new();

        public async Task<IPEndPoint?> Connect(Uri address, ConnectOptions options)
        {
            bool isChecked = !options.Tls || options.CheckCertificate == null;
            if (options.CheckCertificate is { } check)
                socket.Options.RemoteCertificateValidationCallback = (sender, certificate, chain, errors) => isChecked = check(sender, certificate, chain, errors);
            var url = new UriBuilder(address) { Scheme = options.Tls ? "wss" : "ws" }.Uri;
            await socket.ConnectAsync(url, CancellationToken.None).ConfigureAwait(false);
            // Mono never calls it. Nothing has been sent yet but the request to upgrade.
            if (!isChecked) throw new AuthenticationException("this runtime's WebSocket does not call CheckCertificate; use Tcp or Udp to pin a certificate");
            return null;
        }

        public async Task<int> Read(byte[] buffer)
        {
            while (true)
            {
                var part = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), CancellationToken.None).ConfigureAwait(false);
                if (part.Count > 0 || part.MessageType == WebSocketMessageType.Close) return part.Count;
            }
        }

        public Task Write(byte[] bytes) => socket.SendAsync(new ArraySegment<byte>(bytes), WebSocketMessageType.Binary, true, CancellationToken.None);
        public void Dispose() => socket.Dispose();
    }
}
