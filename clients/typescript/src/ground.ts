// A map's bounds and walls, and how far a body gets among them.
import type { Game, Wall } from "./generated/riposte/v1/game_pb.js";
import type { Body } from "./generated/riposte/v1/geometry_pb.js";
import { type Position, type Remainder, clamp, stride } from "./movement.js";
import {
  type Obstacle,
  type Segment,
  type Vec,
  distance,
  length,
  minus,
  origin,
  skin,
  slide,
} from "./sliding.js";

interface Piece extends Segment {
  readonly wall: Wall;
}

const leastClearance = 5;
/** How far a walker can go before the walls near it are listed again. */
const leash = 8000;

const rounded = (value: number): number => Math.sign(value) * Math.round(Math.abs(value));

/** Walls see an upright cylinder round a body. */
function bulkOf({ shape, pose }: Body): { radius: number; low: number; high: number } {
  const low = pose?.at?.y ?? 0;
  if (shape.case === "cylinder")
    return { radius: shape.value.radius, low, high: low + shape.value.height };
  if (shape.case === "box")
    return { radius: Math.trunc(length(shape.value) / 2) + 1, low, high: low + shape.value.y };
  return { radius: 0, low, high: low };
}

export class Ground {
  readonly #game: Game;
  readonly #pieces: Piece[];
  #near = { center: origin, range: -1, pieces: [] as Piece[] };

  constructor(
    game: Game,
    readonly walls: readonly Wall[],
  ) {
    this.#game = game;
    // A wall of one point is a pillar.
    this.#pieces = walls.flatMap((wall) =>
      wall.points
        .map((to, i) => ({ from: wall.points[i - 1] ?? to, to, wall }))
        .slice(wall.points.length > 1 ? 1 : 0),
    );
  }

  /** One tick's walk, but for solid neighbours. It updates the remainder. */
  stride(from: Position, yaw: number, speed: number, body: Body, remainder: Remainder): Position {
    const goal = this.#clamped(stride(from, yaw, speed, this.#game.tickRate, remainder));
    const way = minus(goal, from);
    const obstacles = this.#obstacles(
      from,
      Math.abs(way.x) + Math.abs(way.z) + skin + leastClearance,
      body,
    );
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

  #clamped({ x, y, z }: Position): Position {
    const { min = origin, max = origin } = this.#game;
    return { x: clamp(x, min.x, max.x), y, z: clamp(z, min.z, max.z) };
  }

  #obstacles(from: Position, travel: number, body: Body): Obstacle[] {
    const bulk = bulkOf(body);
    const obstacles: Obstacle[] = [];
    for (const { wall, ...line } of this.#piecesNear(from, travel + bulk.radius + leastClearance)) {
      const obstacle = {
        from: minus(line.from, from),
        to: minus(line.to, from),
        clearance: Math.max(bulk.radius + wall.thickness / 2, leastClearance),
      };
      const inTheWay = from.y + bulk.low < wall.top && from.y + bulk.high >= wall.base;
      if (inTheWay && distance(obstacle, origin) <= obstacle.clearance + travel)
        obstacles.push(obstacle);
    }
    return obstacles;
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
