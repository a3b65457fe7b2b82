import timers from 'node:timers'
import { MiB, recordBytes, WriteCursor, writeRecord, type NewRecord } from '@skiffmq/protocol'
import type { CommitLog } from './commit-log.ts'
import { EntryKind, ENVELOPE_BYTES, sealEntry } from './entry.ts'
import type { QueueIndex } from './queue-index.ts'
import type { Queues } from './queues.ts'

// Taken once, so that fake timers do not stop a broker that runs inside a test.
const { setImmediate } = timers

/** Appends are written early when this much waits. */
const WAITING_BYTES_MAX = 1 * MiB

export interface Appended {
  /** Of the first record; the others follow it. */
  queueOffset: number
  commitLogOffsets: number[]
  /** False if the records are in the log, but the sync that should have followed failed or took too long. */
  inTime: boolean
}

interface Append {
  records: readonly NewRecord[]
  resolve(appended: Appended): void
  reject(error: unknown): void
}

interface PlacedRecord {
  queue: QueueIndex
  record: NewRecord
  commitLogOffset: number
  entryBytes: number
}

/** Gathers the appends of one turn of the event loop, so that they share one write and one sync. */
export class Appender {
  readonly #log: CommitLog
  readonly #queues: Queues
  readonly #awaitSync: (() => Promise<boolean>) | undefined
  #waiting: Append[] = []
  #waitingBytes = 0

  /** With `awaitSync`, appends resolve only after it does, and take their `inTime` from it. */
  constructor(log: CommitLog, queues: Queues, awaitSync?: () => Promise<boolean>) {
    this.#log = log
    this.#queues = queues
    this.#awaitSync = awaitSync
  }

  append(records: readonly NewRecord[]): Promise<Appended> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ records, resolve, reject }) === 1) setImmediate(() => this.writeWaiting())
      for (const record of records) this.#waitingBytes += ENVELOPE_BYTES + recordBytes(record)
      if (this.#waitingBytes >= WAITING_BYTES_MAX) this.writeWaiting()
    })
  }

  writeWaiting(): void {
    const [appends, length] = [this.#waiting, this.#waitingBytes]
    if (appends.length === 0) return
    this.#waiting = []
    this.#waitingBytes = 0

    const rejectAll = (error: unknown): void => appends.forEach((append) => append.reject(error))
    try {
      const resolveAll = this.#write(appends, length)
      if (this.#awaitSync) this.#awaitSync().then(resolveAll, rejectAll)
      else resolveAll(true)
    } catch (error) {
      rejectAll(error)
    }
  }

  /** Whatever can fail comes before the indexes change, so a failed write uses up no queue offset. */
  #write(appends: Append[], length: number): (inTime: boolean) => void {
    this.#queues.writeIfFull()
    const layout = new Layout(this.#queues, length)
    let results: [Append, Omit<Appended, 'inTime'>][] = []
    this.#log.append(length, (startOffset) => {
      results = appends.map((append) => [append, layout.place(append.records, startOffset)])
      return layout.bytes
    })
    for (const { queue, record, commitLogOffset, entryBytes } of layout.placed) {
      this.#queues.add(queue, record, commitLogOffset, entryBytes)
    }
    return (inTime) => {
      for (const [append, { queueOffset, commitLogOffsets }] of results)
        append.resolve({ queueOffset, commitLogOffsets, inTime })
    }
  }
}

/** The bytes of one write, and the offsets that its records will have if it succeeds. */
class Layout {
  readonly bytes: Buffer
  readonly placed: PlacedRecord[] = []
  readonly #queues: Queues
  readonly #out: WriteCursor
  readonly #nextOffsets = new Map<QueueIndex, number>()

  constructor(queues: Queues, length: number) {
    this.bytes = Buffer.allocUnsafe(length)
    this.#queues = queues
    this.#out = new WriteCursor(this.bytes)
  }

  place(records: readonly NewRecord[], startOffset: number): Omit<Appended, 'inTime'> {
    let firstQueueOffset: number | undefined
    const commitLogOffsets = records.map((record) => {
      const queue = this.#queues.open(record.topic, record.queueId)
      const queueOffset = this.#nextOffsets.get(queue) ?? queue.state.maxOffset
      this.#nextOffsets.set(queue, queueOffset + 1)
      firstQueueOffset ??= queueOffset

      const start = this.#out.at
      const commitLogOffset = startOffset + start
      this.#out.at += ENVELOPE_BYTES
      writeRecord(this.#out, record, { queueOffset, commitLogOffset })
      sealEntry(this.bytes.subarray(start, this.#out.at), EntryKind.MESSAGE)
      this.placed.push({ queue, record, commitLogOffset, entryBytes: this.#out.at - start })
      return commitLogOffset
    })
    return { queueOffset: firstQueueOffset ?? 0, commitLogOffsets }
  }
}
