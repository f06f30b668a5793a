using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Riposte.Client
{
    /// <summary>What a client knows of its room. Each welcome starts a new one.</summary>
    sealed class Replica
    {
        // From the last baseline on.
        readonly List<Baseline> baselines = new() { new Baseline() };

        public Replica(V1.Game game, ulong id)
        {
            (Game, Id) = (game, id);
            Playback = new Playback((long)game.InterpolationDelayMs * game.TickRate * EntityPose.PartsOfTick / 1000);
            Predictor = new Predictor(game);
        }

        public V1.Game Game { get; }
        public ulong Id { get; }
        public Playback Playback { get; }
        public Predictor Predictor { get; }
        public Baseline Baseline => baselines[^1];
        public long Tick { get; private set; }
        public bool Paused { get; private set; }
        public V1.Kit Kit { get; private set; } = new();
        public V1.Gait Gait { get; private set; } = new();

        public void SetMap(MapIndex map) => Predictor.Terrain = new Terrain(Game, Predictor.Terrain.Walls, map);

        /// <summary>Whether it is newer than the last, and its baseline is here.</summary>
        public bool CanApply(V1.Update update) =>
            update.Serial > Baseline.Serial && baselines.Exists(table => table.Serial == update.Snapshot?.Baseline);

        /// <summary>Throws if it does not follow from an earlier one.</summary>
        public void Apply(V1.Update update)
        {
            if (Id == 0 || !CanApply(update)) throw new InvalidDataException("an update does not follow from the one before it");
            baselines.RemoveAll(table => table.Serial < update.Snapshot.Baseline);
            baselines.Add(new Baseline(update.Serial, baselines[0], update.Snapshot));
            (Tick, Paused, Kit) = ((long)update.Tick, update.Paused, update.Kit ?? Kit);
            Playback.Push(Tick, Baseline.Entities, update.Snapshot.Deferred);
            if (update.Walls != null) Predictor.Terrain = new Terrain(Game, Game.Walls.Concat(update.Walls.Walls_), Predictor.Terrain.Map);

            if (EntityView.Find(Id, Baseline.Entities) is not { } self) return;
            int speed = Game.Archetypes.ElementAtOrDefault(self.Archetype)?.Speed ?? 0;
            Gait = update.Gait ?? new V1.Gait { Speed = speed, Displaced = self.Condition.Placed };
            Predictor.Reconcile(self, Gait, update.LastInput);
        }
    }
}
