// Watches the whole of a running room.
import { Pacer, Replica } from "riposte-client/internal";
import { fetchMessages } from "./api.js";
import { messageOf, notify } from "./dom.js";
import { mapIfLoaded } from "./maps.js";
import { type TimedEvent, type Mode, type Scene, figuresOf } from "./scene.js";

export class Spectate implements Mode {
  readonly #watching = new AbortController();
  readonly #pacer = new Pacer();
  #room: Replica | undefined;

  constructor(
    readonly room: string,
    tell: (timed: TimedEvent) => void,
  ) {
    void this.#watch(room, tell)
      .catch(messageOf)
      .then((why) => {
        if (!this.#watching.signal.aborted) notify(`The room can no longer be watched: ${why}.`);
      });
  }

  close(): void {
    this.#watching.abort();
  }

  frame(elapsedMs: number): Scene | undefined {
    if (!this.#room) return undefined;
    const { game, tick, playback, predictor, table } = this.#room;
    for (let due = this.#pacer.pass(elapsedMs, game.tickRate); due > 0; --due) playback.advance();
    const shown = playback.shown(this.#pacer.fraction);
    const figures = figuresOf(playback.latest, ({ id }) => playback.poseAt(id, shown));
    const map = mapIfLoaded(game.map, this.room);
    return { game, tick, map, walls: predictor.terrain.walls, hazards: table.hazards, figures };
  }

  /** Gives why it ended. */
  async #watch(room: string, tell: (timed: TimedEvent) => void): Promise<string> {
    for await (const message of fetchMessages("watch", { room }, this.#watching.signal)) {
      if (message.case === "farewell") return message.value.detail;
      if (message.case === "welcome" && message.value.game)
        this.#room = new Replica(message.value.game, 0n);
      if (message.case !== "update" || !this.#room) continue;
      this.#room.apply(message.value);
      const { game, tick, playback } = this.#room;
      for (const { kind: event } of message.value.events) {
        if (event.case) tell({ event, tick, game, entities: playback.latest });
      }
    }
    return "the server closed the connection";
  }
}
