// Draws a map's floors, shaded by height, and its edges. It paints more than the camera shows, and
// copies from that until the camera leaves it.
import type { Position } from "riposte-client";
import {
  type Box,
  CellGrid,
  type MapIndex,
  type Triangle,
  boxRound,
} from "riposte-client/internal";
import type { Camera, Spot } from "./camera.js";
import { colours } from "./looks.js";

const shades = 32;
/** The pixels that it paints beyond each side of the view. */
const overscan = 256;
/** An edge that starts this far above its floor, as over a doorway, is overhead. */
const headHeight = 2000;

const lowestOf = (corners: readonly Position[]): number => Math.min(...corners.map(({ y }) => y));

/** The height of the floor that shows at a spot: the highest under the ceiling, or the lowest over it. */
export function floorShown(map: MapIndex, at: Spot, ceiling: number): number | undefined {
  const heights = map
    .floorsAt(at)
    .map(({ y }) => y)
    .sort((a, b) => b - a);
  return heights.find((y) => y <= ceiling) ?? heights.at(-1);
}

/** All that is at about one height. */
interface Layer {
  readonly shade: number;
  readonly floors: Path2D;
  readonly stops: Path2D;
  readonly ledges: Path2D;
}

function paintLayer(pen: CanvasRenderingContext2D, { shade, floors, stops, ledges }: Layer): void {
  pen.fillStyle = pen.strokeStyle = `hsl(${200 - shade} 22% ${12 + (22 * shade) / shades}%)`;
  pen.fill(floors);
  // It hides the seams between two shades.
  pen.lineWidth = 0.5;
  pen.stroke(floors);
  pen.strokeStyle = colours.edge;
  pen.lineWidth = 2;
  pen.stroke(stops);
  pen.setLineDash([5, 4]);
  pen.stroke(ledges);
  pen.setLineDash([]);
}

class Painter {
  readonly #faces: CellGrid<Triangle>;
  readonly #low: number;
  readonly #span: number;

  constructor(readonly map: MapIndex) {
    const faces = map.data.floors.flatMap(({ surface }) => surface);
    this.#faces = new CellGrid(faces, (face) => boxRound(face, 0));
    const heights = faces.flatMap((face) => face.map(({ y }) => y));
    this.#low = heights.reduce((a, b) => Math.min(a, b), Infinity);
    this.#span = heights.reduce((span, y) => Math.max(span, y - this.#low), 4000);
  }

  paint(pen: CanvasRenderingContext2D, box: Box, scale: number, ceiling: number): void {
    const trace = (path: Path2D, spots: readonly Spot[]): void => {
      for (const [i, { x, z }] of spots.entries())
        path[i === 0 ? "moveTo" : "lineTo"]((x - box.minX) * scale, (box.maxZ - z) * scale);
    };
    // Those overhead go first, highest first, and then the rest, lowest first. So each spot shows
    // the floor that `floorShown` gives, and a bridge covers the edges under it.
    const layers = new Map<number, Layer>();
    const layerOf = (height: number, overhead: boolean): Layer => {
      const shade = Math.round(((height - this.#low) / this.#span) * shades);
      const order = overhead ? -1 - shade : shade;
      const layer = layers.get(order) ?? {
        shade,
        floors: new Path2D(),
        stops: new Path2D(),
        ledges: new Path2D(),
      };
      layers.set(order, layer);
      return layer;
    };
    for (const face of this.#faces.touching(box)) {
      const middle = (face[0].y + face[1].y + face[2].y) / 3;
      trace(layerOf(middle, lowestOf(face) > ceiling).floors, [...face, face[0]]);
    }
    const overhead = new Path2D();
    const center = { x: (box.minX + box.maxX) / 2, z: (box.minZ + box.maxZ) / 2 };
    const range = Math.max(box.maxX - center.x, box.maxZ - center.z);
    for (const { from, to, low, high } of this.map.edgesNear(center, range)) {
      if (low >= headHeight || lowestOf([from, to]) > ceiling) trace(overhead, [from, to]);
      else trace(layerOf(Math.max(from.y, to.y), false)[high > 0 ? "stops" : "ledges"], [from, to]);
    }
    for (const [, layer] of [...layers].sort(([a], [b]) => a - b)) paintLayer(pen, layer);
    pen.globalAlpha = 0.3;
    pen.stroke(overhead);
  }
}

export class MapLayer {
  readonly #sheet = document.createElement("canvas");
  #painter: Painter | undefined;
  #painted: { box: Box; scale: number; ceiling: number } | undefined;

  constructor(readonly camera: Camera) {}

  /**
   * A floor that is wholly above the ceiling gives way to any that is under it. While the camera is
   * `zooming`, it only stretches what it has.
   */
  draw(map: MapIndex, ceiling: number, zooming = false): void {
    const { camera } = this;
    const { pen, scale } = camera;
    if (this.#painter?.map !== map) [this.#painter, this.#painted] = [new Painter(map), undefined];
    const old = this.#painted;
    const fits = old?.scale === scale && old.ceiling === ceiling && this.#covers(old.box);
    this.#painted =
      old && (fits || zooming) ? old : { box: this.#paint(this.#painter, ceiling), scale, ceiling };
    const { minX: x, maxZ: z, maxX, minZ } = this.#painted.box;
    pen.drawImage(
      this.#sheet,
      camera.x({ x }),
      camera.y({ z }),
      (maxX - x) * scale,
      (z - minZ) * scale,
    );
  }

  #view(margin: number): Box {
    const { camera } = this;
    return boxRound(
      [camera.spotAt(0, 0), camera.spotAt(camera.width, camera.height)],
      margin / camera.scale,
    );
  }

  #covers(box: Box): boolean {
    const view = this.#view(0);
    return (
      box.minX <= view.minX &&
      box.minZ <= view.minZ &&
      view.maxX <= box.maxX &&
      view.maxZ <= box.maxZ
    );
  }

  #paint(painter: Painter, ceiling: number): Box {
    const { width, height, scale } = this.camera;
    const box = this.#view(overscan);
    this.#sheet.width = (width + 2 * overscan) * devicePixelRatio;
    this.#sheet.height = (height + 2 * overscan) * devicePixelRatio;
    const pen = this.#sheet.getContext("2d");
    pen?.scale(devicePixelRatio, devicePixelRatio);
    if (pen) painter.paint(pen, box, scale, ceiling);
    return box;
  }
}
