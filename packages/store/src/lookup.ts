import timers from 'node:timers'
import { commitLogOffsetIn, javaHash, keysIn, ReadCursor, readRecord, type MessageRecord } from '@skiffmq/protocol'
import type { CommitLog } from './commit-log.ts'
import type { ReadLimits } from './scan.ts'
import { isMessage, marksIn, recordIn, type Held } from './marks.ts'
import { KEYS_QUEUE_ID, type Queues } from './queues.ts'

// Taken once, so that fake timers do not stop a broker that runs inside a test.
const { setImmediate } = timers

/** A search lets other work run after each so many slots. */
const KEY_SLOTS_STEP = 16_384

export type Found =
  /** `held`: it was stored to wait, and a copy may have been queued since. */
  | { state: 'queued' | 'held'; bytes: Buffer; record: MessageRecord }
  /** It went with its topic, or in a reset. */
  | { state: 'dropped' }

export interface KeySearch extends ReadLimits {
  topic: string
  key: string
  fromMs: number
  toMs: number
}

/** Finds messages by something other than their place in a queue. */
export class Lookup {
  readonly #log: CommitLog
  readonly #queues: Queues

  constructor(log: CommitLog, queues: Queues) {
    this.#log = log
    this.#queues = queues
  }

  /** Undefined if no message was ever stored at this offset, which comes from a client. */
  at(commitLogOffset: number): Found | undefined {
    const entry = this.#log.find(commitLogOffset)
    if (!entry) return this.#log.hasRemoved(commitLogOffset) ? { state: 'dropped' } : undefined
    // A record names its own offset, which tells it from a piece of some log that was sent as a body.
    if (!isMessage(entry) || commitLogOffsetIn(entry.payload) !== commitLogOffset) return undefined
    const bytes = recordIn(entry)
    const record = decode(bytes)
    if (marksIn(entry)?.hold) return { state: 'held', bytes, record }

    const queue = this.#queues.find(record.topic, record.queueId)
    const [slot] = queue && record.queueOffset >= queue.state.minOffset ? queue.slots(record.queueOffset, 1) : []
    return slot?.commitLogOffset === commitLogOffset ? { state: 'queued', bytes, record } : { state: 'dropped' }
  }

  recordOf({ commitLogOffset, entryBytes }: Held): MessageRecord {
    return decode(recordIn(this.#log.read(commitLogOffset, entryBytes)))
  }

  /** The newest wire records that have this key or unique id, oldest first. It reads 24 bytes for each newer key. */
  async byKey({ topic, key, fromMs, toMs, count, bytes }: KeySearch): Promise<Buffer[]> {
    const index = this.#queues.find(topic, KEYS_QUEUE_ID)
    const hash = javaHash(key)
    const records: Buffer[] = []
    let bytesLeft = bytes
    for (let to = index?.state.maxOffset ?? 0; to > 0; to -= KEY_SLOTS_STEP) {
      if (!index || this.#queues.find(topic, KEYS_QUEUE_ID) !== index) return [] // Dropped meanwhile.
      const slots = index.slots(Math.max(0, to - KEY_SLOTS_STEP), Math.min(to, KEY_SLOTS_STEP)).reverse()
      let last: number | undefined
      for (const { commitLogOffset, entryBytes, storeTimestamp } of slots.filter((slot) => slot.hash === hash)) {
        // Two keys of one message may share a hash.
        if (commitLogOffset === last || storeTimestamp < fromMs || storeTimestamp > toMs) continue
        last = commitLogOffset
        const record = recordIn(this.#log.read(commitLogOffset, entryBytes))
        if (!keysIn(decode(record).properties).includes(key)) continue
        if (records.length > 0 && (bytesLeft -= record.length) < 0) return records
        if (records.unshift(record) >= count) return records
      }
      await new Promise((resolve) => setImmediate(resolve))
    }
    return records
  }

  /** The offset of the queue's first message that was stored at or after the time, or else the queue's end. */
  firstSince(topic: string, queueId: number, timeMs: number): number {
    let { minOffset: low = 0, maxOffset: high = 0 } = this.#queues.find(topic, queueId)?.state ?? {}
    while (low < high) {
      const middle = Math.floor((low + high) / 2)
      if ((this.storeTime(topic, queueId, middle) ?? Infinity) < timeMs) low = middle + 1
      else high = middle
    }
    return low
  }

  storeTime(topic: string, queueId: number, queueOffset: number): number | undefined {
    const queue = this.#queues.find(topic, queueId)
    return queue && queueOffset >= queue.state.minOffset ? queue.slots(queueOffset, 1)[0]?.storeTimestamp : undefined
  }
}

function decode(record: Buffer): MessageRecord {
  return readRecord(new ReadCursor(record, 'the record'))
}
