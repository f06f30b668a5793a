using System;
using static Riposte.Client.Stride;

namespace Riposte.Client
{
    /// <summary>One tick of following the ground, jumping, falling, flying or leaping. Each sum is the server's own, in the same order.</summary>
    readonly struct Locomotion
    {
        // On a map, a longer move is made in parts, so that each starts at the right height.
        const long LongestPart = 400;

        readonly Terrain terrain;
        readonly V1.Game game;
        readonly V1.Archetype archetype;
        readonly Hull hull;

        public Locomotion(Terrain terrain, V1.Game game, V1.Archetype archetype, Hull hull) =>
            (this.terrain, this.game, this.archetype, this.hull) = (terrain, game, archetype, hull);

        bool Falls => game.Gravity > 0 && !archetype.Flies;
        int Step => terrain.Map?.File.Step ?? 0;

        /// <summary>One whole tick, but for solid neighbours. It updates the gait.</summary>
        public Point Advance(Point from, int? walk, bool jump, bool dive, V1.Gait gait)
        {
            if (gait.Leap is { Left: > 0 } leap) return LeapOn(from, leap);
            var (at, grounded) = Begin(from, gait);
            if (jump && grounded && archetype.JumpSpeed > 0) (gait.Rise, grounded) = (archetype.JumpSpeed, false);
            if (walk is { } yaw)
            {
                var goal = Take(at, yaw, gait, game.TickRate);
                (at, grounded) = game.Gravity > 0 ? Walk(at, grounded, goal) : (terrain.Slide(at, goal, hull, true), false);
            }
            int climb = (jump ? 1 : 0) - (dive ? 1 : 0);
            return game.Gravity == 0 || grounded || (archetype.Flies && climb == 0) ? at : RiseOrFall(at, climb, gait);
        }

        static Point LeapOn(Point from, V1.Leap leap)
        {
            long left = (long)leap.Left--;
            int Along(int start, int? end) => start + (int)(((long)(end ?? 0) - start) / left);
            long lift = leap.Pull * (left - 1) / 512;
            return new(Along(from.X, leap.To?.X), WholeHeight(Along(from.Y, leap.To?.Y) + lift), Along(from.Z, leap.To?.Z));
        }

        (Point At, bool Grounded) Begin(Point at, V1.Gait gait)
        {
            if (!Falls || gait.Rise > 0) return (at, false);
            // One that is over nothing stays where it is.
            int floor = terrain.Support(at, Step, hull)?.Floor ?? at.Y;
            if (floor < at.Y) return (at, false);
            gait.Rise = 0;
            return (at.AtHeight(floor), true);
        }

        (Point At, bool Grounded) Walk(Point at, bool grounded, Point goal)
        {
            long x = (long)goal.X - at.X, z = (long)goal.Z - at.Z;
            long parts = terrain.Map == null ? 1 : 1 + (Math.Abs(x) + Math.Abs(z)) / LongestPart;
            for (long part = 0; part < parts; ++part)
            {
                long ShareOf(long all) => all * (part + 1) / parts - all * part / parts;
                var end = terrain.Slide(at, Advanced(at, ShareOf(x), ShareOf(z)), hull, Falls);
                if (!Falls)
                {
                    var across = Flown(at, new(end.X, end.Y, at.Z));
                    end = Flown(across, new(across.X, end.Y, end.Z));
                }
                int reach = terrain.Map == null ? 0 : Step + 2 * (int)(Math.Abs(ShareOf(x)) + Math.Abs(ShareOf(z)));
                int? floor = terrain.Support(end, reach, hull)?.Floor;
                // The longer reach is for slopes. It must not lift a body in the air on to a bridge.
                if (!grounded && floor > end.Y + Step && !(floor <= terrain.Support(at, Step, hull)?.Floor + reach))
                    floor = terrain.Support(end, Step, hull)?.Floor;
                if (end.IsAt(at) || (floor == null && Falls)) break;
                grounded = grounded && floor >= end.Y - reach;
                at = floor is { } y && (grounded || y > end.Y) ? end.AtHeight(y) : end;
            }
            return (at, grounded);
        }

        /// <summary>One that flies climbs at a climb of 1, and sinks at -1.</summary>
        Point RiseOrFall(Point at, int climb, V1.Gait gait)
        {
            int tickRate = (int)game.TickRate;
            int loss = Math.Max(game.Gravity / tickRate, 1);
            int change = archetype.Flies ? climb * (archetype.ClimbSpeed / tickRate) : (gait.Rise - loss / 2) / tickRate;
            var under = terrain.Support(at, Step, hull);
            int y = WholeHeight((double)at.Y + change);
            if (!archetype.Flies) gait.Rise = Math.Max(gait.Rise - loss, -archetype.FallSpeed);
            if (under is var (_, ceiling) && change > 0 && y > ceiling) (y, gait.Rise) = (Math.Max(at.Y, ceiling), Math.Min(gait.Rise, 0));
            if (change > 0 || (under == null ? !Falls : y > under.Value.Floor)) return archetype.Flies ? Flown(at, at.AtHeight(y)) : at.AtHeight(y);
            gait.Rise = 0;
            return at.AtHeight(under?.Floor ?? at.Y);
        }

        /// <summary>Along one axis, unless a solid is in the way.</summary>
        Point Flown(Point from, Point to)
        {
            if (terrain.Map == null || from.IsAt(to)) return to;
            int middle = WholeHeight((hull.Low + hull.High) / 2);
            int aside = WholeHeight(Math.Max(hull.Radius, Terrain.LeastClearance));
            int above = WholeHeight(Math.Max((hull.High - hull.Low) / 2, Terrain.LeastClearance));
            static int Beyond(int start, int end, int margin) => end + Math.Sign((long)end - start) * margin;
            var probe = new Point(Beyond(from.X, to.X, aside), Beyond(from.Y, to.Y, above) + middle, Beyond(from.Z, to.Z, aside));
            return terrain.Map.Cuts(from.AtHeight(from.Y + middle), probe) ? from : to;
        }
    }
}
