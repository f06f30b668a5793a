using System;
using System.Buffers.Binary;
using System.IO;

namespace Riposte.Client
{
    readonly struct Triangle
    {
        public readonly Point A, B, C;

        public Triangle(Point a, Point b, Point c) => (A, B, C) = (a, b, c);
    }

    /// <summary>Stops a walker that spans any height from Low to High above it. With no High, it is a ledge.</summary>
    readonly struct MapEdge
    {
        public readonly Point From, To;
        public readonly int Low, High;

        public MapEdge(Point from, Point to, int low, int high) => (From, To, Low, High) = (from, to, low, high);

        public Segment SeenFrom(Vec at) => new(From.Flat - at, To.Flat - at);

        /// <summary>The height of its floor, where it comes nearest to a point.</summary>
        public double FootNear(Vec at) => From.Y + ((double)To.Y - From.Y) * SeenFrom(at).ShareAlong(default);
    }

    /// <summary>What prediction needs of a map file. After its first 16 bytes, that is all 32-bit little-endian numbers.</summary>
    sealed class MapFile
    {
        public const int MaxSize = 128 << 20;
        const ulong Magic = 0x5041_4D53_4F50_4952; // "RIPOSMAP"
        const int HashedFrom = 16;
        const int FormatVersion = 1;
        const int MostMargin = 100_000;
        const string Misfit = "the map is damaged: its lists do not fit it";

        readonly Point[] points;
        int at = HashedFrom;

        /// <summary>Throws, with the cause, unless the bytes are the whole map that has that hash.</summary>
        public MapFile(byte[] bytes, ulong hash)
        {
            Bytes = bytes;
            if (bytes.Length < HashedFrom || BinaryPrimitives.ReadUInt64LittleEndian(bytes) != Magic)
                throw new InvalidDataException("the map is no map file");
            if (BinaryPrimitives.ReadUInt64LittleEndian(bytes.AsSpan(8)) != hash || HashOf(bytes.AsSpan(HashedFrom)) != hash)
                throw new InvalidDataException("the map's bytes do not match its hash");
            if (ReadWord() is not FormatVersion and var version)
                throw new InvalidDataException($"the map has format {version}, which needs a later release");
            (Step, Radius, Lip, _) = (ReadWord(0, MostMargin), ReadWord(0, MostMargin), ReadWord(0, MostMargin), ReadWord());
            points = ReadList(3, () => new Point(ReadCoordinate(), ReadCoordinate(), ReadCoordinate()));
            Floors = ReadList(3, ReadFloor);
            Edges = ReadList(4, () => new MapEdge(ReadPoint(), ReadPoint(), ReadHeight(), ReadHeight()));
            // Links are only for the server's paths.
            ReadList(2, () => (ReadPoint(), ReadPoint()));
            Solids = ReadList(3, ReadTriangle);
            if (at != bytes.Length) throw new InvalidDataException(Misfit);
        }

        public byte[] Bytes { get; }
        public int Step { get; }

        /// <summary>What a baker has already taken off the floors' borders.</summary>
        public int Radius { get; }

        /// <summary>How far from the top of an edge a walker can still stand.</summary>
        public int Lip { get; }

        public (int Headroom, Triangle[] Surface)[] Floors { get; }
        public MapEdge[] Edges { get; }
        public Triangle[] Solids { get; }

        /// <summary>SplitMix64's finalizer, over each word.</summary>
        static ulong HashOf(ReadOnlySpan<byte> words)
        {
            ulong hash = 1;
            for (; words.Length >= 4; words = words[4..])
            {
                unchecked
                {
                    hash += BinaryPrimitives.ReadUInt32LittleEndian(words);
                    hash = (hash ^ (hash >> 30)) * 0xBF58_476D_1CE4_E5B9;
                    hash = (hash ^ (hash >> 27)) * 0x94D0_49BB_1331_11EB;
                    hash ^= hash >> 31;
                }
            }
            return hash;
        }

        int ReadWord(int least = int.MinValue, int most = int.MaxValue)
        {
            if (Bytes.Length - at < 4) throw new InvalidDataException(Misfit);
            int word = BinaryPrimitives.ReadInt32LittleEndian(Bytes.AsSpan(at));
            at += 4;
            return least <= word && word <= most ? word : throw new InvalidDataException("the map is damaged: a number is out of range");
        }

        /// <summary>A count alone cannot make it allocate.</summary>
        T[] ReadList<T>(int leastWords, Func<T> read)
        {
            var items = new T[ReadWord(0, (Bytes.Length - at) / 4 / leastWords)];
            for (int i = 0; i < items.Length; ++i) items[i] = read();
            return items;
        }

        int ReadCoordinate() => ReadWord(-Stride.MaxCoordinate, Stride.MaxCoordinate);
        int ReadHeight() => ReadWord(0, Stride.MaxCoordinate);
        Point ReadPoint() => points[ReadWord(0, points.Length - 1)];
        Triangle ReadTriangle() => new(ReadPoint(), ReadPoint(), ReadPoint());

        (int Headroom, Triangle[] Surface) ReadFloor()
        {
            int headroom = ReadHeight();
            // Its corners, too, are only for paths.
            ReadList(1, ReadPoint);
            return (headroom, ReadList(3, ReadTriangle));
        }
    }
}
