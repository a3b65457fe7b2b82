import { Malformed } from '../errors.ts'

const TWO_TO_32 = 2 ** 32

/** Reads big-endian values in order, and never past the end. */
export class ReadCursor {
  readonly #bytes: Buffer
  readonly #subject: string
  #at = 0

  /** `subject` names the bytes in errors. */
  constructor(bytes: Buffer, subject: string) {
    this.#bytes = bytes
    this.#subject = subject
  }

  get remaining(): number {
    return this.#bytes.length - this.#at
  }

  u8(): number {
    return this.#bytes.readUInt8(this.#advance(1))
  }

  i16(): number {
    return this.#bytes.readInt16BE(this.#advance(2))
  }

  i32(): number {
    return this.#bytes.readInt32BE(this.#advance(4))
  }

  /** Exact up to 2^53, which no offset or time reaches. */
  i64(): number {
    const at = this.#advance(8)
    return this.#bytes.readInt32BE(at) * TWO_TO_32 + this.#bytes.readUInt32BE(at + 4)
  }

  /** A view, not a copy. */
  bytes(length: number): Buffer {
    return this.#bytes.subarray(this.#advance(length), this.#at)
  }

  text(length: number): string {
    return this.#bytes.toString('utf8', this.#advance(length), this.#at)
  }

  #advance(length: number): number {
    if (length < 0 || length > this.remaining) {
      throw new Malformed(`${this.#subject} needs ${length} bytes at byte ${this.#at}, but has ${this.remaining} left`)
    }
    this.#at += length
    return this.#at - length
  }
}

/** Writes big-endian values in order into a buffer that the caller has sized. */
export class WriteCursor {
  readonly #bytes: Buffer
  at: number

  constructor(bytes: Buffer, at = 0) {
    this.#bytes = bytes
    this.at = at
  }

  u8(value: number): this {
    this.at = this.#bytes.writeUInt8(value, this.at)
    return this
  }

  i16(value: number): this {
    this.at = this.#bytes.writeInt16BE(value, this.at)
    return this
  }

  i32(value: number): this {
    this.at = this.#bytes.writeInt32BE(value, this.at)
    return this
  }

  i64(value: number): this {
    const high = Math.floor(value / TWO_TO_32)
    return this.i32(high).i32((value - high * TWO_TO_32) | 0)
  }

  bytes(value: Uint8Array): this {
    this.#bytes.set(value, this.at)
    this.at += value.length
    return this
  }

  /** UTF-8 text behind its length in bytes. */
  text(lengthBytes: 1 | 2 | 4, value: string): this {
    const length = this.#bytes.write(value, this.at + lengthBytes)
    this.at = this.#bytes.writeIntBE(length, this.at, lengthBytes) + length
    return this
  }
}
