// The main canvas: it draws a scene, and lets the mouse pan and zoom it.
import { poseOf } from "riposte-client";
import { ceilingOf } from "./altitude.js";
import { Camera, type Spot } from "./camera.js";
import { find } from "./dom.js";
import { drawFigures } from "./figures.js";
import { Flashes } from "./flashes.js";
import { drawCells, drawBackdrop, drawScale } from "./backdrop.js";
import { colours, teamColour } from "./looks.js";
import { MapLayer } from "./map_layer.js";
import { carried } from "./outlines.js";
import type { AimPreview, Scene } from "./scene.js";
import { drawLine, drawRing, drawShape, drawWalls, paint, pathThrough } from "./shapes.js";
import { state } from "./state.js";

const playingScale = 0.034;
/** The radius in pixels that even the smallest is drawn with. */
const leastProjectile = 4.5;
/** The wheel counts as still turning for this long. */
const zoomPauseMs = 150;

export class Stage {
  readonly camera = new Camera(find("#stage", HTMLCanvasElement));
  readonly flashes = new Flashes(this.camera);
  /** The size of the room's grid cells, once it is known. */
  cell: Spot | undefined;
  readonly #mapLayer = new MapLayer(this.camera);
  #fitDue = true;
  #zoomedAt = -Infinity;

  constructor() {
    const { camera } = this;
    const { canvas } = camera;
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        camera.zoom(Math.exp(-pixels / 500), event.offsetX, event.offsetY);
        this.#zoomedAt = performance.now();
      },
      { passive: false },
    );
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
      if (!canvas.hasPointerCapture(pointerId) || state.mode === "play") return;
      camera.center = camera.spotAt(camera.width / 2 - movementX, camera.height / 2 - movementY);
    });
    canvas.addEventListener("dblclick", () => (this.#fitDue = state.mode !== "play"));
  }

  /** For another room or mode. */
  reset(): void {
    this.#fitDue = true;
    this.flashes.clear();
  }

  draw(scene: Scene | undefined): void {
    const { camera } = this;
    if (scene) this.#point(scene);
    drawBackdrop(camera, scene?.game);
    if (!scene) return;
    const { game } = scene;
    const zooming = performance.now() < this.#zoomedAt + zoomPauseMs;
    if (scene.map) this.#mapLayer.draw(scene.map, ceilingOf(scene), zooming);
    if (state.grid && this.cell?.x) drawCells(camera, this.cell, scene.figures);
    for (const { body } of game.triggers) {
      if (body)
        drawShape(camera, body, {
          colour: colours.cell,
          fill: 0.04,
          edge: state.colliders ? 0.9 : 0.25,
          dashed: true,
        });
    }
    for (const area of game.brush)
      drawShape(camera, area, { colour: colours.good, fill: 0.12, edge: 0.3 });
    this.flashes.drawCasts(scene);
    for (const { area, team, projectile } of scene.hazards.values()) {
      if (area)
        drawShape(camera, area, {
          colour: teamColour(game, team),
          fill: projectile ? 0.9 : 0.12,
          edge: 0.7,
        });
      if (area && projectile)
        drawRing(camera, poseOf(area.pose), leastProjectile, {
          colour: teamColour(game, team),
          fill: 1,
        });
    }
    if (scene.aim) this.#drawAim(scene.aim);
    drawWalls(camera, scene.walls);
    this.#drawPath(scene);
    this.#drawTethers(scene);
    drawFigures(camera, scene, state.colliders, this.flashes);
    this.flashes.drawNumbers();
    drawScale(camera, camera.height - 110);
  }

  #point({ self, figures }: Scene): void {
    if (self) this.camera.center = self.pose;
    if (!this.#fitDue || figures.length === 0) return;
    this.#fitDue = false;
    if (self) this.camera.scale = playingScale;
    else
      this.camera.fit(
        figures.map(({ pose }) => pose),
        8000,
      );
  }

  #drawPath({ self, path = [] }: Scene): void {
    const { camera } = this;
    if (!self || path.length === 0) return;
    paint(camera, pathThrough(camera, [self.pose, ...path]), { colour: colours.path, edge: 1 });
    for (const point of path)
      drawRing(camera, point, point === path.at(-1) ? 5 : 3, { colour: colours.path, fill: 1 });
  }

  #drawTethers({ figures }: Scene): void {
    for (const { entity, pose } of figures) {
      for (const { tether } of entity.condition.statuses) {
        const end = tether ? figures.find((other) => other.entity.id === tether) : undefined;
        if (end) drawLine(this.camera, pose, end.pose, { colour: colours.accent, edge: 0.9 });
      }
    }
  }

  #drawAim({ from, at, areas, range, reach, target, ready }: AimPreview): void {
    const { camera } = this;
    const colour = ready ? colours.accent : colours.dim;
    if (range > 0)
      drawRing(camera, from, range * camera.scale, { colour, edge: 0.3, dashed: true });
    for (const area of areas)
      drawShape(camera, area, { colour, fill: 0.08, edge: 0.8, dashed: true }, at);
    if (reach > 0)
      drawLine(camera, from, carried({ x: 0, z: reach }, at), { colour, edge: 0.8, dashed: true });
    if (target) drawRing(camera, target, 900 * camera.scale, { colour, edge: 0.9, dashed: true });
  }
}
