// Lets a player who reloads the page resume its session, by keeping the ticket in the tab's storage.
import { create, fromBinary } from "@bufbuild/protobuf";
import { sizeDelimitedEncode } from "@bufbuild/protobuf/wire";
import type { Ending, Endpoint } from "riposte-client";
import { ClientMessageSchema, Deframer, ServerMessageSchema } from "riposte-client/internal";

interface Seat {
  readonly url: string;
  readonly room: string;
  readonly ticket: number[];
}

const key = "seat";

export function savedSeat(): Seat | undefined {
  return (JSON.parse(sessionStorage.getItem(key) ?? "null") as Seat | null) ?? undefined;
}

export function forgetSeat(): void {
  sessionStorage.removeItem(key);
}

/** Stands between a session and its connection. */
export class SeatKeeper implements Endpoint {
  /** Until a welcome has come, it stands in for the session's own hello. */
  #resuming = savedSeat();
  /** While it waits for a connection's first message. */
  #first: Deframer | undefined;

  constructor(
    readonly session: Endpoint,
    readonly url: string,
  ) {}

  get ending(): Ending | undefined {
    return this.session.ending;
  }

  get server(): string | undefined {
    return this.session.server;
  }

  open(send: (bytes: Uint8Array) => void): void {
    this.#first = new Deframer();
    let seat = this.#resuming;
    this.session.open((bytes) => {
      send(seat ? withTicket(bytes, seat) : bytes);
      seat = undefined;
    });
  }

  receive(bytes: Uint8Array): void {
    this.#first?.feed(bytes);
    const frame = this.#first?.next();
    if (frame) {
      this.#first = undefined;
      const { kind } = fromBinary(ServerMessageSchema, frame);
      if (kind.case === "welcome") this.#save(kind.value.room, kind.value.ticket);
    }
    this.session.receive(bytes);
  }

  lose(why: Ending): number | undefined {
    return this.session.lose(why);
  }

  leave(): void {
    forgetSeat();
    this.session.leave();
  }

  #save(room: string, ticket: Uint8Array): void {
    this.#resuming = undefined;
    const url = this.server ? this.url.replace(/\/\/.*/, `//${this.server}`) : this.url;
    sessionStorage.setItem(key, JSON.stringify({ url, room, ticket: [...ticket] } satisfies Seat));
  }
}

function withTicket(framedHello: Uint8Array, { room, ticket }: Seat): Uint8Array {
  const deframer = new Deframer();
  deframer.feed(framedHello);
  const { kind } = fromBinary(ClientMessageSchema, deframer.next() ?? new Uint8Array());
  if (kind.case !== "hello") return framedHello;
  const value = { ...kind.value, room, ticket: new Uint8Array(ticket) };
  return sizeDelimitedEncode(
    ClientMessageSchema,
    create(ClientMessageSchema, { kind: { case: "hello", value } }),
  );
}
