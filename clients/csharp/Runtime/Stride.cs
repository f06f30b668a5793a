using System;

namespace Riposte.Client
{
    /// <summary>One tick's walk on open ground, in the server's own integer arithmetic.</summary>
    static class Stride
    {
        public const int MaxCoordinate = 1_000_000_000;
        const long HeadingUnit = 1 << 24;
        const long HalfPi = 26_353_589;
        const int QuarterTurn = 9000;

        /// <summary>It updates the gait's remainders.</summary>
        public static Point Take(Point from, int yaw, V1.Gait gait, uint tickRate)
        {
            long perMillimetre = HeadingUnit * tickRate;
            var (x, z) = HeadingOf(yaw);
            (x, z) = (x * gait.Speed + gait.RemainderX, z * gait.Speed + gait.RemainderZ);
            (gait.RemainderX, gait.RemainderZ) = (x % perMillimetre, z % perMillimetre);
            return Advanced(from, x / perMillimetre, z / perMillimetre);
        }

        /// <summary>It stops at the edge of the world.</summary>
        public static Point Advanced(Point from, long x, long z) =>
            new((int)Math.Clamp(from.X + x, -MaxCoordinate, MaxCoordinate), from.Y, (int)Math.Clamp(from.Z + z, -MaxCoordinate, MaxCoordinate));

        /// <summary>Rounded down, and held within the world.</summary>
        public static int WholeHeight(double height) => (int)Math.Clamp(Math.Floor(height), -MaxCoordinate, MaxCoordinate);

        static (long X, long Z) HeadingOf(int yaw)
        {
            int angle = EntityPose.Normalized(yaw);
            int quarters = (angle + QuarterTurn / 2) / QuarterTurn;
            long radians = (angle - quarters * QuarterTurn) * HalfPi / QuarterTurn;
            long squared = radians * radians / HeadingUnit;
            var (x, z) = (radians * Series(squared, 1) / HeadingUnit, Series(squared, 0));
            for (; quarters > 0; --quarters) (x, z) = (z, -x);
            return (x, z);
        }

        /// <summary>The Taylor series of sin(x) / x from power 1, or of cos(x) from power 0.</summary>
        static long Series(long squared, int firstPower)
        {
            long sum = HeadingUnit;
            for (int power = firstPower + 8; power > firstPower; power -= 2)
                sum = HeadingUnit - squared * sum / (HeadingUnit * power * (power - 1));
            return sum;
        }
    }
}
