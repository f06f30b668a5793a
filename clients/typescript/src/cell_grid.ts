// A fixed grid over a map, which finds the things whose boxes touch another box.
import type { Vec } from "./sliding.js";

/** From above. */
export interface Box {
  readonly minX: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxZ: number;
}

export function boxRound(points: readonly Vec[], margin: number): Box {
  let [minX, minZ, maxX, maxZ] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, z } of points) {
    minX = Math.min(minX, x - margin);
    minZ = Math.min(minZ, z - margin);
    maxX = Math.max(maxX, x + margin);
    maxZ = Math.max(maxZ, z + margin);
  }
  return { minX, minZ, maxX, maxZ };
}

const touch = (a: Box, b: Box): boolean =>
  a.minX <= b.maxX && b.minX <= a.maxX && a.minZ <= b.maxZ && b.minZ <= a.maxZ;

export class CellGrid<Thing> {
  readonly #things: readonly Thing[];
  readonly #boxOf: (thing: Thing) => Box;
  readonly #all: Box;
  /** Each lists places among the things. */
  readonly #cells: (number[] | undefined)[];
  #side = 512;

  constructor(things: readonly Thing[], boxOf: (thing: Thing) => Box) {
    this.#things = things;
    this.#boxOf = boxOf;
    const boxes = things.map(boxOf);
    this.#all = boxes.reduce(
      (all, box) => ({
        minX: Math.min(all.minX, box.minX),
        minZ: Math.min(all.minZ, box.minZ),
        maxX: Math.max(all.maxX, box.maxX),
        maxZ: Math.max(all.maxZ, box.maxZ),
      }),
      boxes[0] ?? { minX: 0, minZ: 0, maxX: 0, maxZ: 0 },
    );
    const entries = (): number => boxes.reduce((sum, box) => sum + this.#cellCount(box), 0);
    while (this.#cellCount(this.#all) > boxes.length + 4096) this.#side *= 2;
    while (entries() > 10 * boxes.length + 16_384) this.#side *= 2;
    this.#cells = Array.from({ length: this.#cellCount(this.#all) });
    for (const [place, box] of boxes.entries())
      this.#forEachCell(box, (cell) => (this.#cells[cell] ??= []).push(place));
  }

  /** Each once, and in the order in which they were given, so that the grid decides no tie. */
  touching(box: Box): Thing[] {
    const places = new Set<number>();
    this.#forEachCell(box, (cell) => this.#cells[cell]?.forEach((place) => places.add(place)));
    const found = [];
    for (const place of Uint32Array.from(places).sort()) {
      const thing = this.#things[place];
      if (thing && touch(this.#boxOf(thing), box)) found.push(thing);
    }
    return found;
  }

  #column(x: number): number {
    return Math.floor((x - this.#all.minX) / this.#side);
  }

  #row(z: number): number {
    return Math.floor((z - this.#all.minZ) / this.#side);
  }

  #cellCount({ minX, minZ, maxX, maxZ }: Box): number {
    return (this.#column(maxX) - this.#column(minX) + 1) * (this.#row(maxZ) - this.#row(minZ) + 1);
  }

  #forEachCell({ minX, minZ, maxX, maxZ }: Box, visit: (cell: number) => unknown): void {
    const columns = this.#column(this.#all.maxX) + 1;
    const lastColumn = Math.min(this.#column(maxX), columns - 1);
    const lastRow = this.#row(Math.min(maxZ, this.#all.maxZ));
    for (let row = Math.max(this.#row(minZ), 0); row <= lastRow; ++row) {
      for (let column = Math.max(this.#column(minX), 0); column <= lastColumn; ++column)
        visit(row * columns + column);
    }
  }
}
