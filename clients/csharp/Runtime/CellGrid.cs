using System;
using System.Collections.Generic;
using System.Linq;

namespace Riposte.Client
{
    /// <summary>From above, edges included.</summary>
    readonly struct Bounds
    {
        public readonly double MinX, MinZ, MaxX, MaxZ;

        public Bounds(Vec at) => (MinX, MinZ, MaxX, MaxZ) = (at.X, at.Z, at.X, at.Z);

        Bounds(double minX, double minZ, double maxX, double maxZ) => (MinX, MinZ, MaxX, MaxZ) = (minX, minZ, maxX, maxZ);

        public Bounds With(Bounds other) =>
            new(Math.Min(MinX, other.MinX), Math.Min(MinZ, other.MinZ), Math.Max(MaxX, other.MaxX), Math.Max(MaxZ, other.MaxZ));

        public Bounds With(Vec at) => With(new Bounds(at));
        public Bounds Grown(double margin) => new(MinX - margin, MinZ - margin, MaxX + margin, MaxZ + margin);
        public bool Touches(Bounds other) => MinX <= other.MaxX && other.MinX <= MaxX && MinZ <= other.MaxZ && other.MinZ <= MaxZ;
    }

    /// <summary>A fixed grid over a map, which finds the boxes that touch another box.</summary>
    sealed class CellGrid
    {
        readonly Bounds[] boxes;
        readonly Bounds all;
        readonly double side = 512;
        readonly List<int>?[] cells;
        readonly List<int> found = new();

        public CellGrid(IEnumerable<Bounds> things)
        {
            boxes = things.ToArray();
            all = boxes.Aggregate(boxes.FirstOrDefault(), (sum, box) => sum.With(box));
            while (CellCount(all) > boxes.Length + 4096) side *= 2;
            while (boxes.Sum(CellCount) > 10.0 * boxes.Length + 16_384) side *= 2;
            cells = new List<int>?[(int)CellCount(all)];
            for (int place = 0; place < boxes.Length; ++place)
            {
                var (first, last, columns) = CellsOf(boxes[place]);
                for (int row = first.Row; row <= last.Row; ++row)
                {
                    for (int column = first.Column; column <= last.Column; ++column) (cells[row * columns + column] ??= new()).Add(place);
                }
            }
        }

        /// <summary>Their places, each once and in order, so that the grid decides no tie. The list lasts until the next call.</summary>
        public List<int> Touching(Bounds box)
        {
            found.Clear();
            var (first, last, columns) = CellsOf(box);
            for (int row = first.Row; row <= last.Row; ++row)
            {
                for (int column = first.Column; column <= last.Column; ++column)
                {
                    if (cells[row * columns + column] is not { } cell) continue;
                    foreach (int place in cell)
                    {
                        if (boxes[place].Touches(box) && found.BinarySearch(place) is < 0 and var gap) found.Insert(~gap, place);
                    }
                }
            }
            return found;
        }

        (int Column, int Row) CellAt(double x, double z) =>
            ((int)((Math.Clamp(x, all.MinX, all.MaxX) - all.MinX) / side), (int)((Math.Clamp(z, all.MinZ, all.MaxZ) - all.MinZ) / side));

        ((int Column, int Row) First, (int Column, int Row) Last, int Columns) CellsOf(Bounds box) =>
            (CellAt(box.MinX, box.MinZ), CellAt(box.MaxX, box.MaxZ), CellAt(all.MaxX, all.MaxZ).Column + 1);

        double CellCount(Bounds box)
        {
            var (first, last, _) = CellsOf(box);
            return (last.Column - first.Column + 1.0) * (last.Row - first.Row + 1.0);
        }
    }
}
