// Takes messages off a byte stream, on which each comes behind its length as a varint.
const maxMessage = 64 * 2 ** 20;
const maxLengthBytes = 5;

export class Deframer {
  #buffer = new Uint8Array(0);
  #start = 0;
  #end = 0;

  feed(bytes: Uint8Array): void {
    if (this.#end + bytes.length > this.#buffer.length) {
      // A new buffer, since decoded messages keep views of the old one.
      const rest = this.#buffer.subarray(this.#start, this.#end);
      this.#buffer = new Uint8Array(2 * rest.length + bytes.length);
      this.#buffer.set(rest);
      [this.#start, this.#end] = [0, rest.length];
    }
    this.#buffer.set(bytes, this.#end);
    this.#end += bytes.length;
  }

  /** The next whole message. It throws at a length past the limit. */
  next(): Uint8Array | undefined {
    const rest = this.#buffer.subarray(this.#start, this.#end);
    let length = 0;
    for (const [i, byte] of rest.entries()) {
      length += (byte & 0x7f) * 2 ** (7 * i);
      if (length > maxMessage || i === maxLengthBytes)
        throw new Error("a message is longer than the limit of 64 MiB");
      if (byte >= 0x80) continue;
      if (rest.length < i + 1 + length) break;
      this.#start += i + 1 + length;
      return rest.subarray(i + 1, i + 1 + length);
    }
    return undefined;
  }
}
