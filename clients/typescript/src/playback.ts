// The last few ticks' views, and the moment among them that the client is showing.
import { type Moment, type Pose, between, clamp, partsOfTick } from "./movement.js";
import { type EntityView, rowsIn } from "./baseline.js";

interface View {
  readonly tick: number;
  readonly entities: ReadonlyMap<bigint, EntityView>;
  /** The earlier ticks on which the deferred were last heard of. */
  readonly taken: ReadonlyMap<bigint, number>;
}

/** An error of this many ticks is mended at once. Views are kept for as long. */
const mostError = 6;
/** A steady clock matters more than an exact one: a strike is judged by its cast's lag. */
const toleratedError = 0.6 * partsOfTick;
const nudge = partsOfTick / 32;

const takenIn = (view: View, id: bigint): number => view.taken.get(id) ?? view.tick;

export class Playback {
  readonly #delay: number;
  readonly #views: View[] = [];
  #newest: View = { tick: 0, entities: new Map(), taken: new Map() };
  #clock: number | undefined;
  #error = 0;

  /** `delay` is in 256ths of a tick. */
  constructor(delay: number) {
    this.#delay = delay;
  }

  get latest(): ReadonlyMap<bigint, EntityView> {
    return this.#newest.entities;
  }

  /** Those that are `deferred` stay as they last were. */
  push(tick: number, table: ReadonlyMap<bigint, EntityView>, deferred: Uint8Array): void {
    const taken = new Map<bigint, number>();
    let entities = table;
    if (deferred.length > 0) {
      const merged = new Map(table);
      for (const id of rowsIn(deferred, [...table.keys()])) {
        const last = this.latest.get(id);
        if (!last) continue;
        merged.set(id, last);
        taken.set(id, takenIn(this.#newest, id));
      }
      entities = merged;
    }
    // A room that stands still repeats its tick.
    if (this.#newest.tick === tick) this.#views.pop();
    this.#views.push((this.#newest = { tick, entities, taken }));
    if (this.#views.length > Math.trunc(this.#delay / partsOfTick) + mostError + 2)
      this.#views.shift();
  }

  /** Moves on by one tick, or by a little more or less while it is off its mark. */
  advance(): void {
    // The latest tick is on average half a tick old.
    const mark = (this.#newest.tick + 0.5) * partsOfTick - this.#delay;
    let clock = this.#clock === undefined ? mark : this.#clock + partsOfTick;
    if (Math.abs(mark - clock) > mostError * partsOfTick) [clock, this.#error] = [mark, 0];
    this.#error += (mark - clock - this.#error) / 16;
    if (Math.abs(this.#error) > toleratedError) clock += Math.sign(this.#error) * nudge;
    this.#clock = clock;
  }

  /** `ahead` is in 256ths of a tick. */
  shown(ahead = 0): Moment {
    const most = this.#newest.tick * partsOfTick;
    const parts = clamp((this.#clock ?? most) + ahead, 0, most);
    return { tick: Math.trunc(parts / partsOfTick), fraction: parts % partsOfTick };
  }

  poseAt(id: bigint, moment: Moment): Pose | undefined {
    let index = this.#views.length - 1;
    while ((this.#views[index]?.tick ?? -1) > moment.tick) --index;
    const earlier = moment.tick <= this.#newest.tick ? this.#views[index] : undefined;
    const from = earlier?.entities.get(id);
    if (!earlier || !from) return undefined;
    for (let later = this.#views[++index]; later; later = this.#views[++index]) {
      const to = later.entities.get(id);
      if (to?.condition.placed !== from.condition.placed) break;
      const [start, end] = [takenIn(earlier, id), takenIn(later, id)];
      if (end <= moment.tick) continue;
      const parts = (moment.tick - start) * partsOfTick + moment.fraction;
      return between(from.pose, to.pose, Math.trunc(parts / (end - start)));
    }
    return from.pose;
  }
}
