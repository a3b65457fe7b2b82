import {
  decodeProperties,
  DEFAULT_REGION,
  encodeProperties,
  isDelayed,
  isTransactionPrepared,
  offsetMessageId,
  plainProperties,
  priorityOf,
  Property,
  propertyIn,
  Refusal,
  removeDelayAndTransaction,
  ResponseCode,
  RETRY_PREFIX,
  uniqueIds,
  writeRecallHandle,
  type Host,
  type MessageContent,
  type NewRecord,
  type Properties,
  type Queue,
  type ReplyOf,
  type Rules,
} from '@skiffmq/protocol'
import { promised, type Clock, type Responder } from '@skiffmq/runtime'
import type { Caller } from '@skiffmq/server'
import type { Appended } from '@skiffmq/store'
import type { Recalls } from '../delay/recall.ts'
import type { Events, ReceivedSend } from '../events.ts'
import type { SendFaults } from '../faults/send-faults.ts'
import type { Groups } from '../groups/groups.ts'
import type { QueueLocks } from '../groups/locks.ts'
import { isDeadLetterSend, provideDeadLetterTopic, type RetrySchedule } from '../groups/retries.ts'
import type { Identity } from '../identity.ts'
import { checkBatch, checkProperties, checkRoomForRetry, checkSize, encodeToFit } from '../put/message-limits.ts'
import type { MessageWriter } from '../put/message-writer.ts'
import { delay, levelOf, setDestination, waitOf, type WaitFor } from '../put/waits.ts'
import type { Registrar } from '../registration/registrar.ts'
import type { SyncWaits } from '../replication/sync-waits.ts'
import type { Topics, TopicToCreate } from '../topics/topics.ts'
import type { MsgCheck } from './msg-check.ts'
import { reportReliance } from './reliance.ts'

/** A send that created its topic waits this long for the name servers. That is too short to earn a latency penalty. */
const REGISTRATION_WAIT_MS = 250

export interface SendHeader extends TopicToCreate {
  producerGroup: string
  /** If this is negative, the broker picks a queue. */
  queueId: number
  sysFlag: number
  bornTimestamp: number
  reconsumeTimes: number
  maxReconsumeTimes?: number | undefined
  batch: boolean
  /** These are read only for a batch over Remoting, which has encoded properties of its own. */
  properties?: unknown
}

export interface Sent {
  status: ReplyOf<'send'>['status']
  /** For a dead letter, this is not the queue that it was sent to. */
  queue: Queue
  queueOffset: number
  /** For a batch, both kinds of id are joined by commas. */
  messageId: string
  offsetMessageId: string
  /** Only a message that waits for a timer has one. */
  recallHandle: string | undefined
}

interface Parts {
  identity: Identity
  msgCheck: MsgCheck
  topics: Pick<Topics, 'find' | 'put' | 'version'>
  groups: Pick<Groups, 'get'>
  locks: Pick<QueueLocks, 'hasAny'>
  rules: Rules
  retries: Pick<RetrySchedule, 'customDelayMs'>
  recalls: Pick<Recalls, 'checkNotRecalled'>
  faults: Pick<SendFaults, 'isEmpty' | 'apply'>
  writer: Pick<MessageWriter, 'put'>
  syncWaits: Pick<SyncWaits, 'isOn' | 'wait' | 'refusesUncopied' | 'confirmRetry'>
  registrar: Pick<Registrar, 'waitIfChanged'>
  events: Events
  clock: Pick<Clock, 'nowMs' | 'wallMs'>
}

interface Prepared {
  properties: string
  id: string
  waitFor: WaitFor | undefined
  recallHandle?: string | undefined
}

/** Emits `sendAccepted` or `sendRefused` when a send ends, and then passes the answer on. */
class ReportedSend implements ReceivedSend, Responder<Sent> {
  readonly producerGroup: string
  readonly topic: string
  readonly messages: readonly MessageContent[]
  readonly caller: Caller
  readonly startedAtMs: number
  readonly #events: Events
  readonly #responder: Responder<Sent>

  constructor(
    { events, clock }: Parts,
    header: SendHeader,
    messages: readonly MessageContent[],
    caller: Caller,
    responder: Responder<Sent>,
  ) {
    this.producerGroup = header.producerGroup
    this.topic = header.topic
    this.messages = messages
    this.caller = caller
    this.startedAtMs = clock.nowMs()
    this.#events = events
    this.#responder = responder
  }

  reply(sent: Sent): void {
    this.#events.emit('sendAccepted', this)
    this.#responder.reply(sent)
  }

  fail(error: unknown): void {
    this.#events.emit('sendRefused', this, error)
    this.#responder.fail(error)
  }
}

/** Checks and stores what producers send, whichever protocol brought it. */
export class Sender {
  readonly #parts: Parts
  readonly #nextId: () => string
  /** These encoded properties are added to every message. */
  #stamps = ''
  #nextQueue = 0

  constructor(parts: Parts) {
    this.#parts = parts
    this.#nextId = uniqueIds(() => parts.clock.wallMs())
    this.encodeStamps()
  }

  /** Call this again when the rules change. */
  encodeStamps(): void {
    this.#stamps = encodeProperties(this.#stamp(new Map()))
  }

  /** `isRetried` says that the sender is known to try again by itself after a busy answer. */
  send(
    header: SendHeader,
    messages: readonly MessageContent[],
    caller: Caller,
    responder: Responder<Sent>,
    isRetried = false,
  ): void {
    const { faults, syncWaits } = this.#parts
    const send = new ReportedSend(this.#parts, header, messages, caller, responder)
    // Java's consumer sends a retry itself after a failed send-back, and takes any status for a success. Only its first
    // attempt has `reconsumeTimes`.
    const needsSlave = syncWaits.refusesUncopied && header.topic.startsWith(RETRY_PREFIX)
    if (!faults.isEmpty || needsSlave) {
      const storeNow = (): Promise<Sent> => promised((stored) => this.#store(header, messages, caller, stored))
      const store = needsSlave ? (): Promise<Sent> => syncWaits.confirmRetry(storeNow) : storeNow
      return void faults.apply(header.topic, messages, store, isRetried).then(
        (sent) => send.reply(sent),
        (error: unknown) => send.fail(error),
      )
    }
    try {
      this.#store(header, messages, caller, send)
    } catch (error) {
      send.fail(error)
    }
  }

  /** It throws if a check fails. Nothing is awaited, so messages are stored in the order in which they came. */
  #store(header: SendHeader, sent: readonly MessageContent[], caller: Caller, responder: Responder<Sent>): void {
    const { identity, rules, topics, writer, syncWaits, registrar, events, clock } = this.#parts
    const topicsBefore = topics.version
    const queue = this.#chooseQueue(header)
    const registered = registrar.waitIfChanged(topicsBefore, REGISTRATION_WAIT_MS)

    const storeTimestamp = clock.wallMs()
    let messageId = ''
    let waitFor: WaitFor | undefined
    let recallHandle: string | undefined
    const records = sent.map(({ flag, body, properties }): NewRecord => {
      const prepared =
        this.#preparePlain(properties, header) ?? this.#prepare(properties, header, queue, storeTimestamp)
      messageId = messageId ? `${messageId},${prepared.id}` : prepared.id
      waitFor = prepared.waitFor
      recallHandle = prepared.recallHandle
      return {
        topic: queue.topic,
        queueId: queue.queueId,
        flag,
        body,
        properties: prepared.properties,
        sysFlag: header.sysFlag,
        bornTimestamp: header.bornTimestamp,
        bornHost: caller.host,
        storeTimestamp,
        storeHost: identity.storeHost,
        reconsumeTimes: header.reconsumeTimes,
        preparedTransactionOffset: 0,
      }
    })
    // A retry is a copy of a stored message, which may be from before the limit was lowered.
    const isRetry = header.topic.startsWith(RETRY_PREFIX)
    const maxMessageSize = isRetry ? Infinity : rules.maxMessageSize
    for (const record of records) {
      checkSize('body', record.body.length, maxMessageSize)
      if (record.body.length === 0 && !header.batch && !rules.takesEmptyBodies)
        throw new Refusal(
          ResponseCode.SYSTEM_ERROR,
          'RocketMQ 5 takes no message without a body. Give it at least a byte.',
        )
      checkProperties(record)
      checkRoomForRetry(queue.topic, record)
    }
    if (header.batch) checkBatch(rules, header.topic, sent)
    reportReliance(this.#parts, header, sent, waitFor)

    function reply({ queueOffset, commitLogOffsets, inTime }: Appended): void {
      // A redrive counts no retry, and a consumer does.
      if (isRetry && header.reconsumeTimes > 0)
        for (const record of records) events.emit('resent', header.topic.slice(RETRY_PREFIX.length), record)
      const status = inTime ? 'SEND_OK' : 'FLUSH_DISK_TIMEOUT'
      const offsetMessageId = offsetMessageIds(identity.storeHost, commitLogOffsets)
      const result: Sent = { status, queue, queueOffset, messageId, offsetMessageId, recallHandle }
      if (!syncWaits.isOn || !waitsForSlaves(header, sent)) return answer(result, registered, responder)
      if (rules.inSyncReplicas && !isRetry) events.emit('reliedOn', 'inSyncReplicas', header.topic)
      syncWaits.wait(commitLogOffsets.at(-1) ?? 0, (copied) => {
        // As in RocketMQ, what went wrong with the slaves hides a late flush.
        if (copied !== 'SEND_OK') result.status = copied
        answer(result, registered, responder)
      })
    }
    writer.put(records, waitFor, { reply, fail: (error) => responder.fail(error) })
  }

  #chooseQueue(header: SendHeader): Queue {
    const { identity, msgCheck, topics } = this.#parts
    const { topic, queueId } = header
    const brokerName = identity.name
    // A consumer sends a message to its retry topic itself if it is ordered, or if its send-back has failed.
    const group = header.batch ? undefined : retryGroupOf(topic)
    const writeQueueNums = msgCheck(header)
    if (group !== undefined && isDeadLetterSend(this.#parts, group, header))
      return { topic: provideDeadLetterTopic(topics, group).topicName, brokerName, queueId: 0 }
    return { topic, brokerName, queueId: queueId < 0 ? this.#nextQueue++ % writeQueueNums : queueId }
  }

  /** Gives what `#prepare` would, without decoding, if the properties ask nothing of the broker. Most do not. */
  #preparePlain(sent: string, { topic }: SendHeader): Prepared | undefined {
    const plain = topic.startsWith(RETRY_PREFIX) ? undefined : plainProperties(sent)
    const id = plain && propertyIn(sent, Property.UNIQUE_ID)
    return id ? { properties: plain + this.#stamps, id, waitFor: undefined } : undefined
  }

  /** `wallMs` is the store time. By a later reading, a timer could be over although it ends after the store time. */
  #prepare(sent: string, header: SendHeader, queue: Queue, wallMs: number): Prepared {
    const properties = decodeProperties(sent)
    const id = properties.get(Property.UNIQUE_ID) ?? this.#nextId()
    this.#stamp(properties.set(Property.UNIQUE_ID, id)).delete(Property.WAIT)
    this.#parts.recalls.checkNotRecalled(header.topic, properties)
    if (!header.batch) this.#applyPriority(queue, properties)
    const waitFor = header.batch ? undefined : this.#chooseWait(header, queue, properties, wallMs)
    if (waitFor) setDestination(properties, queue)
    if (waitFor?.kind === 'transaction' && this.#parts.rules.repliesWithTransactionId)
      properties.set(Property.TRANSACTION_ID, id)
    if (!header.topic.startsWith(RETRY_PREFIX)) {
      const isTimer = waitFor?.kind === 'delay' && levelOf(properties) <= 0
      const dueAtMs = wallMs + (waitFor?.ms ?? 0)
      const recallHandle = isTimer ? writeRecallHandle({ ...queue, dueAtMs, messageId: id }) : undefined
      return { properties: encodeProperties(properties), id, waitFor, recallHandle }
    }
    // A retry must fit whatever its consumer has added.
    return { properties: encodeToFit(properties), id, waitFor }
  }

  /** Changes `queue` to the one that the priority picks. A message of any other type loses its priority. */
  #applyPriority(queue: { topic: string; queueId: number }, properties: Properties): void {
    const { rules, topics, events } = this.#parts
    const priority = rules.hasPriorities ? priorityOf(properties) : undefined
    if (priority === undefined) return
    if (isTransactionPrepared(properties) || isDelayed(properties) || properties.has(Property.ORDERING_KEY))
      return void properties.delete(Property.PRIORITY)
    queue.queueId = Math.max(0, Math.min(priority, (topics.find(queue.topic)?.writeQueueNums ?? 1) - 1))
    events.emit('reliedOn', 'hasPriorities', queue.topic)
  }

  #stamp(properties: Properties): Properties {
    const { identity, rules } = this.#parts
    // This tells consumers what the reply tells the producer.
    if (!rules.traceOn) properties.set(Property.TRACE_ON, 'false')
    return properties.set(Property.CLUSTER, identity.cluster).set(Property.REGION, DEFAULT_REGION)
  }

  #chooseWait(
    { topic, reconsumeTimes }: SendHeader,
    queue: Queue,
    properties: Properties,
    wallMs: number,
  ): WaitFor | undefined {
    const { rules, retries } = this.#parts
    const isDeadLetter = queue.topic !== topic
    if (isDeadLetter) return void properties.delete(Property.DELAY_LEVEL)
    const asked = waitOf(rules, properties, reconsumeTimes, wallMs)
    const isRetry = asked?.kind === 'delay' && topic.startsWith(RETRY_PREFIX)
    const customDelayMs = isRetry ? retries.customDelayMs(reconsumeTimes) : undefined
    if (customDelayMs === undefined) return asked
    removeDelayAndTransaction(properties)
    return delay(customDelayMs)
  }
}

function answer(sent: Sent, registered: Promise<unknown> | undefined, responder: Responder<Sent>): void {
  if (registered) void registered.then(() => responder.reply(sent))
  else responder.reply(sent)
}

/** As in Java, any value of `WAIT` but "true" turns the wait off. */
function waitsForSlaves({ batch, properties }: SendHeader, sent: readonly MessageContent[]): boolean {
  const encoded = batch ? properties : sent[0]?.properties
  const wait = typeof encoded === 'string' ? propertyIn(encoded, Property.WAIT) : undefined
  return wait === undefined || wait.toLowerCase() === 'true'
}

function offsetMessageIds(host: Host, commitLogOffsets: number[]): string {
  let ids = ''
  for (const offset of commitLogOffsets) ids += (ids && ',') + offsetMessageId(host, offset)
  return ids
}

function retryGroupOf(topic: string): string | undefined {
  if (!topic.startsWith(RETRY_PREFIX)) return undefined
  if (topic !== RETRY_PREFIX) return topic.slice(RETRY_PREFIX.length)
  throw new Refusal(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST, `The topic names no group. Use ${RETRY_PREFIX}<group>.`)
}
