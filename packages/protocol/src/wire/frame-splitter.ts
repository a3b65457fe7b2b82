import { decodeFrame, frameBytesAt, type Frame } from './frame.ts'

const LENGTH_BYTES = 4

/** Cuts a byte stream into frames. Only a frame that spans chunks is copied, and only once. */
export class FrameSplitter {
  #held: Buffer[] = []
  #heldBytes = 0
  #neededBytes = LENGTH_BYTES

  /** Throws `Malformed` at the first bad frame, after which the stream cannot be trusted. */
  push(chunk: Buffer, onFrame: (frame: Frame) => void): void {
    let at = 0
    while (this.#heldBytes > 0 && at < chunk.length) at += this.#extendHeld(chunk.subarray(at), onFrame)

    while (at < chunk.length) {
      const left = chunk.length - at
      const frameBytes = left < LENGTH_BYTES ? LENGTH_BYTES : frameBytesAt(chunk, at)
      if (left < frameBytes) return this.#hold(chunk.subarray(at), frameBytes)
      onFrame(decodeFrame(chunk, at, at + frameBytes))
      at += frameBytes
    }
  }

  /** Returns how much of `chunk` it took. */
  #extendHeld(chunk: Buffer, onFrame: (frame: Frame) => void): number {
    const taken = chunk.subarray(0, this.#neededBytes - this.#heldBytes)
    this.#hold(taken, this.#neededBytes)
    if (this.#heldBytes === this.#neededBytes) {
      // Either the frame is whole, or its length is, and is held again for the rest to follow.
      const joined = Buffer.concat(this.#held)
      this.#held = []
      this.#heldBytes = 0
      this.push(joined, onFrame)
    }
    return taken.length
  }

  #hold(piece: Buffer, neededBytes: number): void {
    this.#held.push(piece)
    this.#heldBytes += piece.length
    this.#neededBytes = neededBytes
  }
}
