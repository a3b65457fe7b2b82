import { commitLogOffsetIn, MiB, RECORD_MAGIC, RECORD_MAGIC_AT, type Logger } from '@skiffmq/protocol'
import type { Disk } from './disk.ts'
import { ENVELOPE_BYTES, openEntry, statedEntryBytes, type Entry } from './entry.ts'
import { DamagedLog, listSegments, placeOf, SEGMENT_SPAN, segmentPath } from './segments.ts'

const READ_AHEAD_BYTES = 1 * MiB

/**
 * Passes every entry from `fromOffset` on to `apply`, cuts off a torn tail, and returns the offset after the last entry.
 * Only the last segment can be torn, because each is synced before the next begins. Any other bad entry throws.
 */
export function replay(disk: Disk, fromOffset: number, logger: Logger, apply: (entry: Entry) => void): number {
  const from = placeOf(fromOffset)
  const segments = listSegments(disk).filter((segment) => segment >= from.segment)
  let endOffset = fromOffset

  for (const segment of segments) {
    const reader = new SegmentReader(disk, segment)
    let position = segment === from.segment ? from.position : 0
    for (let entry = reader.entryAt(position); entry; entry = reader.entryAt(position)) {
      apply(entry)
      position += entry.entryBytes
    }
    endOffset = segment * SEGMENT_SPAN + position

    const isLast = segment === segments.at(-1)
    if (position < reader.size) {
      if (!isLast || reader.hasMessageAfter(position)) {
        throw new DamagedLog(disk, endOffset, 'an entry fails its checksum, and more of the log follows it')
      }
      disk.truncate(reader.path, position)
      logger.warn({}, `Cut an unfinished write of ${reader.size - position} bytes off ${disk.locate(reader.path)}`)
    }
    // After kill -9 this data is still only in the page cache.
    if (isLast) disk.syncNow(reader.path)
  }
  return endOffset
}

class SegmentReader {
  readonly path: string
  readonly size: number
  readonly #disk: Disk
  readonly #baseOffset: number
  #window: Buffer = Buffer.alloc(0)
  #windowStart = 0

  constructor(disk: Disk, segment: number) {
    this.path = segmentPath(segment)
    this.size = disk.size(this.path) ?? 0
    this.#disk = disk
    this.#baseOffset = segment * SEGMENT_SPAN
  }

  entryAt(position: number): Entry | undefined {
    const entryBytes = this.#statedBytesAt(position)
    if (entryBytes === undefined) return undefined
    return openEntry(this.#bytesAt(position, entryBytes), this.#baseOffset + position)
  }

  /** Whether a sound message lies anywhere behind the bad entry at `position`, which a write cut short cannot explain. */
  hasMessageAfter(position: number): boolean {
    for (let from = position; from < this.size; from += READ_AHEAD_BYTES) {
      const bytes = this.#disk.read(this.path, from, READ_AHEAD_BYTES + RECORD_MAGIC.length - 1)
      for (let found = bytes.indexOf(RECORD_MAGIC); found >= 0; found = bytes.indexOf(RECORD_MAGIC, found + 1)) {
        const start = from + found - RECORD_MAGIC_AT - ENVELOPE_BYTES
        const entry = start > position ? this.entryAt(start) : undefined
        // A record names its own offset, which tells it from a piece of some log that was sent as a body.
        if (entry && commitLogOffsetIn(entry.payload) === entry.commitLogOffset) return true
      }
    }
    return false
  }

  #statedBytesAt(position: number): number | undefined {
    return statedEntryBytes(this.#bytesAt(position, ENVELOPE_BYTES))
  }

  #bytesAt(position: number, length: number): Buffer {
    if (position < this.#windowStart || position + length > this.#windowStart + this.#window.length) {
      const wanted = Math.min(Math.max(length, READ_AHEAD_BYTES), Math.max(0, this.size - position))
      this.#window = this.#disk.read(this.path, position, wanted)
      this.#windowStart = position
    }
    return this.#window.subarray(position - this.#windowStart)
  }
}
