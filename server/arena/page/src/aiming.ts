// Turns the pointer into a cast, aimed at the unit or the floor that it is on.
import {
  Aim,
  type CastOrder,
  type Game,
  type Position,
  type Skill,
  bearing,
  elevation,
} from "riposte-client";
import { hullOf, stanceBetween } from "riposte-client/internal";
import { ceilingOf } from "./altitude.js";
import type { Spot } from "./camera.js";
import { radiusOf } from "./figures.js";
import { floorShown } from "./map_layer.js";
import type { AimPreview, Figure, Scene } from "./scene.js";

/** How near to a unit the cursor must be to aim at it. */
const pickingRange = 4000;
/** How far outside a unit's body the pointer is still on it. */
const pointerSlack = 300;

const apart = (a: Spot, b: Spot): number => Math.hypot(a.x - b.x, a.z - b.z);

const isAlly = (other: Figure, self: Figure): boolean =>
  stanceBetween(self.entity, other.entity) === "friendly";

/** The one on that side whose body's edge is nearest to the spot, within that range. */
function pick(
  { game, figures }: Scene,
  self: Figure,
  hostile: boolean,
  at: Spot,
  range: number,
): Figure | undefined {
  const gap = ({ pose, entity }: Figure): number =>
    apart(pose, at) - radiusOf(game.archetypes[entity.archetype]);
  return figures
    .filter(
      (other) =>
        other.entity.condition.health > 0n && isAlly(other, self) !== hostile && gap(other) < range,
    )
    .sort((a, b) => gap(a) - gap(b))[0];
}

export const enemyAt = (scene: Scene, self: Figure, at: Spot): Figure | undefined =>
  pick(scene, self, true, at, pointerSlack);

/** Above its position. */
function middleOf(game: Game, { entity }: Figure): number {
  const body = game.archetypes[entity.archetype]?.colliders[0]?.body;
  const { low, high } = body ? hullOf(body) : { low: 0, high: 0 };
  return (low + high) / 2;
}

/** The floor that is drawn at a spot. Where there is none, it is at the player's own height. */
export function groundAt(scene: Scene, self: Figure, { x, z }: Spot): Position {
  const { game, map } = scene;
  const level = game.gravity > 0 && !game.map ? 0 : self.pose.y;
  return { x, y: (map && floorShown(map, { x, z }, ceilingOf(scene))) ?? level, z };
}

/** At a unit's middle, or else as far above the floor as the shot starts, so that level ground is shot along. */
function pitchAt(scene: Scene, self: Figure, skill: Skill, cursor: Position): number {
  const { game, figures } = scene;
  const muzzle = skill.areas[0] ? (skill.areas[0].pose?.at?.y ?? 0) : middleOf(game, self);
  const unit = figures.find(
    (other) =>
      other !== self &&
      other.entity.condition.health > 0n &&
      apart(other.pose, cursor) < radiusOf(game.archetypes[other.entity.archetype]) + pointerSlack,
  );
  const target = unit
    ? { ...unit.pose, y: unit.pose.y + middleOf(game, unit) }
    : { ...cursor, y: cursor.y + muzzle };
  const pitch = elevation({ ...self.pose, y: self.pose.y + muzzle }, target);
  return Math.min(Math.max(pitch, -skill.maxPitch), skill.maxPitch);
}

/** `index` is the skill's place in the game's list. */
export function takeAim(
  scene: Scene,
  self: Figure,
  index: number,
  pointer: Spot,
): { order: CastOrder; preview: Omit<AimPreview, "ready"> } | undefined {
  const skill = scene.game.skills[index];
  if (!skill) return undefined;
  const cursor = groundAt(scene, self, pointer);
  const yaw = bearing(self.pose, cursor);
  const pitch = skill.aim === Aim.DIRECTION ? pitchAt(scene, self, skill, cursor) : 0;
  const unit =
    skill.aim === Aim.UNIT ? pick(scene, self, skill.hostile, cursor, pickingRange) : undefined;
  const aims = new Map<Aim, CastOrder["aim"]>([
    [Aim.DIRECTION, yaw],
    [Aim.POINT, cursor],
    [Aim.UNIT, unit?.entity.id ?? 0n],
  ]);
  const preview = {
    from: self.pose,
    at: { ...(skill.aim === Aim.POINT ? cursor : (unit ?? self).pose), yaw, pitch },
    areas: skill.areas,
    range: skill.aim === Aim.POINT || skill.aim === Aim.UNIT ? skill.range : 0,
    reach: skill.aim === Aim.DIRECTION && skill.areas.length === 0 ? skill.reach : 0,
    target: unit?.pose,
  };
  return { order: { skill: index, aim: aims.get(skill.aim), pitch }, preview };
}
