import {
  messageOf,
  MiB,
  Property,
  propertyIn,
  queueOffsetIn,
  topicNameProblem,
  type GroupConfig,
} from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import { decodeRecord, type Filter, type GroupQueue, type Lease, type ReadLimits, type Store } from '@skiffmq/store'
import type { PopFaults } from '../delivery-faults/pop-faults.ts'
import type { Fetch } from '../events.ts'
import type { Deliveries } from '../groups/deliveries.ts'
import type { Leases } from '../groups/leases.ts'
import type { ConsumeResults } from '../groups/consume-results.ts'

/** One pop sorts or settles no more of a queue than this, so that it does not hold up the broker. */
const HOUSEKEEPING_MAX = { count: 256, bytes: 4 * MiB }

export interface PopQueue {
  queue: GroupQueue
  groupConfig: GroupConfig
  /** The filter throws a refusal at a message that the caller may not read. */
  filter: Filter | undefined
  fetch: Fetch
  isOrdered: boolean
  /** Says whether a message becomes a dead letter once this lease has ended. Without it, retries have no limit. */
  isLastDelivery?: ((group: GroupConfig, lease: Lease) => boolean) | undefined
  /** This is false for a queue beyond the topic's read queues. Only messages that are leased come back from there. */
  isReadable: boolean
  /** Dead letters are redriven to the group's retry topic. In a queue of that, a pop wants those that came from this topic. */
  origin: string | undefined
  /** With this, only new messages are taken. */
  skipsRepeats?: boolean
}

/** The part of a lease that is the same for every message of one pop. */
export type LeaseTerms = Pick<Lease, 'leasedAtMs' | 'dueAtMs' | 'state' | 'isOrdered' | 'isPushed'>

/** What a pop may still add to its reply. */
export interface ReplyRoom extends ReadLimits {
  isEmpty: boolean
}

export interface Leased {
  record: Buffer
  lease: Lease
}

interface Parts {
  store: Pick<Store, 'read' | 'offsets'>
  leases: Leases
  deliveries: Pick<Deliveries, 'deliver'>
  results: Pick<ConsumeResults, 'apply'>
  popFaults: Pick<PopFaults, 'selectorFor' | 'heldForMs' | 'mayRepeat'>
  logger: Logger
}

/** Pops from one queue at a time: first the messages whose invisible time has ended, and then new ones. */
export class PopQueues {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Returns how long it is until `pop` may find something, if nothing else happens. */
  readyInMs(from: PopQueue): number {
    const { popFaults } = this.#parts
    const dueInMs = Math.max(this.#nextRepeatInMs(from), popFaults.heldForMs(from.queue, 'repeats'))
    const isBlocked = from.isOrdered && dueInMs < Infinity
    return !isBlocked && this.#hasNew(from) ? Math.min(dueInMs, popFaults.heldForMs(from.queue, 'new')) : dueInMs
  }

  /** Other pops stop seeing these messages immediately. `stored` resolves once the leases are in the log. */
  pop(from: PopQueue, room: ReplyRoom, terms: LeaseTerms): { leased: Leased[]; stored?: Promise<void> } {
    const { leases, deliveries, popFaults } = this.#parts
    const { queue, filter, isOrdered, origin } = from
    if (origin !== undefined) this.#classifyRedriven(from, origin, terms)
    const dueInMs = this.#nextRepeatInMs(from)
    const repeats = dueInMs === 0 ? this.#takeExpired(from, room, terms) : []

    const offset = leases.nextOffset(queue)
    const mayTakeNew = from.isReadable && origin === undefined && !(isOrdered && dueInMs < Infinity)
    const count = mayTakeNew ? Math.min(room.count - repeats.length, leases.room(queue)) : 0
    const { records, nextOffset } = deliveries.deliver({
      queue,
      offset,
      limits: { count, bytes: room.bytes - bytesOf(repeats) },
      isReplyEmpty: room.isEmpty && repeats.length === 0,
      filter,
      fetch: from.fetch,
      repeats: repeats.map(({ record }) => record),
      isOrdered,
      selector: popFaults.selectorFor(queue),
    })
    const leased = records.map(
      (record, at) => repeats[at] ?? { record, lease: { ...terms, offset: queueOffsetIn(record), deliveries: 1 } },
    )
    if (leased.length === 0 && nextOffset === offset) return { leased }
    const changed = [...leased.map(({ lease }) => lease), ...(isOrdered ? this.#reopenAckedAfter(queue, leased) : [])]
    return { leased, stored: leases.put(queue, changed, nextOffset) }
  }

  /** In an ordered queue, no message is repeated while another is still invisible. */
  #nextRepeatInMs({ queue, isOrdered, origin, skipsRepeats }: PopQueue): number {
    if (skipsRepeats) return Infinity
    const { leases } = this.#parts
    const soonestInMs = leases.soonestEndInMs(queue)
    if (soonestInMs === Infinity || (!isOrdered && (origin === undefined || soonestInMs > 0))) return soonestInMs
    let dueInMs = isOrdered ? 0 : Infinity
    for (const lease of leases.of(queue)) {
      if (isOrdered) dueInMs = Math.max(dueInMs, leases.hiddenForMs(lease))
      else if (lease.origin === origin) dueInMs = Math.min(dueInMs, leases.hiddenForMs(lease))
    }
    return dueInMs
  }

  /** Returns the messages to repeat, and settles those that are out of retries or no longer wanted. */
  #takeExpired(from: PopQueue, room: ReplyRoom, terms: LeaseTerms): Leased[] {
    const { queue, groupConfig, filter, origin, isLastDelivery } = from
    const { leases, results, popFaults, logger } = this.#parts
    const repeats: Leased[] = []
    const settled = { count: 0, bytes: 0 }
    for (const lease of leases.of(queue)) {
      if (repeats.length >= room.count) break
      if (settled.count >= HOUSEKEEPING_MAX.count || settled.bytes >= HOUSEKEEPING_MAX.bytes) break
      if ((origin !== undefined && lease.origin !== origin) || leases.hiddenForMs(lease) > 0) continue
      const record = leases.recordOf(queue, lease)
      // An acknowledged message is repeated only after an earlier one.
      const isWanted =
        record && (filter?.acceptsRecord?.(record) ?? true) && (lease.state !== 'acked' || repeats.length > 0)
      if (isWanted && (lease.deliveries === 0 || !isLastDelivery?.(groupConfig, lease))) {
        // A message at the size limit goes alone, since Node's client cannot take it and fails the whole receive.
        const isFirst = room.isEmpty && repeats.length === 0
        if (!isFirst && bytesOf(repeats) + record.length > room.bytes) break
        if (!popFaults.mayRepeat(queue, record)) break
        repeats.push({ record, lease: { ...lease, ...terms, deliveries: lease.deliveries + 1 } })
        continue
      }
      settled.count++
      settled.bytes += record?.length ?? 0
      results.apply({ kind: isWanted ? 'dead-letter' : 'skip', queue, lease })?.catch((error: unknown) => {
        // A skip takes effect even if it cannot be written.
        if (isWanted) logger.warn({}, `A message waits to become a dead letter of ${queue.group}: ${messageOf(error)}`)
      })
    }
    return repeats
  }

  /** Acknowledged messages that did not fit in this pop must still be delivered again, after those that it repeats. */
  #reopenAckedAfter(queue: GroupQueue, leased: readonly Leased[]): Lease[] {
    const lastOffset = leased.at(-1)?.lease.offset ?? Infinity
    return [...this.#parts.leases.of(queue)]
      .filter(({ offset, state }) => state === 'acked' && offset > lastOffset)
      .map((lease) => ({ ...lease, state: 'out' }))
  }

  /**
   * All of a group's topics share its retry topic. Each message there gets a lease that names its own topic and has
   * already ended, so that a pop of that topic takes it.
   */
  #classifyRedriven(from: PopQueue, poppedTopic: string, { leasedAtMs }: LeaseTerms): void {
    if (!this.#hasNew(from)) return
    const { leases, store } = this.#parts
    const { queue } = from
    const limits = { ...HOUSEKEEPING_MAX, count: Math.min(HOUSEKEEPING_MAX.count, leases.room(queue)) }
    const { records, nextOffset } = store.read(queue.topic, queue.queueId, leases.nextOffset(queue), limits)
    const sorted = records.map(decodeRecord).map(({ queueOffset: offset, properties }): Lease => {
      const named = propertyIn(properties, Property.RETRY_TOPIC)
      // The name is copied, since a slice would keep all of the properties in memory.
      const origin = named === undefined || topicNameProblem(named) ? poppedTopic : Buffer.from(named).toString()
      return { offset, deliveries: 0, leasedAtMs, dueAtMs: 0, state: 'out', origin }
    })
    void leases.put(queue, sorted, nextOffset)
  }

  #hasNew({ queue, isReadable }: PopQueue): boolean {
    const { leases, store } = this.#parts
    const { minOffset, maxOffset } = store.offsets(queue.topic, queue.queueId)
    return isReadable && minOffset < maxOffset && leases.nextOffset(queue) < maxOffset && leases.room(queue) > 0
  }
}

export function bytesOf(leased: readonly Leased[]): number {
  return leased.reduce((sum, { record }) => sum + record.length, 0)
}
