using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Text.RegularExpressions;
using Google.Protobuf;
using static Riposte.V1.Farewell.Types;

namespace Riposte.Client
{
    // The messages that a session sends and takes.
    [SuppressMessage("Design", "CA1001", Justification = "Its lane is disposed of when its connection ends.")]
    public sealed partial class Session
    {
        const uint ProtocolVersion = 1;
        const double FirstBackOffMs = 50;
        const double LongestBackOffMs = 2000;
        // In a row, with no play between them.
        const int MostRedirects = 8;
        // Beside a lane, only pongs show that the stream is alive.
        const uint LongestQuietMs = 2500;

        static readonly string[] Features = { "ground", "shots", "abilities" };

        enum Phase { Connecting, Welcomed, Playing, Dropped }

        // Mono seeds by the clock, which would bring a room's players back at one moment.
        readonly Random random = new(Guid.NewGuid().GetHashCode());
        Phase phase;
        Action<byte[]>? sendStream, sendDatagram;
        Lane? lane;
        Framing framing = new();
        ulong sequence;
        long quietTicks, toldTick;

        // What it needs to resume.
        V1.Welcome? welcome;
        string? roomName;
        int redirects;
        // After a redirect or a patch, it reconnects with no back-off.
        bool redirected;
        bool hasJoined;
        ulong parcel;
        double awayMs;
        List<V1.Input> unconfirmed = new();

        bool CanResume => Ending == null && welcome != null && awayMs < join.ResumeFor.TotalMilliseconds;

        public ServerAddress? Server { get; private set; }

        /// <summary>Says hello, or after Lose resumes.</summary>
        public void Open(Action<byte[]> sendStream, Action<byte[]>? sendDatagram)
        {
            if (Ending != null) return;
            (this.sendStream, this.sendDatagram, phase, framing) = (sendStream, sendDatagram, Phase.Connecting, new Framing());
            var hello = welcome == null
                ? new V1.Hello { Name = join.Name, Room = roomName ?? join.Room, Team = join.Team, Archetype = join.Archetype, Token = join.Token }
                : new V1.Hello { Room = roomName, Ticket = welcome.Ticket, Received = parcel };
            (hello.ProtocolVersion, hello.Lane) = (ProtocolVersion, sendDatagram != null);
            hello.Features.Add(Features);
            Say(new V1.ClientMessage { Hello = hello });
        }

        public void Receive(ReadOnlySpan<byte> bytes)
        {
            framing.Feed(bytes);
            while (sendStream != null && Next() is { } message)
            {
                if (message.Welcome != null || message.MapPiece != null) FollowDownload();
                if (message.MapPiece != null && Map is { } map) OnMap?.Invoke(map);
                if (message.Update != null) Tell(message.Update);
                if (message.Notice != null) OnNotice?.Invoke(TimeSpan.FromMilliseconds(message.Notice.StopsInMs));
                if (message.Moving != null) Take(message.Moving);
                if (message.Farewell != null) Take(message.Farewell);
            }
        }

        public void ReceiveDatagram(ReadOnlySpan<byte> datagram)
        {
            V1.Update? update;
            try
            {
                update = lane?.Receive(datagram);
                if (update == null || !room.CanApply(update)) return;
                room.Apply(update);
            }
            catch (Exception error) when (error is InvalidDataException or InvalidProtocolBufferException)
            {
                End(new Ending("protocol", error.Message));
                return;
            }
            Tell(update);
        }

        public TimeSpan? Lose(Ending why)
        {
            if (redirected && Ending == null)
            {
                redirected = false;
                return TimeSpan.Zero;
            }
            if (!CanResume)
            {
                End(why);
                return null;
            }
            Drop(why);
            double wait = Math.Clamp(awayMs, FirstBackOffMs, LongestBackOffMs) * (1 + random.NextDouble()) / 2;
            awayMs += why.Silence.TotalMilliseconds + wait;
            return TimeSpan.FromMilliseconds(wait);
        }

        public void Leave()
        {
            lane?.Flush();
            Say(new V1.ClientMessage { Leave = new() });
            HangUp();
            Ending ??= new Ending("left", "it has left the room");
        }

        void Say(V1.ClientMessage message)
        {
            quietTicks = 0;
            sendStream?.Invoke(Framing.Frame(message));
        }

        ulong SendInput(V1.Input input, bool stride)
        {
            (input.Sequence, input.Acknowledged, input.Stride) = (++sequence, (ulong)Tick, stride);
            if (stride)
            {
                if (input.Cast != null) input.Cast.Shown = Shown;
                if (input.Hits != null) input.Hits.Shown = Shown;
                room.Predictor.Add(input.Clone());
                // An input has room for a GoTo or a claim. The next claim makes up for this one.
                if (room.Predictor.Claims && input.GoTo == null) input.Claim = Predicted.ToMessage();
            }
            if (input.HasMessage) unconfirmed.Add(input);
            if (lane != null) lane.Send(input);
            else Say(new V1.ClientMessage { Input = input });
            return sequence;
        }

        /// <summary>Reads and applies a message. No handler runs meanwhile, so a fault is surely the server's.</summary>
        V1.ServerMessage? Next()
        {
            try
            {
                var message = framing.Next();
                if (message?.Welcome != null) Take(message.Welcome);
                if (message?.Update != null) room.Apply(message.Update);
                if (message?.MapPiece != null && !download.Add(message.MapPiece)) message.ClearKind();
                return message;
            }
            catch (Exception error) when (error is InvalidDataException or InvalidProtocolBufferException)
            {
                End(new Ending("protocol", error.Message + (welcome == null ? "; is this a Riposte server's game port?" : "")));
                return null;
            }
        }

        void Take(V1.Welcome taken)
        {
            if (taken.Game is not { TickRate: > 0 }) throw new InvalidDataException("the game has no usable tick rate");
            (welcome, room, phase) = (taken, new Replica(taken.Game, taken.Entity), Phase.Welcomed);
            (roomName, sequence) = (taken.Room, Math.Max(sequence, taken.LastInput));
            download.Expect(taken.Game.Map);
            if (sendStream != null && sendDatagram != null && taken.Lane != null && Seal.CanUse(taken.Lane))
                lane = new Lane(taken.Lane, sendStream, sendDatagram);
        }

        void FollowDownload()
        {
            if (download.Map is { } map) room.SetMap(map);
            if (download.Wanted is { } offset) Say(new V1.ClientMessage { MapRequest = new() { Offset = offset } });
        }

        /// <summary>The character is being handed off. No updates come until the farewell that says where to reconnect.</summary>
        void Take(V1.Moving moving)
        {
            Tell(moving.Missed);
            bool wasPlaying = phase == Phase.Playing;
            lane?.Dispose();
            (phase, lane) = (Phase.Connecting, null);
            if (wasPlaying) OnDrop?.Invoke(new Ending("moved", "its character is on its way to another room"));
        }

        void Follow(V1.Redirect redirect)
        {
            (roomName, redirected) = (redirect.Room, true);
            if (redirect.Address.Length > 0 || redirect.WebAddress.Length > 0) Server = new ServerAddress(redirect.Address, redirect.WebAddress);
        }

        void Take(V1.Farewell farewell)
        {
            Tell(farewell.Missed);
            string reason = Regex.Replace(farewell.Reason.ToString(), "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
            // One who is turned away at the door has not reached its session, which may well live on.
            bool atDoor = phase == Phase.Connecting && farewell.Reason is Reason.Full or Reason.Shutdown;
            if (farewell.Redirect != null && ++redirects <= MostRedirects) Follow(farewell.Redirect);
            redirected |= farewell.Reason == Reason.Patched && farewell.Resumable;
            if (redirected || (CanResume && (farewell.Resumable || atDoor))) Drop(new Ending(reason, farewell.Detail));
            else End(new Ending(reason, farewell.Detail));
        }

        void Tell(V1.Update update)
        {
            lane?.Follow(update);
            unconfirmed.RemoveAll(input => input.Sequence <= update.LastInput);
            if (phase == Phase.Welcomed) BeginPlaying();
            Tell(update.Missed);
            parcel = Math.Max(parcel, update.Parcel);
            foreach (var happened in update.Events) OnEvent?.Invoke(happened, Tick);
            OnTick?.Invoke();
            lane?.Acknowledge();
            quietTicks += toldTick > 0 ? Math.Max(Tick - toldTick, 1) : 1;
            toldTick = Tick;
            if (quietTicks * 1000 > Math.Min(welcome?.IdleTimeoutMs / 4 ?? 0, LongestQuietMs) * Game.TickRate)
                Say(new V1.ClientMessage { Ping = new() { Acknowledged = update.Tick } });
        }

        void Tell(IEnumerable<V1.Update.Types.Missed> parcels)
        {
            foreach (var missed in parcels)
            {
                if (missed.Parcel <= parcel) continue;
                parcel = missed.Parcel;
                foreach (var happened in missed.Events) OnEvent?.Invoke(happened, (long)missed.Tick);
            }
        }

        void BeginPlaying()
        {
            var again = unconfirmed;
            bool resumed = hasJoined;
            (phase, awayMs, redirects, unconfirmed, hasJoined) = (Phase.Playing, 0, 0, new(), true);
            foreach (var input in again) Send(new V1.Input { Message = input.Message });
            if (resumed) OnResume?.Invoke(welcome?.EventsLost ?? false);
            else OnJoin?.Invoke();
        }

        void HangUp()
        {
            lane?.Dispose();
            (sendStream, sendDatagram, lane) = (null, null, null);
        }

        void Drop(Ending why)
        {
            bool wasPlaying = phase == Phase.Playing;
            HangUp();
            phase = Phase.Dropped;
            if (wasPlaying) OnDrop?.Invoke(why);
        }

        void End(Ending why)
        {
            if (Ending != null) return;
            HangUp();
            Ending = why;
            OnEnd?.Invoke(why);
        }
    }
}
