using System;
using System.Collections.Generic;
using System.Linq;

namespace Riposte.Client
{
    /// <summary>A map made ready for queries. Each sum is the server's own, in the same order.</summary>
    sealed class MapIndex
    {
        // It covers the slivers that rounding leaves between two triangles.
        const double Sliver = 2;

        readonly (Triangle Corners, int Headroom)[] faces;
        readonly CellGrid faceGrid, edgeGrid;
        // Only those who fly need it.
        CellGrid? solidGrid;

        public MapIndex(MapFile file)
        {
            File = file;
            faces = file.Floors.SelectMany(floor => floor.Surface.Select(corners => (corners, floor.Headroom))).ToArray();
            faceGrid = new CellGrid(faces.Select(face => BoundsOf(face.Corners)));
            edgeGrid = new CellGrid(file.Edges.Select(edge => new Bounds(edge.From.Flat).With(edge.To.Flat).Grown(Sliver)));
        }

        public MapFile File { get; }

        /// <summary>The highest floor at a point that is not above that height. Of two as high, it has the least headroom.</summary>
        public (int Y, int Headroom)? FloorUnder(Vec at, double most)
        {
            (int Y, int Headroom)? best = null;
            foreach (int place in faceGrid.Touching(new Bounds(at)))
            {
                var (corners, headroom) = faces[place];
                if (HeightAt(corners, at) is not { } y || y > most) continue;
                if (best is not { } known || y > known.Y || (y == known.Y && headroom < known.Headroom)) best = (y, headroom);
            }
            return best;
        }

        /// <summary>The places of at least those within that range, in order. The list lasts until the next call.</summary>
        public List<int> EdgesNear(Vec at, double range) => edgeGrid.Touching(new Bounds(at).Grown(range));

        /// <summary>Whether a solid cuts a short line.</summary>
        public bool Cuts(Point from, Point to)
        {
            solidGrid ??= new CellGrid(File.Solids.Select(BoundsOf));
            foreach (int place in solidGrid.Touching(new Bounds(from.Flat).With(to.Flat)))
            {
                if (Meets(File.Solids[place], from, to)) return true;
            }
            return false;
        }

        static Bounds BoundsOf(Triangle corners) => new Bounds(corners.A.Flat).With(corners.B.Flat).With(corners.C.Flat).Grown(Sliver);

        static int? HeightAt(Triangle corners, Vec at)
        {
            double sum = 0, height = 0;
            bool Weigh(Point corner, Vec from, Vec to)
            {
                double weight = (from - at).Cross(to - at);
                sum += Math.Max(weight, 0);
                height += Math.Max(weight, 0) * corner.Y;
                return weight >= -Sliver * (Math.Abs(to.X - from.X) + Math.Abs(to.Z - from.Z));
            }

            var (a, b, c) = (corners.A, corners.B, corners.C);
            bool inside = Weigh(a, b.Flat, c.Flat) && Weigh(b, c.Flat, a.Flat) && Weigh(c, a.Flat, b.Flat);
            return inside && sum != 0 ? (int)Math.Floor(height / sum + 0.5) : null;
        }

        static bool Meets(Triangle corners, Point from, Point to)
        {
            (double X, double Y, double Z) Offset(Point point) => ((double)point.X - from.X, (double)point.Y - from.Y, (double)point.Z - from.Z);
            var (a, b, c, way) = (Offset(corners.A), Offset(corners.B), Offset(corners.C), Offset(to));
            var (u, v, w) = (Triple(way, b, c), Triple(way, c, a), Triple(way, a, b));
            if ((Math.Min(u, Math.Min(v, w)) < 0 && Math.Max(u, Math.Max(v, w)) > 0) || u + v + w == 0) return false;
            return Triple(a, b, c) / (u + v + w) is >= 0 and <= 1;
        }

        /// <summary>a · (b × c)</summary>
        static double Triple((double X, double Y, double Z) a, (double X, double Y, double Z) b, (double X, double Y, double Z) c) =>
            a.X * (b.Y * c.Z - b.Z * c.Y) + a.Y * (b.Z * c.X - b.X * c.Z) + a.Z * (b.X * c.Y - b.Y * c.X);
    }
}
