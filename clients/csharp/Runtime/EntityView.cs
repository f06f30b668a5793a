using System.Collections.Generic;

namespace Riposte.Client
{
    /// <summary>One entity in sight. Its messages are shared, so do not change them.</summary>
    public struct EntityView
    {
        public ulong Id { get; internal set; }

        /// <summary>Its place in the game's list.</summary>
        public int Archetype { get; internal set; }

        /// <summary>Its player's, if it has one. Show it as text, with rich text turned off.</summary>
        public string Name { get; internal set; }

        public EntityPose Pose { get; internal set; }
        public V1.Condition Condition { get; internal set; }

        /// <summary>What your backend has said of it, as far as you may know it.</summary>
        public IReadOnlyDictionary<string, string> Properties { get; internal set; }

        /// <summary>Unspecified where teams decide.</summary>
        internal V1.Stance ToldStance { get; set; }

        /// <summary>The tick on which it was so, which in a crowd can be an earlier one.</summary>
        internal long Taken { get; set; }

        /// <summary>In a list that is in order of id. If it is absent, the complement of its place.</summary>
        internal static int PlaceOf(ulong id, List<EntityView> entities)
        {
            int low = 0;
            for (int high = entities.Count; low < high;)
            {
                int middle = (low + high) / 2;
                if (entities[middle].Id < id) low = middle + 1;
                else high = middle;
            }
            return low < entities.Count && entities[low].Id == id ? low : ~low;
        }

        internal static EntityView? Find(ulong id, List<EntityView> entities) =>
            PlaceOf(id, entities) is >= 0 and var place ? entities[place] : null;
    }
}
