// The bounds, the walls and the map: how far a body gets along the level, and what it stands on.
import type { Game, Wall } from "./generated/riposte/v1/game_pb.js";
import type { Body } from "./generated/riposte/v1/geometry_pb.js";
import { type MapIndex, footNear } from "./map_index.js";
import { type Position, clamp, maxCoordinate, wholeHeight } from "./movement.js";
import {
  type Obstacle,
  type Segment,
  type Vec,
  distance,
  length,
  minus,
  origin,
  seenFrom,
  skin,
  slide,
} from "./sliding.js";

/** What walls see of an entity: an upright cylinder round its body. */
export interface Hull {
  readonly radius: number;
  /** Above its position. */
  readonly low: number;
  readonly high: number;
}

/** What a body would stand on, and how high it can go there. Both are heights of its position. */
export interface Support {
  floor: number;
  ceiling: number;
}

interface Piece extends Segment {
  readonly wall: Wall;
}

export const leastClearance = 5;
/** How far a walker can go before the walls near it are listed again. */
const leash = 8000;

const rounded = (value: number): number => Math.sign(value) * Math.round(Math.abs(value));

export function hullOf({ shape, pose }: Body): Hull {
  const y = pose?.at?.y ?? 0;
  switch (shape.case) {
    case "cylinder":
      return { radius: shape.value.radius, low: y, high: y + shape.value.height };
    case "box":
      return { radius: Math.trunc(length(shape.value) / 2) + 1, low: y, high: y + shape.value.y };
    case "capsule": {
      const { radius, to = { ...origin, y: 0 } } = shape.value;
      return {
        radius: radius + Math.ceil(length(to)),
        low: y + Math.min(to.y, 0) - radius,
        high: y + Math.max(to.y, 0) + radius,
      };
    }
    case undefined:
      return { radius: 0, low: y, high: y };
  }
}

const wallClearance = (wall: Wall, hull: Hull): number =>
  Math.max(hull.radius + wall.thickness / 2, leastClearance);

const edgeClearance = (map: MapIndex, hull: Hull): number =>
  Math.max(hull.radius - map.data.radius, leastClearance);

/** One who stands on a wall's top is clear of it. */
const inTheWay = (wall: Wall, at: Position, hull: Hull): boolean =>
  at.y + hull.low < wall.top && at.y + hull.high >= wall.base;

function edgesInTheWay(map: MapIndex, from: Position, travel: number, hull: Hull): Obstacle[] {
  const clearance = edgeClearance(map, hull);
  const { step } = map.data;
  return map.edgesNear(from, clearance + travel).flatMap((edge) => {
    const line = seenFrom(edge, from);
    if (edge.high === 0 || distance(line, origin) > clearance + travel) return [];
    const above = from.y - footNear(edge, from);
    const stops = above + step < edge.high && above + hull.high - step > edge.low;
    return stops ? [{ ...line, clearance }] : [];
  });
}

function supportOfMap(map: MapIndex, at: Position, reach: number, hull: Hull): Support | undefined {
  let best: Support | undefined;
  for (const { y: floor, headroom } of map.floorsAt(at)) {
    if (floor > at.y + reach) continue;
    const ceiling = wholeHeight(floor + headroom - hull.high);
    if (!best || floor > best.floor || (floor === best.floor && ceiling < best.ceiling))
      best = { floor, ceiling };
  }
  if (best && best.floor >= at.y - reach) return best;
  // Floors stop short of a ledge, and of the cliff below it. The tops of their edges fill the gap.
  const range = Math.max(map.data.lip, edgeClearance(map, hull));
  for (const edge of map.edgesNear(at, range)) {
    if (edge.low > 0 || distance(seenFrom(edge, at), origin) >= range) continue;
    const top = wholeHeight(footNear(edge, at) + edge.high);
    if (top > at.y + reach || (best && top <= best.floor)) continue;
    best = { floor: top, ceiling: best?.ceiling ?? maxCoordinate };
  }
  return best;
}

export class Terrain {
  readonly #game: Game;
  readonly #pieces: Piece[];
  #near = { center: origin, range: -1, pieces: [] as Piece[] };

  constructor(
    game: Game,
    readonly walls: readonly Wall[],
    readonly map?: MapIndex,
  ) {
    this.#game = game;
    // A wall of one point is a pillar.
    this.#pieces = walls.flatMap((wall) =>
      wall.points
        .map((to, i) => ({ from: wall.points[i - 1] ?? to, to, wall }))
        .slice(wall.points.length > 1 ? 1 : 0),
    );
  }

  /** How far a body gets at its own height. */
  slide(from: Position, to: Position, hull: Hull, heedsEdges: boolean): Position {
    const goal = this.#clamped(to);
    const way = minus(goal, from);
    const travel = Math.abs(way.x) + Math.abs(way.z) + skin + leastClearance;
    const obstacles = this.#wallsInTheWay(from, travel, hull);
    if (this.map && heedsEdges) obstacles.push(...edgesInTheWay(this.map, from, travel, hull));
    if (obstacles.length === 0) return goal;

    const slid = slide(way, obstacles);
    const end = { x: from.x + rounded(slid.x), y: from.y, z: from.z + rounded(slid.z) };
    const held = this.#clamped(end);
    const clear = obstacles.every(
      (obstacle) =>
        distance(obstacle, minus(end, from)) >=
        Math.min(obstacle.clearance, distance(obstacle, origin)),
    );
    return clear && held.x === end.x && held.z === end.z ? end : from;
  }

  /** The highest that is no more than `reach` above it. Undefined over nothing at all. */
  support(at: Position, reach: number, hull: Hull): Support | undefined {
    const best = this.map
      ? supportOfMap(this.map, at, reach, hull)
      : { floor: 0, ceiling: maxCoordinate };
    if (!best) return undefined;
    for (const piece of this.#piecesNear(at, hull.radius + leastClearance)) {
      const { wall } = piece;
      const apart = distance(seenFrom(piece, at), origin);
      if (inTheWay(wall, at, hull) || apart >= wallClearance(wall, hull)) continue;
      if (at.y + hull.low >= wall.top)
        best.floor = Math.max(best.floor, wholeHeight(wall.top - hull.low));
      else best.ceiling = Math.min(best.ceiling, wholeHeight(wall.base - hull.high - 1));
    }
    return best;
  }

  #clamped({ x, y, z }: Position): Position {
    const { min = origin, max = origin } = this.#game;
    return { x: clamp(x, min.x, max.x), y, z: clamp(z, min.z, max.z) };
  }

  #wallsInTheWay(from: Position, travel: number, hull: Hull): Obstacle[] {
    return this.#piecesNear(from, travel + hull.radius + leastClearance).flatMap((piece) => {
      const obstacle = { ...seenFrom(piece, from), clearance: wallClearance(piece.wall, hull) };
      const near = distance(obstacle, origin) <= obstacle.clearance + travel;
      return near && inTheWay(piece.wall, from, hull) ? [obstacle] : [];
    });
  }

  #piecesNear(center: Vec, range: number): Piece[] {
    if (length(minus(center, this.#near.center)) + range > this.#near.range) {
      const pieces = this.#pieces.filter(
        (piece) => distance(piece, center) <= range + leash + piece.wall.thickness,
      );
      this.#near = { center, range: range + leash, pieces };
    }
    return this.#near.pieces;
  }
}
