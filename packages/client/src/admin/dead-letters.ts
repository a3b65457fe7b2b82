import {
  consumerGroupProblem,
  DEAD_LETTER_PREFIX,
  decodeProperties,
  encodeProperties,
  integerFrom,
  Property,
  removeWaits,
  ResponseCode,
  RETRIES_BY_DEFAULT,
  RETRY_PREFIX,
  storedMessage,
  SysFlag,
  TEMPLATE_TOPIC,
  type MessageRecord,
  type StoredMessage,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { checked } from '../errors.ts'
import { unlessRefused, type BrokerAddress, type ClusterCalls } from './cluster-calls.ts'
import { brokersIfKnown } from './group-admin.ts'
import { earliest, QueueCursor, TOOLS_GROUP } from './queue-cursor.ts'

const LISTED_BY_DEFAULT = 1000

export interface DeadLetterOptions {
  /** At most this many, the oldest. By default 1000 are listed, and all are redriven. */
  limit?: number | undefined
}

const optionsSchema = v.strictObject({ limit: v.optional(integerFrom(1, 2 ** 31 - 1)) }, 'an object')

export async function deadLetters(
  calls: ClusterCalls,
  group: string,
  options: DeadLetterOptions,
): Promise<StoredMessage[]> {
  const { limit = LISTED_BY_DEFAULT } = checked(optionsSchema, options, 'INVALID_OPTION')
  const messages: StoredMessage[] = []
  for await (const { record, cursor } of waiting(calls, group)) {
    const message = storedMessage(record, cursor.queue.brokerName)
    if (messages.push({ ...message, topic: message.properties[Property.RETRY_TOPIC] ?? message.topic }) >= limit) break
  }
  return messages
}

/** A log cannot forget a message, so an offset on the dead-letter topic marks how far the redriving has got. */
export async function redrive(calls: ClusterCalls, group: string, options: DeadLetterOptions): Promise<number> {
  const { limit = Infinity } = checked(optionsSchema, options, 'INVALID_OPTION')
  let count = 0
  for await (const { record, cursor } of waiting(calls, group)) {
    await resend(calls, cursor.broker, group, record)
    await calls.askBroker(cursor.broker, 'commitOffset', {
      ...cursor.queue,
      consumerGroup: TOOLS_GROUP,
      commitOffset: record.queueOffset + 1,
    })
    if (++count >= limit) break
  }
  return count
}

/** It ends with those that are there at the start, so a message that dies again at once is not met twice. */
async function* waiting(
  calls: ClusterCalls,
  group: string,
): AsyncGenerator<{ record: MessageRecord; cursor: QueueCursor }> {
  const brokers = await brokersIfKnown(calls, group)
  if (consumerGroupProblem(group)) return // Too long to have topics.
  const cursors = (
    await Promise.all(brokers.map((broker) => cursorsOn(calls, broker, DEAD_LETTER_PREFIX + group)))
  ).flat()
  for (let cursor = earliest(cursors); cursor; cursor = earliest(cursors)) {
    const record = cursor.takeRecord()
    if (record) yield { record, cursor }
    await cursor.fill()
  }
}

async function cursorsOn(calls: ClusterCalls, broker: BrokerAddress, topic: string): Promise<QueueCursor[]> {
  const config = await unlessRefused(ResponseCode.TOPIC_NOT_EXIST, calls.askBroker(broker, 'getTopic', { topic }))
  const opening = Array.from({ length: config?.body.readQueueNums ?? 0 }, async (_, queueId) => {
    const queue = { topic, brokerName: broker.brokerName, queueId }
    const mark = await unlessRefused(
      ResponseCode.QUERY_NOT_FOUND,
      calls.askBroker(broker, 'getGroupOffset', { ...queue, consumerGroup: TOOLS_GROUP }),
    )
    const cursor = new QueueCursor(calls, broker, queue, mark?.offset ?? 0)
    await cursor.beginPass()
    return cursor
  })
  return Promise.all(opening)
}

/** To the group's retry topic, which no other group reads. The body goes as it is stored, compressed or not. */
function resend(calls: ClusterCalls, broker: BrokerAddress, group: string, record: MessageRecord): Promise<unknown> {
  const properties = decodeProperties(record.properties)
  removeWaits(properties)
  for (const name of [Property.RECONSUME_TIMES, Property.MAX_RECONSUME_TIMES]) properties.delete(name)
  return calls.askBroker(broker, 'sendV2', {
    producerGroup: 'skiffmq-admin',
    topic: RETRY_PREFIX + group,
    queueId: 0,
    defaultTopic: TEMPLATE_TOPIC,
    defaultTopicQueueNums: 1,
    sysFlag: record.sysFlag & ~SysFlag.TRANSACTION_MASK,
    bornTimestamp: record.bornTimestamp,
    flag: record.flag,
    properties: encodeProperties(properties),
    reconsumeTimes: 0,
    maxReconsumeTimes: RETRIES_BY_DEFAULT,
    unitMode: false,
    batch: false,
    body: record.body,
  })
}
