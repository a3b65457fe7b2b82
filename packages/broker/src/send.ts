import {
  decodeProperties,
  encodeProperties,
  errnoOf,
  messageOf,
  offsetMessageId,
  Property,
  Refusal,
  ResponseCode,
  topicConfig,
  uniqueIds,
  type MessageContent,
  type NewRecord,
  type Queue,
  type ReplyOf,
} from '@skiffmq/protocol'
import type { Caller } from '@skiffmq/remoting/server'
import type { Store } from '@skiffmq/store'
import { deadLetterTopic, type RetryCount } from './dead-letter.ts'
import type { Identity } from './identity.ts'
import { checkBatch, checkMessage } from './message-limits.ts'
import { msgCheck, type CheckingBroker, type SendTarget } from './msg-check.ts'
import type { Topics } from './topics.ts'

/** How long the reply to a send that created its topic waits for the name servers. Under any latency penalty. */
const REGISTRATION_WAIT_MS = 250

export interface SendHeader extends SendTarget, RetryCount {
  sysFlag: number
  bornTimestamp: number
  batch: boolean
}

export interface Sent {
  status: ReplyOf<'send'>['status']
  /** Where the messages went, which for a dead letter is not where they were sent. */
  queue: Queue
  queueOffset: number
  /** Both kinds of id are joined by commas for a batch. */
  messageId: string
  offsetMessageId: string
}

export type Send = (header: SendHeader, messages: readonly MessageContent[], caller: Caller) => Promise<Sent>

interface Parts extends CheckingBroker {
  identity: Identity
  topics: Pick<Topics, 'find' | 'put' | 'version'>
  store: Pick<Store, 'append'>
  registrar: { caughtUp(limitMs: number): Promise<unknown> }
  clock: { wallMs(): number }
}

/** The one way in for messages, whichever protocol brought them. */
export function sender(broker: Parts): Send {
  const { name: brokerName, identity, topics, store, registrar, clock } = broker
  const nextId = uniqueIds(() => clock.wallMs())
  let turn = 0

  function chooseQueue(header: SendHeader, deadLetters: string | undefined): Queue {
    const { topic, queueId } = header
    const { writeQueueNums } = msgCheck(header, broker)
    if (deadLetters === undefined)
      return { topic, brokerName, queueId: queueId < 0 ? turn++ % writeQueueNums : queueId }
    if (!topics.find(deadLetters)) topics.put(topicConfig(deadLetters, 1), 'created')
    return { topic: deadLetters, brokerName, queueId: 0 }
  }

  function stamp({ flag, body, properties: sent }: MessageContent, isDead: boolean): MessageContent & { id: string } {
    const properties = decodeProperties(sent)
    const id = properties.get(Property.UNIQUE_ID) ?? nextId()
    properties.set(Property.UNIQUE_ID, id).set(Property.CLUSTER, identity.cluster).delete(Property.WAIT)
    if (isDead) properties.delete(Property.DELAY_LEVEL)
    return { flag, body, properties: encodeProperties(properties), id }
  }

  function putMessage(
    header: SendHeader,
    queue: Queue,
    messages: MessageContent[],
    caller: Caller,
  ): ReturnType<Store['append']> {
    const storeTimestamp = clock.wallMs()
    const records = messages.map(({ flag, body, properties }): NewRecord => ({
      topic: queue.topic,
      queueId: queue.queueId,
      flag,
      body,
      properties,
      sysFlag: header.sysFlag,
      bornTimestamp: header.bornTimestamp,
      bornHost: caller.host,
      storeTimestamp,
      storeHost: identity.storeHost,
      reconsumeTimes: header.reconsumeTimes,
      preparedTransactionOffset: 0,
    }))
    return store.append(records)
  }

  // Nothing is awaited before the append, so messages are stored in the order in which they came.
  return async (header, sentMessages, caller) => {
    const topicsBefore = topics.version
    const deadLetters = header.batch ? undefined : deadLetterTopic(header.topic, header)
    const queue = chooseQueue(header, deadLetters)
    const createdTopic = topics.version !== topicsBefore

    const messages = sentMessages.map((message) => stamp(message, deadLetters !== undefined))
    messages.forEach(checkMessage)
    if (header.batch) checkBatch(header.topic, sentMessages)

    const { queueOffset, commitLogOffsets, inTime } = await putMessage(header, queue, messages, caller).catch(notStored)
    // So that whoever sent it can look the topic up straight away.
    if (createdTopic) await registrar.caughtUp(REGISTRATION_WAIT_MS)
    return {
      status: inTime ? 'SEND_OK' : 'FLUSH_DISK_TIMEOUT',
      queue,
      queueOffset,
      messageId: messages.map(({ id }) => id).join(','),
      offsetMessageId: commitLogOffsets.map((offset) => offsetMessageId(identity.storeHost, offset)).join(','),
    }
  }

  function notStored(error: unknown): never {
    if (errnoOf(error) === 'ENOSPC' || errnoOf(error) === 'EDQUOT') throw diskFull(brokerName)
    throw cannotStore(brokerName, messageOf(error))
  }
}

export function diskFull(brokerName: string): Refusal {
  return cannotStore(brokerName, 'its disk is full. Free some space; writes resume by themselves.')
}

function cannotStore(brokerName: string, why: string): Refusal {
  return new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${brokerName} cannot store the message: ${why}`)
}
