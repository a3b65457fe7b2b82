import { isSystemGroup, MiB, Refusal } from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import { BoundedMap } from '@skiffmq/runtime'
import { decodeRecord, groupQueueKey, type Filter, type GroupQueue, type Store } from '@skiffmq/store'
import type { Events } from '../events.ts'
import type { GroupFaults, Hit } from '../faults/group-faults.ts'
import type { Filters } from '../filter/filter.ts'
import type { Deliveries } from '../groups/deliveries.ts'
import { forgetQueue } from '../groups/group-queue-keys.ts'
import type { Groups } from '../groups/groups.ts'
import type { Members } from '../groups/members.ts'
import type { Offsets } from '../groups/offsets.ts'
import type { Commit, ConsumeResults } from '../groups/consume-results.ts'
import type { OpenHits } from './open-hits.ts'

const QUEUES_MAX = 200_000
const READ_STEP = { count: 256, bytes: MiB }

/** The group's offset stays at this message, whose acknowledgement was lost. */
interface Loss {
  hit: Hit
  offset: number
  /** The fault has been asked about the messages before this offset. */
  askedTo: number
  /** A heal stores this commit. There is none just after a rebalance, or after the broker's restart. */
  latest?: Commit | undefined
}

interface Parts {
  store: Pick<Store, 'read' | 'offsets' | 'isTrimmed'>
  groupFaults: Pick<GroupFaults, 'isEmpty' | 'has' | 'take' | 'lasts'>
  groups: Pick<Groups, 'subscriptionsOf'>
  members: Pick<Members, 'consumeTypeOf' | 'isBroadcast'>
  offsets: Pick<Offsets, 'find'>
  filters: Pick<Filters, 'getExact'>
  deliveries: Pick<Deliveries, 'findPullOffset'>
  results: Pick<ConsumeResults, 'apply'>
  openHits: OpenHits
  events: Events
}

/**
 * This is `drop-acks` for consumers that pull. A commit covers every earlier message, so the next one would make up for
 * one that is lost. The offset therefore stays at the first lost message until that is pulled again, or until a heal.
 */
export class LostCommits {
  readonly #parts: Parts
  readonly #losses = new BoundedMap<string, Loss>(QUEUES_MAX)
  /** A commit may have to wait for a name server, and the queue's later commits must not overtake it. */
  readonly #latest = new Map<string, Promise<void>>()
  /** A group that has no offset in a queue yet began to pull it here. It has had none of the earlier messages. */
  readonly #firstPulls = new BoundedMap<string, number>(QUEUES_MAX)
  /** These are the queues that each member has read while the fault was set. */
  readonly #queuesRead = new WeakMap<Connection, BoundedMap<string, GroupQueue>>()
  #isClosed = false

  constructor(parts: Parts) {
    this.#parts = parts
  }

  commit(commit: Commit): Promise<void> | undefined {
    const { groupFaults, results } = this.#parts
    if (groupFaults.isEmpty && this.#latest.size === 0) return results.apply(commit)
    if (!this.#mayLose(commit.queue)) return results.apply(commit)
    return this.#limitInTurn(commit.queue, commit.offset, commit).then((offset) => results.apply({ ...commit, offset }))
  }

  /**
   * A rebalance has taken the queue from its member, and what that has not committed counts as lost. Otherwise a fault
   * with `times` would lose the commit of the repeat instead, and the group would stay behind.
   */
  async onReleased(queue: GroupQueue, pulledTo: number): Promise<void> {
    if (!this.#mayLose(queue)) return
    await this.#limitInTurn(queue, pulledTo, undefined)
    const loss = this.#lossAt(groupQueueKey(queue))
    if (loss) loss.latest = undefined
  }

  /** Call this before each read of a pull. If the member dies, what it has not committed counts as lost, as at a rebalance. */
  onRead(queue: GroupQueue, connection: Connection): void {
    const { groupFaults, members } = this.#parts
    if (groupFaults.isEmpty || !groupFaults.has(queue.group, 'drop-acks', queue.topic)) return
    if (!members.consumeTypeOf(queue.group, connection) || members.isBroadcast(queue.group)) return
    const known = this.#queuesRead.get(connection)
    const queues = known ?? new BoundedMap<string, GroupQueue>(QUEUES_MAX)
    queues.set(groupQueueKey(queue), queue)
    if (known) return
    this.#queuesRead.set(connection, queues)
    void connection.closed.then(() => Promise.allSettled([...queues.values()].map((each) => this.#onMemberGone(each))))
  }

  /** Call this before the broker closes its connections, which is no fault of their members. */
  close(): void {
    this.#isClosed = true
  }

  isHolding(queue: GroupQueue, offset: number): boolean {
    return this.#lossAt(groupQueueKey(queue))?.offset === offset
  }

  onPull(queue: GroupQueue, offset: number): void {
    const { groupFaults, offsets } = this.#parts
    if (groupFaults.isEmpty) return
    const key = groupQueueKey(queue)
    if (offsets.find(queue) !== undefined) this.#firstPulls.delete(key)
    else if (groupFaults.has(queue.group, 'drop-acks', queue.topic))
      this.#firstPulls.set(key, Math.min(offset, this.#firstPulls.get(key) ?? offset))

    const endLoss = (): void => {
      if (offset <= (this.#lossAt(key)?.offset ?? -1)) this.#end(key)
    }
    // A commit from before this pull may still be waiting for a name server.
    const asking = this.#latest.get(key)
    if (asking) void asking.then(endLoss)
    else endLoss()
  }

  onQueueEmptied(topic: string, queueId: number): void {
    for (const map of [this.#losses, this.#firstPulls]) forgetQueue(map, topic, queueId)
  }

  /** After a heal, an official consumer that still runs repeats its commit. Ours would wait for the next message. */
  onFaultsChanged(): void {
    const { groupFaults, members, offsets } = this.#parts
    for (const [key, { hit, latest }] of this.#losses) {
      if (groupFaults.lasts(hit)) continue
      this.#end(key)
      const isNews = latest && latest.offset > (offsets.find(latest.queue) ?? Infinity)
      // If this cannot be written, the next checkpoint saves it.
      if (isNews && members.consumeTypeOf(latest.queue.group, latest.connection))
        this.commit(latest)?.catch(() => undefined)
    }
  }

  async #onMemberGone(queue: GroupQueue): Promise<void> {
    const pulledTo = this.#parts.deliveries.findPullOffset(queue)
    if (!this.#isClosed && pulledTo !== undefined && this.#mayLose(queue))
      await this.#limitInTurn(queue, pulledTo, undefined)
  }

  #mayLose(queue: GroupQueue): boolean {
    const { group, topic } = queue
    const key = groupQueueKey(queue)
    const isHit = this.#lossAt(key) !== undefined || this.#latest.has(key)
    return (isHit || this.#parts.groupFaults.has(group, 'drop-acks', topic)) && !isSystemGroup(group)
  }

  #limitInTurn(queue: GroupQueue, offset: number, commit: Commit | undefined): Promise<number> {
    const key = groupQueueKey(queue)
    const limited = (this.#latest.get(key) ?? Promise.resolve()).then(() => this.#limit(queue, offset, commit))
    const forget = (): void => {
      if (this.#latest.get(key) === latest) this.#latest.delete(key)
    }
    const latest: Promise<void> = limited.then(forget, forget)
    this.#latest.set(key, latest)
    return limited
  }

  #lossAt(key: string): Loss | undefined {
    const open = this.#parts.openHits.takeOver(key)
    if (open) this.#losses.set(key, { hit: open.hit, offset: open.offset, askedTo: open.offset + 1 })
    return this.#losses.get(key)
  }

  #end(key: string): void {
    this.#losses.delete(key)
    this.#parts.openHits.delete(key)
  }

  /** Asks the fault about each message that the offset newly covers, and returns the offset that may be stored. */
  async #limit(queue: GroupQueue, offset: number, commit: Commit | undefined): Promise<number> {
    const { store, groupFaults, offsets, deliveries, openHits, events } = this.#parts
    const { group, topic, queueId } = queue
    const key = groupQueueKey(queue)
    const [stored, pulledTo] = [offsets.find(queue) ?? this.#firstPulls.get(key), deliveries.findPullOffset(queue)]
    // This commit only says where a new group starts.
    if (stored === undefined && (pulledTo === undefined || store.isTrimmed(topic, queueId))) return offset
    const start = stored ?? store.offsets(topic, queueId).minOffset
    // A tool may have moved the offset past the lost message.
    if ((this.#lossAt(key)?.offset ?? start) < start) this.#end(key)
    let loss = this.#lossAt(key)
    const [from, to] = [loss?.askedTo ?? start, Math.min(offset, pulledTo ?? offset)]

    const filter = this.#filterOf(queue)
    for (let at = from; at < to && groupFaults.has(group, 'drop-acks', topic);) {
      const { records, nextOffset } = store.read(topic, queueId, at, READ_STEP, filter)
      for (const message of records.map(decodeRecord).filter(({ queueOffset }) => queueOffset < to)) {
        const hit = await groupFaults.take(group, 'drop-acks', message)
        if (hit) loss ??= { hit, offset: message.queueOffset, askedTo: to }
      }
      at = nextOffset > at ? nextOffset : to
    }
    if (!loss || !groupFaults.lasts(loss.hit)) return offset
    this.#losses.set(key, { ...loss, askedTo: Math.max(from, to), latest: commit ?? loss.latest })
    openHits.add(key, { hit: loss.hit, queue, offset: loss.offset })
    const lost = { kind: 'ack', queue, from: Math.max(from, loss.offset), to } as const
    const cause = { fault: loss.hit.action, seed: loss.hit.seed }
    if (commit && lost.from < to) events.emit('faultHit', cause, { ...lost, connection: commit.connection })
    return Math.min(offset, loss.offset)
  }

  /** A message that the group's filter skips was never delivered, and so has no acknowledgement to lose. */
  #filterOf({ group, topic }: GroupQueue): Filter | undefined {
    const { groups, filters } = this.#parts
    const subscription = groups.subscriptionsOf(group).find((each) => each.topic === topic)
    try {
      return subscription && filters.getExact(subscription)
    } catch (error) {
      // The group's pulls report a filter that cannot be parsed.
      if (error instanceof Refusal) return undefined
      throw error
    }
  }
}
