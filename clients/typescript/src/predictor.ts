// Where the player's own entity will be once the server has taken all that has been sent.
import { type Archetype, Footing, type Game, Movement } from "./generated/riposte/v1/game_pb.js";
import type { Gait, Input } from "./generated/riposte/v1/session_pb.js";
import { type Controls, Locomotion, type Motion } from "./locomotion.js";
import { type Pose, clamp, normalized, poseOf } from "./movement.js";
import type { Terrain } from "./terrain.js";
import type { EntityView } from "./baseline.js";

/** A server that takes none of these has long since been given up for lost. */
const maxPending = 2048;

function motionOf({ speed, remainderX, remainderZ, rise, leap }: Gait): Motion {
  const remainder = { x: Number(remainderX), z: Number(remainderZ) };
  if (!leap?.left) return { speed, remainder, rise };
  const to = leap.to ?? { x: 0, y: 0, z: 0 };
  const arc = { to, ticksLeft: Number(leap.left), pull: Number(leap.pull) };
  return { speed, remainder, rise, leap: arc };
}

export class Predictor {
  pose = poseOf(undefined);
  /** As it was before the last stride. */
  before: Pose = this.pose;
  readonly #game: Game;
  /** Each with whether it was held when that was made. */
  #pending: { input: Input; stood: boolean }[] = [];
  #archetype: Archetype | undefined;
  #motion: Motion = { speed: 0, remainder: { x: 0, z: 0 }, rise: 0 };
  #held = 0;
  #displaced = 0n;

  constructor(
    game: Game,
    public terrain: Terrain,
  ) {
    this.#game = game;
  }

  get claims(): boolean {
    return this.#archetype?.movement === Movement.CLAIMED;
  }

  add(input: Input): void {
    if (this.#pending.push({ input, stood: this.#held > 0 }) > maxPending) this.#pending.shift();
    this.#play(input);
  }

  /** Starts again from the server's word, and replays the strides that it has not yet taken. */
  reconcile(self: EntityView, gait: Gait, lastInput: bigint): void {
    this.#pending = this.#pending.filter(({ input }) => input.sequence > lastInput);
    this.#archetype = this.#game.archetypes[self.archetype];
    const moved = gait.displaced !== this.#displaced;
    const held = Number(gait.held);
    this.#displaced = gait.displaced;

    if (moved) this.before = self.pose;
    if (this.claims) {
      // Its own word stands unless the server has moved it.
      if (moved) this.pose = self.pose;
      const { remainder } = this.#motion;
      this.#motion = { ...(moved ? motionOf(gait) : this.#motion), speed: gait.speed, remainder };
      const served = this.#pending.filter(({ stood }) => stood).length;
      this.#held = moved
        ? held
        : clamp(this.#held, held - served, held + Math.trunc(this.#game.tickRate / 4));
      return;
    }
    this.pose = self.pose;
    this.#held = held;
    this.#motion = motionOf(gait);
    for (const { input } of this.#pending) this.#play(input);
  }

  #play({ movement, face, cast, jump, dive }: Input): void {
    this.before = this.pose;
    if (this.#held > 0) {
      --this.#held;
      this.#move({});
      return;
    }
    if (movement.case === "claim") this.pose = poseOf(movement.value);
    else this.#move({ walk: movement.case === "walk" ? movement.value : undefined, jump, dive });
    if (face !== undefined) this.pose = { ...this.pose, yaw: normalized(face) };
    const skill = cast && this.#game.skills[cast.skill];
    if (skill?.footing === Footing.ROOTED) this.#held = Number(skill.castTicks) - 1;
  }

  /** One tick of walking, leaping and falling. Nothing moves until the game's map has come. */
  #move(controls: Controls): void {
    if (!this.#archetype?.colliders.length || (this.#game.map && !this.terrain.map)) return;
    const locomotion = new Locomotion(this.terrain, this.#game, this.#archetype);
    const { x, y, z } = locomotion.advance(this.pose, controls, this.#motion);
    this.pose = { x, y, z, yaw: this.pose.yaw };
  }
}
