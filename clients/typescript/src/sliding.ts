// How a walker slides along walls. Each operation is the server's own, in the same order, so that the
// two round alike.
import { clamp } from "./movement.js";

export interface Vec {
  readonly x: number;
  readonly z: number;
}

export interface Segment {
  readonly from: Vec;
  readonly to: Vec;
}

/** A piece of wall or one of a map's edges, relative to where the walker began. */
export interface Obstacle extends Segment {
  readonly clearance: number;
}

/** A walker stops this far short of a wall. */
export const skin = 2;
export const origin: Vec = { x: 0, z: 0 };
const mostSlides = 4;
const tolerance = 1e-6;

export const minus = (a: Vec, b: Vec): Vec => ({ x: a.x - b.x, z: a.z - b.z });
const plus = (a: Vec, b: Vec): Vec => ({ x: a.x + b.x, z: a.z + b.z });
const times = (a: Vec, scale: number): Vec => ({ x: a.x * scale, z: a.z * scale });
const dot = (a: Vec, b: Vec): number => a.x * b.x + a.z * b.z;
export const cross = (a: Vec, b: Vec): number => a.x * b.z - a.z * b.x;
export const length = (a: Vec): number => Math.sqrt(dot(a, a));

export const seenFrom = (line: Segment, at: Vec): Segment => ({
  from: minus(line.from, at),
  to: minus(line.to, at),
});

/** Of the line's point that is nearest to that one. */
export function shareAlong(line: Segment, point: Vec): number {
  const along = minus(line.to, line.from);
  const squared = dot(along, along);
  return squared === 0 ? 0 : clamp(dot(minus(point, line.from), along) / squared, 0, 1);
}

const closestPoint = (line: Segment, point: Vec): Vec =>
  plus(line.from, times(minus(line.to, line.from), shareAlong(line, point)));

export const distance = (line: Segment, point: Vec): number =>
  length(minus(point, closestPoint(line, point)));

/** The share of `way`, from the origin, after which a point first comes within `radius` of a line. */
function entry(line: Segment, way: Vec, radius: number): number {
  if (distance(line, origin) <= radius) return 0;
  const travel = length(way);
  if (travel === 0) return Infinity;
  const heading = times(way, 1 / travel);

  let nearest = travel + 1;
  for (const end of [line.from, line.to]) {
    const aside = cross(heading, end);
    if (Math.abs(aside) > radius || dot(heading, end) < 0) continue;
    nearest = Math.min(nearest, dot(heading, end) - Math.sqrt(radius * radius - aside * aside));
  }
  const span = length(minus(line.to, line.from));
  if (span > 0) {
    const along = times(minus(line.to, line.from), 1 / span);
    const aside = cross(along, line.from);
    const closing = cross(along, heading) * (aside < 0 ? -1 : 1);
    if (closing > 0 && Math.abs(aside) > radius) {
      const reached = (Math.abs(aside) - radius) / closing;
      const where = dot(minus(times(heading, reached), line.from), along);
      if (0 <= where && where <= span) nearest = Math.min(nearest, reached);
    }
  }
  return nearest <= travel ? Math.max(nearest, 0) / travel : Infinity;
}

function meeting(obstacle: Obstacle, at: Vec, way: Vec): number {
  const away = minus(at, closestPoint(obstacle, at));
  if (length(away) > obstacle.clearance + skin + tolerance)
    return entry(seenFrom(obstacle, at), way, obstacle.clearance + skin);
  return dot(away, way) < -tolerance * length(away) ? 0 : Infinity;
}

/** Where a walker gets to from the origin. */
export function slide(way: Vec, obstacles: readonly Obstacle[]): Vec {
  let at = origin;
  for (let slides = 0; slides < mostSlides; ++slides) {
    let met: Obstacle | undefined;
    let share = 1;
    for (const obstacle of obstacles) {
      const when = meeting(obstacle, at, way);
      if (when < share) [share, met] = [when, obstacle];
    }
    at = plus(at, times(way, share));
    if (!met) break;
    const away = minus(at, closestPoint(met, at));
    const normal = times(away, 1 / length(away));
    at = plus(at, times(normal, clamp(met.clearance + skin - length(away), 0, 1)));
    way = times(minus(way, times(normal, dot(way, normal))), 1 - share);
  }
  return at;
}
