// What a client knows after one update, and how a snapshot changes it.
import { create } from "@bufbuild/protobuf";
import { AreaSchema } from "./generated/riposte/v1/geometry_pb.js";
import type { Condition, Hazard, Snapshot } from "./generated/riposte/v1/snapshot_pb.js";
import { type Pose, normalized, poseOf } from "./movement.js";

export interface EntityView {
  readonly id: bigint;
  /** Its place in the game's list. */
  readonly archetype: number;
  /** Its player's, if it has one. Show it as text, never as markup. */
  readonly name: string;
  readonly pose: Pose;
  readonly condition: Condition;
  /** What your backend has said of it, as far as you may know it. */
  readonly properties: ReadonlyMap<string, string>;
  /** @internal As `Stance` numbers it, if a relation overrides the teams. Use `Session.stanceOf`. */
  readonly toldStance?: number;
}

export interface Baseline {
  /** In order of id. */
  readonly entities: ReadonlyMap<bigint, EntityView>;
  readonly hazards: ReadonlyMap<bigint, Hazard>;
}

const noProperties = new Map<string, string>();

function rowOf<Row>(rows: Map<bigint, Row>, id: bigint): Row {
  const row = rows.get(id);
  if (row === undefined) throw new Error("a snapshot does not fit its baseline");
  return row;
}

function change<Row>(rows: Map<bigint, Row>, id: bigint, to: (row: Row) => Row): void {
  rows.set(id, to(rowOf(rows, id)));
}

/** Those of `rows` that one of a snapshot's sets holds. */
export function rowsIn<Row>(set: Uint8Array, rows: readonly Row[]): Row[] {
  return rows.filter((_, row) => (((set[row >> 3] ?? 0) >> (row & 7)) & 1) === 1);
}

function followEntities(baseline: Baseline["entities"], snapshot: Snapshot): Baseline["entities"] {
  let entities = new Map(baseline);
  for (const id of snapshot.left) entities.delete(id);
  for (const { archetype, name, pose, condition } of snapshot.entered) {
    if (!condition) throw new Error("an entity has no condition");
    const id = condition.entity;
    entities.set(id, {
      id,
      archetype,
      name,
      pose: poseOf(pose),
      condition,
      properties: noProperties,
    });
  }
  const ids = [...entities.keys()];
  if (snapshot.entered.length > 0) {
    ids.sort((a, b) => (a < b ? -1 : 1));
    const unsorted = entities;
    entities = new Map(ids.map((id) => [id, rowOf(unsorted, id)]));
  }
  for (const [nth, id] of rowsIn(snapshot.moved, ids).entries()) {
    change(entities, id, (entity) => ({
      ...entity,
      pose: {
        x: entity.pose.x + (snapshot.dx[nth] ?? 0),
        y: entity.pose.y + (snapshot.dy[nth] ?? 0),
        z: entity.pose.z + (snapshot.dz[nth] ?? 0),
        yaw: entity.pose.yaw,
      },
    }));
  }
  for (const [nth, id] of rowsIn(snapshot.turned, ids).entries()) {
    change(entities, id, ({ pose, ...entity }) => ({
      ...entity,
      pose: { ...pose, yaw: normalized(pose.yaw + (snapshot.dyaw[nth] ?? 0)) },
    }));
  }
  for (const [nth, id] of snapshot.healthChanged.entries()) {
    change(entities, id, ({ condition, ...entity }) => ({
      ...entity,
      condition: { ...condition, health: snapshot.health[nth] ?? 0n },
    }));
  }
  for (const condition of snapshot.changed) {
    change(entities, condition.entity, (entity) => ({ ...entity, condition }));
  }
  for (const { entity: id, values, stance } of snapshot.properties) {
    change(entities, id, (entity) => ({
      ...entity,
      properties: new Map(Object.entries(values)),
      toldStance: stance,
    }));
  }
  return entities;
}

/** It throws if the snapshot does not fit the baseline. */
export function follow(baseline: Baseline, snapshot: Snapshot): Baseline {
  const hazards = new Map(baseline.hazards);
  for (const id of snapshot.hazardsLeft) hazards.delete(id);
  for (const hazard of snapshot.hazardsEntered) hazards.set(hazard.id, hazard);
  for (const { id, pose } of snapshot.hazardsMoved) {
    change(hazards, id, (hazard) => ({
      ...hazard,
      area: { ...(hazard.area ?? create(AreaSchema)), pose },
    }));
  }
  return { entities: followEntities(baseline.entities, snapshot), hazards };
}

export type Stance = "hostile" | "neutral" | "friendly";

/** How another entity stands to the player's own. */
export function stanceBetween(self: EntityView | undefined, other: EntityView | undefined): Stance {
  const told = ([undefined, "hostile", "neutral", "friendly"] as const)[other?.toldStance ?? 0];
  const team = self?.condition.team;
  const allied =
    other !== undefined && (other.id === self?.id || (team && team === other.condition.team));
  return told ?? (allied ? "friendly" : "hostile");
}
