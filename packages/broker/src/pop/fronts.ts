// Each of the two protocols that pop has a front here. They share `Pops` and the receipt handles.
import {
  ALL_QUEUES,
  INIT_AT_OLDEST,
  invalidReceiptHandle,
  readReceiptHandle,
  Refusal,
  ResponseCode,
  RETRY_PREFIX,
  WHILE_RENEWED,
  type GroupConfig,
  type ReceiptHandle,
  type ReplyOf,
  type RequestOf,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { RemotingCaller } from '@skiffmq/server'
import { decodeRecord, type GroupQueue, type Lease } from '@skiffmq/store'
import { isOutOfRetries, type RetrySchedule } from '../groups/retries.ts'
import type { Topics } from '../topics/topics.ts'
import { retriesDone, type Drops } from './drops.ts'
import { gatewayReply, remotingReply } from './pop-reply.ts'
import { Pops, type PopParts } from './pops.ts'
import { checkInvisibleTime, findLease, hide, isSameDelivery, type Change, type ReceiptParts } from './receipts.ts'

type Parts = PopParts & ReceiptParts & { topics: Pick<Topics, 'get'>; drops: Drops; retries: RetrySchedule }
type Scope = Pick<GroupQueue, 'group' | 'topic'>

export interface Front {
  pops: Pops
  pop(request: RequestOf<'pop'>, caller: RemotingCaller): Promise<ReplyOf<'pop'>>
  ack(request: RequestOf<'ack'>, connection: Connection): Promise<void> | undefined
  changeInvisibleTime(request: Change): Promise<ReplyOf<'changeInvisibleTime'>>
}
export type RemotingFront = Front & { ackBatch(request: RequestOf<'ackBatch'>): Promise<void> }
export type GatewayFront = Front & { renew(scope: Scope, receipt: ReceiptHandle): boolean }

/** Serves a Remoting consumer in pop mode, as RocketMQ's broker does without its proxy. */
export function remotingFront(parts: Parts): RemotingFront {
  const { topics, drops, leases, retries, results, messageClock, events } = parts
  const pops: Pops = new Pops(parts, {
    // The consumer says where a new group starts only in its pop.
    defaultInitMode: INIT_AT_OLDEST,
    // It pulls its retry topic. No member is assigned a queue that was removed, so any may pop that.
    chooseQueues: ({ queueId = ALL_QUEUES, order = false }, topic, queuesOf) =>
      queuesOf(topic, order).filter(({ queue, isReadable }) => queueId < 0 || queue.queueId === queueId || !isReadable),
    // A member's heartbeat gives the subscription.
    hasSubscribed: (group) => parts.members.find(group) !== undefined,
    isOrdered: ({ order = false }) => order,
    // Only Java's push consumer has a pop mode.
    isPushed: true,
    onPopped: (group, leased, connection) => drops.onPopped(group, leased, connection),
    reply: (request, popTime, batches, queues) => remotingReply(request, popTime, batches, pops.countUnpopped(queues)),
  })

  /** RocketMQ's broker answers an expired handle with success, and delivers the message again all the same. */
  function find({ group, topic, receipt }: RequestOf<'ack'> | Change): { queue: GroupQueue; lease?: Lease } {
    const handle = readReceiptHandle(receipt)
    const queue = { group, topic, queueId: handle.queueId }
    const lease = findLease(parts, queue, handle)
    if (typeof lease !== 'string') return { queue, lease }
    topics.get(topic)
    return { queue }
  }

  /** A message that may have been dropped ends like any other, but does not count as handled. */
  async function ackOrDiscard(queue: GroupQueue, lease: Lease, connection: Connection): Promise<void> {
    const fate = await drops.judge(queue, lease, connection)
    // The lease may have changed while the consumer was asked.
    if (leases.find(queue, lease.offset) !== lease) return
    if (fate === 'unknown') events.emit('doubted', queue, lease.offset)
    const kind = fate === 'handled' ? 'ack' : fate === 'dropped' && !lease.wasAcked ? 'discard' : 'skip'
    await results.apply({ kind, queue, lease })
  }

  return {
    pops,
    pop(request, caller) {
      checkInvisibleTime(request.invisibleTime)
      return pops.longPoll(request, caller)
    },
    ack(request, connection) {
      const { queue, lease } = find(request)
      if (lease && !drops.isUndroppable(lease)) return ackOrDiscard(queue, lease, connection)
      return lease && results.apply({ kind: 'ack', queue, lease })
    },
    async ackBatch({ body: { acks } }) {
      if (acks.length === 0) throw new Refusal(ResponseCode.NO_MESSAGE, 'The batch has no acknowledgements.')
      const writes: Promise<void>[] = []
      for (const { c: group, t: topic, r: marker, q: queueId, pt: popTime, so: startOffset, b: bitSet } of acks) {
        const [queue, bits] = [{ group, topic, queueId }, Buffer.from(bitSet, 'base64')]
        for (const lease of marker === '0' ? [...leases.of(queue)] : []) {
          const index = lease.offset - startOffset
          const isSet = ((bits[Math.floor(index / 8)] ?? 0) >> (index % 8)) & 1
          const isHeld = lease.state !== 'acked' && lease.leasedAtMs <= popTime && lease.dueAtMs > messageClock.nowMs()
          const written = isSet && isHeld && results.apply({ kind: 'ack', queue, lease })
          if (written) writes.push(written)
        }
      }
      await Promise.all(writes)
    },
    async changeInvisibleTime(request) {
      const { invisibleTime } = request
      checkInvisibleTime(invisibleTime)
      const { queue, lease } = find(request)
      const popTime = Math.max(messageClock.nowMs(), lease?.leasedAtMs ?? 0)
      if (lease && request.suspend) await hide(parts, queue, lease, request, invisibleTime)
      else if (lease) {
        // Java's push consumer changes the time only after a failure.
        const record = leases.recordOf(queue, lease)
        const retry = retriesDone(record ? decodeRecord(record) : { reconsumeTimes: 0 }, lease) + 1
        await results.apply({ kind: 'retry', queue, lease, delayMs: retries.askedDelayMs(retry, invisibleTime) })
      }
      return { popTime, invisibleTime, reviveQid: 0 }
    },
  }
}

/** Serves a gateway, for which the broker also does the work of RocketMQ's proxy. */
export function gatewayFront(parts: Parts): GatewayFront {
  const { groups, leases, retries, results, messageClock } = parts
  const pops = new Pops(parts, {
    // A pop takes from every queue, in order if the group says so, and also takes redriven dead letters.
    chooseQueues({ group, topic }, ownTopic, queuesOf, { consumeMessageOrderly }) {
      const retryTopic = topic === RETRY_PREFIX + group ? undefined : parts.topics.find(RETRY_PREFIX + group)
      const redriven = retryTopic ? queuesOf(retryTopic, false, topic) : []
      return queuesOf(ownTopic, consumeMessageOrderly).concat(redriven)
    },
    isLastDelivery,
    reply: gatewayReply,
  })

  function find(scope: Scope, receipt: ReceiptHandle): { queue: GroupQueue; lease: Lease | undefined } {
    const queue = queueOf(scope, receipt)
    const found = findLease(parts, queue, receipt, originOf(scope, receipt))
    if (found !== 'expired') return { queue, lease: found === 'settled' ? undefined : found }
    throw invalidReceiptHandle(
      'The receipt handle has expired, and the message is delivered again. Settle it sooner, or hide it for longer.',
    )
  }

  function retryOrDeadLetter(queue: GroupQueue, lease: Lease): Promise<void> | undefined {
    const config = groups.getOrCreate(queue.group)
    if (isLastDelivery(config, lease)) return results.apply({ kind: 'dead-letter', queue, lease })
    return results.apply({ kind: 'retry', queue, lease, delayMs: retries.popDelayMs(lease.deliveries, config) })
  }

  return {
    pops,
    /** This never waits, because a gateway does that with `awaitPop`. */
    pop(request, caller) {
      if (request.invisibleTime !== WHILE_RENEWED) checkInvisibleTime(request.invisibleTime)
      return pops.popOnce(request, caller)
    },
    ack(request) {
      const { queue, lease } = find(request, readReceiptHandle(request.receipt))
      return lease && results.apply({ kind: request.deadLetter ? 'dead-letter' : 'ack', queue, lease })
    },
    async changeInvisibleTime(request) {
      const { invisibleTime } = request
      if (invisibleTime !== undefined) checkInvisibleTime(invisibleTime)
      const receipt = readReceiptHandle(request.receipt)
      const { queue, lease } = find(request, receipt)
      // Without a time, the consumer has failed on the message, and the group's retry schedule decides.
      if (invisibleTime === undefined) {
        if (lease) await retryOrDeadLetter(queue, lease)
        return { ...receipt, reviveQid: 0 }
      }
      if (!lease) throw invalidReceiptHandle('The message has been settled already.')
      const popTime = Math.max(messageClock.nowMs(), lease.leasedAtMs)
      await hide(parts, queue, lease, request, invisibleTime)
      return { popTime, invisibleTime, reviveQid: 0 }
    },
    /** Returns false if the lease has ended. */
    renew(scope, receipt) {
      const lease = leases.find(queueOf(scope, receipt), receipt.queueOffset)
      if (lease?.state !== 'renewed' || !isSameDelivery(receipt, lease, originOf(scope, receipt))) return false
      leases.renew(lease)
      return true
    },
  }
}

/** Only the gateway's front asks this, because in RocketMQ only the proxy makes dead letters of popped messages. */
function isLastDelivery(group: GroupConfig, { deliveries }: Lease): boolean {
  return isOutOfRetries(group, deliveries - 1)
}

function queueOf({ group, topic }: Scope, { isRetry, queueId }: ReceiptHandle): GroupQueue {
  return { group, topic: isRetry ? RETRY_PREFIX + group : topic, queueId }
}

/** A redriven message is in the group's retry topic, and may be settled only in the name of its own topic. */
function originOf({ topic }: Scope, { isRetry }: ReceiptHandle): string | undefined {
  return isRetry ? topic : undefined
}
