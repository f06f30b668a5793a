using System;
using System.Collections.Generic;
using System.Linq;
using static Riposte.Client.EntityPose;

namespace Riposte.Client
{
    /// <summary>One player's side of the protocol. It knows no socket and no clock, and one thread calls it.</summary>
    public sealed partial class Session : IEndpoint
    {
        // After a longer pause between two frames, the rest of the time is dropped.
        const int MostTicksAtOnce = 5;

        readonly Join join;
        readonly MapDownload download;
        Replica room = new(new V1.Game(), 0);
        double partOfTick;

        public Session(Join join) => (this.join, download) = (join, new MapDownload(join.Map));

        /// <summary>Once, when the game and your own entity are known.</summary>
        public Action? OnJoin { get; set; }

        /// <summary>With its tick, and with the entities already as they stand after that.</summary>
        public Action<V1.Event, long>? OnEvent { get; set; }

        /// <summary>After each tick's events. On a lane, a tick can be lost.</summary>
        public Action? OnTick { get; set; }

        /// <summary>The connection has gone, and the session will try to resume. The reason is "moved" if that is elsewhere, and "patched" if the room has a new game.</summary>
        public Action<Ending>? OnDrop { get; set; }

        /// <summary>Before the events that it missed, with whether any were lost. Walking has stopped. The room, the game and all ids may now be others.</summary>
        public Action<bool>? OnResume { get; set; }

        /// <summary>The server will stop within that time. Play goes on until then.</summary>
        public Action<TimeSpan>? OnNotice { get; set; }

        /// <summary>It has fetched the game's map. Keep the bytes for a later Join.</summary>
        public Action<byte[]>? OnMap { get; set; }

        public Action<Ending>? OnEnd { get; set; }

        /// <summary>From OnJoin until the end, but for the time from each OnDrop to its OnResume.</summary>
        public bool Joined => phase == Phase.Playing && Ending == null;

        /// <summary>Whether it is playing by datagrams, and has not fallen back on its stream.</summary>
        public bool IsOnLane => lane?.IsOpen ?? false;

        public Ending? Ending { get; private set; }
        public V1.Game Game => room.Game;

        /// <summary>Your own entity.</summary>
        public ulong Id => room.Id;

        public long Tick => room.Tick;
        public bool Paused => room.Paused;

        /// <summary>Those in sight, in order of id.</summary>
        public IReadOnlyList<EntityView> Entities => room.Playback.Latest;

        public IReadOnlyList<V1.Hazard> Hazards => room.Baseline.Hazards;

        /// <summary>As they now stand.</summary>
        public IReadOnlyList<V1.Wall> Walls => room.Predictor.Terrain.Walls;

        /// <summary>The game's map file, once it is here. Until then you are shown where the server has you.</summary>
        public byte[]? Map => download.Map?.File.Bytes;

        /// <summary>Your own cooldowns, resources and summons.</summary>
        public V1.Kit Kit => room.Kit;

        /// <summary>Its Displaced changes when a client that moves itself must take the server's pose.</summary>
        public V1.Gait Gait => room.Gait;

        /// <summary>The moment at which others are shown, as of the last tick of your own clock.</summary>
        public V1.Moment Shown => new() { Tick = (ulong)(room.Playback.Shown(0) / PartsOfTick), Fraction = (uint)(room.Playback.Shown(0) % PartsOfTick) };

        /// <summary>Where your entity will be after your last stride, unless something stops it.</summary>
        public EntityPose Predicted => room.Predictor.Pose;

        public string Room => roomName ?? "";

        /// <summary>How one that is in sight stands to you: hostile, neutral or friendly.</summary>
        public V1.Stance StanceOf(ulong id)
        {
            var other = Find(id);
            if (other is { ToldStance: not V1.Stance.Unspecified } told) return told.ToldStance;
            uint team = Find(Id)?.Condition.Team ?? 0;
            return id == Id || (team != 0 && team == other?.Condition.Team) ? V1.Stance.Friendly : V1.Stance.Hostile;
        }

        /// <summary>Null if it is out of sight.</summary>
        public EntityView? Find(ulong id) => EntityView.Find(id, room.Playback.Latest);

        /// <summary>Its place in the game's list. Throws if the game has no such skill.</summary>
        public uint Skill(string name)
        {
            var names = Game.Skills.Select(skill => skill.Name).ToList();
            if (names.Contains(name)) return (uint)names.IndexOf(name);
            string mend = welcome == null ? "wait for OnJoin" : "there are: " + string.Join(", ", names);
            throw new ArgumentException($"unknown skill \"{name}\"; {mend}", nameof(name));
        }

        /// <summary>Gives the sequence number by which events name it; 0, having sent nothing, unless Joined.</summary>
        public ulong Send(V1.Input input) => Joined ? SendInput(input.Clone(), false) : 0;

        /// <summary>Call it once a frame to predict. For each tick that is due, it advances and strides.</summary>
        public void Play(TimeSpan elapsed, Func<V1.Input> decide)
        {
            double ticks = partOfTick + Math.Max(elapsed.TotalSeconds, 0) * Game.TickRate;
            partOfTick = ticks % 1;
            for (int due = (int)Math.Min(ticks, MostTicksAtOnce); due > 0 && Joined; --due)
            {
                Advance();
                Stride(decide());
            }
        }

        /// <summary>Where to draw it in this frame, after Play. Your own is predicted, and others interpolated.</summary>
        public EntityPose? Displayed(ulong id)
        {
            int fraction = (int)(partOfTick * PartsOfTick);
            if (id == Id) return Between(room.Predictor.Before, room.Predictor.Pose, fraction);
            return room.Playback.PoseAt(id, room.Playback.Shown(fraction));
        }

        /// <summary>Moves the shown moment on by a tick.</summary>
        public void Advance()
        {
            if (Joined) room.Playback.Advance();
        }

        /// <summary>Like Send, but its Walk holds for this tick only, and casts are judged as they were shown.</summary>
        public ulong Stride(V1.Input input) => Joined ? SendInput(input.Clone(), input.Entity == 0 || input.Entity == Id) : 0;

        /// <summary>As the server would rewind it. Null if it was out of sight, or the moment is not recent.</summary>
        public EntityPose? PoseAt(ulong id, V1.Moment moment) => room.Playback.PoseAt(id, (long)moment.Tick * PartsOfTick + moment.Fraction);
    }
}
