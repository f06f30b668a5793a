// A journal's ticks, fetched a clip at a time as they are wanted.
import type { EntityView, Game, Hazard, Wall } from "riposte-client";
import { Replica } from "riposte-client/internal";
import { fetchMessages } from "./api.js";
import { messageOf, notify } from "./dom.js";
import type { Happening } from "./scene.js";

export interface Still {
  readonly game: Game;
  readonly tick: number;
  readonly entities: ReadonlyMap<bigint, EntityView>;
  readonly hazards: ReadonlyMap<bigint, Hazard>;
  readonly walls: readonly Wall[];
  readonly happenings: readonly Happening[];
}

/** It stands for every tick from the one asked for to its last, though a gap can leave some out. */
interface Clip {
  readonly from: number;
  readonly last: number;
  readonly stills: readonly Still[];
}

const mostClips = 3;

export class Reel {
  readonly #fetching = new AbortController();
  #clips: Clip[] = [];
  #busy = false;

  constructor(readonly room: string) {}

  close(): void {
    this.#fetching.abort();
  }

  /** The first at or after that tick, if it is here. Otherwise it sends for a clip, `lead` ticks early. */
  at(tick: number, lead = 0): Still | undefined {
    const clip = this.#clips.find(({ from, last }) => from <= tick && tick <= last);
    if (clip) {
      this.#clips = [clip, ...this.#clips.filter((other) => other !== clip)];
      return clip.stills.find((still) => still.tick >= tick);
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
  between(after: number, last: number): Still[] {
    const stills = this.#clips
      .flatMap((clip) => clip.stills)
      .filter(({ tick }) => after < tick && tick <= last);
    return [...new Map(stills.map((still) => [still.tick, still])).values()].sort(
      (a, b) => a.tick - b.tick,
    );
  }

  async #fetch(from: number): Promise<void> {
    this.#busy = true;
    const stills: Still[] = [];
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
        const happenings = message.value.events.flatMap(({ kind: event }) =>
          event.case ? [{ ...moment, event }] : [],
        );
        stills.push({
          ...moment,
          hazards: room.table.hazards,
          walls: room.predictor.ground.walls,
          happenings,
        });
      }
      this.#clips = [{ from, last: room?.tick ?? from, stills }, ...this.#clips].slice(
        0,
        mostClips,
      );
      this.#busy = false;
    } catch (error) {
      if (!this.#fetching.signal.aborted)
        notify(`The journal cannot be shown: ${messageOf(error)}.`);
    }
  }
}
