import { messageOf, MiB, settlesWithin, type Cancel, type Clock, type Logger, type NewRecord } from '@skiffmq/protocol'
import { Appender, type Appended } from './appender.ts'
import { Checkpoints } from './checkpoint.ts'
import { CommitLog } from './commit-log.ts'
import type { Disk } from './disk.ts'
import { EntryKind, textEntry } from './entry.ts'
import { claimFormat } from './format.ts'
import type { Queues } from './queues.ts'
import { replay } from './replay.ts'
import { DamagedLog } from './segments.ts'

const SEGMENT_BYTES = 64 * MiB
const SYNC_PERIOD_MS = 500
const SYNC_TIMEOUT_MS = 5000
/** Recovery replays about this much traffic. */
const CHECKPOINT_PERIOD_MS = 5000

export type FlushMode = 'async' | 'sync'

export interface StoreOptions {
  disk: Disk
  clock: Clock
  logger: Logger
  flush: FlushMode
  segmentBytes?: number | undefined
}

export interface QueueOffsets {
  minOffset: number
  /** The offset that the next message gets. */
  maxOffset: number
}

/** A broker's messages: one log, and an index into it for each queue. */
export class Store {
  readonly #log: CommitLog
  readonly #queues: Queues
  readonly #checkpoints: Checkpoints
  readonly #appender: Appender
  readonly #logger: Logger
  readonly #timers: Cancel[]
  #closed = false

  /** Recovers whatever the folder holds. The disk stays the caller's to close. */
  constructor({ disk, clock, logger, flush, segmentBytes = SEGMENT_BYTES }: StoreOptions) {
    claimFormat(disk, logger)
    const checkpoints = new Checkpoints(disk)
    const queues = checkpoints.restore(logger)
    const endOffset = replay(disk, checkpoints.savedOffset, logger, (entry) => queues.apply(entry))
    const log = new CommitLog(disk, endOffset, segmentBytes)

    // A sync that fails counts as a late one, since the records are in the log and may be read.
    async function awaitSync(): Promise<boolean> {
      const synced = log.sync().then(
        () => true,
        () => false,
      )
      return (await settlesWithin(clock, SYNC_TIMEOUT_MS, synced)) && synced
    }

    this.#log = log
    this.#queues = queues
    this.#checkpoints = checkpoints
    this.#appender = new Appender(log, queues, flush === 'sync' ? awaitSync : undefined)
    this.#logger = logger
    this.#timers = [
      clock.every(
        SYNC_PERIOD_MS,
        this.#chore('sync the log', () => log.sync()),
      ),
      clock.every(
        CHECKPOINT_PERIOD_MS,
        this.#chore('take a checkpoint', () => checkpoints.save(log, queues)),
      ),
    ]
  }

  /**
   * Appends records of one queue, in order. Once this resolves they survive kill -9, and with sync flush power loss.
   * Their bodies must stay unchanged until then.
   */
  append(records: readonly NewRecord[]): Promise<Appended> {
    return this.#closed ? Promise.reject(new Error('the broker is stopping')) : this.#appender.append(records)
  }

  offsets(topic: string, queueId: number): QueueOffsets {
    const { minOffset = 0, maxOffset = 0 } = this.#queues.find(topic, queueId)?.state ?? {}
    return { minOffset, maxOffset }
  }

  /** When the topic's newest message was stored. */
  newestStoreTime(topic: string): number | undefined {
    const slots = this.#queues.of(topic).filter(({ state }) => state.maxOffset > state.minOffset)
    const times = slots.flatMap((queue) => queue.slots(queue.state.maxOffset - 1, 1)).map((slot) => slot.storeTimestamp)
    return times.length > 0 ? Math.max(...times) : undefined
  }

  /** Wire records from `queueOffset` on: as many as the limits allow, but one at least if there is one. */
  read(topic: string, queueId: number, queueOffset: number, limits: { count: number; bytes: number }): Buffer[] {
    const queue = this.#queues.find(topic, queueId)
    if (!queue || queueOffset < queue.state.minOffset) return []
    const records: Buffer[] = []
    let bytes = 0
    for (const { commitLogOffset, entryBytes } of queue.slots(queueOffset, limits.count)) {
      bytes += entryBytes
      if (records.length > 0 && bytes > limits.bytes) break
      try {
        records.push(this.#log.read(commitLogOffset, entryBytes).payload)
      } catch (error) {
        // What lies before the damage is still good. The next read starts at it, and reports it.
        if (error instanceof DamagedLog && records.length > 0) break
        throw error
      }
    }
    return records
  }

  /** Forgets a topic's messages for good, even across power loss. Its queues start again at offset 0. */
  dropTopic(topic: string): void {
    this.#appender.writeWaiting()
    if (this.#queues.of(topic).length === 0) return
    this.#appendText(EntryKind.TOPIC_DROPPED, topic)
    this.#queues.drop(topic)
    this.#log.syncNow()
  }

  /** Forgets every message and frees its space. No offset goes back: each queue's minimum rises to its maximum. */
  async clear(): Promise<void> {
    this.#appender.writeWaiting()
    if (!this.#queues.hasMessages()) return
    const ends = this.#queues.ends()
    this.#log.roll()
    this.#appendText(EntryKind.CLEARED, JSON.stringify(ends))
    this.#queues.restartAt(ends)

    const clearedAt = this.#log.endOffset
    await this.#checkpoints.save(this.#log, this.#queues)
    this.#log.removeBefore(clearedAt)
  }

  /** Stops as a crash would. Close the disk next, to stop what is under way. */
  abandon(): void {
    this.#closed = true
    for (const cancel of this.#timers) cancel()
  }

  /** Finishes the appends under way, refuses new ones, and leaves nothing to replay. */
  async close(): Promise<void> {
    this.abandon()
    this.#appender.writeWaiting()
    try {
      await this.#log.sync().finally(() => this.#checkpoints.save(this.#log, this.#queues))
    } catch (error) {
      this.#logger.error({}, `Cannot take a last checkpoint, so the next start replays the log: ${messageOf(error)}`)
    }
  }

  #appendText(kind: number, text: string): void {
    const entry = textEntry(kind, text)
    this.#log.append(entry.length, () => entry)
  }

  /** Background work that never overlaps itself, and logs only the first of a run of failures. */
  #chore(name: string, work: () => Promise<void>): () => void {
    let running = false
    let failing = false
    const failed = (error: unknown): void => {
      if (!failing && !this.#closed) this.#logger.error({}, `Cannot ${name}: ${messageOf(error)}`)
      failing = true
    }
    return () => {
      if (running) return
      running = true
      void work()
        .then(() => (failing = false), failed)
        .finally(() => (running = false))
    }
  }
}
