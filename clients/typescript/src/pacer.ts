// Turns the uneven time between a game's frames into whole ticks.
import { partsOfTick } from "./movement.js";

/** After a longer pause, the rest of the time is dropped. */
const mostTicksAtOnce = 5;

export class Pacer {
  #ticks = 0;

  /** How many ticks have come due. */
  pass(elapsedMs: number, tickRate: number): number {
    const passed = Number.isFinite(elapsedMs) ? Math.max(elapsedMs, 0) : 0;
    const ticks = this.#ticks + (passed * tickRate) / 1000;
    this.#ticks = ticks % 1;
    return Math.min(Math.trunc(ticks), mostTicksAtOnce);
  }

  /** How far it is into the next tick, in 256ths. */
  get fraction(): number {
    return Math.trunc(this.#ticks * partsOfTick);
  }
}
