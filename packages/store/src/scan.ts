import { MiB } from '@skiffmq/protocol'
import type { CommitLog } from './commit-log.ts'
import { recordIn } from './marks.ts'
import type { QueueIndex } from './queue-index.ts'
import { DamagedLog } from './segments.ts'

// A filtered read stops at either, having found nothing perhaps, so that it cannot hold up the broker.
const SCANNED_SLOTS_MAX = 4096
const SCANNED_BYTES_MAX = 4 * MiB
/** Slots are read this many at a time, since most filters pass enough messages early on. */
const FILTERED_SLOTS_STEP = 256

export interface ReadLimits {
  count: number
  /** One message is returned even if it is larger. */
  bytes: number
}

export interface Filter {
  /** Spares reading the message. */
  acceptsTagHash?(hash: number): boolean
  acceptsRecord?(record: Buffer): boolean
}

export interface Scanned {
  /** As on the wire. */
  records: Buffer[]
  /** After the last message that was taken or passed over. */
  nextOffset: number
}

export function scan(log: CommitLog, queue: QueueIndex, from: number, limits: ReadLimits, filter?: Filter): Scanned {
  const scanned: Scanned = { records: [], nextOffset: from }
  const { records } = scanned
  const end = Math.min(queue.state.maxOffset, from + (filter ? SCANNED_SLOTS_MAX : limits.count))
  let takenBytes = 0
  let passedBytes = 0

  while (scanned.nextOffset < end) {
    for (const slot of queue.slots(scanned.nextOffset, filter ? FILTERED_SLOTS_STEP : limits.count)) {
      if (records.length >= limits.count || passedBytes > SCANNED_BYTES_MAX) return scanned
      if (filter?.acceptsTagHash?.(slot.hash) ?? true) {
        if (records.length > 0 && takenBytes + slot.entryBytes > limits.bytes) return scanned
        let record: Buffer
        try {
          record = recordIn(log.read(slot.commitLogOffset, slot.entryBytes))
        } catch (error) {
          // What lies before the damage is still good. The next read starts at it, and reports it.
          if (error instanceof DamagedLog && scanned.nextOffset > from) return scanned
          throw error
        }
        if (filter?.acceptsRecord?.(record) ?? true) {
          records.push(record)
          takenBytes += slot.entryBytes
        } else passedBytes += slot.entryBytes
      }
      scanned.nextOffset++
    }
  }
  return scanned
}
