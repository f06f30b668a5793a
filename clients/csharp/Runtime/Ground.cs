using System;
using System.Collections.Generic;
using System.Linq;

namespace Riposte.Client
{
    /// <summary>A map's bounds and walls, and how far a body gets among them.</summary>
    sealed class Ground
    {
        const double LeastClearance = 5;
        // How far a walker can go before the walls near it are listed again.
        const double Leash = 8000;

        readonly V1.Game game;
        readonly List<(Segment Line, V1.Wall Wall)> pieces = new();
        readonly List<(Segment Line, double Clearance)> obstacles = new();
        (Vec Center, double Range, List<(Segment Line, V1.Wall Wall)> Pieces) near = (default, -1, new());

        public Ground(V1.Game game, IEnumerable<V1.Wall> walls)
        {
            this.game = game;
            Walls = walls.ToList();
            foreach (var wall in Walls)
            {
                Vec Point(int index) => new(wall.Points[index].X, wall.Points[index].Z);
                // A wall of one point is a pillar.
                for (int i = wall.Points.Count == 1 ? 0 : 1; i < wall.Points.Count; ++i)
                    pieces.Add((new Segment(Point(Math.Max(i - 1, 0)), Point(i)), wall));
            }
        }

        public List<V1.Wall> Walls { get; }

        /// <summary>One tick's walk, but for solid neighbours. It updates the gait's remainders.</summary>
        public EntityPose Walk(EntityPose from, int yaw, V1.Body body, V1.Gait gait)
        {
            var goal = Clamped(Stride.Take(from, yaw, gait, game.TickRate));
            var way = new Vec(goal.X - from.X, goal.Z - from.Z);
            ListObstacles(from, Math.Abs(way.X) + Math.Abs(way.Z) + Sliding.Skin + LeastClearance, body);
            if (obstacles.Count == 0) return goal;

            var slid = Sliding.Slide(way, obstacles);
            var step = new Vec(Math.Round(slid.X, MidpointRounding.AwayFromZero), Math.Round(slid.Z, MidpointRounding.AwayFromZero));
            foreach (var (line, clearance) in obstacles)
            {
                if (line.DistanceTo(step) < Math.Min(clearance, line.DistanceTo(default))) return from;
            }
            var end = new EntityPose(from.X + (int)step.X, from.Y, from.Z + (int)step.Z, from.Yaw);
            return Clamped(end) == end ? end : from;
        }

        EntityPose Clamped(EntityPose at) => new(
            Math.Min(Math.Max(at.X, game.Min?.X ?? 0), game.Max?.X ?? 0),
            at.Y,
            Math.Min(Math.Max(at.Z, game.Min?.Z ?? 0), game.Max?.Z ?? 0),
            at.Yaw);

        void ListObstacles(EntityPose from, double travel, V1.Body body)
        {
            // Walls see an upright cylinder round a body.
            double radius = body.Box is { } box ? Math.Truncate(new Vec(box.X, box.Z).Length / 2) + 1 : body.Cylinder?.Radius ?? 0;
            double low = (double)from.Y + EntityPose.Of(body.Pose).Y;
            double high = low + (body.Box?.Y ?? body.Cylinder?.Height ?? 0);
            var center = new Vec(from.X, from.Z);
            double range = travel + radius + LeastClearance;
            if ((center - near.Center).Length + range > near.Range) ListPiecesNear(center, range + Leash);

            obstacles.Clear();
            foreach (var (line, wall) in near.Pieces)
            {
                double clearance = Math.Max(radius + wall.Thickness / 2.0, LeastClearance);
                if (low < wall.Top && high >= wall.Base && line.DistanceTo(center) <= clearance + travel)
                    obstacles.Add((line.SeenFrom(center), clearance));
            }
        }

        void ListPiecesNear(Vec center, double range) =>
            near = (center, range, pieces.FindAll(piece => piece.Line.DistanceTo(center) <= range + piece.Wall.Thickness));
    }
}
