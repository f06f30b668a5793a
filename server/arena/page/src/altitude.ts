// Shows who is in the air, and how high.
import { type MapIndex, Terrain, hullOf } from "riposte-client/internal";
import type { Camera } from "./camera.js";
import { colours } from "./looks.js";
import type { Figure, Scene } from "./scene.js";
import { drawLabel, drawRing } from "./shapes.js";

/** Between two ticks, one who walks down stairs is shown up to a step above them. */
const leastAltitude = (map?: MapIndex): number => Math.max(map?.data.step ?? 0, 50);

let terrain: Terrain | undefined;

/** The height at which it would land. Where nothing falls, that is its own. */
function floorUnder({ game, walls, map }: Scene, { entity, pose }: Figure): number {
  const body = game.archetypes[entity.archetype]?.colliders[0]?.body;
  if (!body || game.gravity === 0 || (game.map && !map)) return pose.y;
  if (terrain?.walls !== walls || terrain.map !== map) terrain = new Terrain(game, walls, map);
  return terrain.support(pose, leastAltitude(map), hullOf(body))?.floor ?? pose.y;
}

/**
 * A floor that is wholly above this is over the player's head. Each change repaints the map, so it
 * is in whole metres, and a jump leaves it alone.
 */
export function ceilingOf(scene: Scene): number {
  const { self } = scene;
  if (!self) return Infinity;
  return 1000 * Math.round(Math.max(floorUnder(scene, self) + 2000, self.pose.y) / 1000);
}

/** Before the figure itself. Its shadow falls further off the higher it is. `radius` is in pixels. */
export function drawAltitude(camera: Camera, scene: Scene, figure: Figure, radius: number): void {
  const altitude = figure.pose.y - floorUnder(scene, figure);
  if (altitude <= leastAltitude(scene.map)) return;
  const { pose } = figure;
  const aside = Math.min(altitude / 3, 1000);
  drawRing(camera, { x: pose.x + aside, z: pose.z - aside }, radius, {
    colour: "#000",
    fill: 0.55,
  });
  const text = `↑ ${(altitude / 1000).toFixed(1)} m`;
  drawLabel(camera, text, camera.x(pose) - radius - 30, camera.y(pose) + 4, colours.cell);
}
