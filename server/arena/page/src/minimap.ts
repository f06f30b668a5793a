// The whole of a game's ground in a corner, with everyone whom the player can see.
import { Camera, type Spot } from "./camera.js";
import { find } from "./dom.js";
import { radiusOf } from "./figures.js";
import { colours, teamColour } from "./looks.js";
import type { Scene } from "./scene.js";
import { drawRing, drawWalls } from "./shapes.js";

export class Minimap {
  readonly #camera = new Camera(find("#minimap", HTMLCanvasElement));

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

  /** Only a game with `bounds` has one. */
  draw({ game, walls, figures, self }: Scene): void {
    const camera = this.#camera;
    const { min, max } = game;
    camera.canvas.hidden = !min || !max;
    if (!min || !max) return;
    camera.clear(colours.ground);
    camera.fit([min, max], 0);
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
