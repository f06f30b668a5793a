// The library's public names.
export { Connection, connect } from "./connection.js";
export type {
  CastId,
  CastInterrupted,
  CastRefused,
  CastStarted,
  Contact,
  Died,
  Event,
  Flagged,
  Hit,
  HitJudged,
  InputRefused,
  LimitReached,
  MatchEnded,
  PathPlanned,
  Respawned,
  StatusChanged,
} from "./generated/riposte/v1/events_pb.js";
export { Outcome, Refusal } from "./generated/riposte/v1/events_pb.js";
export type {
  Archetype,
  Collider,
  Foreseen,
  Game,
  Skill,
  Wall,
} from "./generated/riposte/v1/game_pb.js";
export { Aim, Footing, Movement, Role } from "./generated/riposte/v1/game_pb.js";
export type { Area, Body } from "./generated/riposte/v1/geometry_pb.js";
export type { Gait } from "./generated/riposte/v1/session_pb.js";
export type { Condition, Hazard, Kit } from "./generated/riposte/v1/snapshot_pb.js";
export type { CastOrder, Destination, Input } from "./input.js";
export {
  type Moment,
  type Pose,
  type Position,
  bearing,
  between,
  elevation,
  poseOf,
} from "./movement.js";
export type { GameEvent } from "./replica.js";
export { type Ending, type Endpoint, type Handlers, type Join, Session } from "./session.js";
export type { EntityView } from "./baseline.js";
