using System;
using System.Collections.Generic;

namespace Riposte.Client
{
    readonly struct Vec
    {
        public readonly double X, Z;

        public Vec(double x, double z) => (X, Z) = (x, z);

        public double Length => Math.Sqrt(Dot(this));

        public double Dot(Vec other) => X * other.X + Z * other.Z;
        public double Cross(Vec other) => X * other.Z - Z * other.X;
        public static Vec operator +(Vec a, Vec b) => new(a.X + b.X, a.Z + b.Z);
        public static Vec operator -(Vec a, Vec b) => new(a.X - b.X, a.Z - b.Z);
        public static Vec operator *(Vec a, double scale) => new(a.X * scale, a.Z * scale);
    }

    readonly struct Segment
    {
        public readonly Vec From, To;

        public Segment(Vec from, Vec to) => (From, To) = (from, to);

        public Segment SeenFrom(Vec origin) => new(From - origin, To - origin);
        public double DistanceTo(Vec point) => (point - ClosestTo(point)).Length;

        public Vec ClosestTo(Vec point) => From + (To - From) * ShareAlong(point);

        /// <summary>Of its point that is nearest to that one.</summary>
        public double ShareAlong(Vec point)
        {
            var along = To - From;
            double squared = along.Dot(along);
            return squared == 0 ? 0 : Math.Clamp((point - From).Dot(along) / squared, 0, 1);
        }
    }

    /// <summary>
    /// How a walker slides along walls. Each operation is the server's own, in the same order, so that
    /// the two round alike.
    /// </summary>
    static class Sliding
    {
        /// <summary>A walker stops this far short of a wall.</summary>
        public const double Skin = 2;
        const int MostSlides = 4;
        const double Tolerance = 1e-6;
        const double Never = double.PositiveInfinity;

        /// <summary>Where a walker gets to from the origin.</summary>
        public static Vec Slide(Vec way, List<(Segment Line, double Clearance)> obstacles)
        {
            Vec at = default;
            for (int slides = 0; slides < MostSlides; ++slides)
            {
                (Segment Line, double Clearance)? first = null;
                double share = 1;
                foreach (var obstacle in obstacles)
                {
                    double when = Meeting(obstacle.Line, obstacle.Clearance, at, way);
                    if (when < share) (share, first) = (when, obstacle);
                }
                at += way * share;
                if (first is not { } met) break;
                var away = at - met.Line.ClosestTo(at);
                var normal = away * (1 / away.Length);
                at += normal * Math.Clamp(met.Clearance + Skin - away.Length, 0, 1);
                way = (way - normal * way.Dot(normal)) * (1 - share);
            }
            return at;
        }

        static double Meeting(Segment line, double clearance, Vec at, Vec way)
        {
            var away = at - line.ClosestTo(at);
            if (away.Length > clearance + Skin + Tolerance) return Entry(line.SeenFrom(at), way, clearance + Skin);
            return away.Dot(way) < -Tolerance * away.Length ? 0 : Never;
        }

        /// <summary>The share of the way after which a point first comes within that radius of a line.</summary>
        static double Entry(Segment line, Vec way, double radius)
        {
            if (line.DistanceTo(default) <= radius) return 0;
            double travel = way.Length;
            if (travel == 0) return Never;
            var heading = way * (1 / travel);

            double ToEnd(Vec end)
            {
                double aside = heading.Cross(end);
                if (Math.Abs(aside) > radius || heading.Dot(end) < 0) return Never;
                return heading.Dot(end) - Math.Sqrt(radius * radius - aside * aside);
            }

            double nearest = Math.Min(ToEnd(line.From), ToEnd(line.To));
            if ((line.To - line.From).Length is > 0 and var span)
            {
                var along = (line.To - line.From) * (1 / span);
                double aside = along.Cross(line.From);
                double closing = along.Cross(heading) * (aside < 0 ? -1 : 1);
                if (closing > 0 && Math.Abs(aside) > radius)
                {
                    double reached = (Math.Abs(aside) - radius) / closing;
                    double where = (heading * reached - line.From).Dot(along);
                    if (0 <= where && where <= span) nearest = Math.Min(nearest, reached);
                }
            }
            return nearest <= travel ? Math.Max(nearest, 0) / travel : Never;
        }
    }
}
