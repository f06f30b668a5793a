// A journal's ticks, fetched a clip at a time as they are wanted.
import type { EntityView, Game, Hazard, Wall } from "riposte-client";
import { Replica } from "riposte-client/internal";
import { fetchMessages } from "./api.js";
import { messageOf, notify } from "./dom.js";
import type { TimedEvent } from "./scene.js";

export interface ReplayFrame {
  readonly game: Game;
  readonly tick: number;
  readonly entities: ReadonlyMap<bigint, EntityView>;
  readonly hazards: ReadonlyMap<bigint, Hazard>;
  readonly walls: readonly Wall[];
  readonly events: readonly TimedEvent[];
}

/** It stands for every tick from the one asked for to its last, though a gap can leave some out. */
interface Clip {
  readonly from: number;
  readonly last: number;
  readonly frames: readonly ReplayFrame[];
}

const mostClips = 3;
const retryMs = 1000;

export class ClipCache {
  readonly #fetching = new AbortController();
  #clips: Clip[] = [];
  #busy = false;

  constructor(readonly room: string) {}

  close(): void {
    this.#fetching.abort();
  }

  /** The first at or after that tick, if it is here. Otherwise it sends for a clip, `lead` ticks early. */
  at(tick: number, lead = 0): ReplayFrame | undefined {
    const clip = this.#clips.find(({ from, last }) => from <= tick && tick <= last);
    if (clip) {
      this.#clips = [clip, ...this.#clips.filter((other) => other !== clip)];
      return clip.frames.find((frame) => frame.tick >= tick);
    }
    // A crowded room's clips are short, and one that began early may not reach that far.
    const from = Math.max(
      tick - lead,
      ...this.#clips.map(({ last }) => (last < tick ? last + 1 : 0)),
      1,
    );
    if (!this.#busy) void this.#fetch(from);
    return undefined;
  }

  /** Those that are here, after one tick and up to another. */
  between(after: number, last: number): ReplayFrame[] {
    const frames = this.#clips
      .flatMap((clip) => clip.frames)
      .filter(({ tick }) => after < tick && tick <= last);
    return [...new Map(frames.map((frame) => [frame.tick, frame])).values()].sort(
      (a, b) => a.tick - b.tick,
    );
  }

  async #fetch(from: number): Promise<void> {
    this.#busy = true;
    const frames: ReplayFrame[] = [];
    let room: Replica | undefined;
    try {
      for await (const message of fetchMessages(
        "clip",
        { room: this.room, tick: from },
        this.#fetching.signal,
      )) {
        if (message.case === "welcome" && message.value.game)
          room = new Replica(message.value.game, 0n);
        if (message.case !== "update" || !room) continue;
        room.apply(message.value);
        const moment = { game: room.game, tick: room.tick, entities: room.playback.latest };
        const events = message.value.events.flatMap(({ kind: event }) =>
          event.case ? [{ ...moment, event }] : [],
        );
        frames.push({
          ...moment,
          hazards: room.table.hazards,
          walls: room.predictor.terrain.walls,
          events,
        });
      }
      this.#clips = [{ from, last: room?.tick ?? from, frames }, ...this.#clips].slice(
        0,
        mostClips,
      );
      this.#busy = false;
      notify("", "status");
    } catch (error) {
      if (this.#fetching.signal.aborted) return;
      notify(`The journal cannot be shown: ${messageOf(error)}.`, "status");
      setTimeout(() => (this.#busy = false), retryMs);
    }
  }
}
