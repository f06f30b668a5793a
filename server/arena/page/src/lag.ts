// Stands between a session and its connection, and holds each one's bytes back for the other.
import type { Ending, Endpoint } from "riposte-client";

/** In order, however the delay changes. */
class DelayLine {
  readonly #held: { due: number; deliver: () => void }[] = [];

  hold(delayMs: number, deliver: () => void): void {
    this.#held.push({ due: performance.now() + delayMs, deliver });
    if (delayMs > 0) setTimeout(() => this.release(), delayMs + 1);
    this.release();
  }

  release(until = performance.now()): void {
    while (this.#held[0] && this.#held[0].due <= until) this.#held.shift()?.deliver();
  }
}

export class Lag implements Endpoint {
  readonly #up = new DelayLine();
  readonly #down = new DelayLine();

  constructor(
    readonly session: Endpoint,
    readonly roundTripMs: () => number,
  ) {}

  get ending(): Ending | undefined {
    return this.session.ending;
  }

  get server(): string | undefined {
    return this.session.server;
  }

  open(send: (bytes: Uint8Array) => void): void {
    this.session.open((bytes) => this.#up.hold(this.roundTripMs() / 2, () => send(bytes)));
  }

  receive(bytes: Uint8Array): void {
    this.#down.hold(this.roundTripMs() / 2, () => this.session.receive(bytes));
  }

  lose(why: Ending): number | undefined {
    this.#down.release(Infinity); // A farewell may still be on its way.
    return this.session.lose(why);
  }

  leave(): void {
    this.session.leave();
    this.#up.release(Infinity);
  }
}
