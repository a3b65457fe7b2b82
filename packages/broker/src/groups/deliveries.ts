import { BoundedMap, type Clock } from '@skiffmq/runtime'
import {
  groupQueueKey,
  type Filter,
  type GroupQueue,
  type ScanLimits,
  type ScanResult,
  type Store,
} from '@skiffmq/store'
import type { Events, Fetch } from '../events.ts'
import { forgetGroup, forgetQueue } from './group-queue-keys.ts'
import type { Members } from './members.ts'

const PULL_OFFSETS_MAX = 200_000

export interface DeliveryRequest {
  queue: GroupQueue
  /** The offset of the first message that the group has not had yet. */
  offset: number
  /** These limit the new messages, and do not count `repeats`. */
  limits: ScanLimits
  /** The first message of a reply may pass the byte limit, or a large one could never be delivered. */
  isReplyEmpty: boolean
  filter: Filter | undefined
  fetch: Fetch
  /** The records of popped messages whose invisible time has ended. They go in front of the new ones. */
  repeats?: Buffer[]
  /** The pop takes its queue in order. */
  isOrdered?: boolean
  /** It is set while a fault concerns the queue. */
  selector?: Selector | undefined
}

/** Turns the new messages that were read into those that are delivered. */
export interface Selector {
  select(request: DeliveryRequest, read: ScanResult): ScanResult
}

interface Parts {
  store: Pick<Store, 'read'>
  members: Pick<Members, 'recordDelivery'>
  events: Events
  clock: Pick<Clock, 'nowMs'>
}

/** Every message reaches a consumer group through here, whether it pulls or pops. */
export class Deliveries {
  readonly #parts: Parts
  readonly #pullOffsets = new BoundedMap<string, number>(PULL_OFFSETS_MAX)

  constructor(parts: Parts) {
    this.#parts = parts
  }

  deliver(request: DeliveryRequest): ScanResult {
    const { members, events, clock } = this.#parts
    const { queue, offset, repeats } = request
    const startedAtMs = clock.nowMs()
    const read = this.#readNew(request)
    const { records: fresh, nextOffset } = request.selector?.select(request, read) ?? read
    const records = repeats ? repeats.concat(fresh) : fresh
    events.emit('read', queue, records, clock.nowMs() - startedAtMs)
    if (nextOffset > offset) {
      this.#pullOffsets.set(groupQueueKey(queue), nextOffset)
      members.recordDelivery(queue)
    }
    const picked = repeats?.length || fresh !== read.records ? records : undefined
    if (nextOffset > offset || records.length > 0)
      events.emit('fetched', queue, offset, nextOffset, request.fetch, picked)
    if (records.length > 0) events.emit('delivered', queue, records)
    return { records, nextOffset }
  }

  /** Returns how far the group has fetched, which may be ahead of what it has committed. */
  findPullOffset(queue: GroupQueue): number | undefined {
    return this.#pullOffsets.get(groupQueueKey(queue))
  }

  forgetPullOffset(queue: GroupQueue): void {
    this.#pullOffsets.delete(groupQueueKey(queue))
  }

  onQueueEmptied(topic: string, queueId: number): void {
    forgetQueue(this.#pullOffsets, topic, queueId)
  }

  onOffsetsDropped(group: string): void {
    forgetGroup(this.#pullOffsets, group)
  }

  /** Call this before every queue is emptied, to save a search for each. */
  clear(): void {
    this.#pullOffsets.clear()
  }

  #readNew({ queue, offset, limits, isReplyEmpty, filter }: DeliveryRequest): ScanResult {
    if (limits.count > 0 && limits.bytes > 0) {
      const read = this.#parts.store.read(queue.topic, queue.queueId, offset, limits, filter)
      if (isReplyEmpty || (read.records[0]?.length ?? 0) <= limits.bytes) return read
    }
    return { records: [], nextOffset: offset }
  }
}
