// Where the player's own entity will be once the server has taken all that has been sent.
import { type Archetype, Footing, type Game, Movement } from "./generated/riposte/v1/game_pb.js";
import type { Gait, Input } from "./generated/riposte/v1/session_pb.js";
import type { Ground } from "./ground.js";
import { type Pose, clamp, normalized, poseOf } from "./movement.js";
import type { EntityView } from "./baseline.js";

/** A server that takes none of these has long since been given up for lost. */
const maxPending = 2048;

export class Predictor {
  pose = poseOf(undefined);
  /** As it was before the last stride. */
  before: Pose = this.pose;
  readonly #game: Game;
  /** Each with whether it was held when that was made. */
  #pending: { input: Input; stood: boolean }[] = [];
  #archetype: Archetype | undefined;
  #speed = 0;
  #remainder = { x: 0, z: 0 };
  #held = 0;
  #displaced = 0n;

  constructor(
    game: Game,
    public ground: Ground,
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
    this.#speed = gait.speed;
    if (moved) this.before = self.pose;
    if (this.claims) {
      // Its own word stands unless the server has moved it.
      if (moved) this.pose = self.pose;
      const served = this.#pending.filter(({ stood }) => stood).length;
      this.#held = moved
        ? held
        : clamp(this.#held, held - served, held + Math.trunc(this.#game.tickRate / 4));
      return;
    }
    this.pose = self.pose;
    this.#held = held;
    this.#remainder = { x: Number(gait.remainderX), z: Number(gait.remainderZ) };
    for (const { input } of this.#pending) this.#play(input);
  }

  #play({ movement, face, cast }: Input): void {
    this.before = this.pose;
    if (this.#held > 0) {
      --this.#held;
      return;
    }
    if (movement.case === "claim") this.pose = poseOf(movement.value);
    const yaw = face === undefined ? this.pose.yaw : normalized(face);
    const body = this.#archetype?.colliders[0]?.body;
    const { x, y, z } =
      movement.case === "walk" && body
        ? this.ground.stride(this.pose, movement.value, this.#speed, body, this.#remainder)
        : this.pose;
    this.pose = { x, y, z, yaw };
    const skill = cast && this.#game.skills[cast.skill];
    if (skill?.footing === Footing.ROOTED) this.#held = Number(skill.castTicks) - 1;
  }
}
