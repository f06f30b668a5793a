// One tick of following the ground, jumping, falling, flying or leaping. Each sum is the server's
// own, in the same order.
import type { Archetype, Game } from "./generated/riposte/v1/game_pb.js";
import {
  type Position,
  type Remainder,
  advanced,
  clamp,
  divide,
  stride,
  wholeHeight,
} from "./movement.js";
import { type Hull, type Support, type Terrain, hullOf, leastClearance } from "./terrain.js";

/** The rest of a leap or of a throw. */
export interface Arc {
  readonly to: Position;
  readonly ticksLeft: number;
  /** What each tick adds to its fall, in 256ths of a millimetre. */
  readonly pull: number;
}

/** What one tick hands on to the next. */
export interface Motion {
  speed: number;
  remainder: Remainder;
  rise: number;
  leap?: Arc;
}

export interface Controls {
  readonly walk?: number;
  readonly jump?: boolean;
  readonly dive?: boolean;
}

interface Kinematics {
  readonly at: Position;
  readonly rise: number;
  readonly grounded: boolean;
}

/** On a map, a longer move is made in parts, so that each starts at the right height. */
const longestPart = 400;

const same = (a: Position, b: Position): boolean => a.x === b.x && a.y === b.y && a.z === b.z;

function leapOn(from: Position, { to, ticksLeft, pull }: Arc): Position {
  const along = (axis: keyof Position): number =>
    from[axis] + divide(to[axis] - from[axis], ticksLeft);
  const lift = divide(pull * (ticksLeft - 1), 512);
  return { x: along("x"), y: wholeHeight(along("y") + lift), z: along("z") };
}

export class Locomotion {
  readonly #hull: Hull;
  readonly #falls: boolean;
  readonly #step: number;

  constructor(
    readonly terrain: Terrain,
    readonly game: Game,
    readonly archetype: Archetype,
  ) {
    const body = archetype.colliders[0]?.body;
    this.#hull = body ? hullOf(body) : { radius: 0, low: 0, high: 0 };
    this.#falls = game.gravity > 0 && !archetype.flies;
    this.#step = terrain.map?.data.step ?? 0;
  }

  /** One whole tick, but for solid neighbours. It updates the motion. */
  advance(from: Position, { walk, jump, dive }: Controls, motion: Motion): Position {
    const { leap } = motion;
    if (leap) {
      motion.leap = leap.ticksLeft > 1 ? { ...leap, ticksLeft: leap.ticksLeft - 1 } : undefined;
      return leapOn(from, leap);
    }
    const { jumpSpeed } = this.archetype;
    let body = this.#begin(from, motion.rise);
    if (jump && body.grounded && jumpSpeed > 0)
      body = { at: body.at, rise: jumpSpeed, grounded: false };
    if (walk !== undefined) {
      const goal = stride(body.at, walk, motion.speed, this.game.tickRate, motion.remainder);
      if (this.game.gravity > 0) body = this.#walk(body, goal);
      else body = { ...body, at: this.terrain.slide(body.at, goal, this.#hull, true) };
    }
    body = this.#end(body, Number(jump ?? false) - Number(dive ?? false));
    motion.rise = body.rise;
    return body.at;
  }

  #support(at: Position, reach = this.#step): Support | undefined {
    return this.terrain.support(at, reach, this.#hull);
  }

  #begin(at: Position, rise: number): Kinematics {
    if (!this.#falls || rise > 0) return { at, rise, grounded: false };
    const under = this.#support(at);
    if (under && under.floor < at.y) return { at, rise, grounded: false };
    // One that is over nothing stays where it is.
    return { at: { ...at, y: under?.floor ?? at.y }, rise: 0, grounded: true };
  }

  #walk({ at, rise, grounded }: Kinematics, goal: Position): Kinematics {
    const { map } = this.terrain;
    const [x, z] = [goal.x - at.x, goal.z - at.z];
    const parts = map ? 1 + divide(Math.abs(x) + Math.abs(z), longestPart) : 1;
    for (let part = 0; part < parts; ++part) {
      const shareOf = (all: number): number =>
        divide(all * (part + 1), parts) - divide(all * part, parts);
      let end = this.terrain.slide(
        at,
        advanced(at, shareOf(x), shareOf(z)),
        this.#hull,
        this.#falls,
      );
      if (!this.#falls) {
        const across = this.#flown(at, { ...end, z: at.z });
        end = this.#flown(across, { ...end, x: across.x });
      }
      const reach = map ? this.#step + 2 * (Math.abs(shareOf(x)) + Math.abs(shareOf(z))) : 0;
      let under = this.#support(end, reach);
      // The longer reach is for slopes. It must not lift a body in the air on to a bridge.
      if (!grounded && under && under.floor > end.y + this.#step) {
        const here = this.#support(at);
        if (!here || under.floor > here.floor + reach) under = this.#support(end);
      }
      if (same(end, at) || (!under && this.#falls)) break;
      grounded &&= under !== undefined && under.floor >= end.y - reach;
      at = under && (grounded || under.floor > end.y) ? { ...end, y: under.floor } : end;
    }
    return { at, rise, grounded };
  }

  /** One that flies climbs at a `climb` of 1, and sinks at -1. */
  #end(body: Kinematics, climb: number): Kinematics {
    const { gravity, tickRate } = this.game;
    const { flies, climbSpeed, fallSpeed } = this.archetype;
    if (gravity === 0 || body.grounded || (flies && climb === 0)) return body;
    const { at } = body;
    const loss = Math.max(divide(gravity, tickRate), 1);
    const change = flies
      ? climb * divide(climbSpeed, tickRate)
      : divide(body.rise - divide(loss, 2), tickRate);
    const under = this.#support(at);
    let y = wholeHeight(at.y + change);
    let rise = flies ? body.rise : Math.max(body.rise - loss, -fallSpeed);
    if (under && change > 0 && y > under.ceiling) {
      y = Math.max(at.y, under.ceiling);
      rise = Math.min(rise, 0);
    }
    if (change <= 0 && (under ? y <= under.floor : this.#falls))
      return { at: { ...at, y: under?.floor ?? at.y }, rise: 0, grounded: this.#falls };
    return { at: flies ? this.#flown(at, { ...at, y }) : { ...at, y }, rise, grounded: false };
  }

  /** Along one axis, unless a solid is in the way. */
  #flown(from: Position, to: Position): Position {
    const { map } = this.terrain;
    if (!map || same(from, to)) return to;
    const { radius, low, high } = this.#hull;
    const middle = wholeHeight((low + high) / 2);
    const aside = wholeHeight(Math.max(radius, leastClearance));
    const above = wholeHeight(Math.max((high - low) / 2, leastClearance));
    const beyond = (axis: keyof Position, margin: number): number =>
      to[axis] + clamp(to[axis] - from[axis], -1, 1) * margin;
    const probe = { x: beyond("x", aside), y: beyond("y", above) + middle, z: beyond("z", aside) };
    return map.cuts({ ...from, y: from.y + middle }, probe) ? from : to;
  }
}
