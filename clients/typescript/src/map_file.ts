// Reads a map file. After its first 16 bytes, it is all 32-bit little-endian numbers.
import { type Position, maxCoordinate } from "./movement.js";

export type Triangle = readonly [Position, Position, Position];

/** A convex polygon that can be walked on. */
export interface Floor {
  readonly headroom: number;
  readonly corners: readonly Position[];
  /** These give its heights. */
  readonly surface: readonly Triangle[];
}

/** Stops a walker that spans any height from `low` to `high` above it. With no `high`, it is a ledge. */
export interface MapEdge {
  readonly from: Position;
  readonly to: Position;
  readonly low: number;
  readonly high: number;
}

export interface MapData {
  readonly step: number;
  /** What a baker has already taken off the floors' borders. */
  readonly radius: number;
  /** How far from the top of an edge a walker can still stand. */
  readonly lip: number;
  readonly floors: readonly Floor[];
  readonly edges: readonly MapEdge[];
  readonly solids: readonly Triangle[];
}

export const maxMapSize = 128 * 2 ** 20;
const magic = "RIPOSMAP";
const hashedFrom = 16;
const formatVersion = 1;
const mostMargin = 100_000;

/** SplitMix64's finalizer over each word, in halves of 32 bits, since a bigint is far slower. */
function hashOf(file: DataView): bigint {
  let [high, low] = [0, 1];
  const fold = (bits: number): void => {
    low = (low ^ ((low >>> bits) | (high << (32 - bits)))) >>> 0;
    high ^= high >>> bits;
  };
  const multiply = (byHigh: number, byLow: number): void => {
    const product = Math.imul(low, byLow) >>> 0;
    // The double is off by far less than the 2^32 to which it is rounded.
    const carry = Math.round((low * byLow - product) / 2 ** 32);
    high = (Math.imul(high, byLow) + Math.imul(low, byHigh) + carry) | 0;
    low = product;
  };
  for (let at = hashedFrom; at + 4 <= file.byteLength; at += 4) {
    const sum = low + file.getUint32(at, true);
    high += sum >= 2 ** 32 ? 1 : 0;
    low = sum >>> 0;
    fold(30);
    multiply(0xbf58476d, 0x1ce4e5b9);
    fold(27);
    multiply(0x94d049bb, 0x133111eb);
    fold(31);
  }
  return (BigInt(high >>> 0) << 32n) | BigInt(low);
}

class WordReader {
  #at = hashedFrom;

  constructor(readonly file: DataView) {}

  get wordsLeft(): number {
    return (this.file.byteLength - this.#at) / 4;
  }

  word(least: number, most: number): number {
    if (this.wordsLeft < 1) throw new Error("the map is damaged: its lists do not fit it");
    const word = this.file.getInt32(this.#at, true);
    this.#at += 4;
    if (word < least || word > most)
      throw new Error("the map is damaged: a number is out of range");
    return word;
  }

  list<Item>(read: () => Item): Item[] {
    const items = [];
    for (let count = this.word(0, this.wordsLeft); count > 0; --count) items.push(read());
    return items;
  }
}

function readLists(words: WordReader): MapData {
  const margin = (): number => words.word(0, mostMargin);
  const height = (): number => words.word(0, maxCoordinate);
  const coordinate = (): number => words.word(-maxCoordinate, maxCoordinate);
  const any = (): number => words.word(-Infinity, Infinity);
  const [step, radius, lip] = [margin(), margin(), margin(), any()];
  const points = words.list(() => ({ x: coordinate(), y: coordinate(), z: coordinate() }));
  const point = (): Position => {
    const found = points[any()];
    if (!found) throw new Error("the map is damaged: it names a point that it lacks");
    return found;
  };
  const triangle = (): Triangle => [point(), point(), point()];
  const floors = words.list(() => ({
    headroom: height(),
    corners: words.list(point),
    surface: words.list(triangle),
  }));
  const edges = words.list(() => ({ from: point(), to: point(), low: height(), high: height() }));
  // Links are only for the server's paths.
  words.list(() => [point(), point()]);
  return { step, radius, lip, floors, edges, solids: words.list(triangle) };
}

/** It throws, with the cause, unless the bytes are the whole map that has that hash. */
export function decodeMap(bytes: Uint8Array, hash: bigint): MapData {
  const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < hashedFrom || String.fromCharCode(...bytes.subarray(0, 8)) !== magic)
    throw new Error("the map is no map file");
  if (file.getBigUint64(magic.length, true) !== hash || hashOf(file) !== hash)
    throw new Error("the map's bytes do not match its hash");
  const words = new WordReader(file);
  const version = words.word(-Infinity, Infinity);
  if (version !== formatVersion)
    throw new Error(`the map has format ${version}, which needs a later release`);
  const data = readLists(words);
  if (words.wordsLeft > 0) throw new Error("the map is damaged: its lists do not fit it");
  return data;
}
