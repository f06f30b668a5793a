// What shows for a moment after an event: a cast's areas, and a hit's number.
import { type Area, type Hit, Outcome, type Pose, type Position, poseOf } from "riposte-client";
import type { Camera } from "./camera.js";
import { colours, inWords, teamColour } from "./looks.js";
import type { TimedEvent, Scene } from "./scene.js";
import { type Placement, drawImpact, drawLabel, drawShape } from "./shapes.js";

interface Flash {
  readonly born: number;
  readonly pose: Placement;
  readonly colour: string;
}

interface CastFlash extends Flash {
  readonly caster: bigint;
  readonly area: Area;
  readonly windupMs: number;
  /** Whom it follows until it strikes. */
  readonly carrier?: bigint;
}

const mostFlashes = 60;
const fadeMs = 350;
const numberMs = 900;
const longestSwingMs = 10_000;
const noDamage = "no damage";

export function resultOf({ outcome, damage, healing, absorbed, critical }: Hit): string {
  if (outcome !== Outcome.LANDED) return inWords(Outcome[outcome]);
  if (healing > damage) return `+${String(healing)}`;
  if (damage > 0n) return `−${String(damage)}${critical ? "!" : ""}`;
  return absorbed > 0n ? "absorbed" : noDamage;
}

export class Flashes {
  #now = 0;
  #casts: CastFlash[] = [];
  /** When each entity's latest cast began. */
  readonly #began = new Map<bigint, number>();
  #numbers: (Flash & { text: string; victim: bigint; row: number; impact?: Position })[] = [];

  constructor(readonly camera: Camera) {}

  add({ event, game, entities, self }: TimedEvent): void {
    if (event.case === "castStarted" && event.value.cast) {
      const { cast, aim, pitch } = event.value;
      const skill = game.skills[cast.skill];
      const caster = entities.get(cast.caster);
      const pose = { ...poseOf(aim), pitch };
      if (!skill || !caster) return;
      this.#began.set(cast.caster, this.#now);
      if (!this.#hasRoom(this.#casts, pose, cast.caster === self)) return;
      for (const { delivery, windupTicks } of skill.strikes) {
        const area = delivery.case === "area" ? skill.areas[delivery.value] : undefined;
        if (!area) continue;
        this.#casts.push({
          born: this.#now,
          pose,
          colour: cast.caster === self ? colours.accent : teamColour(game, caster.condition.team),
          caster: cast.caster,
          area,
          windupMs: (Number(windupTicks) * 1000) / game.tickRate,
          carrier: skill.range === 0 ? cast.caster : undefined,
        });
      }
    } else if (event.case === "castInterrupted") {
      this.#casts = this.#casts.filter(
        ({ caster, born, windupMs }) =>
          caster !== event.value.cast?.caster || this.#now >= born + windupMs,
      );
    } else if (event.case === "hit" && event.value.outcome !== Outcome.ALREADY_DEAD) {
      const hit = event.value;
      const pose = entities.get(hit.victim)?.pose;
      if (
        !pose ||
        resultOf(hit) === noDamage ||
        !this.#hasRoom(this.#numbers, pose, hit.cast?.caster === self)
      )
        return;
      let colour = hit.cast?.caster === self ? colours.accent : colours.text;
      if (hit.victim === self) colour = colours.bad;
      if (hit.healing > hit.damage) colour = colours.good;
      // Those that come together go one under another.
      const row = this.#numbers.filter(
        ({ victim, born }) => victim === hit.victim && this.#now < born + numberMs / 2,
      ).length;
      this.#numbers.push({
        born: this.#now,
        pose,
        colour,
        text: resultOf(hit),
        victim: hit.victim,
        row,
        impact: hit.impact,
      });
    }
  }

  /** Undefined unless its cast was seen to begin. */
  msSinceCast(caster: bigint): number | undefined {
    const began = this.#began.get(caster);
    return began === undefined ? undefined : this.#now - began;
  }

  clear(): void {
    this.#began.clear();
    this.#casts = [];
    this.#numbers = [];
  }

  pass(elapsedMs: number): void {
    this.#now += elapsedMs;
    for (const [caster, began] of this.#began) {
      if (this.#now > began + longestSwingMs) this.#began.delete(caster);
    }
    this.#casts = this.#casts.filter(({ born, windupMs }) => this.#now < born + windupMs + fadeMs);
    this.#numbers = this.#numbers.filter(({ born }) => this.#now < born + numberMs);
  }

  drawCasts({ figures }: Scene): void {
    for (const [i, cast] of this.#casts.entries()) {
      const struck = (this.#now - cast.born - cast.windupMs) / fadeMs;
      const carrier =
        struck < 0 ? figures.find(({ entity }) => entity.id === cast.carrier) : undefined;
      if (carrier)
        this.#casts[i] = { ...cast, pose: { ...cast.pose, ...carrier.pose, yaw: cast.pose.yaw } };
      const ink =
        struck < 0 ? { fill: 0.07, edge: 0.45 } : { fill: 0.32 * (1 - struck), edge: 1 - struck };
      drawShape(this.camera, cast.area, { colour: cast.colour, ...ink }, cast.pose);
    }
  }

  drawNumbers(): void {
    const { camera } = this;
    for (const { born, pose, colour, text, row, impact } of this.#numbers) {
      if (impact) drawImpact(camera, impact);
      const age = (this.#now - born) / numberMs;
      camera.pen.globalAlpha = Math.min(1, 3 * (1 - age));
      drawLabel(
        camera,
        text,
        camera.x(pose) + 30,
        camera.y(pose) + 16 * row - 34 * age,
        colour,
        17,
      );
    }
    camera.pen.globalAlpha = 1;
  }

  /** From far off there would be too many to tell apart. */
  #hasRoom(flashes: readonly Flash[], pose: Pose, own: boolean): boolean {
    const most = Math.min(mostFlashes, this.camera.scale * 4000 - 10);
    return own || (flashes.length < most && this.camera.shows(pose, 100));
  }
}
