import type { Connection } from '@skiffmq/remoting'
import { groupQueueKey, decodeRecord, type GroupQueue } from '@skiffmq/store'
import type { Selector } from '../groups/deliveries.ts'
import type { Commit, ConsumeResult, ConsumeResults } from '../groups/consume-results.ts'
import type { LostCommits } from './lost-commits.ts'
import { PullReader, type PullReaderParts } from './pull-reader.ts'

/** Past this many queues with readers, the others are only stalled. */
const QUEUES_MAX = 200_000

/** This tells a pull from the others of its consumer. A later one has a higher number. */
export type PullId = number

/** How the faults bear on one read of a pull. */
export interface FaultyRead extends Selector {
  /** After an empty read, this may return a wait that takes the place of `LongPolls.wait`. The pull then reads again. */
  suspend(leftMs: number): Promise<boolean> | undefined
}

type Parts = PullReaderParts & { lostCommits: LostCommits; results: Pick<ConsumeResults, 'apply'> }

/** Applies a group's faults to the consumers that pull. It keeps a `PullReader` for each one and queue that they concern. */
export class PullFaults {
  readonly #parts: Parts
  readonly #readers = new Map<string, Map<Connection, PullReader>>()
  readonly #watched = new WeakSet<Connection>()
  #pulls = 0

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Call this when a pull arrives. It first applies the commit that has come with the pull, if there is one. */
  begin(queue: GroupQueue, connection: Connection, offset: number, commitOffset: number | undefined): PullId {
    // A commit that cannot be written takes effect all the same, and the next checkpoint saves it.
    if (commitOffset !== undefined)
      this.#commit({ kind: 'commit', queue, offset: commitOffset, connection, isOneWay: false })?.catch(() => undefined)
    const serial = ++this.#pulls
    this.#parts.lostCommits.onPull(queue, offset)
    this.#readerFor(queue, connection)?.follow(serial, offset, true)
    return serial
  }

  /** Call this before each read of the pull. It returns undefined if no fault concerns the queue. */
  prepare(queue: GroupQueue, connection: Connection, offset: number, serial: PullId): Promise<FaultyRead> | undefined {
    this.#parts.lostCommits.onRead(queue, connection)
    const reader = this.#readerFor(queue, connection)
    if (!reader && !this.#parts.choices.concern(queue)) return undefined
    reader?.follow(serial, offset, false)
    const preparing = reader?.isLatest(serial) ? reader.prepare() : undefined
    return Promise.resolve(preparing).then(() => (reader?.isLatest(serial) ? reader : this.#onlyStall))
  }

  /** Takes the place of `ConsumeResults.apply` for consumers that pull. */
  apply(result: ConsumeResult): Promise<void> | undefined {
    const { members, results } = this.#parts
    if (result.kind !== 'commit') return results.apply(result)
    // A tool is no member, and waits for its answer. A consumer that has reconnected may not be a member again yet.
    const isTool = !result.isOneWay && !members.consumeTypeOf(result.queue.group, result.connection)
    return isTool ? results.apply(result) : this.#commit(result)
  }

  /** Returns the first offset whose duplicate is still to be handled, or Infinity. */
  unfinishedOffset(queue: GroupQueue): number {
    const offsets = [...(this.#readersOf(queue)?.values() ?? [])].map((reader) => reader.unfinishedOffset)
    return Math.min(this.#parts.choices.firstInheritedOffset(queue), ...offsets)
  }

  /** Call this before the broker drops its messages. */
  clear(): void {
    this.#readers.clear()
  }

  /** This serves a pull that its own consumer has left behind. */
  readonly #onlyStall: FaultyRead = {
    select: ({ queue, offset }, read) =>
      read.records.some((record) => this.#parts.choices.isStalled(queue, decodeRecord(record)))
        ? { records: [], nextOffset: offset }
        : read,
    suspend: () => undefined,
  }

  #commit(commit: Commit): Promise<void> | undefined {
    const { withheld, lostCommits } = this.#parts
    const { queue, connection } = commit
    if (withheld.mayHaveSkipped(queue, connection)) return undefined
    const reader = this.#readersOf(queue)?.get(connection)
    return reader ? reader.commit(commit) : lostCommits.commit(commit)
  }

  #readersOf(queue: GroupQueue): Map<Connection, PullReader> | undefined {
    return this.#readers.size === 0 ? undefined : this.#readers.get(groupQueueKey(queue))
  }

  #readerFor(queue: GroupQueue, connection: Connection): PullReader | undefined {
    const known = this.#readersOf(queue)?.get(connection)
    if (known && !known.isIdle) return known
    if (!this.#parts.choices.concern(queue)) {
      if (known) this.#remove(groupQueueKey(queue), connection)
      return undefined
    }
    if (known || this.#readers.size >= QUEUES_MAX || !connection.isOpen) return known

    const reader = new PullReader(this.#parts, queue, connection)
    const readers = this.#readersOf(queue) ?? new Map<Connection, PullReader>()
    this.#readers.set(groupQueueKey(queue), readers.set(connection, reader))
    if (!this.#watched.has(connection)) {
      this.#watched.add(connection)
      void connection.closed.then(() => {
        for (const key of this.#readers.keys()) this.#remove(key, connection)
      })
    }
    return reader
  }

  #remove(key: string, connection: Connection): void {
    const readers = this.#readers.get(key)
    if (readers?.delete(connection) && readers.size === 0) this.#readers.delete(key)
  }
}
