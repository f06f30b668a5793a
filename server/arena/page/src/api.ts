// The routes of the program that served the page.
import { type DescMessage, type MessageShape, fromBinary } from "@bufbuild/protobuf";
import { Deframer, ServerMessageSchema } from "riposte-client/internal";
import * as viewer from "./generated/riposte/viewer/v1/viewer_pb.js";

export type ServerMessage = MessageShape<typeof ServerMessageSchema>["kind"];
type Query = Record<string, string | number | bigint>;

/** Names a result by its number, or else an event as a client knows it. See evidence.hpp. */
export type Citation =
  | { result: bigint }
  | { tick: number; victim: bigint; death: 1 }
  | (Record<"tick" | "skill" | "earlier", number> &
      Record<"caster" | "sequence" | "victim" | "damage", bigint>);

export class Locked extends Error {}

let adminKey = "";

/** It is kept only as long as the page is open. */
export function unlock(key: string): void {
  adminKey = key.trim().replace(/[^ -~]/g, "?");
}

async function request(route: string, query: Query, signal?: AbortSignal): Promise<Response> {
  const search = Object.entries(query).map(
    ([key, value]) => `${key}=${encodeURIComponent(String(value))}`,
  );
  const headers = adminKey ? { Authorization: `Bearer ${adminKey}` } : undefined;
  const response = await fetch(
    `viewer/${route}${search.length > 0 ? "?" : ""}${search.join("&")}`,
    { headers, signal },
  ).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response;
  if (response.status === 401)
    throw new Locked(adminKey ? "That is not this server's admin key." : "");
  throw new Error(((await response.json()) as { error: { message: string } }).error.message);
}

async function ask<Schema extends DescMessage>(
  schema: Schema,
  route: string,
  query: Query,
  signal?: AbortSignal,
): Promise<MessageShape<Schema>> {
  const response = await request(route, query, signal);
  return fromBinary(schema, new Uint8Array(await response.arrayBuffer()));
}

const lobbyPatienceMs = 10_000;

export const fetchLobby = (): Promise<viewer.Lobby> =>
  ask(viewer.LobbySchema, "lobby", {}, AbortSignal.timeout(lobbyPatienceMs));
export const fetchTimeline = (room: string): Promise<viewer.Timeline> =>
  ask(viewer.TimelineSchema, "timeline", { room });
export const fetchRulings = (room: string, tick: number): Promise<viewer.Marks> =>
  ask(viewer.MarksSchema, "rulings", { room, tick });
export const fetchEvidence = (room: string, citation: Citation): Promise<viewer.Evidence> =>
  ask(viewer.EvidenceSchema, "evidence", { room, ...citation });
export const fetchPlayers = (player: string): Promise<viewer.Players> =>
  ask(viewer.PlayersSchema, "players", { player });
export const fetchCase = (player: string): Promise<viewer.Case> =>
  ask(viewer.CaseSchema, "case", { player });
export const fetchCaseFile = async (player: string): Promise<Blob> =>
  (await request("export", { player })).blob();

/** With a tick of 0, it is the room's present one. */
export const fetchMap = async (room: string, tick: number): Promise<Uint8Array> =>
  new Uint8Array(await (await request("map", { room, tick })).arrayBuffer());

/** What a spectator is sent: a welcome, and then updates. */
export async function* fetchMessages(
  route: "watch" | "clip",
  query: Query,
  signal: AbortSignal,
): AsyncGenerator<ServerMessage> {
  const reader = (await request(route, query, signal)).body?.getReader();
  const deframer = new Deframer();
  const read = async (): Promise<{ value?: Uint8Array } | undefined> =>
    reader?.read().catch(() => {
      throw new Error("the connection to the server has broken");
    });
  for (let part = await read(); part?.value; part = await read()) {
    deframer.feed(part.value);
    for (let bytes = deframer.next(); bytes; bytes = deframer.next())
      yield fromBinary(ServerMessageSchema, bytes).kind;
  }
}
