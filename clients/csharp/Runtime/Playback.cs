using System;
using System.Collections.Generic;
using Google.Protobuf;
using static Riposte.Client.EntityPose;

namespace Riposte.Client
{
    /// <summary>The last few ticks' views, and the moment shown. Moments count 256ths of a tick.</summary>
    sealed class Playback
    {
        // An error of this many ticks is mended at once. Views are kept for as long.
        const int MostError = 6;
        // A steady clock matters more than an exact one: a strike is judged by its cast's lag.
        const double ToleratedError = 0.6 * PartsOfTick;
        const int Nudge = PartsOfTick / 32;

        readonly long delay;
        readonly List<(long Tick, List<EntityView> Entities)> views = new();
        long newest;
        long? clock;
        double error;

        public Playback(long delay) => this.delay = delay;

        public List<EntityView> Latest { get; private set; } = new();

        /// <summary>Those that are deferred stay as they last were.</summary>
        public void Push(long tick, List<EntityView> table, ByteString deferred)
        {
            var view = new List<EntityView>(table.Count);
            for (int i = 0; i < table.Count; ++i)
            {
                var entity = table[i];
                entity.Taken = tick;
                view.Add(Baseline.Holds(deferred, i) ? EntityView.Find(entity.Id, Latest) ?? entity : entity);
            }
            // A room that stands still repeats its tick.
            if (views.Count > 0 && newest == tick) views.RemoveAt(views.Count - 1);
            views.Add((newest = tick, Latest = view));
            if (views.Count > delay / PartsOfTick + MostError + 2) views.RemoveAt(0);
        }

        /// <summary>Moves on by one tick, or by a little more or less while it is off its mark.</summary>
        public void Advance()
        {
            // The latest tick is on average half a tick old.
            long mark = newest * PartsOfTick + PartsOfTick / 2 - delay;
            long next = clock + PartsOfTick ?? mark;
            if (Math.Abs(mark - next) > MostError * PartsOfTick) (next, error) = (mark, 0);
            error += (mark - next - error) / 16;
            clock = Math.Abs(error) > ToleratedError ? next + Math.Sign(error) * Nudge : next;
        }

        public long Shown(int ahead) => Math.Clamp((clock ?? newest * PartsOfTick) + ahead, 0, newest * PartsOfTick);

        public EntityPose? PoseAt(ulong id, long moment)
        {
            long tick = moment / PartsOfTick;
            int index = views.Count - 1;
            while (index >= 0 && views[index].Tick > tick) --index;
            if (index < 0 || tick > newest || EntityView.Find(id, views[index].Entities) is not { } from) return null;
            while (++index < views.Count && EntityView.Find(id, views[index].Entities) is { } to)
            {
                if (to.Condition.Placed != from.Condition.Placed) break;
                if (to.Taken > tick)
                    return Between(from.Pose, to.Pose, (int)((moment - from.Taken * PartsOfTick) / (to.Taken - from.Taken)));
            }
            return from.Pose;
        }
    }
}
