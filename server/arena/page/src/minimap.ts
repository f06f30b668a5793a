// The whole of a game's ground in a corner, with everyone whom the player can see.
import { type MapIndex, boxRound, maxCoordinate } from "riposte-client/internal";
import { ceilingOf } from "./altitude.js";
import { Camera, type Spot } from "./camera.js";
import { find } from "./dom.js";
import { radiusOf } from "./figures.js";
import { colours, teamColour } from "./looks.js";
import { MapLayer } from "./map_layer.js";
import type { Scene } from "./scene.js";
import { drawRing, drawWalls } from "./shapes.js";

const mapCorners = new WeakMap<MapIndex, Spot[]>();

/** Of its map, or else of its bounds. Undefined for a game that has neither. */
function cornersOf({ game: { min, max }, map }: Scene): Spot[] | undefined {
  if (!map) return min && max && max.x < maxCoordinate ? [min, max] : undefined;
  if (!mapCorners.has(map)) {
    const box = boxRound(
      map.data.floors.flatMap(({ surface }) => surface.flat()),
      0,
    );
    mapCorners.set(map, [
      { x: box.minX, z: box.minZ },
      { x: box.maxX, z: box.maxZ },
    ]);
  }
  return mapCorners.get(map);
}

export class Minimap {
  readonly #camera = new Camera(find("#minimap", HTMLCanvasElement));
  readonly #mapLayer = new MapLayer(this.#camera);

  /** A click on it is an order to go there. */
  constructor(signal: AbortSignal, goTo: (at: Spot) => void) {
    const { canvas } = this.#camera;
    canvas.addEventListener(
      "pointerdown",
      ({ offsetX, offsetY }) => goTo(this.#camera.spotAt(offsetX, offsetY)),
      { signal },
    );
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    signal.addEventListener("abort", () => (canvas.hidden = true));
  }

  draw(scene: Scene): void {
    const { game, map, walls, figures, self } = scene;
    const camera = this.#camera;
    const corners = cornersOf(scene);
    camera.canvas.hidden = !corners;
    if (!corners || camera.canvas.clientWidth === 0) return;
    camera.clear(colours.ground);
    camera.fit(corners, 0);
    if (map) this.#mapLayer.draw(map, ceilingOf(scene));
    drawWalls(camera, walls);
    for (const { entity, pose } of figures) {
      if (entity.condition.health === 0n) continue;
      const least = entity.name ? 3 : 1.5;
      const radius = Math.max(radiusOf(game.archetypes[entity.archetype]) * camera.scale, least);
      drawRing(camera, pose, radius, { colour: teamColour(game, entity.condition.team), fill: 1 });
    }
    if (self) drawRing(camera, self.pose, 5, { colour: colours.text, edge: 1 });
  }
}
