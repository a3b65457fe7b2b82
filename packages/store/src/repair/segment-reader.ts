import { commitLogOffsetIn, MiB, NO_BYTES, RECORD_MAGIC, RECORD_MAGIC_AT } from '@skiffmq/protocol'
import type { Disk } from '../disk/disk.ts'
import { HEADER_BYTES, isMessage, readRawEntry, statedEntryBytes, type RawEntry } from '../log/entry.ts'
import type { Synced } from '../log/flush-mark.ts'
import { SEGMENT_SPAN, segmentPath } from '../log/segments.ts'

const READ_AHEAD_BYTES = 1 * MiB
/** After damage, the next message or state change is found by these bytes. `at` is how far into the entry they lie. */
const SIGNATURES = [
  { bytes: RECORD_MAGIC, at: HEADER_BYTES + RECORD_MAGIC_AT },
  { bytes: Buffer.from('{"type":'), at: HEADER_BYTES },
]

/** Reads one segment from front to back, trusting nothing in it. */
export class SegmentReader {
  readonly path: string
  readonly size: number
  readonly baseOffset: number
  readonly #disk: Disk
  #window: Buffer = NO_BYTES
  #windowStart = 0

  /** `moved` names a file that holds the segment from that commit-log offset on. */
  constructor(disk: Disk, segment: number, moved?: { path: string; offset: number }) {
    this.path = moved?.path ?? segmentPath(segment)
    this.size = disk.size(this.path) ?? 0
    this.#disk = disk
    this.baseOffset = moved?.offset ?? segment * SEGMENT_SPAN
  }

  entryAt(position: number): RawEntry | undefined {
    // A file that does not exist has the size 0, and cannot be read.
    if (position >= this.size) return undefined
    const entryBytes = this.#statedBytesAt(position)
    if (entryBytes === undefined) return undefined
    return readRawEntry(this.#bytesAt(position, entryBytes), this.baseOffset + position)
  }

  /**
   * Whether a crash explains the bad entry at `position` of the last segment. Power loss can keep a later write and drop an
   * earlier one, so sound entries may follow it.
   */
  isTornAt(position: number, synced: Synced): boolean {
    if (this.baseOffset + position < synced.offset) return false
    return synced.isMarked || this.nextSoundAfter(position) === undefined
  }

  /** Returns where the next sound entry after the bad one at `position` begins. After an unfinished write there is none. */
  nextSoundAfter(position: number): number | undefined {
    const statedEnd = position + (this.#statedBytesAt(position) ?? 0)
    let tried = position + HEADER_BYTES
    // A body may itself contain log entries. Its records state other offsets, and its changes are followed by no real entry.
    const isSound = (start: number): boolean => {
      if (start < tried) return false
      for (let entry = this.entryAt(start); entry; entry = this.entryAt(tried)) {
        tried = entry.commitLogOffset - this.baseOffset + entry.entryBytes
        if (isMessage(entry)) return commitLogOffsetIn(entry.payload) === entry.commitLogOffset
        if (start >= statedEnd || tried === this.size) return true
      }
      return false
    }
    for (let from = position; from < this.size; from += READ_AHEAD_BYTES) {
      const starts = this.#likelyStarts(from)
      if (statedEnd >= from && statedEnd < from + READ_AHEAD_BYTES) starts.push(statedEnd)
      const found = starts.sort((a, b) => a - b).find(isSound)
      if (found !== undefined) return found
    }
    return undefined
  }

  #likelyStarts(from: number): number[] {
    return SIGNATURES.flatMap((signature) => {
      const bytes = this.#disk.read(this.path, from + signature.at, READ_AHEAD_BYTES + signature.bytes.length - 1)
      const starts: number[] = []
      for (let at = bytes.indexOf(signature.bytes); at >= 0; at = bytes.indexOf(signature.bytes, at + 1))
        starts.push(from + at)
      return starts
    })
  }

  #statedBytesAt(position: number): number | undefined {
    return statedEntryBytes(this.#bytesAt(position, HEADER_BYTES))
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
