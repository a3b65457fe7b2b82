import type { Socket } from 'node:net'

/** Enough to fill a write, and few enough that the peer starts on them while the rest are still being made. */
const FRAMES_PER_WRITE = 64

/** Lets the frames of one tick leave together: a write for each would halve the throughput. */
export class FrameWriter {
  readonly #socket: Socket
  #corkedFrames = 0

  constructor(socket: Socket) {
    this.#socket = socket
  }

  write(frame: Buffer, onWritten?: (error?: Error | null) => void): void {
    if (this.#corkedFrames === 0) {
      this.#socket.cork()
      // Not process.nextTick, which fake timers replace.
      void Promise.resolve().then(() => this.flush())
    }
    this.#socket.write(frame, onWritten)
    if (++this.#corkedFrames === FRAMES_PER_WRITE) this.flush()
  }

  flush(): void {
    if (this.#corkedFrames === 0) return
    this.#corkedFrames = 0
    this.#socket.uncork()
  }
}
