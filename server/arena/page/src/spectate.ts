// Watches the whole of a running room.
import { Pacer, Replica } from "riposte-client/internal";
import { fetchMessages } from "./api.js";
import { messageOf, notify } from "./dom.js";
import { standstillOf } from "./looks.js";
import { mapIfLoaded } from "./maps.js";
import { type TimedEvent, type Mode, type Scene, figuresOf } from "./scene.js";

const retryMs = 1000;

export class Spectate implements Mode {
  readonly #watching = new AbortController();
  readonly #pacer = new Pacer();
  #room: Replica | undefined;

  #heardAt = performance.now();
  #paused = false;
  #broken = false;

  /** Unless it is `chosen`, it is only the backdrop of the join form, and says nothing. */
  constructor(
    readonly room: string,
    readonly tell: (timed: TimedEvent) => void,
    readonly chosen: boolean,
  ) {
    void this.#keepWatching();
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
    const map = mapIfLoaded(game.map, { room: this.room });
    if (this.chosen && !this.#broken) notify(standstillOf(this.#paused, this.#heardAt), "status");
    return { game, tick, map, walls: predictor.terrain.walls, hazards: table.hazards, figures };
  }

  /** The same room comes back after a patch or a restart. */
  async #keepWatching(): Promise<void> {
    const closed = (): boolean => this.#watching.signal.aborted;
    while (!closed()) {
      const why = await this.#watch().catch(messageOf);
      this.#broken = true;
      if (this.chosen && !closed()) notify(`The room cannot be watched now: ${why}.`, "status");
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  }

  /** Gives why it ended. */
  async #watch(): Promise<string> {
    const { room, tell } = this;
    for await (const message of fetchMessages("watch", { room }, this.#watching.signal)) {
      if (message.case === "farewell") return message.value.detail;
      if (message.case === "welcome" && message.value.game)
        this.#room = new Replica(message.value.game, 0n);
      if (message.case !== "update" || !this.#room) continue;
      this.#room.apply(message.value);
      [this.#heardAt, this.#paused, this.#broken] = [
        performance.now(),
        message.value.paused,
        false,
      ];
      const { game, tick, playback } = this.#room;
      for (const { kind: event } of message.value.events) {
        if (event.case) tell({ event, tick, game, entities: playback.latest });
      }
    }
    return "the server closed the connection";
  }
}
