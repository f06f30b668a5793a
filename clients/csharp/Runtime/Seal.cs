using System;
using System.Buffers.Binary;
using System.Security.Cryptography;

namespace Riposte.Client
{
    /// <summary>Seals and opens a lane's datagrams with A128CBC-HS256, as in RFC 7518.</summary>
    sealed class Seal : IDisposable
    {
        public const int MaxContent = 1135;
        const int Block = 16;
        // The lane's id and a counter, which are the associated data, and then the IV.
        const int Head = 2 * Block;
        const int ReplayWindow = 64;

        readonly V1.Lane keys;
        readonly Aes aes = Aes.Create();
        readonly HMACSHA256 ours, theirs;
        ulong sent, newest;
        ulong opened = 1; // A bit for the newest counter, and for each of the 63 before it.

        public Seal(V1.Lane keys)
        {
            this.keys = keys;
            ours = new HMACSHA256(keys.ClientKey.Span[..Block].ToArray());
            theirs = new HMACSHA256(keys.ServerKey.Span[..Block].ToArray());
        }

        public static bool CanUse(V1.Lane keys) => keys.Id.Length == 8 && keys.ClientKey.Length == 32 && keys.ServerKey.Length == 32;

        public byte[] Close(byte[] content)
        {
            aes.GenerateIV();
            using var cipher = aes.CreateEncryptor(keys.ClientKey.Span[Block..].ToArray(), aes.IV);
            byte[] ciphertext = cipher.TransformFinalBlock(content, 0, content.Length);
            var datagram = new byte[Head + ciphertext.Length + Block];
            keys.Id.CopyTo(datagram, 0);
            BinaryPrimitives.WriteUInt64BigEndian(datagram.AsSpan(8), ++sent);
            aes.IV.CopyTo(datagram, Block);
            ciphertext.CopyTo(datagram, Head);
            TagOf(datagram, ours).CopyTo(datagram.AsSpan(datagram.Length - Block));
            return datagram;
        }

        /// <summary>Null for one that is forged, damaged, repeated or too old.</summary>
        public byte[]? Open(ReadOnlySpan<byte> datagram, out bool isNewest)
        {
            isNewest = false;
            if (datagram.Length < Head + 2 * Block || datagram.Length % Block != 0) return null;
            ulong counter = BinaryPrimitives.ReadUInt64BigEndian(datagram[8..]);
            isNewest = counter > newest;
            ulong gap = isNewest ? counter - newest : newest - counter;
            if (!isNewest && (gap >= ReplayWindow || (opened >> (int)gap & 1) != 0)) return null;
            if (!CryptographicOperations.FixedTimeEquals(TagOf(datagram, theirs), datagram[^Block..])) return null;

            if (isNewest) (newest, opened) = (counter, (gap < ReplayWindow ? opened << (int)gap : 0) | 1);
            else opened |= 1UL << (int)gap;
            using var cipher = aes.CreateDecryptor(keys.ServerKey.Span[Block..].ToArray(), datagram[Block..Head].ToArray());
            return cipher.TransformFinalBlock(datagram[Head..^Block].ToArray(), 0, datagram.Length - Head - Block);
        }

        public void Dispose()
        {
            aes.Dispose();
            ours.Dispose();
            theirs.Dispose();
        }

        static ReadOnlySpan<byte> TagOf(ReadOnlySpan<byte> datagram, HMACSHA256 mac)
        {
            var covered = new byte[datagram.Length - Block + 8];
            datagram[..^Block].CopyTo(covered);
            BinaryPrimitives.WriteUInt64BigEndian(covered.AsSpan(covered.Length - 8), 8 * Block);
            return mac.ComputeHash(covered).AsSpan(0, Block);
        }
    }
}
