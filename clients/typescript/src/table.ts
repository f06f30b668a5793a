// What a client knows after one update, and how a snapshot changes it.
import { create } from "@bufbuild/protobuf";
import { AreaSchema } from "./generated/riposte/v1/geometry_pb.js";
import type { Condition, Hazard, Snapshot } from "./generated/riposte/v1/snapshot_pb.js";
import { type Pose, normalized, poseOf } from "./movement.js";

export interface Entity {
  readonly id: bigint;
  /** Its place in the game's list. */
  readonly archetype: number;
  /** Its player's, if it has one. Show it as text, never as markup. */
  readonly name: string;
  readonly pose: Pose;
  readonly condition: Condition;
  /** What your backend has said of it, as far as you may know it. */
  readonly properties: ReadonlyMap<string, string>;
}

export interface Table {
  /** In order of id. */
  readonly entities: ReadonlyMap<bigint, Entity>;
  readonly hazards: ReadonlyMap<bigint, Hazard>;
}

const noProperties = new Map<string, string>();

function change<Row>(rows: Map<bigint, Row>, id: bigint, to: (row: Row) => Row): void {
  const row = rows.get(id);
  if (row === undefined) throw new Error("a snapshot does not fit its baseline");
  rows.set(id, to(row));
}

function followEntities(baseline: Table["entities"], snapshot: Snapshot): Table["entities"] {
  const entities = new Map(baseline);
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
  let moved = 0n;
  for (const [row, gap] of snapshot.moved.entries()) {
    change(entities, (moved += gap), (entity) => ({
      ...entity,
      pose: {
        x: entity.pose.x + (snapshot.dx[row] ?? 0),
        y: entity.pose.y + (snapshot.dy[row] ?? 0),
        z: entity.pose.z + (snapshot.dz[row] ?? 0),
        yaw: normalized(entity.pose.yaw + (snapshot.dyaw[row] ?? 0)),
      },
    }));
  }
  for (const condition of snapshot.changed) {
    change(entities, condition.entity, (entity) => ({ ...entity, condition }));
  }
  for (const { entity: id, values } of snapshot.properties) {
    change(entities, id, (entity) => ({ ...entity, properties: new Map(Object.entries(values)) }));
  }
  return snapshot.entered.length === 0
    ? entities
    : new Map([...entities].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** It throws if the snapshot does not fit the baseline. */
export function follow(baseline: Table, snapshot: Snapshot): Table {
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
