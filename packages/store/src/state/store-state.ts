import { errnoOf, integer, messageOf, Property, propertyIn } from '@skiffmq/protocol'
import * as v from 'valibot'
import type { Disk } from '../disk/disk.ts'
import { newerVersionError } from '../disk/format.ts'
import { queueStateSchema } from '../index/queue-index.ts'
import { Queues } from '../index/queues.ts'
import {
  groupOffsetSchema,
  queueLeasesSchema,
  type Entry,
  type GroupOffset,
  type GroupQueue,
  type MessageEntry,
  type StateChange,
  type Wait,
} from '../log/entry.ts'
import { DamagedLog } from '../log/segments.ts'
import { GroupOffsets } from './group-offsets.ts'
import { GroupLeases } from './leases.ts'
import { WaitingJournal, type WaitingEntry } from './waiting-journal.ts'
import { idHashOf, WaitingMessages } from './waiting-messages.ts'

/** What is known of a topic's messages since it was last deleted or cleared. */
type StoredTopic = v.InferOutput<typeof storedTopicSchema>
const storedTopicSchema = v.object({
  topic: v.string(),
  /** The commit-log offset of its first message. What lies before it belongs to an earlier topic of that name. */
  firstOffset: v.optional(integer),
  /** The latest time at which a send was accepted. A copy that only ends or continues a wait is not a send. */
  acceptedAtMs: v.optional(integer),
})

/** The state as a checkpoint stores it. These names are the keys of checkpoint.json. */
export type SavedState = v.InferOutput<typeof savedStateSchema>
export const savedStateSchema = v.object({
  indexEnd: integer,
  queues: v.array(queueStateSchema),
  topics: v.array(storedTopicSchema),
  /** The journal of the waiting messages. */
  held: v.object({ generation: integer, bytes: integer }),
  groupOffsets: v.array(groupOffsetSchema),
  leases: v.array(queueLeasesSchema),
})

/** What the log adds up to. It changes only through `apply`, so replaying the log gives the same state again. */
export class StoreState {
  readonly queues: Queues
  readonly topics: Map<string, StoredTopic>
  readonly waiting: WaitingMessages
  readonly groupOffsets: GroupOffsets
  readonly leases: GroupLeases
  readonly #disk: Disk
  readonly #unsyncedFiles = new Set<string>()
  #syncFailure: Error | undefined

  constructor(disk: Disk, saved: SavedState) {
    this.#disk = disk
    this.queues = new Queues(disk, saved, this.#unsyncedFiles)
    this.topics = new Map(saved.topics.map((each) => [each.topic, each]))
    this.waiting = new WaitingMessages(new WaitingJournal(disk, saved.held, this.#unsyncedFiles))
    this.groupOffsets = new GroupOffsets(saved.groupOffsets)
    this.leases = new GroupLeases(saved.leases)
  }

  /**
   * Makes the change that one entry of the log stands for, whether the entry is being written or replayed. `isSalvaged` says
   * that damage may have taken some of the entries before it.
   */
  apply(entry: Entry, isSalvaged = false): void {
    const { queues, topics, waiting, groupOffsets, leases } = this
    switch (entry.type) {
      case 'message':
        return this.#addMessage(entry, isSalvaged)
      case 'commit':
        leases.drop(entry)
        return groupOffsets.set(entry)
      case 'lease':
      case 'ack': {
        if (isSalvaged) return this.#keepGroupInPlace(entry)
        const offset = entry.type === 'lease' ? leases.set(entry) : leases.remove(entry, entry.offset)
        if (offset !== undefined) groupOffsets.set({ ...entry, offset })
        return
      }
      case 'forget':
        return this.#dropOffsets(groupOffsets.ofGroup(entry.group))
      case 'settle':
        return waiting.settle(entry.commitLogOffset)
      case 'postpone': {
        const message = waiting.find(entry.commitLogOffset)
        if (message) waiting.set({ ...message, dueAtMs: entry.dueAtMs, checks: entry.checks })
        return
      }
      case 'trim':
        for (const end of entry.ends ?? []) queues.findOrCreate(...end)
        // A slave still has a waiting message here if the state change that dropped it could not be logged.
        for (const { commitLogOffset } of waiting.all()) {
          if (commitLogOffset >= entry.beforeOffset) break
          waiting.settle(commitLogOffset)
        }
        return queues.trim(entry.beforeOffset)
      case 'cut':
        for (const [queueId, offset] of entry.minOffsets) queues.find(entry.topic, queueId)?.beginAt(offset)
        return
      case 'topic':
        if (entry.acceptedAtMs !== undefined) this.#recordInTopic(entry.topic, undefined, entry.acceptedAtMs)
        return queues.restore(entry.topic, entry.queues)
      case 'topicDropped':
        queues.dropTopic(entry.topic)
        topics.delete(entry.topic)
        waiting.dropTopic(entry.topic)
        return this.#dropOffsets(groupOffsets.ofTopic(entry.topic))
      case 'cleared':
        queues.restartAt(entry.ends.concat(queues.ends()))
        topics.clear()
        leases.clear()
        return waiting.clear()
      case 'padding':
        return
      default:
        entry satisfies never
        throw newerVersionError(this.#disk, 'a state change')
    }
  }

  hasTopic(topic: string): boolean {
    return (
      this.topics.has(topic) || this.queues.ofTopic(topic).length > 0 || this.groupOffsets.ofTopic(topic).length > 0
    )
  }

  topicNames(): Set<string> {
    return new Set([...this.queues.topics(), ...this.topics.keys()])
  }

  /** Returns the state changes from which a replay learns a topic's offsets, without its older messages. */
  snapshotOfTopic(topic: string): StateChange[] {
    const acceptedAtMs = this.topics.get(topic)?.acceptedAtMs
    const queues = this.queues.spansOf(topic)
    return acceptedAtMs === undefined && queues.length === 0 ? [] : [{ type: 'topic', topic, acceptedAtMs, queues }]
  }

  /** Returns the state changes from which a replay learns a group's offset and leases in one queue, whatever came before them. */
  snapshotOfGroupQueue({ group, topic, queueId }: GroupQueue): StateChange[] {
    const queue = { group, topic, queueId }
    const offset = this.groupOffsets.find(group, topic, queueId)
    if (offset === undefined) return []
    const isReset = this.groupOffsets.isReset(group, topic, queueId) || undefined
    const redriven = this.groupOffsets.redrivenOf(group, topic, queueId)
    const pulledPast = this.groupOffsets.pulledPastOf(group, topic, queueId)
    const commit: StateChange = { type: 'commit', ...queue, offset, isReset, redriven, pulledPast }
    const leased = this.leases.find(queue)
    if (!leased) return [commit]
    return [commit, { type: 'lease', ...queue, nextOffset: leased.nextOffset, leases: [...leased.byOffset.values()] }]
  }

  /** Writes and syncs the index files and the journal. It resolves with the state as it was at the call. */
  async save(): Promise<SavedState> {
    if (this.#syncFailure) throw this.#syncFailure
    const topics = [...this.topics.values()].map((each) => ({ ...each }))
    const inMemory = { topics, groupOffsets: this.groupOffsets.all(), leases: this.leases.all() }
    const writes = [this.queues.write(), this.waiting.write()] as const
    // Calls must not overlap, so a failure of one write is reported only when the other has ended too.
    await Promise.allSettled(writes)
    const [queues, journal] = await Promise.all(writes)
    for (const path of [...this.#unsyncedFiles]) {
      this.#unsyncedFiles.delete(path)
      await this.#disk.sync(path).catch((cause: unknown) => {
        this.#unsyncedFiles.add(path)
        if (errnoOf(cause) === 'EMFILE' || errnoOf(cause) === 'ENFILE') throw cause
        // The system may have dropped the data, and would still let a second sync succeed.
        throw (this.#syncFailure = new Error(`the disk failed (${messageOf(cause)}). Restart the broker.`, { cause }))
      })
    }
    return { ...queues, held: journal, ...inMemory }
  }

  #addMessage(entry: MessageEntry, isSalvaged: boolean): void {
    const { record, marks, commitLogOffset } = entry
    const waiting = marks?.wait && toWaitingEntry(entry, marks.wait)
    const replaces = marks?.replaces
    this.#recordInTopic(record.topic, commitLogOffset, replaces === undefined ? record.storeTimestamp : undefined)
    if (replaces !== undefined) this.waiting.settle(replaces, waiting)
    if (waiting) this.waiting.set(waiting)
    else this.#addToQueue(entry, isSalvaged)
  }

  /** `sentAtMs` is left out for a copy of a waiting message, and `commitLogOffset` for a send that has left the log. */
  #recordInTopic(topic: string, commitLogOffset: number | undefined, sentAtMs: number | undefined): void {
    let stored = this.topics.get(topic)
    if (!stored) this.topics.set(topic, (stored = { topic, firstOffset: undefined, acceptedAtMs: undefined }))
    stored.firstOffset ??= commitLogOffset
    if (sentAtMs !== undefined && sentAtMs > (stored.acceptedAtMs ?? -Infinity)) stored.acceptedAtMs = sentAtMs
  }

  #addToQueue(entry: MessageEntry, isSalvaged: boolean): void {
    const { record, queueOffset, commitLogOffset } = entry
    if (isSalvaged) this.#bridgeGapBefore(entry)
    const queue = this.queues.findOrCreate(record.topic, record.queueId, queueOffset)
    if (queueOffset !== queue.state.maxOffset) {
      const gap = `queue ${record.queueId} of ${record.topic} goes from offset ${queue.state.maxOffset} to ${queueOffset}`
      throw new DamagedLog(this.#disk, commitLogOffset, gap)
    }
    this.queues.addMessage(queue, entry)
  }

  /** Every queue in which a group has leases also has an offset, so the offsets lead to all the leases. */
  #dropOffsets(offsets: GroupOffset[]): void {
    for (const offset of offsets) {
      this.leases.drop(offset)
      this.groupOffsets.remove(offset)
    }
  }

  /** After damage, leases and acks are ignored: if one was lost, later ones would move the group past an unhandled message. */
  #keepGroupInPlace({ group, topic, queueId }: GroupQueue): void {
    // A group without any offset could start anew at the queue's end.
    if (this.groupOffsets.find(group, topic, queueId) === undefined)
      this.groupOffsets.set({ group, topic, queueId, offset: 0 })
  }

  /** Makes up for what damage took before this message: other messages, or the deletion of its topic. */
  #bridgeGapBefore({ record, queueOffset, commitLogOffset }: MessageEntry): void {
    const { topic, queueId, storeTimestamp } = record
    if (queueOffset < (this.queues.find(topic, queueId)?.state.maxOffset ?? 0)) {
      // Only this queue is dropped, because the topic's other queues may have begun again already.
      this.queues.dropQueue(topic, queueId)
      for (const groupOffset of this.groupOffsets.ofTopic(topic))
        if (groupOffset.queueId === queueId) this.apply({ type: 'commit', ...groupOffset, offset: 0, redriven: [] })
    }
    const queue = this.queues.findOrCreate(topic, queueId, queueOffset)
    while (queue.state.maxOffset < queueOffset)
      this.queues.addSlot(queue, { commitLogOffset, entryBytes: 0, hash: 0, storeTimestamp })
  }
}

function toWaitingEntry({ record, commitLogOffset, entryBytes }: MessageEntry, { kind, dueAtMs }: Wait): WaitingEntry {
  const idHash = idHashOf(propertyIn(record.properties, Property.UNIQUE_ID) ?? '')
  return { commitLogOffset, kind, dueAtMs, entryBytes, checks: 0, idHash, topic: record.topic }
}
