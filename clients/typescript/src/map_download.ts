// The game's map: one that the program gave, or the pieces of it that have come so far. It outlasts
// a connection, so that a resumed session goes on where it stopped.
import type { MapInfo } from "./generated/riposte/v1/game_pb.js";
import { decodeMap, maxMapSize } from "./map_file.js";
import { MapIndex } from "./map_index.js";

export class MapDownload {
  /** Undefined until it is whole, and in a game that has none. */
  map: { readonly bytes: Uint8Array; readonly index: MapIndex } | undefined;
  readonly #given: Uint8Array | undefined;
  #info: MapInfo | undefined;
  #bytes: Uint8Array | undefined;
  #received = 0;

  constructor(given?: Uint8Array) {
    this.#given = given;
  }

  /** The offset to ask for, unless it needs nothing. */
  get wanted(): number | undefined {
    return this.#info && !this.map ? this.#received : undefined;
  }

  /** At each welcome. It keeps what it has of the same map. */
  expect(info: MapInfo | undefined): void {
    if (info?.hash === this.#info?.hash && info?.size === this.#info?.size) return;
    [this.#info, this.#bytes, this.#received, this.map] = [info, undefined, 0, undefined];
    try {
      if (info && this.#given) this.#take(this.#given, info.hash);
    } catch {
      // It is another map, or a damaged copy, so the game's own is fetched.
    }
  }

  /** The piece must be the wanted one. It throws at a fault in it, or in the map that it ends. */
  add(piece: Uint8Array): void {
    const { size = 0, hash = 0n } = this.#info ?? {};
    if (size > maxMapSize) throw new Error("the map is larger than the limit of 128 MiB");
    if (piece.length === 0) throw new Error("the server stopped sending the map before its end");
    if (piece.length > size - this.#received)
      throw new Error("the map is longer than the welcome said");
    (this.#bytes ??= new Uint8Array(size)).set(piece, this.#received);
    this.#received += piece.length;
    if (this.#received === size) this.#take(this.#bytes, hash);
  }

  #take(bytes: Uint8Array, hash: bigint): void {
    this.map = { bytes, index: new MapIndex(decodeMap(bytes, hash)) };
  }
}
