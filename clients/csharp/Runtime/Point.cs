namespace Riposte.Client
{
    /// <summary>A position, in millimetres.</summary>
    readonly struct Point
    {
        public readonly int X, Y, Z;

        public Point(int x, int y, int z) => (X, Y, Z) = (x, y, z);

        public Vec Flat => new(X, Z);

        public Point AtHeight(int y) => new(X, y, Z);
        public bool IsAt(Point other) => X == other.X && Y == other.Y && Z == other.Z;
    }
}
