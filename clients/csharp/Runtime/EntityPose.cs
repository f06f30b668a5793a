using System;

namespace Riposte.Client
{
    /// <summary>Millimetres, and hundredths of a degree. The axes and the yaw are Unity's.</summary>
    public readonly struct EntityPose : IEquatable<EntityPose>
    {
        internal const int PartsOfTick = 256;
        const int FullTurn = 36_000;

        public EntityPose(int x, int y, int z, int yaw) => (X, Y, Z, Yaw) = (x, y, z, yaw);

        public int X { get; }
        public int Y { get; }
        public int Z { get; }
        public int Yaw { get; }

        public static EntityPose Of(V1.Pose? pose) =>
            new(pose?.At?.X ?? 0, pose?.At?.Y ?? 0, pose?.At?.Z ?? 0, pose?.Yaw ?? 0);

        public V1.Pose ToMessage() => new() { At = new() { X = X, Y = Y, Z = Z }, Yaw = Yaw };

        /// <summary>The yaw from here to there, for aiming.</summary>
        public int BearingTo(EntityPose there) =>
            Normalized((int)Math.Round(Math.Atan2(there.X - X, there.Z - Z) * FullTurn / 2 / Math.PI));

        /// <summary>The pitch from here to there, for aiming. Up is positive.</summary>
        public int ElevationTo(EntityPose there) =>
            (int)Math.Round(Math.Atan2(there.Y - Y, new Vec(there.X - X, there.Z - Z).Length) * FullTurn / 2 / Math.PI);

        /// <summary>That many 256ths of the way along, exactly as the server rewinds.</summary>
        public static EntityPose Between(EntityPose from, EntityPose to, int fraction)
        {
            int Along(int start, long change) => start + (int)(change * fraction / PartsOfTick);
            int clockwise = Normalized(to.Yaw - from.Yaw);
            return new(
                Along(from.X, (long)to.X - from.X),
                Along(from.Y, (long)to.Y - from.Y),
                Along(from.Z, (long)to.Z - from.Z),
                Normalized(Along(from.Yaw, clockwise > FullTurn / 2 ? clockwise - FullTurn : clockwise)));
        }

        internal static int Normalized(int yaw) => (yaw % FullTurn + FullTurn) % FullTurn;

        public bool Equals(EntityPose other) => (X, Y, Z, Yaw) == (other.X, other.Y, other.Z, other.Yaw);
        public override bool Equals(object? obj) => obj is EntityPose other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, Yaw);
        public override string ToString() => FormattableString.Invariant($"[{X},{Y},{Z},{Yaw}]");
        public static bool operator ==(EntityPose left, EntityPose right) => left.Equals(right);
        public static bool operator !=(EntityPose left, EntityPose right) => !left.Equals(right);
    }
}
