using System;
using System.Collections.Generic;
using System.Linq;

namespace Riposte.Client
{
    /// <summary>Where the player's own entity will be once the server has taken all that has been sent.</summary>
    sealed class Predictor
    {
        // A server that takes none of these has long since been given up for lost.
        const int MaxPending = 2048;

        readonly V1.Game game;
        // Each with whether it was held when that was made.
        readonly Queue<(V1.Input Input, bool Stood)> pending = new();
        V1.Archetype? archetype;
        V1.Gait gait = new();

        public Predictor(V1.Game game) => (this.game, Terrain) = (game, new Terrain(game, game.Walls, null));

        public Terrain Terrain { get; set; }
        public EntityPose Pose { get; private set; }

        /// <summary>As it was before the last stride.</summary>
        public EntityPose Before { get; private set; }

        public bool Claims => archetype?.Movement == V1.Movement.Claimed;

        public void Add(V1.Input input)
        {
            if (pending.Count == MaxPending) pending.Dequeue();
            pending.Enqueue((input, gait.Held > 0));
            Play(input);
        }

        /// <summary>Starts again from the server's word, and replays the strides that it has not yet taken.</summary>
        public void Reconcile(EntityView self, V1.Gait word, ulong lastInput)
        {
            while (pending.Count > 0 && pending.Peek().Input.Sequence <= lastInput) pending.Dequeue();
            archetype = game.Archetypes.ElementAtOrDefault(self.Archetype);
            bool moved = word.Displaced != gait.Displaced;
            if (moved) Before = self.Pose;
            if (Claims)
            {
                // Its own word stands unless the server has moved it.
                if (moved) (Pose, gait.Rise, gait.Leap) = (self.Pose, word.Rise, word.Leap?.Clone());
                ulong owed = word.Held - Math.Min((ulong)pending.Count(one => one.Stood), word.Held);
                gait.Held = moved ? word.Held : Math.Min(Math.Max(gait.Held, owed), word.Held + game.TickRate / 4);
                (gait.Speed, gait.Displaced) = (word.Speed, word.Displaced);
                return;
            }
            (Pose, gait) = (self.Pose, word.Clone());
            foreach (var (input, _) in pending) Play(input);
        }

        void Play(V1.Input input)
        {
            Before = Pose;
            if (gait.Held > 0)
            {
                --gait.Held;
                Move(null, false, false);
                return;
            }
            if (input.Claim != null) Pose = EntityPose.Of(input.Claim);
            else Move(input.MovementCase == V1.Input.MovementOneofCase.Walk ? input.Walk : null, input.Jump, input.Dive);
            if (input.HasFace) Pose = new(Pose.X, Pose.Y, Pose.Z, EntityPose.Normalized(input.Face));
            var skill = input.Cast == null ? null : game.Skills.ElementAtOrDefault((int)input.Cast.Skill);
            if (skill?.Footing == V1.Footing.Rooted) gait.Held = Math.Max(skill.CastTicks, 1) - 1;
        }

        /// <summary>One tick of walking, leaping and falling. Nothing moves until the game's map has come.</summary>
        void Move(int? walk, bool jump, bool dive)
        {
            if (archetype?.Colliders.FirstOrDefault()?.Body is not { } body || (game.Map != null && Terrain.Map == null)) return;
            var at = new Locomotion(Terrain, game, archetype, new Hull(body)).Advance(new(Pose.X, Pose.Y, Pose.Z), walk, jump, dive, gait);
            Pose = new(at.X, at.Y, at.Z, Pose.Yaw);
        }
    }
}
