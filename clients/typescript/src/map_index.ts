// A map made ready for queries. Each sum is the server's own, in the same order.
import { CellGrid, boxRound } from "./cell_grid.js";
import type { MapData, MapEdge, Triangle } from "./map_file.js";
import type { Position } from "./movement.js";
import { type Vec, cross, minus, origin, seenFrom, shareAlong } from "./sliding.js";

/** It covers the slivers that rounding leaves between two triangles. */
const sliver = 2;

const offset = (from: Position, to: Position): Position => ({
  x: to.x - from.x,
  y: to.y - from.y,
  z: to.z - from.z,
});

/** a · (b × c) */
const triple = (a: Position, b: Position, c: Position): number =>
  a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);

function heightAt([a, b, c]: Triangle, at: Vec): number | undefined {
  let [sum, height] = [0, 0];
  for (const [corner, from, to] of [
    [a, b, c],
    [b, c, a],
    [c, a, b],
  ] as const) {
    const weight = cross(minus(from, at), minus(to, at));
    if (weight < -sliver * (Math.abs(to.x - from.x) + Math.abs(to.z - from.z))) return undefined;
    sum += Math.max(weight, 0);
    height += Math.max(weight, 0) * corner.y;
  }
  return sum === 0 ? undefined : Math.floor(height / sum + 0.5);
}

function meets(corners: Triangle, from: Position, way: Position): boolean {
  const [a, b, c] = [offset(from, corners[0]), offset(from, corners[1]), offset(from, corners[2])];
  const [u, v, w] = [triple(way, b, c), triple(way, c, a), triple(way, a, b)];
  if ((Math.min(u, v, w) < 0 && Math.max(u, v, w) > 0) || u + v + w === 0) return false;
  const share = triple(a, b, c) / (u + v + w);
  return 0 <= share && share <= 1;
}

/** The height of an edge's floor, where it comes nearest to a point. */
export const footNear = (edge: MapEdge, at: Vec): number =>
  edge.from.y + (edge.to.y - edge.from.y) * shareAlong(seenFrom(edge, at), origin);

export class MapIndex {
  readonly #faces: CellGrid<{ corners: Triangle; headroom: number }>;
  readonly #edges: CellGrid<MapEdge>;
  /** Only those who fly need it. */
  #solids: CellGrid<Triangle> | undefined;

  constructor(readonly data: MapData) {
    const faces = data.floors.flatMap(({ surface, headroom }) =>
      surface.map((corners) => ({ corners, headroom })),
    );
    this.#faces = new CellGrid(faces, ({ corners }) => boxRound(corners, sliver));
    this.#edges = new CellGrid(data.edges, ({ from, to }) => boxRound([from, to], sliver));
  }

  /** Each floor over or under a point, and some more than once. */
  floorsAt(at: Vec): { y: number; headroom: number }[] {
    return this.#faces.touching(boxRound([at], 0)).flatMap(({ corners, headroom }) => {
      const y = heightAt(corners, at);
      return y === undefined ? [] : [{ y, headroom }];
    });
  }

  /** At least those within that range, in the map's order. */
  edgesNear(at: Vec, range: number): MapEdge[] {
    return this.#edges.touching(boxRound([at], range));
  }

  /** Whether a solid cuts a short line. */
  cuts(from: Position, to: Position): boolean {
    this.#solids ??= new CellGrid(this.data.solids, (corners) => boxRound(corners, sliver));
    const way = offset(from, to);
    return this.#solids.touching(boxRound([from, to], 0)).some((solid) => meets(solid, from, way));
  }
}
