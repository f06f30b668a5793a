using System;
using System.IO;
using Google.Protobuf;

namespace Riposte.Client
{
    /// <summary>Puts messages on a byte stream, each behind its length, and takes them off again.</summary>
    sealed class Framing
    {
        const int MaxMessage = 64 << 20;
        const int MaxLengthBytes = 5;

        byte[] buffer = new byte[4096];
        int start, end;

        public static byte[] Frame(V1.ClientMessage message)
        {
            int size = message.CalculateSize();
            var bytes = new byte[CodedOutputStream.ComputeLengthSize(size) + size];
            using var output = new CodedOutputStream(bytes);
            output.WriteMessage(message);
            return bytes;
        }

        public void Feed(ReadOnlySpan<byte> bytes)
        {
            if (start > 0) Array.Copy(buffer, start, buffer, 0, end - start);
            (start, end) = (0, end - start);
            if (end + bytes.Length > buffer.Length) Array.Resize(ref buffer, 2 * (end + bytes.Length));
            bytes.CopyTo(buffer.AsSpan(end));
            end += bytes.Length;
        }

        /// <summary>The next whole message. Throws at one that is too long, or is no message.</summary>
        public V1.ServerMessage? Next()
        {
            long length = 0;
            for (int i = 0; start + i < end; ++i)
            {
                length |= (buffer[start + i] & 0x7FL) << 7 * i;
                if (length > MaxMessage || i == MaxLengthBytes)
                    throw new InvalidDataException("a message is longer than the limit of 64 MiB");
                if (buffer[start + i] >= 0x80) continue;
                int body = start + i + 1;
                if (body + length > end) break;
                start = body + (int)length;
                return V1.ServerMessage.Parser.ParseFrom(buffer, body, (int)length);
            }
            return null;
        }
    }
}
