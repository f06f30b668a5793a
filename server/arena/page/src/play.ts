// Plays in a room, through the same library and port as any other client.
import {
  Aim,
  type CastOrder,
  Connection,
  type Ending,
  type Input,
  type Join,
  type Position,
  Session,
  type Skill,
  bearing,
} from "riposte-client";
import type { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { find, notify } from "./dom.js";
import { Lag } from "./lag.js";
import {
  type AimPreview,
  type Figure,
  type TimedEvent,
  type Mode,
  type Scene,
  figuresOf,
} from "./scene.js";
import { SkillBar, waitOf } from "./skill_bar.js";

/** How near to a unit the cursor must be to aim at it. */
const pickingRange = 4000;

const apart = (a: Position, b: Position): number => Math.hypot(a.x - b.x, a.z - b.z);

interface Listeners {
  readonly tell: (timed: TimedEvent) => void;
  readonly onJoin: (room: string) => void;
  readonly onEnd: (why: Ending) => void;
}

export class Play implements Mode {
  readonly #session: Session;
  readonly #connection: Connection;
  readonly #listening = new AbortController();
  readonly #controls: Controls;
  readonly #bar = new SkillBar((slot) => (this.#controls.slot = slot));
  /** As it was last drawn, which is what a click means. */
  #order: CastOrder | undefined;
  #guarding = false;
  #castAt: number | undefined;
  #answerMs: number | undefined;

  constructor(url: string, join: Join, camera: Camera, { tell, onJoin, onEnd }: Listeners) {
    const session = (this.#session = new Session(join, {
      onJoin: () => onJoin(session.room),
      onEvent: (event, tick) => {
        const answer = event.case === "castStarted" || event.case === "castRefused";
        if (answer && event.value.cast?.caster === session.id && this.#castAt !== undefined) {
          [this.#answerMs, this.#castAt] = [performance.now() - this.#castAt, undefined];
        }
        tell({ event, tick, game: session.game, entities: session.entities, self: session.id });
      },
      onDrop: () => notify("The connection has gone. Resuming…"),
      onResume: () => notify(""),
      onEnd,
    }));
    const slider = find("#lag", HTMLInputElement);
    this.#connection = new Connection(url, new Lag(session, () => slider.valueAsNumber));
    this.#controls = new Controls(camera, this.#listening.signal);
  }

  close(): void {
    this.#connection.close();
    this.#listening.abort();
    this.#bar.close();
  }

  frame(elapsedMs: number): Scene | undefined {
    const session = this.#session;
    session.play(elapsedMs, () => this.#decide());
    const figures = figuresOf(session.entities, ({ id }) => session.displayed(id));
    const self = figures.find(({ entity }) => entity.id === session.id);
    if (!self) return undefined;
    if (this.#controls.slot >= session.kit.skills.length) this.#controls.slot = 0;
    this.#bar.show(session, this.#controls.slot);
    const { game, tick, walls, hazards } = session;
    const facts = {
      "cast answered": this.#answerMs === undefined ? "–" : `${Math.round(this.#answerMs)} ms`,
    };
    return { game, tick, walls, hazards, figures, self, aim: this.#aim(self, figures), facts };
  }

  #decide(): Input {
    const { walk, guard, cursor } = this.#controls;
    const { predicted, game, entities, id } = this.#session;
    const canGuard = game.archetypes[entities.get(id)?.archetype ?? -1]?.canGuard ?? false;
    const changed = canGuard && guard !== this.#guarding;
    this.#guarding = guard;
    // The server would score a cast that is too early even to be queued.
    const soonReady = waitOf(this.#session, this.#controls.slot) * 10 <= game.tickRate;
    const cast = this.#controls.takeClick() && soonReady ? this.#order : undefined;
    if (cast) this.#castAt = performance.now();
    return {
      walk,
      face: bearing(predicted, { ...cursor, y: 0 }),
      guard: changed ? guard : undefined,
      cast,
    };
  }

  #aim(self: Figure, figures: readonly Figure[]): AimPreview | undefined {
    const { game, kit } = this.#session;
    const { slot } = this.#controls;
    const index = kit.skills[slot]?.skill ?? -1;
    const skill = game.skills[index];
    if (!skill) return undefined;
    const cursor = { ...this.#controls.cursor, y: self.pose.y };
    const yaw = bearing(self.pose, cursor);
    const unit = skill.aim === Aim.UNIT ? pick(skill, self, figures, cursor) : undefined;
    const aims = new Map<Aim, CastOrder["aim"]>([
      [Aim.DIRECTION, yaw],
      [Aim.POINT, cursor],
      [Aim.UNIT, unit?.entity.id ?? 0n],
    ]);
    this.#order = { skill: index, aim: aims.get(skill.aim) };
    if (self.entity.condition.health === 0n) return undefined;
    return {
      from: self.pose,
      at: { ...(skill.aim === Aim.POINT ? cursor : (unit ?? self).pose), yaw },
      areas: skill.areas,
      range: skill.aim === Aim.POINT || skill.aim === Aim.UNIT ? skill.range : 0,
      reach: skill.aim === Aim.DIRECTION && skill.areas.length === 0 ? skill.reach : 0,
      target: unit?.pose,
      ready: waitOf(this.#session, slot) === 0,
    };
  }
}

/** The nearest to the cursor, of those on the side that the skill is for. */
function pick(
  skill: Skill,
  self: Figure,
  figures: readonly Figure[],
  cursor: Position,
): Figure | undefined {
  const { team } = self.entity.condition;
  const isAlly = (other: Figure): boolean =>
    other === self || (team !== 0 && other.entity.condition.team === team);
  return figures
    .filter(
      (other) =>
        other.entity.condition.health > 0n &&
        isAlly(other) !== skill.hostile &&
        apart(other.pose, cursor) < pickingRange,
    )
    .sort((a, b) => apart(a.pose, cursor) - apart(b.pose, cursor))[0];
}
