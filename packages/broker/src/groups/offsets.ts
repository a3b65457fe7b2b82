import { isSystemGroup, messageOf, REDRIVEN_AHEAD_MAX, Refusal, ResponseCode, type Rules } from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import { BoundedMap } from '@skiffmq/runtime'
import { groupQueueKey, type GroupQueue, type Store } from '@skiffmq/store'
import type { Events } from '../events.ts'
import type { Topics } from '../topics/topics.ts'
import type { Groups } from './groups.ts'
import type { Members } from './members.ts'
import type { StaleOffsets } from './stale-offsets.ts'

/** Each checkpoint lists every offset, so their number is limited. */
const OFFSETS_MAX = 200_000

/** A connection was either `moved` by the reply to a pull, or only `queried` the offset, as tools do too. */
type ResetAwareness = WeakMap<Connection, 'queried' | 'moved'>

interface Parts {
  name: string
  rules: Rules
  store: Pick<Store, 'offsets' | 'groupOffsets' | 'leases' | 'changeState'>
  topics: Pick<Topics, 'get' | 'checkReadQueue'>
  groups: Pick<Groups, 'getOrCreate' | 'refusalIfUnknown'>
  members: Pick<Members, 'consumeTypeOf'>
  staleOffsets: Pick<StaleOffsets, 'recordGiven' | 'highestValidOffset' | 'staleOffset'>
  events: Events
}

export class Offsets {
  readonly #parts: Parts
  /** For each queue with a reset that no consumer has followed yet, this says which connections know of it. */
  readonly #pendingResets = new BoundedMap<string, ResetAwareness>(OFFSETS_MAX)
  /** These commits came from clients that were not members yet and may be stale. Each is only certain up to `validTo`. */
  readonly #unverified = new BoundedMap<string, { offset: number; validTo: number }>(OFFSETS_MAX)

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** The result is never below the queue's oldest message. */
  find({ group, topic, queueId }: GroupQueue): number | undefined {
    const { store } = this.#parts
    const offset = store.groupOffsets.find(group, topic, queueId)
    return offset === undefined ? undefined : Math.max(offset, store.offsets(topic, queueId).minOffset)
  }

  /** Finds the offset for a client, which may go on to pull from there. */
  query(queue: GroupQueue, connection: Connection): number | undefined {
    const { members, staleOffsets } = this.#parts
    const unverified = this.#unverified.get(groupQueueKey(queue))
    const isPush = members.consumeTypeOf(queue.group, connection) === 'CONSUME_PASSIVELY'
    // If this correction cannot be written, the next checkpoint saves it.
    if (isPush && unverified && unverified.offset === this.find(queue))
      this.commit(queue, unverified.validTo)?.catch(() => undefined)
    const offset = this.find(queue)
    if (offset !== undefined && !this.#unverified.has(groupQueueKey(queue)))
      staleOffsets.recordGiven(queue, connection, offset)
    if (offset !== undefined) this.#parts.events.emit('offsetQueried', queue, offset, connection)
    const awareness = this.#isReset(queue) ? this.#awarenessOf(queue) : undefined
    if (awareness && !awareness.has(connection)) awareness.set(connection, 'queried')
    return offset
  }

  /** Takes effect or throws at once. The promise resolves when the offset is in the log, and there is none if it is unchanged. */
  commit(queue: GroupQueue, offset: number): Promise<void> | undefined {
    return offset < 0 || this.#isReset(queue) ? undefined : this.#save(queue, offset)
  }

  /**
   * Commits for a client that sends no fingerprint, and so may be repeating an offset from before the queue began again.
   * A consumer's periodic commit is one-way, while a tool, which may set any offset, waits for its answer.
   */
  commitUnlessStale(
    queue: GroupQueue,
    offset: number,
    connection: Connection,
    isOneWay: boolean,
  ): Promise<void> | undefined {
    const { staleOffsets, members } = this.#parts
    const validTo = staleOffsets.highestValidOffset(queue, connection, true)
    if (offset <= validTo) return this.commit(queue, offset)
    const consumeType = members.consumeTypeOf(queue.group, connection)
    const isStale =
      staleOffsets.staleOffset(queue, connection) !== undefined || (isOneWay && consumeType === 'CONSUME_PASSIVELY')
    if (isStale) return undefined
    const stored = this.commit(queue, offset)
    if (stored && isOneWay && !consumeType)
      this.#unverified.set(groupQueueKey(queue), { offset: this.find(queue) ?? 0, validTo })
    return stored
  }

  /** As in RocketMQ 5, commits are ignored until the next pull. Otherwise a consumer that missed the reset would undo it. */
  async reset(queue: GroupQueue, offset: number): Promise<void> {
    this.#pendingResets.delete(groupQueueKey(queue))
    await this.#save(queue, offset, true)
    this.#parts.events.emit('offsetReset', queue)
  }

  /** Lists the dead letters that were redriven and that the offset has not passed. */
  redrivenAhead(queue: GroupQueue): number[] {
    const offset = this.find(queue) ?? 0
    const redriven = this.#parts.store.groupOffsets.redrivenOf(queue.group, queue.topic, queue.queueId) ?? []
    return redriven.filter((each) => each >= offset)
  }

  /** Records that one dead letter was redriven, and leaves the offset at the older ones. */
  async markRedriven(queue: GroupQueue, queueOffset: number): Promise<void> {
    const { store } = this.#parts
    const { minOffset, maxOffset } = store.offsets(queue.topic, queue.queueId)
    const offset = this.find(queue) ?? minOffset
    const redriven = [...new Set([...this.redrivenAhead(queue), queueOffset])]
    if (queueOffset >= maxOffset)
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `The queue has no dead letter at offset ${queueOffset}.`)
    if (redriven.length > REDRIVEN_AHEAD_MAX) {
      const remark = `${REDRIVEN_AHEAD_MAX} dead letters were redriven ahead of older ones. Redrive the older ones first.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
    }
    // The plain commit checks the queue and the limit on offsets.
    await Promise.all([
      this.#save(queue, offset),
      store
        .changeState({ type: 'commit', ...queue, offset, redriven })
        .catch((error: unknown) => this.#throwNotSaved(error)),
    ])
  }

  /** Returns the last offset that `markPulledPast` has recorded, unless the group's offset is beyond it. */
  findPulledPast(queue: GroupQueue): number | undefined {
    const pulledPast = this.#parts.store.groupOffsets.pulledPastOf(queue.group, queue.topic, queue.queueId)
    return pulledPast !== undefined && pulledPast >= (this.find(queue) ?? 0) ? pulledPast : undefined
  }

  /** Records that a consumer pulls past this message without getting it. It takes effect at once. */
  async markPulledPast(queue: GroupQueue, queueOffset: number): Promise<void> {
    const offset = this.find(queue) ?? this.#parts.store.offsets(queue.topic, queue.queueId).minOffset
    await this.#save(queue, offset, this.#isReset(queue) || undefined, queueOffset)
  }

  /**
   * Returns the offset of a pending reset, if this pull does not show that its consumer has followed it. Our own client
   * always moves when it is told to, so a pull from anywhere else means that it has missed the reply.
   */
  checkPendingReset(
    queue: GroupQueue,
    connection: Connection,
    pullOffset: number,
    isOurClient: boolean,
  ): number | undefined {
    // Tools all read under one group's name, each from an offset of its own.
    const offset = this.#isReset(queue) && !isSystemGroup(queue.group) ? this.find(queue) : undefined
    if (offset === undefined) return undefined
    const awareness = this.#awarenessOf(queue)
    const state = awareness.get(connection)
    const hasFollowed = state !== undefined && (pullOffset === offset || (state === 'moved' && !isOurClient))
    if (!hasFollowed) {
      awareness.set(connection, 'moved')
      return offset
    }
    this.#pendingResets.delete(groupQueueKey(queue))
    // If the end of the reset cannot be written, the next checkpoint saves it.
    this.#save(queue, offset)?.catch(() => undefined)
    return undefined
  }

  async forget(group: string): Promise<void> {
    this.#parts.events.emit('offsetsDropped', group)
    await this.#parts.store.changeState({ type: 'forget', group }).catch((error: unknown) => this.#throwNotSaved(error))
  }

  #isReset({ group, topic, queueId }: GroupQueue): boolean {
    return this.#parts.store.groupOffsets.isReset(group, topic, queueId)
  }

  #awarenessOf(queue: GroupQueue): ResetAwareness {
    const awareness: ResetAwareness = this.#pendingResets.get(groupQueueKey(queue)) ?? new WeakMap()
    this.#pendingResets.set(groupQueueKey(queue), awareness)
    return awareness
  }

  #save(queue: GroupQueue, wanted: number, isReset?: true, pulledPast?: number): Promise<void> | undefined {
    const { group, topic, queueId } = queue
    const { name, rules, store, topics, groups } = this.#parts
    // An offset past the queue's end would skip the messages that come next.
    const offset = Math.min(wanted, store.offsets(topic, queueId).maxOffset)
    const known = store.groupOffsets.find(group, topic, queueId)
    const isPlain = !isReset && pulledPast === undefined
    if (known === offset && isPlain && !this.#isReset(queue) && !store.leases.find(queue)) return undefined
    if (this.#unverified.size > 0) this.#unverified.delete(groupQueueKey(queue))
    if (known === undefined) {
      topics.checkReadQueue(topics.get(topic), queueId)
      if (store.groupOffsets.size >= OFFSETS_MAX) {
        const remark = `${name} keeps ${OFFSETS_MAX} offsets already. Delete some groups.`
        throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
      }
      if (!rules.admitsUnknownGroups || !groups.refusalIfUnknown(group)) groups.getOrCreate(group)
      this.#parts.events.emit('firstOffset', queue, offset)
    }
    const isNewReset = pulledPast === undefined ? isReset : undefined
    return store
      .changeState({ type: 'commit', group, topic, queueId, offset, isReset, isNewReset, pulledPast })
      .catch((error: unknown) => this.#throwNotSaved(error))
  }

  #throwNotSaved(error: unknown): never {
    const remark = `${this.#parts.name} cannot save offsets: ${messageOf(error)}`
    throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
  }
}
