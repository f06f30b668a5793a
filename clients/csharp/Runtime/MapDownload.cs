using System;
using System.IO;

namespace Riposte.Client
{
    /// <summary>
    /// The game's map: one that the program gave, or the pieces of it that have come so far. It outlasts a
    /// connection, so that a resumed session goes on where it stopped.
    /// </summary>
    sealed class MapDownload
    {
        readonly byte[]? given;
        V1.MapInfo? info;
        byte[]? bytes;
        uint received;

        public MapDownload(byte[]? given) => this.given = given;

        /// <summary>Null until it is whole, and in a game that has none.</summary>
        public MapIndex? Map { get; private set; }

        /// <summary>The offset to ask for, unless it needs nothing.</summary>
        public uint? Wanted => info != null && Map == null ? received : null;

        /// <summary>At each welcome. It keeps what it has of the same map.</summary>
        public void Expect(V1.MapInfo? named)
        {
            if (Equals(named, info)) return;
            (info, bytes, received, Map) = (named, null, 0, null);
            try
            {
                if (info != null && given != null) Map = new MapIndex(new MapFile(given, info.Hash));
            }
            catch (InvalidDataException)
            {
                // It is another map, or a damaged copy, so the game's own is fetched.
            }
        }

        /// <summary>Whether it was the wanted one. Throws at a fault in it, or in the map that it ends.</summary>
        public bool Add(V1.MapPiece piece)
        {
            if (info == null || piece.Offset != Wanted) return false;
            if (info.Size > MapFile.MaxSize) throw new InvalidDataException("the map is larger than the limit of 128 MiB");
            if (piece.Data.IsEmpty) throw new InvalidDataException("the server stopped sending the map before its end");
            if (piece.Data.Length > info.Size - received) throw new InvalidDataException("the map is longer than the welcome said");
            piece.Data.Span.CopyTo((bytes ??= new byte[info.Size]).AsSpan((int)received));
            received += (uint)piece.Data.Length;
            if (received == info.Size) Map = new MapIndex(new MapFile(bytes, info.Hash));
            return true;
        }
    }
}
