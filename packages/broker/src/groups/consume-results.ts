import {
  commitLogOffsetIn,
  decodeProperties,
  isRetryOrDeadLetterTopic,
  messageOf,
  offsetMessageId,
  Property,
  Refusal,
  removeDelayAndTransaction,
  ResponseCode,
  retryLevel,
  type MessageRecord,
  type Properties,
  type Rules,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { GroupQueue, Lease, Store } from '@skiffmq/store'
import type { Events } from '../events.ts'
import { isOtherMessage } from '../put/message-ids.ts'
import type { MessageWriter } from '../put/message-writer.ts'
import type { Registrar } from '../registration/registrar.ts'
import type { Topics } from '../topics/topics.ts'
import type { Groups } from './groups.ts'
import type { Leases } from './leases.ts'
import type { Offsets } from './offsets.ts'
import { isOutOfRetries, provideDeadLetterTopic, provideRetryTopic, type RetrySchedule } from './retries.ts'
import { changedFrom } from './fingerprints.ts'

/** A send-back that created a topic waits this long for the name servers, so that the topic can be looked up at once. */
const REGISTRATION_WAIT_MS = 250
/** A popped message stays invisible this long if it cannot be copied to the dead-letter topic. */
const DEAD_LETTER_RETRY_MS = 5000

/** A consumer that pulls has handled everything before this offset. */
export interface Commit {
  kind: 'commit'
  queue: GroupQueue
  offset: number
  connection: Connection
  fingerprint?: string | undefined
  isOneWay: boolean
}

/** A consumer that pulls has failed on the message at this commit-log offset. */
interface SendBack {
  kind: 'send-back'
  group: string
  commitLogOffset: number
  /** A negative level asks for the dead-letter topic. */
  delayLevel: number
  originMsgId?: string | undefined
  maxReconsumeTimes?: number | undefined
}

/**
 * A popped message was handled, is given up with or without a dead letter, or is skipped: it is gone or
 * filtered out, or its acknowledgement does not show that it was handled.
 */
export interface LeaseOutcome {
  kind: 'ack' | 'dead-letter' | 'discard' | 'skip'
  queue: GroupQueue
  lease: Lease
}

/** A popped message has failed. It is retried in its own queue, by staying invisible for the delay. */
type Retry = Omit<LeaseOutcome, 'kind'> & { kind: 'retry'; delayMs: number }

export type ConsumeResult = Commit | SendBack | LeaseOutcome | Retry

interface Parts {
  name: string
  rules: Rules
  store: Pick<Store, 'offsets' | 'lookup' | 'slaveLog' | 'sharedUpTo'>
  topics: Pick<Topics, 'find' | 'put' | 'version'>
  groups: Pick<Groups, 'getOrCreate'>
  offsets: Pick<Offsets, 'find' | 'commit' | 'commitUnlessStale'>
  leases: Pick<Leases, 'of' | 'find' | 'recordOf' | 'room' | 'holdsUpQueue' | 'hide' | 'keepAcked' | 'end'>
  retries: Pick<RetrySchedule, 'sendBackDelayMs'>
  writer: Pick<MessageWriter, 'putCopy'>
  registrar: Pick<Registrar, 'waitIfChanged'>
  events: Events
}

/** Every outcome of a delivery is recorded through here, whether the consumer pulls or pops. */
export class ConsumeResults {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** The outcome takes effect at once, and the promise resolves when it is in the log. A commit may throw at once. */
  apply(result: ConsumeResult): Promise<void> | undefined {
    switch (result.kind) {
      case 'commit':
        return this.#commit(result)
      case 'send-back':
        return this.#sendBack(result, 1)
      case 'ack':
        return this.#ack(result)
      case 'retry':
        return this.#retry(result)
      case 'dead-letter':
        return this.#deadLetter(result)
      case 'discard':
        this.#parts.events.emit('discarded', result.queue, result.lease.offset)
        return this.#endLease(result)
      case 'skip':
        return this.#endLease(result)
    }
  }

  #commit({ queue, offset, connection, fingerprint, isOneWay }: Commit): Promise<void> | undefined {
    const { store, offsets, events } = this.#parts
    const stored =
      fingerprint === undefined
        ? offsets.commitUnlessStale(queue, offset, connection, isOneWay)
        : offsets.commit(queue, Math.min(offset, changedFrom(store, queue, fingerprint)))
    // A commit that was ignored, as stale or for a reset, tells of nothing beyond the stored offset.
    events.emit('committed', queue, Math.min(offset, offsets.find(queue) ?? 0), connection)
    return stored
  }

  /** Copies the message to the group's retry topic with a delay, or to its dead-letter topic. */
  async #sendBack(request: SendBack, deliveries: number): Promise<void> {
    const { name, rules, store, topics, groups, retries, writer, registrar, events } = this.#parts
    const { group, commitLogOffset, delayLevel, originMsgId, maxReconsumeTimes } = request
    const found = store.lookup.at(commitLogOffset)
    // After a refusal the consumer would send the message itself, and so bring it back from before a reset.
    if (found?.state === 'dropped') return
    if (found?.state !== 'queued' || isOtherMessage(found.record, originMsgId)) {
      const remark = `${name} has no such message at commit-log offset ${commitLogOffset}.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `${remark} Send it back to the broker that it came from.`)
    }
    const config = groups.getOrCreate(group)
    const { record } = found
    if (config.retryQueueNums === 0) {
      events.emit('sentBack', group, record, 'not-retried')
      return
    }

    const topicsBefore = topics.version
    const isDead = delayLevel < 0 || isOutOfRetries(config, record.reconsumeTimes, maxReconsumeTimes)
    const target = isDead ? provideDeadLetterTopic(topics, group) : provideRetryTopic(topics, config)
    const registered = registrar.waitIfChanged(topicsBefore, REGISTRATION_WAIT_MS)
    const queueId = record.queueOffset % Math.max(1, target.writeQueueNums)
    const reconsumeTimes = Math.min(record.reconsumeTimes + deliveries, 2 ** 31 - 1)
    const delayMs = isDead ? 0 : retries.sendBackDelayMs(reconsumeTimes, delayLevel)
    const copy = { ...record, topic: target.topicName, queueId, reconsumeTimes }
    const properties = retryProperties(record)
    if (rules.keepsWaitProperties)
      properties.set(Property.DELAY_LEVEL, String(isDead ? 0 : retryLevel(reconsumeTimes, delayLevel)))
    await writer.putCopy(copy, properties, { delayMs })
    events.emit('sentBack', group, record, isDead ? 'dead-letter' : 'retry')
    await registered
  }

  #ack(outcome: LeaseOutcome): Promise<void> {
    const { leases, events } = this.#parts
    const { queue, lease } = outcome
    events.emit('acknowledged', queue, lease.offset, lease.deliveries)
    const [oldest] = leases.of(queue)
    const isRedriven = lease.origin !== undefined
    if (oldest === lease || isRedriven || !leases.holdsUpQueue(queue, lease)) return this.#endLease(outcome)
    // If an earlier message of this ordered queue is delivered again, this one must follow it again.
    return leases.keepAcked(queue, lease)
  }

  async #retry({ queue, lease, delayMs }: Retry): Promise<void> {
    const { leases, events } = this.#parts
    events.emit('retried', queue, lease.offset, delayMs)
    await leases.hide(queue, { ...lease, state: 'failed' }, delayMs)
  }

  /** The lease ends only once the copy is in the dead-letter topic, so a crash or a full disk cannot lose the message. */
  async #deadLetter(outcome: LeaseOutcome): Promise<void> {
    const { leases } = this.#parts
    const { queue, lease } = outcome
    // The group has handled this message, and got it again only to keep the order.
    if (lease.wasAcked) return this.#endLease(outcome)
    const hidden = leases.hide(queue, { ...lease, state: 'out' }, DEAD_LETTER_RETRY_MS)
    const record = leases.recordOf(queue, lease)
    const commitLogOffset = record && commitLogOffsetIn(record)
    if (commitLogOffset !== undefined)
      await this.#sendBack({ kind: 'send-back', group: queue.group, commitLogOffset, delayLevel: -1 }, lease.deliveries)
    await hidden
    if (leases.find(queue, lease.offset)?.leasedAtMs === lease.leasedAtMs) await this.#endLease(outcome)
  }

  /** Ends the lease, and those of the acknowledged messages that waited behind it in an ordered queue. */
  async #endLease(outcome: LeaseOutcome): Promise<void> {
    const { name, leases, events } = this.#parts
    const { queue, lease } = outcome
    const blockedOthers = leases.holdsUpQueue(queue, lease) || leases.room(queue) <= 0
    const writes = [leases.end(queue, lease)]
    for (const next of leases.of(queue)) {
      if (next.state !== 'acked') break
      writes.push(leases.end(queue, next))
    }
    if (blockedOthers) events.emit('leasesChanged', queue.group)
    await Promise.all(writes).catch((error: unknown) => {
      const remark = `${name} cannot save the acknowledgement: ${messageOf(error)}`
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
    })
  }
}

/** A retry or a dead letter names the topic and the id that its message first had. */
function retryProperties(record: MessageRecord): Properties {
  const properties = decodeProperties(record.properties)
  removeDelayAndTransaction(properties)
  // A producer can set this property too, so it is trusted only in the topics that a broker copies to.
  if (!isRetryOrDeadLetterTopic(record.topic) || !properties.has(Property.RETRY_TOPIC))
    properties.set(Property.RETRY_TOPIC, record.topic)
  if (!properties.has(Property.ORIGIN_MESSAGE_ID))
    properties.set(Property.ORIGIN_MESSAGE_ID, offsetMessageId(record.storeHost, record.commitLogOffset))
  return properties
}
