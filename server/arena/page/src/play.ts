// Plays in a room, through the same library and port as any other client.
import {
  type CastOrder,
  Connection,
  type GameEvent,
  type Input,
  type Join,
  Movement,
  type Pose,
  Session,
  bearing,
  between,
} from "riposte-client";
import { enemyAt, groundAt, takeAim } from "./aiming.js";
import type { Camera } from "./camera.js";
import { type Click, type Goal, Controls } from "./controls.js";
import { byId, find, notify } from "./dom.js";
import { Lag } from "./lag.js";
import { standstillOf } from "./looks.js";
import { mapIfLoaded } from "./maps.js";
import { Minimap } from "./minimap.js";
import { Route } from "./route.js";
import { type TimedEvent, type Mode, type Scene, figuresOf } from "./scene.js";
import { SeatKeeper, forgetSeat } from "./seat.js";
import { SkillBar, waitOf } from "./skill_bar.js";
import { state } from "./state.js";

/** A path is not predicted, so the player's figure eases over about this long to each tick's pose. */
const easingMs = 60;
/** In millimetres. A shorter one is a click. */
const leastDrag = 300;

interface Listeners {
  readonly tell: (timed: TimedEvent) => void;
  /** When it has joined, and again each time that it resumes, perhaps in another. */
  readonly onRoom: (room: string) => void;
  readonly onEnd: (words: string) => void;
}

export class Play implements Mode {
  readonly #session: Session;
  readonly #connection: Connection;
  readonly #listening = new AbortController();
  readonly #controls: Controls;
  readonly #bar = new SkillBar((slot) => (this.#controls.slot = slot));
  readonly #route = new Route();
  readonly #minimap = new Minimap(this.#listening.signal, (at) => this.#controls.order(at));
  /** As it was last drawn, which is what a click means. */
  #scene: Scene | undefined;
  #guarding = false;
  #castAt: number | undefined;
  #answerMs: number | undefined;

  #heardAt = performance.now();
  #stopsAt: number | undefined;
  #away = "Joining…";

  /** With no wishes, it resumes the seat that the tab has kept. */
  constructor(
    url: string,
    wishes: Join | undefined,
    camera: Camera,
    { tell, onRoom, onEnd }: Listeners,
  ) {
    const arrive = (): void => {
      [this.#away, this.#stopsAt] = ["", undefined];
      this.#route.stop();
      onRoom(session.room);
    };
    const session: Session = (this.#session = new Session(wishes, {
      onJoin: arrive,
      onResume: arrive,
      onTick: () => (this.#heardAt = performance.now()),
      onEvent: (event, tick) => {
        this.#note(event);
        tell({ event, tick, game: session.game, entities: session.entities, self: session.id });
      },
      onDrop: ({ detail }) => (this.#away = `Resuming, since ${detail}…`),
      onNotice: (stopsInMs) => (this.#stopsAt = performance.now() + stopsInMs),
      onEnd: ({ detail }) => {
        forgetSeat();
        const outcome = byId("notice").hidden ? "" : `${byId("notice").textContent} `;
        const fate = this.#scene || !wishes ? "You are out of the room" : "You could not join";
        onEnd(detail === "match_ended" ? outcome.trim() : `${outcome}${fate}: ${detail}.`);
      },
    }));
    this.#connection = new Connection(
      url,
      new Lag(new SeatKeeper(session, url), () => state.lagMs),
    );
    this.#controls = new Controls(
      camera,
      this.#listening.signal,
      (slot) => session.game.skills[session.kit.skills[slot]?.skill ?? -1]?.twoPoint ?? false,
    );
    const words = find("#say input", HTMLInputElement);
    byId("say").onsubmit = (event) => {
      event.preventDefault();
      session.send({ message: new TextEncoder().encode(words.value) });
      words.value = "";
      words.blur();
    };
  }

  close(): void {
    this.#connection.close();
    this.#listening.abort();
    this.#bar.close();
  }

  frame(elapsedMs: number): Scene | undefined {
    const session = this.#session;
    session.play(elapsedMs, () => this.#decide());
    notify(this.#status(), "status");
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
    this.#minimap.draw(scene);
    const aimed = takeAim(scene, self, kit.skills[slot]?.skill ?? -1, cursor);
    const aim =
      aimed && health > 0n ? { ...aimed.preview, ready: waitOf(session, slot) === 0 } : undefined;
    const facts: Record<string, string> = {
      "cast answered": this.#answerMs === undefined ? "–" : `${Math.round(this.#answerMs)} ms`,
    };
    if (game.skills.some(({ maxPitch }) => maxPitch > 0))
      facts.pitch = `${Math.round((aimed?.order.pitch ?? 0) / 100)}°`;
    return (this.#scene = { ...scene, aim, facts });
  }

  #status(): string {
    const { paused, entities, id } = this.#session;
    const standstill = this.#away || standstillOf(paused, this.#heardAt);
    if (standstill) return standstill;
    if (this.#stopsAt !== undefined)
      return `The server stops in ${Math.max(Math.ceil((this.#stopsAt - performance.now()) / 1000), 0)} s.`;
    return entities.get(id)?.condition.health === 0n
      ? "You are dead, until the game brings you back."
      : "";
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

  /** An attack on the enemy who is there, or else a walk. Gives it unless it was for summons. */
  #order({ at, summons }: Goal): Input["walk"] {
    const { game, kit } = this.#session;
    const scene = this.#scene;
    if (!scene?.self) return undefined;
    const enemy = enemyAt(scene, scene.self, at)?.entity.id;
    const orderFor = (skills: readonly { skill: number }[]): Input["walk"] =>
      enemy !== undefined && skills.some(({ skill }) => game.skills[skill]?.attack)
        ? enemy
        : scene.self && { goTo: groundAt(scene, scene.self, at) };
    if (!summons) {
      this.#route.stop();
      return orderFor(kit.skills);
    }
    for (const { entity, commandable, skills } of kit.summons) {
      if (commandable) this.#session.send({ summon: entity, walk: orderFor(skills) });
    }
    return undefined;
  }

  #castFor({ slot, at, draggedTo }: Click): CastOrder | undefined {
    const { game, kit, entities, id } = this.#session;
    const skill = kit.skills[slot]?.skill ?? -1;
    const order = this.#scene?.self && takeAim(this.#scene, this.#scene.self, skill, at)?.order;
    // The server would score a cast that is too early even to be queued.
    const soonReady = waitOf(this.#session, slot) * 10 <= game.tickRate;
    // Casting a held or a steered skill again releases it or aims it, whatever its cooldown.
    const { steered, holdTicks } = game.skills[skill] ?? {};
    const again =
      entities.get(id)?.condition.casting === skill && (steered === true || !!holdTicks);
    if (!order || !(soonReady || again)) return undefined;
    this.#castAt = performance.now();
    const dragged = draggedTo && Math.hypot(draggedTo.x - at.x, draggedTo.z - at.z) > leastDrag;
    return dragged
      ? { ...order, thenYaw: bearing({ ...at, y: 0 }, { ...draggedTo, y: 0 }) }
      : order;
  }

  #move(claims: boolean): Pick<Input, "walk" | "jump" | "dive"> {
    const { predicted, game, gait } = this.#session;
    const { walk, dive } = this.#controls;
    const jump = this.#controls.takeJump() && game.gravity > 0;
    const goal = this.#controls.takeGoal();
    const ordered = goal && this.#order(goal);
    if (ordered !== undefined) return { walk: ordered };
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
    const click = this.#controls.takeClick();
    const cast = click && this.#castFor(click);
    if (this.#controls.takeStop()) {
      this.#route.stop();
      this.#session.send({ cancel: true, walk: "stand" });
    }
    return {
      ...this.#move(archetype?.movement === Movement.CLAIMED),
      face: bearing(predicted, { ...cursor, y: 0 }),
      guard: changed ? guard : undefined,
      cast,
    };
  }
}
