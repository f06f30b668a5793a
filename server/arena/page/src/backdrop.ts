// Draws what lies under the fight: a scale, the map's bounds, and the broadphase's cells.
import type { Game } from "riposte-client";
import type { Camera, Spot } from "./camera.js";
import { colours } from "./looks.js";
import type { Figure } from "./scene.js";
import { drawLabel } from "./shapes.js";

function rule(camera: Camera, step: Spot, colour: string): void {
  const { pen, width, height } = camera;
  const [first, last] = [camera.spotAt(0, height), camera.spotAt(width, 0)];
  pen.fillStyle = colour;
  for (let x = Math.ceil(first.x / step.x) * step.x; x < last.x; x += step.x)
    pen.fillRect(Math.round(camera.x({ x })), 0, 1, height);
  for (let z = Math.ceil(first.z / step.z) * step.z; z < last.z; z += step.z)
    pen.fillRect(0, Math.round(camera.y({ z })), width, 1);
}

export function drawBackdrop(camera: Camera, game?: Game): void {
  const { pen } = camera;
  camera.clear(colours.ground);
  const step = 10 ** Math.ceil(Math.log10(14 / camera.scale));
  rule(camera, { x: step, z: step }, "#121a25");
  rule(camera, { x: 5 * step, z: 5 * step }, "#1b2737");
  if (game?.min && game.max) {
    const within = (pixel: number): number => Math.min(Math.max(pixel, -10), 20_000);
    const [left, top] = [within(camera.x(game.min)), within(camera.y(game.max))];
    pen.strokeStyle = colours.wall;
    pen.lineWidth = 1;
    pen.strokeRect(left, top, within(camera.x(game.max)) - left, within(camera.y(game.min)) - top);
  }
}

export function drawScale(camera: Camera, y: number): void {
  const step = 10 ** Math.ceil(Math.log10(14 / camera.scale));
  const length = step * camera.scale;
  camera.pen.fillStyle = colours.dim;
  camera.pen.fillRect(camera.width - 18 - length, y, length, 2);
  drawLabel(camera, `${step / 1000} m`, camera.width - 18 - length / 2, y - 5, colours.dim, 10);
}

/** Each cell is tinted by how many entities stand in it. */
export function drawCells(camera: Camera, cell: Spot, figures: readonly Figure[]): void {
  const { pen, scale } = camera;
  const [width, height] = [cell.x * scale, cell.z * scale];
  pen.fillStyle = colours.cell;
  pen.globalAlpha = 0.07;
  for (const { pose } of figures) {
    const corner = {
      x: Math.floor(pose.x / cell.x) * cell.x,
      z: (Math.floor(pose.z / cell.z) + 1) * cell.z,
    };
    if (camera.shows(pose, height)) pen.fillRect(camera.x(corner), camera.y(corner), width, height);
  }
  pen.globalAlpha = 0.16;
  if (width > 4) rule(camera, cell, colours.cell);
  pen.globalAlpha = 1;
}
