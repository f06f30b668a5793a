// What a player asks for, and its message.
import { create } from "@bufbuild/protobuf";
import * as wire from "./generated/riposte/v1/session_pb.js";
import type { Moment, Pose, Position } from "./movement.js";

export interface CastOrder {
  /** Its place in the game's list. */
  readonly skill: number;
  /** As the skill asks: a yaw, a point or a unit's id. With none, it goes where its caster faces. */
  readonly aim?: number | Position | bigint;
  /** With a direction: how far up, within the skill's `maxPitch`. */
  readonly pitch?: number;
  /** For a skill of two points: the way from the first. Away from its caster if left out. */
  readonly thenYaw?: number;
}

/** The server finds a path, and gives it in a `pathPlanned`. It walks it unless you claim moves. */
export interface Destination {
  readonly goTo: Position;
  /** An attack-move: it attacks the enemies that it meets on the way. */
  readonly fights?: boolean;
}

/** A part that is left out stays as it was. Lengths and angles are rounded to whole units. */
export interface Input {
  /** A yaw, a halt, waypoints, the id of a unit to chase and attack, a pose to claim, or a goal. */
  readonly walk?: number | "stand" | { x: number; z: number }[] | bigint | Pose | Destination;
  /** In a stride, one that flies climbs for that tick. */
  readonly jump?: boolean;
  /** In a stride, one that flies sinks for that tick. */
  readonly dive?: boolean;
  readonly face?: number;
  readonly guard?: boolean;
  readonly cast?: CastOrder;
  /** Before the other parts. */
  readonly cancel?: boolean;
  /** `cast` is the sequence of the input that cast it; this one's own if left out. */
  readonly hits?: { readonly cast?: bigint; readonly targets: readonly bigint[] };
  /** For your backend and the game's scripts. It is sent again on resuming, unless the server had taken it. */
  readonly message?: Uint8Array;
  /** One of your kit's commandable summons, in place of your own entity. Nothing is predicted. */
  readonly summon?: bigint;
}

const { round } = Math;
const whole = ({ x, y, z }: Position): Position => ({ x: round(x), y: round(y), z: round(z) });

export function movementOf(walk: Input["walk"]): wire.Input["movement"] {
  const of = (
    movement: Parameters<typeof create<typeof wire.InputSchema>>[1],
  ): wire.Input["movement"] => create(wire.InputSchema, movement).movement;
  if (walk === undefined) return { case: undefined };
  if (typeof walk === "number") return { case: "walk", value: round(walk) };
  if (typeof walk === "bigint") return { case: "attack", value: walk };
  if (walk === "stand") return of({ movement: { case: "stand", value: {} } });
  if ("goTo" in walk)
    return of({ movement: { case: walk.fights ? "attackMove" : "goTo", value: whole(walk.goTo) } });
  if (!Array.isArray(walk))
    return of({ movement: { case: "claim", value: { at: whole(walk), yaw: round(walk.yaw) } } });
  const waypoints = walk.map(({ x, z }) => ({ x: round(x), z: round(z) }));
  return of({ movement: { case: "route", value: { waypoints } } });
}

function castOf({ skill, aim }: CastOrder): wire.Cast {
  if (aim === undefined) return create(wire.CastSchema, { skill });
  if (typeof aim === "number")
    return create(wire.CastSchema, { skill, aim: { case: "yaw", value: round(aim) } });
  if (typeof aim === "bigint")
    return create(wire.CastSchema, { skill, aim: { case: "unit", value: aim } });
  return create(wire.CastSchema, { skill, aim: { case: "point", value: whole(aim) } });
}

/** With a moment, it is a stride, whose cast and hits are to be judged as they were shown. */
export function encodeInput(input: Input, moment?: Moment): wire.Input {
  const shown = moment && { tick: BigInt(moment.tick), fraction: moment.fraction };
  const cast = input.cast && castOf(input.cast);
  const { pitch = 0, thenYaw } = input.cast ?? {};
  return create(wire.InputSchema, {
    entity: input.summon,
    movement: movementOf(input.walk),
    face: input.face === undefined ? undefined : round(input.face),
    guard: input.guard,
    cast: cast && {
      skill: cast.skill,
      aim: cast.aim,
      shown,
      pitch: round(pitch),
      thenYaw: thenYaw && round(thenYaw),
    },
    cancel: input.cancel,
    jump: input.jump,
    dive: input.dive,
    stride: moment !== undefined,
    hits: input.hits && { cast: input.hits.cast, targets: [...input.hits.targets], shown },
    message: input.message,
  });
}
