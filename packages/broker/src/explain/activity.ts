import { isSystemGroup } from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { Clock } from '@skiffmq/runtime'
import type { GroupQueue, Store } from '@skiffmq/store'
import type { Members } from '../groups/members.ts'

/** Once this many groups and queues are known, all is forgotten. That only makes an explanation say less. */
const ENTRIES_MAX = 200_000
/** A client that is alive pulls again within this time. */
const PULL_PERIOD_MS = 30_000

export interface QueueActivity {
  /** The lowest offset that the group has been at, if it began in this run. Otherwise it is 0. */
  startOffset: number | undefined
  startedAtWallMs: number
  /** The offset that it committed last, or else began at. */
  offset: number
  /** When the group last settled a message. */
  settledAtMs: number | undefined
  /** When it first got a message after that. */
  deliveredAtMs: number | undefined
  hasDelivered: boolean
  /** The last message that a member in pop mode has dropped. */
  discarded?: { offset: number; atWallMs: number }
}

interface GroupActivity {
  /** When its members or its faults last changed. */
  changedAtMs: number
  /** The latest pull or pop while it had no members. */
  lonePull: { connection: Connection; atMs: number } | undefined
  byTopic: Map<string, QueueActivity[]>
}

interface Parts {
  store: Pick<Store, 'groupOffsets' | 'lookup'>
  members: Pick<Members, 'find'>
  clock: Pick<Clock, 'nowMs' | 'wallMs'>
}

/** Notes where each group began and when it last moved, which the log does not say. Only explanations read it. */
export class Activity {
  readonly #parts: Parts
  readonly #byGroup = new Map<string, GroupActivity>()
  readonly #runStartWallMs: number
  #knownSinceMs: number
  #size = 0

  constructor(parts: Parts) {
    this.#parts = parts
    this.#runStartWallMs = parts.clock.wallMs()
    this.#knownSinceMs = parts.clock.nowMs()
  }

  find({ group, topic, queueId }: GroupQueue): Readonly<QueueActivity> | undefined {
    return this.#byGroup.get(group)?.byTopic.get(topic)?.[queueId]
  }

  has(group: string): boolean {
    return this.#byGroup.has(group)
  }

  changedAtMs(group: string): number {
    return this.#byGroup.get(group)?.changedAtMs ?? this.#knownSinceMs
  }

  /** Whether a client pulls for the group without being a member. */
  isPulled(group: string): boolean {
    const pull = this.#byGroup.get(group)?.lonePull
    return pull !== undefined && pull.connection.isOpen && this.#parts.clock.nowMs() - pull.atMs < PULL_PERIOD_MS
  }

  /** Returns the offset in front of which the group has never been, or 0 if it has skipped nothing. */
  skippedTo(queue: GroupQueue): number {
    const { startOffset = 0, startedAtWallMs = 0 } = this.find(queue) ?? {}
    const storedAtMs = this.#parts.store.lookup.storeTime(queue.topic, queue.queueId, startOffset - 1)
    // An older message may have been read before a crash that lost the commit. A newer one belongs to a new topic.
    const isSkipped = storedAtMs !== undefined && storedAtMs >= this.#runStartWallMs && storedAtMs <= startedAtWallMs
    return isSkipped ? startOffset : 0
  }

  /** Whether the queue still has a message that the group has dropped. A newer one at that offset is another message. */
  hasDiscarded(queue: GroupQueue): boolean {
    const { discarded } = this.find(queue) ?? {}
    if (!discarded) return false
    return (
      (this.#parts.store.lookup.storeTime(queue.topic, queue.queueId, discarded.offset) ?? Infinity) <=
      discarded.atWallMs
    )
  }

  recordChange(group: string): void {
    const activity = this.#ofGroup(group)
    activity.changedAtMs = this.#parts.clock.nowMs()
    activity.lonePull = undefined
  }

  recordPull(queue: GroupQueue, offset: number, connection: Connection): void {
    this.recordPosition(queue, offset)
    this.recordReader(queue.group, connection)
  }

  recordReader(group: string, connection: Connection): void {
    const { members, clock } = this.#parts
    if (!members.find(group) && !isSystemGroup(group))
      this.#ofGroup(group).lonePull = { connection, atMs: clock.nowMs() }
  }

  recordDiscard(queue: GroupQueue, offset: number): void {
    this.#ofQueue(queue).discarded = { offset, atWallMs: this.#parts.clock.wallMs() }
    this.recordResult(queue)
  }

  /** Call this before the offset is stored. */
  recordPosition(queue: GroupQueue, offset: number): void {
    const { store, clock } = this.#parts
    const activity = this.#ofQueue(queue)
    if (activity.startOffset === undefined) {
      const stored = store.groupOffsets.find(queue.group, queue.topic, queue.queueId)
      activity.startOffset = stored === undefined ? offset : 0
      activity.offset = stored ?? offset
      activity.startedAtWallMs = clock.wallMs()
    } else if (offset < activity.startOffset) activity.startOffset = offset
  }

  /** Whoever resets an offset knows what that skips. */
  recordReset(queue: GroupQueue): void {
    this.#ofQueue(queue).startOffset = 0
    this.recordChange(queue.group)
  }

  recordDelivery(queue: GroupQueue): void {
    const activity = this.#ofQueue(queue)
    activity.deliveredAtMs ??= this.#parts.clock.nowMs()
    activity.hasDelivered = true
  }

  /** A group's first commit may only say where it began, which is no progress. */
  recordCommit(queue: GroupQueue, offset: number): void {
    const activity = this.#ofQueue(queue)
    if (offset !== activity.offset) this.recordResult(queue)
    activity.offset = offset
  }

  recordResult(queue: GroupQueue): void {
    const activity = this.#ofQueue(queue)
    activity.settledAtMs = this.#parts.clock.nowMs()
    activity.deliveredAtMs = undefined
  }

  /** The broker empties all the queues of a topic together. */
  onTopicEmptied(topic: string): void {
    for (const { byTopic } of this.#byGroup.values()) {
      this.#size -= byTopic.get(topic)?.filter(Boolean).length ?? 0
      byTopic.delete(topic)
    }
  }

  #ofGroup(group: string): GroupActivity {
    if (this.#size >= ENTRIES_MAX) {
      this.#byGroup.clear()
      this.#size = 0
      this.#knownSinceMs = this.#parts.clock.nowMs()
    }
    let activity = this.#byGroup.get(group)
    if (activity) return activity
    this.#size++
    this.#byGroup.set(group, (activity = { changedAtMs: this.#knownSinceMs, lonePull: undefined, byTopic: new Map() }))
    return activity
  }

  #ofQueue({ group, topic, queueId }: GroupQueue): QueueActivity {
    const { byTopic } = this.#ofGroup(group)
    let queues = byTopic.get(topic)
    if (!queues) byTopic.set(topic, (queues = []))
    const known = queues[queueId]
    if (known) return known
    this.#size++
    const times = { startedAtWallMs: 0, settledAtMs: undefined, deliveredAtMs: undefined }
    return (queues[queueId] = { startOffset: undefined, offset: 0, hasDelivered: false, ...times })
  }
}
