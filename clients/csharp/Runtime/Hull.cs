using System;

namespace Riposte.Client
{
    /// <summary>What walls see of an entity: an upright cylinder round its body. Low and High are above its position.</summary>
    readonly struct Hull
    {
        public readonly double Radius, Low, High;

        public Hull(V1.Body body)
        {
            Low = High = EntityPose.Of(body.Pose).Y;
            Radius = 0;
            if (body.Cylinder is { } cylinder) (Radius, High) = (cylinder.Radius, High + cylinder.Height);
            if (body.Box is { } box) (Radius, High) = (Math.Truncate(new Vec(box.X, box.Z).Length / 2) + 1, High + box.Y);
            if (body.Capsule is not { } capsule) return;
            var to = capsule.To ?? new V1.Position();
            Radius = capsule.Radius + Math.Ceiling(new Vec(to.X, to.Z).Length);
            (Low, High) = (Low + Math.Min(to.Y, 0) - capsule.Radius, High + Math.Max(to.Y, 0) + capsule.Radius);
        }
    }
}
