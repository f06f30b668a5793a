using System;
using System.Collections.Generic;
using System.Linq;
using static Riposte.Client.Stride;

namespace Riposte.Client
{
    /// <summary>The bounds, the walls and the map: how far a body gets along the level, and what it stands on.</summary>
    sealed class Terrain
    {
        public const double LeastClearance = 5;
        // How far a walker can go before the walls near it are listed again.
        const double Leash = 8000;

        readonly V1.Game game;
        readonly List<(Segment Line, V1.Wall Wall)> pieces = new();
        readonly List<(Segment Line, double Clearance)> obstacles = new();
        (Vec Center, double Range, List<(Segment Line, V1.Wall Wall)> Pieces) near = (default, -1, new());

        public Terrain(V1.Game game, IEnumerable<V1.Wall> walls, MapIndex? map)
        {
            (this.game, Walls, Map) = (game, walls.ToList(), map);
            foreach (var wall in Walls)
            {
                Vec Corner(int index) => new(wall.Points[index].X, wall.Points[index].Z);
                // A wall of one point is a pillar.
                for (int i = wall.Points.Count == 1 ? 0 : 1; i < wall.Points.Count; ++i)
                    pieces.Add((new Segment(Corner(Math.Max(i - 1, 0)), Corner(i)), wall));
            }
        }

        public List<V1.Wall> Walls { get; }
        public MapIndex? Map { get; }

        /// <summary>How far a body gets at its own height.</summary>
        public Point Slide(Point from, Point to, Hull hull, bool heedsEdges)
        {
            var goal = Clamped(to);
            var way = goal.Flat - from.Flat;
            double travel = Math.Abs(way.X) + Math.Abs(way.Z) + Sliding.Skin + LeastClearance;
            obstacles.Clear();
            ListWalls(from, travel, hull);
            if (Map != null && heedsEdges) ListEdges(Map, from, travel, hull);
            if (obstacles.Count == 0) return goal;

            var slid = Sliding.Slide(way, obstacles);
            var step = new Vec(Math.Round(slid.X, MidpointRounding.AwayFromZero), Math.Round(slid.Z, MidpointRounding.AwayFromZero));
            foreach (var (line, clearance) in obstacles)
            {
                if (line.DistanceTo(step) < Math.Min(clearance, line.DistanceTo(default))) return from;
            }
            var end = new Point(from.X + (int)step.X, from.Y, from.Z + (int)step.Z);
            return Clamped(end).IsAt(end) ? end : from;
        }

        /// <summary>
        /// The highest floor that is no more than that reach above a body, and how high it can go there. Both
        /// are heights of its position. Null over nothing at all.
        /// </summary>
        public (int Floor, int Ceiling)? Support(Point at, int reach, Hull hull)
        {
            if ((Map == null ? (0, MaxCoordinate) : SupportOfMap(Map, at, reach, hull)) is not var (floor, ceiling)) return null;
            foreach (var (line, wall) in PiecesNear(at.Flat, hull.Radius + LeastClearance))
            {
                if (InTheWay(wall, at, hull) || line.SeenFrom(at.Flat).DistanceTo(default) >= ClearanceOf(wall, hull)) continue;
                if (at.Y + hull.Low >= wall.Top) floor = Math.Max(floor, WholeHeight(wall.Top - hull.Low));
                else ceiling = Math.Min(ceiling, WholeHeight(wall.Base - hull.High - 1));
            }
            return (floor, ceiling);
        }

        static (int Floor, int Ceiling)? SupportOfMap(MapIndex map, Point at, int reach, Hull hull)
        {
            (int Floor, int Ceiling)? best = null;
            if (map.FloorUnder(at.Flat, at.Y + reach) is var (y, headroom)) best = (y, WholeHeight((double)y + headroom - hull.High));
            if (best?.Floor >= at.Y - reach) return best;
            // Floors stop short of a ledge, and of the cliff below it. The tops of their edges fill the gap.
            double range = Math.Max(map.File.Lip, ClearanceOf(map, hull));
            foreach (int place in map.EdgesNear(at.Flat, range))
            {
                var edge = map.File.Edges[place];
                if (edge.Low > 0 || edge.SeenFrom(at.Flat).DistanceTo(default) >= range) continue;
                int top = WholeHeight(edge.FootNear(at.Flat) + edge.High);
                if (top > at.Y + reach || top <= best?.Floor) continue;
                best = (top, best?.Ceiling ?? MaxCoordinate);
            }
            return best;
        }

        static double ClearanceOf(V1.Wall wall, Hull hull) => Math.Max(hull.Radius + wall.Thickness / 2.0, LeastClearance);
        static double ClearanceOf(MapIndex map, Hull hull) => Math.Max(hull.Radius - map.File.Radius, LeastClearance);

        /// <summary>One who stands on a wall's top is clear of it.</summary>
        static bool InTheWay(V1.Wall wall, Point at, Hull hull) => at.Y + hull.Low < wall.Top && at.Y + hull.High >= wall.Base;

        Point Clamped(Point at) => new(
            Math.Min(Math.Max(at.X, game.Min?.X ?? 0), game.Max?.X ?? 0),
            at.Y,
            Math.Min(Math.Max(at.Z, game.Min?.Z ?? 0), game.Max?.Z ?? 0));

        void ListWalls(Point from, double travel, Hull hull)
        {
            foreach (var (inWorld, wall) in PiecesNear(from.Flat, travel + hull.Radius + LeastClearance))
            {
                var (line, clearance) = (inWorld.SeenFrom(from.Flat), ClearanceOf(wall, hull));
                if (InTheWay(wall, from, hull) && line.DistanceTo(default) <= clearance + travel) obstacles.Add((line, clearance));
            }
        }

        void ListEdges(MapIndex map, Point from, double travel, Hull hull)
        {
            double clearance = ClearanceOf(map, hull), step = map.File.Step;
            foreach (int place in map.EdgesNear(from.Flat, clearance + travel))
            {
                var edge = map.File.Edges[place];
                var line = edge.SeenFrom(from.Flat);
                if (edge.High == 0 || line.DistanceTo(default) > clearance + travel) continue;
                double above = from.Y - edge.FootNear(from.Flat);
                if (above + step < edge.High && above + hull.High - step > edge.Low) obstacles.Add((line, clearance));
            }
        }

        List<(Segment Line, V1.Wall Wall)> PiecesNear(Vec center, double range)
        {
            if ((center - near.Center).Length + range > near.Range) ListPiecesNear(center, range + Leash);
            return near.Pieces;
        }

        void ListPiecesNear(Vec center, double range) =>
            near = (center, range, pieces.FindAll(piece => piece.Line.DistanceTo(center) <= range + piece.Wall.Thickness));
    }
}
