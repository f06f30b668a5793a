// Plays in a room, through the same library and port as any other client.
import {
  type CastOrder,
  Connection,
  type Ending,
  type GameEvent,
  type Input,
  type Join,
  Movement,
  type Pose,
  Session,
  bearing,
  between,
} from "riposte-client";
import { groundAt, takeAim } from "./aiming.js";
import type { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { find, notify } from "./dom.js";
import { Lag } from "./lag.js";
import { mapIfLoaded } from "./maps.js";
import { Route } from "./route.js";
import { type TimedEvent, type Mode, type Scene, figuresOf } from "./scene.js";
import { SkillBar, waitOf } from "./skill_bar.js";

/** A path is not predicted, so the player's figure eases over about this long to each tick's pose. */
const easingMs = 60;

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
  readonly #route = new Route();
  /** These two are as they were last drawn, which is what a click means. */
  #order: CastOrder | undefined;
  #scene: Scene | undefined;
  #guarding = false;
  #castAt: number | undefined;
  #answerMs: number | undefined;

  constructor(url: string, join: Join, camera: Camera, { tell, onJoin, onEnd }: Listeners) {
    const session = (this.#session = new Session(join, {
      onJoin: () => onJoin(session.room),
      onEvent: (event, tick) => {
        this.#note(event);
        tell({ event, tick, game: session.game, entities: session.entities, self: session.id });
      },
      onDrop: () => notify("The connection has gone. Resuming…"),
      onResume: () => {
        notify("");
        this.#route.stop();
      },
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
    const figures = figuresOf(session.entities, ({ id }) =>
      id === session.id ? this.#ownPose(elapsedMs) : session.displayed(id),
    );
    const self = figures.find(({ entity }) => entity.id === session.id);
    if (!self) return undefined;
    const { game, tick, walls, hazards, kit } = session;
    const { health, placed } = self.entity.condition;
    if (health === 0n || placed !== this.#scene?.self?.entity.condition.placed) this.#route.stop();
    if (this.#controls.slot >= kit.skills.length) this.#controls.slot = 0;
    const { slot, cursor } = this.#controls;
    this.#bar.show(session, slot);
    const map = mapIfLoaded(game.map, session.map);
    const scene = { game, tick, walls, map, hazards, figures, self, path: this.#route.waypoints };
    const aimed = takeAim(scene, self, kit.skills[slot]?.skill ?? -1, cursor);
    this.#order = aimed?.order;
    const aim =
      aimed && health > 0n ? { ...aimed.preview, ready: waitOf(session, slot) === 0 } : undefined;
    const facts: Record<string, string> = {
      ...Object.fromEntries(self.entity.properties),
      "cast answered": this.#answerMs === undefined ? "–" : `${Math.round(this.#answerMs)} ms`,
    };
    if (game.skills.some(({ maxPitch }) => maxPitch > 0))
      facts.pitch = `${Math.round((this.#order?.pitch ?? 0) / 100)}°`;
    return (this.#scene = { ...scene, aim, facts });
  }

  #ownPose(elapsedMs: number): Pose | undefined {
    const pose = this.#session.displayed(this.#session.id);
    const last = this.#scene?.self?.pose;
    if (!pose || !last || this.#route.waypoints.length === 0) return pose;
    return between(last, pose, Math.min((256 * elapsedMs) / easingMs, 256));
  }

  #note(event: GameEvent): void {
    const { id, predicted } = this.#session;
    if (event.case === "pathPlanned") this.#route.start(predicted, event.value.waypoints);
    const answer = event.case === "castStarted" || event.case === "castRefused";
    if (answer && event.value.cast?.caster === id && this.#castAt !== undefined)
      [this.#answerMs, this.#castAt] = [performance.now() - this.#castAt, undefined];
  }

  #move(claims: boolean): Pick<Input, "walk" | "jump" | "dive"> {
    const { predicted, game, gait } = this.#session;
    const { walk, dive } = this.#controls;
    const jump = this.#controls.takeJump() && game.gravity > 0;
    const goal = this.#controls.takeGoal();
    if (goal && this.#scene?.self)
      return { walk: { goTo: groundAt(this.#scene, this.#scene.self, goal) } };
    if (walk !== undefined || jump || dive) this.#route.stop();
    this.#route.follow(predicted, gait.speed / game.tickRate);
    // The server only plans for one who claims its moves.
    const next = claims ? this.#route.waypoints[0] : undefined;
    return { walk: next ? bearing(predicted, next) : walk, jump, dive };
  }

  #decide(): Input {
    const { guard, cursor } = this.#controls;
    const { predicted, game, entities, id } = this.#session;
    const archetype = game.archetypes[entities.get(id)?.archetype ?? -1];
    const changed = archetype?.canGuard && guard !== this.#guarding;
    this.#guarding = guard;
    // The server would score a cast that is too early even to be queued.
    const soonReady = waitOf(this.#session, this.#controls.slot) * 10 <= game.tickRate;
    // Casting a held or a steered skill again releases it or aims it, whatever its cooldown.
    const casting = entities.get(id)?.condition.casting;
    const { steered, holdTicks } = game.skills[casting ?? -1] ?? {};
    const again = casting === this.#order?.skill && (steered === true || !!holdTicks);
    const cast = this.#controls.takeClick() && (soonReady || again) ? this.#order : undefined;
    if (cast) this.#castAt = performance.now();
    return {
      ...this.#move(archetype?.movement === Movement.CLAIMED),
      face: bearing(predicted, { ...cursor, y: 0 }),
      guard: changed ? guard : undefined,
      cast,
    };
  }
}
