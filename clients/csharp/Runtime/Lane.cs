using System;
using Google.Protobuf;

namespace Riposte.Client
{
    /// <summary>A client's end of its lane: the inputs that it repeats, and the datagrams that carry them.</summary>
    sealed class Lane : IDisposable
    {
        // While the lane is closed, a probe follows each of this many updates, and then one in this many.
        const int ProbeInterval = 32;

        readonly Seal seal;
        readonly Action<byte[]> stream, datagram;
        readonly V1.ClientDatagram outgoing = new();
        bool hasSent;
        long updatesClosed, updatesUnanswered;

        public Lane(V1.Lane keys, Action<byte[]> stream, Action<byte[]> datagram) =>
            (seal, this.stream, this.datagram) = (new Seal(keys), stream, datagram);

        public bool IsOpen { get; private set; }

        /// <summary>Null unless it is the server's, and holds an update.</summary>
        public V1.Update? Receive(ReadOnlySpan<byte> bytes)
        {
            if (seal.Open(bytes, out bool isNewest) is not { } content) return null;
            var incoming = V1.ServerDatagram.Parser.ParseFrom(content);
            if (incoming.Challenge != 0 && isNewest)
            {
                outgoing.Challenge = incoming.Challenge;
                SendDatagram();
            }
            return incoming.Update;
        }

        /// <summary>Once an update has been applied, however it came.</summary>
        public void Follow(V1.Update update)
        {
            outgoing.Serial = update.Serial;
            while (outgoing.Inputs.Count > 0 && outgoing.Inputs[0].Sequence <= update.LastInput) outgoing.Inputs.RemoveAt(0);
            IsOpen = update.LaneOpen;
            updatesClosed = IsOpen ? 0 : updatesClosed + 1;
            ++updatesUnanswered;
            if (IsOpen) outgoing.Challenge = 0;
            else Flush();
        }

        /// <summary>After that update's handlers, which may have sent inputs that acknowledge it.</summary>
        public void Acknowledge()
        {
            bool probes = updatesClosed < ProbeInterval || updatesClosed % ProbeInterval == 0;
            if (updatesUnanswered > (IsOpen ? 1 : 0) && probes) SendDatagram();
        }

        public void Send(V1.Input input)
        {
            outgoing.Inputs.Add(input);
            // A challenge or a longer serial must still fit later on. The first input goes by the stream,
            // since the server takes from a datagram only the one whose number comes next.
            if (hasSent && IsOpen && outgoing.CalculateSize() + 20 <= Seal.MaxContent) SendDatagram();
            else Flush();
            hasSent = true;
        }

        /// <summary>Hands the inputs that it is repeating to the stream.</summary>
        public void Flush()
        {
            foreach (var input in outgoing.Inputs) stream(Framing.Frame(new V1.ClientMessage { Input = input }));
            outgoing.Inputs.Clear();
        }

        public void Dispose() => seal.Dispose();

        void SendDatagram()
        {
            updatesUnanswered = 0;
            datagram(seal.Close(outgoing.ToByteArray()));
        }
    }
}
