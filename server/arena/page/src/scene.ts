// What each mode gives the page to show.
import type {
  Area,
  EntityView,
  Game,
  GameEvent,
  Hazard,
  Pose,
  Position,
  Wall,
} from "riposte-client";
import type { MapIndex } from "riposte-client/internal";
import type { Placement } from "./shapes.js";

export interface Figure {
  readonly entity: EntityView;
  readonly pose: Pose;
}

export interface AimPreview {
  readonly from: Pose;
  /** Where the skill's areas stand. */
  readonly at: Placement;
  readonly areas: readonly Area[];
  /** 0 for a skill that is not aimed at a place. */
  readonly range: number;
  /** For a skill that has no area to show. */
  readonly reach: number;
  readonly target?: Position;
  readonly ready: boolean;
}

export interface Scene {
  readonly game: Game;
  readonly tick: number;
  readonly walls: readonly Wall[];
  /** Once it has loaded. */
  readonly map?: MapIndex;
  readonly figures: readonly Figure[];
  readonly hazards: ReadonlyMap<bigint, Hazard>;
  /** The player's own. */
  readonly self?: Figure;
  readonly aim?: AimPreview;
  /** The waypoints that the player has yet to reach. */
  readonly path?: readonly Position[];
  /** How fast its time passes, if that is not as the real time does. */
  readonly pace?: number;
  /** The size of the grid's cells, if the lobby does not give it. */
  readonly cell?: { x: number; z: number };
  /** For the header. */
  readonly facts?: Record<string, string>;
}

/** An event, with what is needed to put it into words. */
export interface TimedEvent {
  readonly event: GameEvent;
  readonly tick: number;
  readonly game: Game;
  readonly entities: ReadonlyMap<bigint, EntityView>;
  readonly self?: bigint;
}

export interface Mode {
  /** Undefined while there is nothing to show. */
  frame(elapsedMs: number): Scene | undefined;
  close(): void;
}

export function figuresOf(
  entities: ReadonlyMap<bigint, EntityView>,
  poseOf: (entity: EntityView) => Pose | undefined,
): Figure[] {
  return Array.from(entities.values(), (entity) => ({
    entity,
    pose: poseOf(entity) ?? entity.pose,
  }));
}
