// Draws entities. The more there are in view, the less each gets.
import { type Archetype, type Game, Role } from "riposte-client";
import { drawAltitude } from "./altitude.js";
import type { Camera } from "./camera.js";
import type { Flashes } from "./flashes.js";
import { colours, nameOf, spaced, teamColour } from "./looks.js";
import { carried } from "./outlines.js";
import type { Figure, Scene } from "./scene.js";
import { drawLabel, drawLine, drawRing, drawShape, sketchBody } from "./shapes.js";
import { swingPose } from "./swing.js";

const mostInDetail = 150;
const mostNamed = 80;
const mostStatuses = 4;
/** In pixels to a millimetre. From further off, only players and large bodies are named. */
const closeScale = 0.016;
const stealthBit = 1 << 4;
const roleColours = new Map([
  [Role.HURTBOX, colours.good],
  [Role.HITBOX, colours.bad],
  [Role.TRIGGER, colours.cell],
]);

/** In millimetres. */
export function radiusOf(archetype: Archetype | undefined): number {
  const shape = archetype?.colliders[0]?.body?.shape;
  if (shape?.case === "box") return Math.max(shape.value.x, shape.value.z) / 2;
  return shape?.value?.radius ?? 150;
}

function drawHealth(
  { pen }: Camera,
  { entity }: Figure,
  x: number,
  y: number,
  width: number,
  colour: string,
): void {
  const { health, shield, maxHealth } = entity.condition;
  const whole = Math.max(Number(maxHealth), Number(health + shield));
  const filled = (width * Number(health)) / whole;
  const height = width > 20 ? 4 : 2;
  pen.fillStyle = "#2a3546";
  pen.fillRect(x - width / 2, y, width, height);
  pen.fillStyle = colour;
  pen.fillRect(x - width / 2, y, filled, height);
  if (shield === 0n) return;
  pen.fillStyle = colours.text;
  pen.fillRect(x - width / 2 + filled, y, (width * Number(shield)) / whole, height);
}

function drawColliders(
  camera: Camera,
  game: Game,
  { entity, pose: own }: Figure,
  style: "weapons" | "all" | "sketched",
  castMs: number | undefined,
): void {
  const { health, collidersOn, casting } = entity.condition;
  if (health === 0n) return;
  for (const [i, { name, role, body }] of (
    game.archetypes[entity.archetype]?.colliders ?? []
  ).entries()) {
    const on = ((collidersOn >> BigInt(i)) & 1n) === 1n;
    const colour = roleColours.get(role) ?? colours.dim;
    if (!body) continue;
    const skill = game.skills[casting ?? -1];
    const swung =
      skill && castMs !== undefined && swingPose(skill, name, (castMs * game.tickRate) / 1000);
    const pose = swung ? { ...own, ...carried(swung, own), yaw: own.yaw + swung.yaw } : own;
    if (style === "all")
      drawShape(
        camera,
        body,
        { colour, fill: on ? 0.15 : 0, edge: on ? 1 : 0.3, dashed: !on },
        pose,
      );
    if (style === "sketched" && on) sketchBody(camera, body, colour, pose);
    if (style === "weapons" && on && role === Role.HITBOX) {
      drawShape(
        camera,
        body,
        { colour: colours.text, fill: casting === undefined ? 0.16 : 0.5 },
        pose,
      );
    }
  }
}

function drawInDetail(camera: Camera, scene: Scene, figure: Figure, withName: boolean): void {
  const { game, self } = scene;
  const { entity, pose } = figure;
  const { condition } = entity;
  const archetype = game.archetypes[entity.archetype];
  const body = archetype?.colliders[0]?.body;
  const radius = Math.max(radiusOf(archetype) * camera.scale, 2);
  const colour = teamColour(game, condition.team);
  if (condition.health === 0n) {
    drawRing(camera, pose, radius, { colour, edge: 0.35, dashed: true });
    return;
  }
  const own = entity.id === self?.entity.id;
  const fill = condition.traits & stealthBit ? 0.25 : 0.9;
  drawAltitude(camera, scene, figure, radius);
  const solid = { colour: condition.staggered ? colours.text : colour, fill };
  if (body?.shape.case === "box" || body?.shape.case === "capsule")
    drawShape(camera, body, solid, pose);
  else drawRing(camera, pose, radius, solid);
  drawLine(camera, pose, carried({ x: 0, z: radiusOf(archetype) }, pose), {
    colour: colours.ground,
    edge: 1,
  });
  if (own) drawRing(camera, pose, radius + 3, { colour: colours.text, edge: 1 });
  if (condition.guarding) drawRing(camera, pose, radius + 7, { colour: colours.cell, edge: 1 });
  if (condition.casting !== undefined)
    drawRing(camera, pose, radius + 7, { colour: colours.accent, edge: 0.8, dashed: true });

  const [x, y] = [camera.x(pose), camera.y(pose)];
  drawHealth(
    camera,
    figure,
    x,
    y - radius - 14,
    Math.min(Math.max(3 * radius, 16), 90),
    own ? colours.good : colour,
  );
  const close = camera.scale > closeScale;
  if (!withName || !(close || entity.name || radius > 7)) return;
  const level = entity.properties.get("level");
  drawLabel(
    camera,
    `${level ? `${level} · ` : ""}${nameOf(game, entity)}`,
    x,
    y - radius - 19,
    own ? colours.text : colours.dim,
  );
  if (!close) return;
  const statuses = condition.statuses.slice(0, mostStatuses).map(({ status, stacks, ends }) => {
    const seconds = Math.ceil((Number(ends) - scene.tick) / game.tickRate);
    return `${spaced(game.statuses[status] ?? "")}${stacks > 1 ? ` ×${stacks}` : ""}${seconds > 0 ? ` ${seconds} s` : ""}`;
  });
  for (const [row, words] of statuses.entries())
    drawLabel(camera, words, x, y + radius + 18 + 12 * row, colours.accent, 10);
}

function drawCrowd(camera: Camera, game: Game, figures: readonly Figure[]): void {
  const { pen } = camera;
  const radii = game.archetypes.map((archetype) =>
    Math.max(radiusOf(archetype) * camera.scale, 1.75),
  );
  for (let team = 0; team <= game.teams.length; ++team) {
    const colour = teamColour(game, team);
    for (const figure of figures) {
      const { condition, archetype } = figure.entity;
      if (condition.team !== team || condition.health === 0n) continue;
      const [x, y, radius] = [camera.x(figure.pose), camera.y(figure.pose), radii[archetype] ?? 2];
      if (radius > 3 && condition.health < condition.maxHealth)
        drawHealth(camera, figure, x, y - radius - 5, 14, colour);
      pen.fillStyle = colour;
      if (radius < 2.5) {
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        continue;
      }
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

export function drawFigures(
  camera: Camera,
  scene: Scene,
  allColliders: boolean,
  flashes: Flashes,
): void {
  const { game } = scene;
  const margins = game.archetypes.map((archetype) => 60 + 2 * radiusOf(archetype) * camera.scale);
  const shown = scene.figures.filter(({ entity, pose }) =>
    camera.shows(pose, margins[entity.archetype] ?? 0),
  );
  const inDetail = shown.length <= mostInDetail;
  if (!inDetail) drawCrowd(camera, game, shown);
  for (const figure of shown) {
    if (inDetail) {
      drawInDetail(camera, scene, figure, shown.length <= mostNamed && camera.scale > 0.008);
      drawColliders(
        camera,
        game,
        figure,
        allColliders ? "all" : "weapons",
        flashes.msSinceCast(figure.entity.id),
      );
    } else if (allColliders && camera.scale > 0.005) {
      // From further off, a collider is smaller than the dot that stands for its owner.
      drawColliders(camera, game, figure, "sketched", flashes.msSinceCast(figure.entity.id));
    }
  }
}
