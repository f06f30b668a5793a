// The routes of the program that served the page.
import { type DescMessage, type MessageShape, fromBinary } from "@bufbuild/protobuf";
import { Deframer, ServerMessageSchema } from "riposte-client/internal";
import * as viewer from "./generated/riposte/viewer/v1/viewer_pb.js";

export type ServerMessage = MessageShape<typeof ServerMessageSchema>["kind"];
type Query = Record<string, string | number | bigint>;

/** Names a hit, or with no victim a refusal. */
export type VerdictRef = Record<"tick" | "skill", number> &
  Record<"caster" | "sequence" | "victim", bigint>;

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
  );
  if (response.ok) return response;
  if (response.status === 401)
    throw new Locked(adminKey ? "That is not this server's admin key." : "");
  throw new Error(((await response.json()) as { error: { message: string } }).error.message);
}

async function ask<Schema extends DescMessage>(
  schema: Schema,
  route: string,
  query: Query,
): Promise<MessageShape<Schema>> {
  return fromBinary(schema, new Uint8Array(await (await request(route, query)).arrayBuffer()));
}

export const fetchLobby = (): Promise<viewer.Lobby> => ask(viewer.LobbySchema, "lobby", {});
export const fetchTimeline = (room: string): Promise<viewer.Timeline> =>
  ask(viewer.TimelineSchema, "timeline", { room });
export const fetchCase = (room: string, citation: VerdictRef): Promise<viewer.Case> =>
  ask(viewer.CaseSchema, "case", { room, ...citation });

export const fetchMap = async (room: string): Promise<Uint8Array> =>
  new Uint8Array(await (await request("map", { room })).arrayBuffer());

/** What a spectator is sent: a welcome, and then updates. */
export async function* fetchMessages(
  route: "watch" | "clip",
  query: Query,
  signal: AbortSignal,
): AsyncGenerator<ServerMessage> {
  const reader = (await request(route, query, signal)).body?.getReader();
  const deframer = new Deframer();
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    deframer.feed(part.value);
    for (let bytes = deframer.next(); bytes; bytes = deframer.next())
      yield fromBinary(ServerMessageSchema, bytes).kind;
  }
}
