// One player's side of the protocol. It knows no socket and no clock.
import { type MessageInitShape, clone, create, fromBinary } from "@bufbuild/protobuf";
import { sizeDelimitedEncode } from "@bufbuild/protobuf/wire";
import { Deframer } from "./framing.js";
import type { Event } from "./generated/riposte/v1/events_pb.js";
import { type Game, GameSchema, type Wall } from "./generated/riposte/v1/game_pb.js";
import * as wire from "./generated/riposte/v1/session_pb.js";
import type { Hazard, Kit } from "./generated/riposte/v1/snapshot_pb.js";
import { type Input, encodeInput, movementOf } from "./input.js";
import { MapDownload } from "./map_download.js";
import { type Moment, type Pose, between, clamp } from "./movement.js";
import { Pacer } from "./pacer.js";
import { type GameEvent, Replica } from "./replica.js";
import { type EntityView, stanceBetween } from "./baseline.js";

/** The server chooses whatever is left out. */
export interface Join {
  readonly name?: string;
  readonly room?: string;
  readonly team?: string;
  readonly archetype?: string;
  /** From your backend. What it says stands in place of the above. */
  readonly token?: string;
  /** About how long it keeps trying to resume after losing its connection. A minute if left out. */
  readonly resumeForMs?: number;
  /** A map file that you ship or have cached. Unless it is the game's, the session fetches that. */
  readonly map?: Uint8Array;
}

export interface Ending {
  /** The server's, such as "shutdown" or "full"; or "unreachable", "lost", "protocol" or "left". */
  readonly reason: string;
  readonly detail: string;
  /** How long the server had been silent. It counts against `resumeForMs`. */
  readonly silenceMs?: number;
}

export interface Handlers {
  /** Once, when the game and your own entity are known. */
  onJoin?(): void;
  /** With the tick on which it happened. The entities stand as after that one or a later one. */
  onEvent?(event: GameEvent, tick: number): void;
  /** After each tick's events. */
  onTick?(): void;
  /**
   * The connection has gone, and the session will try to resume. The reason is "moved" if that is in
   * another room or on another server, and "patched" if the room has a new game.
   */
  onDrop?(why: Ending): void;
  /**
   * Before the events that it missed. Walking has stopped, and recent inputs may have been dropped.
   * The room, the game and all ids may now be others.
   */
  onResume?(eventsLost: boolean): void;
  /** The server will stop within that time. Play goes on until then. */
  onNotice?(stopsInMs: number): void;
  /** It has fetched the game's map. Keep the bytes for a later `Join`. */
  onMap?(map: Uint8Array): void;
  onEnd?(why: Ending): void;
}

/** What a carrier of bytes needs of a session. Another can stand between the two. */
export interface Endpoint {
  open(send: (bytes: Uint8Array) => void): void;
  receive(bytes: Uint8Array): void;
  /** The connection has gone. Gives the milliseconds to wait before opening another, if any. */
  lose(why: Ending): number | undefined;
  /** Ends the session at both ends, and calls no handler. */
  leave(): void;
  readonly ending: Ending | undefined;
  /** Where to open the next connection, as "HOST:PORT" or "HOST:PORT/PATH", once it has been sent on. */
  readonly server?: string | undefined;
}

const protocolVersion = 1;
const features = ["ground", "shots", "abilities"];
const firstBackOffMs = 50;
const longestBackOffMs = 2000;
/** In a row, with no play between them. */
const mostRedirects = 8;

export class Session implements Endpoint {
  readonly #join: Join;
  readonly #handlers: Handlers;
  readonly #pacer = new Pacer();
  readonly #download: MapDownload;
  #phase: "connecting" | "welcomed" | "playing" | "dropped" = "connecting";
  #send: ((bytes: Uint8Array) => void) | undefined;
  #deframer = new Deframer();
  #room = new Replica(create(GameSchema), 0n);
  #sequence = 0n;
  #quietTicks = 0;
  #ending: Ending | undefined;

  // What it needs to resume.
  #welcome: wire.Welcome | undefined;
  #roomName: string | undefined;
  #server: string | undefined;
  #redirects = 0;
  /** After a redirect or a patch, it reconnects with no back-off. */
  #redirected = false;
  #hasJoined = false;
  #parcel = 0n;
  #awayMs = 0;
  #unconfirmed: { sequence: bigint; message: Uint8Array }[] = [];

  constructor(join: Join = {}, handlers: Handlers = {}) {
    this.#join = join;
    this.#handlers = handlers;
    this.#download = new MapDownload(join.map);
  }

  /** From `onJoin` until the end, but for the time from each `onDrop` to its `onResume`. */
  get joined(): boolean {
    return this.#phase === "playing" && !this.#ending;
  }
  get ending(): Ending | undefined {
    return this.#ending;
  }
  get server(): string | undefined {
    return this.#server;
  }

  get game(): Game {
    return this.#room.game;
  }
  get room(): string {
    return this.#roomName ?? "";
  }
  /** Your own entity. */
  get id(): bigint {
    return this.#room.id;
  }
  get tick(): number {
    return this.#room.tick;
  }
  get paused(): boolean {
    return this.#room.paused;
  }
  /** Those in sight, in order of id. */
  get entities(): ReadonlyMap<bigint, EntityView> {
    return this.#room.playback.latest;
  }
  get hazards(): ReadonlyMap<bigint, Hazard> {
    return this.#room.table.hazards;
  }
  /** As they now stand. */
  get walls(): readonly Wall[] {
    return this.#room.predictor.terrain.walls;
  }
  /** The game's map file, once it is here. Until then you are shown where the server has you. */
  get map(): Uint8Array | undefined {
    return this.#download.map?.bytes;
  }
  /** Your own cooldowns, resources and summons. */
  get kit(): Kit {
    return this.#room.kit;
  }
  /** Its `displaced` changes when a client that moves itself must take the server's pose. */
  get gait(): wire.Gait {
    return this.#room.gait;
  }
  /** The moment at which others are shown, as of the last tick of your own clock. */
  get shown(): Moment {
    return this.#room.playback.shown();
  }
  /** Where your entity will be after your last stride, unless something stops it. */
  get predicted(): Pose {
    return this.#room.predictor.pose;
  }

  /** Its place in the game's list. It throws if the game has no such skill. */
  skill(name: string): number {
    const names = this.game.skills.map((skill) => skill.name);
    if (names.includes(name)) return names.indexOf(name);
    throw new Error(
      `unknown skill "${name}"; ${this.#welcome ? `there are: ${names.join(", ")}` : "wait for onJoin"}`,
    );
  }

  /** How one that is in sight stands to you. */
  stanceOf(id: bigint): "hostile" | "neutral" | "friendly" {
    return id === this.id
      ? "friendly"
      : stanceBetween(this.entities.get(this.id), this.entities.get(id));
  }

  /** Gives the sequence number by which events name it; 0, having sent nothing, unless `joined`. */
  send(input: Input): bigint {
    return this.joined ? this.#sendInput(encodeInput(input)) : 0n;
  }

  /** Call it once a frame to predict. For each tick that is due, it advances and strides. */
  play(elapsedMs: number, decide: () => Input): void {
    for (let due = this.#pacer.pass(elapsedMs, this.game.tickRate); due > 0 && this.joined; --due) {
      this.advance();
      this.stride(decide());
    }
  }

  /** Where to draw it in this frame, after `play`. Your own is predicted, and others interpolated. */
  displayed(id: bigint): Pose | undefined {
    const { predictor, playback } = this.#room;
    if (id === this.id) return between(predictor.before, predictor.pose, this.#pacer.fraction);
    return playback.poseAt(id, playback.shown(this.#pacer.fraction));
  }

  /** Moves the shown moment on by a tick. */
  advance(): void {
    if (this.joined) this.#room.playback.advance();
  }

  /** Like `send`, but a yaw holds for this tick only, and casts are judged as they were shown. */
  stride(input: Input): bigint {
    if (input.summon) return this.send(input);
    return this.joined ? this.#sendInput(encodeInput(input, this.shown)) : 0n;
  }

  /** As the server would rewind it. Undefined if it was out of sight, or the moment is not recent. */
  poseAt(id: bigint, moment: Moment): Pose | undefined {
    return this.#room.playback.poseAt(id, moment);
  }

  /** Says hello, or after `lose` resumes. */
  open(send: (bytes: Uint8Array) => void): void {
    if (this.#ending) return;
    this.#phase = "connecting";
    this.#deframer = new Deframer();
    this.#send = send;
    const { name, team, archetype, token } = this.#join;
    const room = this.#roomName ?? this.#join.room;
    const hello = this.#welcome
      ? { room, ticket: this.#welcome.ticket, received: this.#parcel }
      : { name, room, team, archetype, token };
    this.#say({ case: "hello", value: { protocolVersion, features, ...hello } });
  }

  receive(bytes: Uint8Array): void {
    this.#deframer.feed(bytes);
    for (let message = this.#next(); message; message = this.#next()) {
      if (message.case === "welcome") this.#followDownload();
      if (message.case === "mapPiece") this.#followPiece();
      if (message.case === "update") this.#tell(message.value);
      if (message.case === "notice") this.#handlers.onNotice?.(Number(message.value.stopsInMs));
      if (message.case === "moving") this.#takeMoving(message.value);
      if (message.case === "farewell") this.#takeFarewell(message.value);
    }
  }

  lose(why: Ending): number | undefined {
    if (this.#redirected && !this.#ending) {
      this.#redirected = false;
      return 0;
    }
    if (!this.#canResume()) {
      this.#end(why);
      return undefined;
    }
    this.#drop(why);
    // At random, so that a room's players do not all come back at one moment.
    const wait = (clamp(this.#awayMs, firstBackOffMs, longestBackOffMs) * (1 + Math.random())) / 2;
    this.#awayMs += (why.silenceMs ?? 0) + wait;
    return wait;
  }

  leave(): void {
    this.#say({ case: "leave", value: {} });
    this.#send = undefined;
    this.#ending ??= { reason: "left", detail: "it has left the room" };
  }

  #say(kind: MessageInitShape<typeof wire.ClientMessageSchema>["kind"]): void {
    this.#quietTicks = 0;
    this.#send?.(
      sizeDelimitedEncode(wire.ClientMessageSchema, create(wire.ClientMessageSchema, { kind })),
    );
  }

  #sendInput(input: wire.Input): bigint {
    const { predictor } = this.#room;
    input.sequence = ++this.#sequence;
    input.acknowledged = BigInt(this.tick);
    if (input.stride) predictor.add(clone(wire.InputSchema, input));
    // An input has room for a `goTo` or a claim. The next claim makes up for this one.
    if (input.stride && predictor.claims && input.movement.case !== "goTo")
      input.movement = movementOf(predictor.pose);
    if (input.message) this.#unconfirmed.push({ sequence: input.sequence, message: input.message });
    this.#say({ case: "input", value: input });
    return input.sequence;
  }

  /** Reads and applies a message. No handler runs in here, so a fault is surely the server's. */
  #next(): wire.ServerMessage["kind"] | undefined {
    try {
      const bytes = this.#send && this.#deframer.next();
      const message = bytes && fromBinary(wire.ServerMessageSchema, bytes).kind;
      if (message?.case === "welcome") this.#takeWelcome(message.value);
      if (message?.case === "mapPiece") {
        if (message.value.offset !== this.#download.wanted) return { case: undefined };
        this.#download.add(message.value.data);
      }
      if (message?.case === "update") {
        this.#quietTicks += this.tick > 0 ? Math.max(Number(message.value.tick) - this.tick, 1) : 1;
        this.#room.apply(message.value);
      }
      return message;
    } catch (error) {
      this.#end({ reason: "protocol", detail: error instanceof Error ? error.message : "" });
      return undefined;
    }
  }

  #takeWelcome(welcome: wire.Welcome): void {
    if (!welcome.game?.tickRate) throw new Error("the game has no usable tick rate");
    this.#room = new Replica(welcome.game, welcome.entity);
    this.#welcome = welcome;
    this.#roomName = welcome.room;
    if (welcome.lastInput > this.#sequence) this.#sequence = welcome.lastInput;
    this.#phase = "welcomed";
    this.#download.expect(welcome.game.map);
  }

  #followDownload(): void {
    const { map, wanted } = this.#download;
    if (map) this.#room.setMap(map.index);
    if (wanted !== undefined) this.#say({ case: "mapRequest", value: { offset: wanted } });
  }

  #followPiece(): void {
    this.#followDownload();
    if (this.map) this.#handlers.onMap?.(this.map);
  }

  #tell(update: wire.Update): void {
    this.#unconfirmed = this.#unconfirmed.filter(({ sequence }) => sequence > update.lastInput);
    if (this.#phase === "welcomed") this.#beginPlaying();
    this.#tellMissed(update.missed);
    if (update.parcel > this.#parcel) this.#parcel = update.parcel;
    this.#tellEvents(update.events, Number(update.tick));
    this.#handlers.onTick?.();
    if (this.#quietTicks * 4000 > (this.#welcome?.idleTimeoutMs ?? 0) * this.game.tickRate) {
      this.#say({ case: "ping", value: { acknowledged: update.tick } });
    }
  }

  #tellMissed(parcels: wire.Update_Missed[]): void {
    for (const { parcel, events, tick } of parcels) {
      if (parcel <= this.#parcel) continue;
      this.#parcel = parcel;
      this.#tellEvents(events, Number(tick));
    }
  }

  #tellEvents(events: Event[], tick: number): void {
    for (const { kind } of events) {
      if (kind.case !== undefined) this.#handlers.onEvent?.(kind, tick);
    }
  }

  #beginPlaying(): void {
    this.#phase = "playing";
    this.#awayMs = this.#redirects = 0;
    for (const { message } of this.#unconfirmed.splice(0)) this.send({ message });
    const resumed = this.#hasJoined;
    this.#hasJoined = true;
    if (resumed) this.#handlers.onResume?.(this.#welcome?.eventsLost ?? false);
    else this.#handlers.onJoin?.();
  }

  /** The character is being handed off. No updates come until the farewell that says where to go. */
  #takeMoving({ missed }: wire.Moving): void {
    this.#tellMissed(missed);
    const wasPlaying = this.#phase === "playing";
    this.#phase = "connecting";
    if (wasPlaying)
      this.#handlers.onDrop?.({
        reason: "moved",
        detail: "its character is on its way to another room",
      });
  }

  #follow({ room, address, webAddress }: wire.Redirect): void {
    this.#roomName = room;
    if (address || webAddress) this.#server = webAddress;
    this.#redirected = true;
  }

  #takeFarewell({ reason, detail, resumable, missed, redirect }: wire.Farewell): void {
    this.#tellMissed(missed);
    const names: Partial<Record<number, string>> = wire.Farewell_Reason;
    const why = { reason: names[reason]?.toLowerCase() ?? "unknown", detail };
    // One who is turned away at the door has not reached its session, which may well live on.
    const atDoor = this.#phase === "connecting" && ["full", "shutdown"].includes(why.reason);
    if (redirect && ++this.#redirects <= mostRedirects) this.#follow(redirect);
    this.#redirected ||= why.reason === "patched" && resumable;
    if (this.#redirected || (this.#canResume() && (resumable || atDoor))) this.#drop(why);
    else this.#end(why);
  }

  #canResume(): boolean {
    return !this.#ending && !!this.#welcome && this.#awayMs < (this.#join.resumeForMs ?? 60_000);
  }

  #drop(why: Ending): void {
    const wasPlaying = this.#phase === "playing";
    this.#send = undefined;
    this.#phase = "dropped";
    if (wasPlaying) this.#handlers.onDrop?.(why);
  }

  #end(why: Ending): void {
    if (this.#ending) return;
    this.#send = undefined;
    this.#ending = why;
    this.#handlers.onEnd?.(why);
  }
}
