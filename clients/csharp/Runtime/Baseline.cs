using System.Collections.Generic;
using System.IO;
using Google.Protobuf;
using Google.Protobuf.Collections;

namespace Riposte.Client
{
    /// <summary>What a client knows after one update, on which later snapshots can build.</summary>
    sealed class Baseline
    {
        static readonly Dictionary<string, string> NoProperties = new();

        public Baseline() { }

        /// <summary>Throws if the snapshot does not fit the baseline.</summary>
        public Baseline(ulong serial, Baseline baseline, V1.Snapshot snapshot)
        {
            Serial = serial;
            Entities.AddRange(baseline.Entities);
            Hazards.AddRange(baseline.Hazards);
            foreach (ulong id in snapshot.Left) Entities.RemoveAt(PlaceOf(id));
            foreach (var entity in snapshot.Entered) Enter(entity);
            Move(snapshot);
            ChangeHealths(snapshot);
            foreach (var condition in snapshot.Changed)
            {
                int place = PlaceOf(condition.Entity);
                var entity = Entities[place];
                entity.Condition = condition;
                Entities[place] = entity;
            }
            foreach (var properties in snapshot.Properties)
            {
                int place = PlaceOf(properties.Entity);
                var entity = Entities[place];
                (entity.Properties, entity.ToldStance) = (properties.Values, properties.Stance);
                Entities[place] = entity;
            }
            FollowHazards(snapshot);
        }

        public ulong Serial { get; }
        public List<EntityView> Entities { get; } = new();
        public List<V1.Hazard> Hazards { get; } = new();

        static InvalidDataException Misfit() => new("a snapshot does not fit its baseline");

        int PlaceOf(ulong id) => EntityView.PlaceOf(id, Entities) is >= 0 and var place ? place : throw Misfit();

        void Enter(V1.Entity entity)
        {
            ulong id = entity.Condition?.Entity ?? throw Misfit();
            int place = ~EntityView.PlaceOf(id, Entities);
            Entities.Insert(place >= 0 ? place : throw Misfit(), new EntityView
            {
                Id = id,
                Archetype = (int)entity.Archetype,
                Name = entity.Name,
                Pose = EntityPose.Of(entity.Pose),
                Condition = entity.Condition,
                Properties = NoProperties,
            });
        }

        /// <summary>Whether one of a snapshot's sets holds that row.</summary>
        public static bool Holds(ByteString set, int row) => row / 8 < set.Length && (set[row / 8] >> (row % 8) & 1) != 0;

        void Move(V1.Snapshot snapshot)
        {
            static int In(RepeatedField<int> column, int nth) => nth < column.Count ? column[nth] : 0;
            for (int row = 0, moved = 0, turned = 0; row < Entities.Count; ++row)
            {
                var entity = Entities[row];
                var (x, y, z, yaw) = (entity.Pose.X, entity.Pose.Y, entity.Pose.Z, entity.Pose.Yaw);
                if (Holds(snapshot.Moved, row))
                    (x, y, z) = (x + In(snapshot.Dx, moved), y + In(snapshot.Dy, moved), z + In(snapshot.Dz, moved++));
                if (Holds(snapshot.Turned, row)) yaw = EntityPose.Normalized(yaw + In(snapshot.Dyaw, turned++));
                entity.Pose = new(x, y, z, yaw);
                Entities[row] = entity;
            }
        }

        void ChangeHealths(V1.Snapshot snapshot)
        {
            if (snapshot.Health.Count != snapshot.HealthChanged.Count) throw Misfit();
            for (int nth = 0; nth < snapshot.Health.Count; ++nth)
            {
                int place = PlaceOf(snapshot.HealthChanged[nth]);
                var entity = Entities[place];
                (entity.Condition = entity.Condition.Clone()).Health = snapshot.Health[nth];
                Entities[place] = entity;
            }
        }

        void FollowHazards(V1.Snapshot snapshot)
        {
            Hazards.RemoveAll(hazard => snapshot.HazardsLeft.Contains(hazard.Id));
            Hazards.AddRange(snapshot.HazardsEntered);
            Hazards.Sort((first, second) => first.Id.CompareTo(second.Id));
            foreach (var move in snapshot.HazardsMoved)
            {
                int place = Hazards.FindIndex(hazard => hazard.Id == move.Id);
                if (place < 0 || Hazards[place].Area == null) throw Misfit();
                (Hazards[place] = Hazards[place].Clone()).Area.Pose = move.Pose;
            }
        }
    }
}
