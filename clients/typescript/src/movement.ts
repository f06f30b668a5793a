// Walking and interpolation, exactly as the server does them. Every value is an integer below 2^53,
// and every division truncates towards zero.
import type * as geometry from "./generated/riposte/v1/geometry_pb.js";

/** In millimetres. The ground is the x/z plane, and y is up. */
export interface Position {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Pose extends Position {
  /** In hundredths of a degree. 0 faces +z, and 9000 faces +x. */
  readonly yaw: number;
}

/** `fraction` 256ths of the way from a tick to the next. */
export interface Moment {
  readonly tick: number;
  readonly fraction: number;
}

/** The parts of a millimetre that a walker has earned but not yet moved. */
export interface Remainder {
  x: number;
  z: number;
}

export const partsOfTick = 256;
export const maxCoordinate = 1e9;
const fullTurn = 36_000;
const quarterTurn = 9000;
const headingUnit = 2 ** 24;
const halfPi = 26_353_589;

/** Adding 0 turns -0 into 0. */
export const divide = (value: number, by: number): number => Math.trunc(value / by) + 0;

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

/** Rounded down, and held within the world. */
export const wholeHeight = (height: number): number =>
  clamp(Math.floor(height), -maxCoordinate, maxCoordinate);

/** It stops at the edge of the world. */
export const advanced = (from: Position, x: number, z: number): Position => ({
  x: clamp(from.x + x, -maxCoordinate, maxCoordinate),
  y: from.y,
  z: clamp(from.z + z, -maxCoordinate, maxCoordinate),
});

export const normalized = (yaw: number): number => ((yaw % fullTurn) + fullTurn) % fullTurn;

export function poseOf(pose: geometry.Pose | undefined): Pose {
  return { x: pose?.at?.x ?? 0, y: pose?.at?.y ?? 0, z: pose?.at?.z ?? 0, yaw: pose?.yaw ?? 0 };
}

/** The yaw from one place to another, for aiming. */
export function bearing(from: Position, to: Position): number {
  return normalized(
    Math.round((Math.atan2(to.x - from.x, to.z - from.z) * fullTurn) / 2 / Math.PI),
  );
}

/** The pitch from one place to another, for aiming. Up is positive. */
export function elevation(from: Position, to: Position): number {
  const along = Math.hypot(to.x - from.x, to.z - from.z);
  return Math.round((Math.atan2(to.y - from.y, along) * fullTurn) / 2 / Math.PI) + 0;
}

/** The pose `fraction` 256ths of the way from one to the other. It turns the shorter way. */
export function between(from: Pose, to: Pose, fraction: number): Pose {
  const clockwise = normalized(to.yaw - from.yaw);
  const turn = clockwise > fullTurn / 2 ? clockwise - fullTurn : clockwise;
  return {
    x: from.x + divide((to.x - from.x) * fraction, partsOfTick),
    y: from.y + divide((to.y - from.y) * fraction, partsOfTick),
    z: from.z + divide((to.z - from.z) * fraction, partsOfTick),
    yaw: normalized(from.yaw + divide(turn * fraction, partsOfTick)),
  };
}

/** The Taylor series of sin(x) / x from power 1, or of cos(x) from power 0. */
function series(squared: number, firstPower: number): number {
  let sum = headingUnit;
  for (let power = firstPower + 8; power > firstPower; power -= 2) {
    sum = headingUnit - divide(squared * sum, headingUnit * power * (power - 1));
  }
  return sum;
}

function headingOf(yaw: number): [x: number, z: number] {
  const angle = normalized(yaw);
  const quarters = divide(angle + quarterTurn / 2, quarterTurn);
  const radians = divide((angle - quarters * quarterTurn) * halfPi, quarterTurn);
  const squared = divide(radians * radians, headingUnit);
  let heading: [number, number] = [
    divide(radians * series(squared, 1), headingUnit),
    series(squared, 0),
  ];
  for (let turned = 0; turned < quarters; ++turned) heading = [heading[1], -heading[0]];
  return heading;
}

/** One tick's walk on open ground. It updates the remainder. */
export function stride(
  from: Position,
  yaw: number,
  speed: number,
  tickRate: number,
  remainder: Remainder,
): Position {
  const perMillimetre = headingUnit * tickRate;
  const advance = (axis: "x" | "z", heading: number): number => {
    const earned = heading * speed + remainder[axis];
    remainder[axis] = (earned % perMillimetre) + 0;
    return divide(earned, perMillimetre);
  };
  const [x, z] = headingOf(yaw);
  return advanced(from, advance("x", x), advance("z", z));
}
