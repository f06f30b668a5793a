// What a client knows of its room. Each welcome starts a new one.
import { create } from "@bufbuild/protobuf";
import type { Event } from "./generated/riposte/v1/events_pb.js";
import type { Game } from "./generated/riposte/v1/game_pb.js";
import { type Gait, GaitSchema, type Update } from "./generated/riposte/v1/session_pb.js";
import { type Kit, KitSchema } from "./generated/riposte/v1/snapshot_pb.js";
import type { MapIndex } from "./map_index.js";
import { partsOfTick } from "./movement.js";
import { Playback } from "./playback.js";
import { Predictor } from "./predictor.js";
import { Terrain } from "./terrain.js";
import { type Baseline, follow } from "./baseline.js";

/** Its `case` names its kind, such as "hit" or "castRefused". */
export type GameEvent = Exclude<Event["kind"], { case: undefined }>;

export class Replica {
  readonly playback: Playback;
  readonly predictor: Predictor;
  table: Baseline = { entities: new Map(), hazards: new Map() };
  tick = 0;
  paused = false;
  kit: Kit = create(KitSchema);
  gait: Gait = create(GaitSchema);
  /** By serial, from the last baseline on. */
  readonly #baselines = new Map([[0n, this.table]]);

  /** A spectator's `id` is 0. */
  constructor(
    readonly game: Game,
    readonly id: bigint,
  ) {
    this.playback = new Playback(
      Math.trunc((game.interpolationDelayMs * game.tickRate * partsOfTick) / 1000),
    );
    this.predictor = new Predictor(game, new Terrain(game, game.walls));
  }

  setMap(map: MapIndex): void {
    this.predictor.terrain = new Terrain(this.game, this.predictor.terrain.walls, map);
  }

  /** It throws if the update does not follow from an earlier one. */
  apply(update: Update): void {
    const { snapshot } = update;
    const baseline = snapshot && this.#baselines.get(snapshot.baseline);
    if (!snapshot || !baseline) throw new Error("an update does not follow from the one before it");
    for (const serial of this.#baselines.keys()) {
      if (serial < snapshot.baseline) this.#baselines.delete(serial);
    }
    this.#baselines.set(update.serial, (this.table = follow(baseline, snapshot)));
    this.tick = Number(update.tick);
    this.paused = update.paused;
    this.kit = update.kit ?? this.kit;
    this.playback.push(this.tick, this.table.entities, snapshot.deferred);
    if (update.walls) {
      const walls = [...this.game.walls, ...update.walls.walls];
      this.predictor.terrain = new Terrain(this.game, walls, this.predictor.terrain.map);
    }

    const self = this.table.entities.get(this.id);
    if (!self) return;
    const speed = this.game.archetypes[self.archetype]?.speed;
    this.gait = update.gait ?? create(GaitSchema, { speed, displaced: self.condition.placed });
    this.predictor.reconcile(self, this.gait, update.lastInput);
  }
}
