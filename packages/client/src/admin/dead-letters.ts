// A message cannot be removed from a log. So the tools' offset in a dead-letter queue marks how far it was redriven, and
// a skiffmq broker also keeps the offsets of the later dead letters that were redriven by id.
import {
  consumerGroupProblem,
  DEAD_LETTER_PREFIX,
  integerFrom,
  Property,
  ResponseCode,
  storedMessage,
  TOOLS_GROUP,
  unlessRefused,
  type MessageRecord,
  type Queue,
  type StoredMessage,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { checked } from '../errors.ts'
import type { BrokerAddress, ClusterCalls } from '../routes/cluster-calls.ts'
import { fewAtATime, partialEntry, type PartialOption } from './every-broker.ts'
import { requireGroup } from './group-admin.ts'
import { earliest, QueueCursor } from './queue-cursor.ts'
import { findTopicConfig } from './topic-admin.ts'

const LISTED_BY_DEFAULT = 1000

export interface DeadLetterOptions extends PartialOption {
  /** Only this many of the oldest are taken. By default 1000 are listed, and all are redriven. */
  limit?: number | undefined
}

export const deadLetterOptionsSchema = v.strictObject(
  { limit: v.optional(integerFrom(1, 2 ** 31 - 1)), ...partialEntry },
  'an object',
)

export interface DeadLetterQueue {
  broker: BrokerAddress
  queue: Queue
  minOffset: number
  maxOffset: number
  /** Everything before this offset has been redriven, or removed by retention. */
  offset: number
  /** The later offsets that have been redriven. Apache's brokers cannot keep these. */
  redriven: Set<number> | undefined
}

export interface DeadLetter {
  record: MessageRecord
  source: DeadLetterQueue
  fingerprint: string
}

export async function deadLetters(
  calls: ClusterCalls,
  group: string,
  options: DeadLetterOptions,
): Promise<StoredMessage[]> {
  const { limit = LISTED_BY_DEFAULT, partial } = checked(deadLetterOptionsSchema, options, 'INVALID_OPTION')
  const queues = await deadLetterQueues(calls, group, { partial })
  const messages: StoredMessage[] = []
  for await (const message of eachDeadLetter(calls, queues)) if (messages.push(message) >= limit) break
  return messages
}

export async function deadLetterQueues(
  calls: ClusterCalls,
  group: string,
  options: PartialOption,
  outcomeIfAbsent?: string,
): Promise<DeadLetterQueue[]> {
  const { brokers } = await requireGroup(calls, group, options, outcomeIfAbsent)
  if (consumerGroupProblem(group)) return [] // A group with such a name cannot have a dead-letter topic.
  const topic = DEAD_LETTER_PREFIX + group
  const reading = brokers.map(async (broker) => {
    const queueCount = (await findTopicConfig(calls, broker, topic))?.readQueueNums ?? 0
    return fewAtATime([...Array(queueCount).keys()], (queueId) =>
      readQueue(calls, broker, { topic, brokerName: broker.brokerName, queueId }),
    )
  })
  return (await Promise.all(reading)).flat()
}

async function readQueue(calls: ClusterCalls, broker: BrokerAddress, queue: Queue): Promise<DeadLetterQueue> {
  const asking = calls.askBroker(broker, 'getGroupOffset', { ...queue, consumerGroup: TOOLS_GROUP })
  const [{ offset: minOffset }, { offset: maxOffset }, committed, marks] = await Promise.all([
    calls.askBroker(broker, 'getMinOffset', queue),
    calls.askBroker(broker, 'getMaxOffset', queue),
    unlessRefused(ResponseCode.QUERY_NOT_FOUND, asking),
    calls.askIfSupported(broker, 'getRedriven', queue),
  ])
  // Apache keeps the offset when the topic is deleted, so one past the end is from an earlier topic of that name.
  const isValid = committed !== undefined && committed.offset <= maxOffset
  const offset = Math.max(minOffset, isValid ? committed.offset : 0)
  return { broker, queue, minOffset, maxOffset, offset, redriven: marks && new Set(marks.body) }
}

/** Counts the dead letters that have not been redriven. */
export function countDeadLetters(queues: DeadLetterQueue[]): number {
  return queues.reduce((sum, { offset, maxOffset, redriven = [] }) => {
    const skipped = [...redriven].filter((each) => each >= offset).length
    return sum + Math.max(0, maxOffset - offset - skipped)
  }, 0)
}

/** Yields the dead letters that have not been redriven. Each has the topic that it was first sent to. */
export async function* eachDeadLetter(calls: ClusterCalls, queues: DeadLetterQueue[]): AsyncGenerator<StoredMessage> {
  for await (const { record, source } of readDeadLetters(calls, queues)) {
    const message = storedMessage(record, source.queue.brokerName)
    yield { ...message, topic: message.properties[Property.RETRY_TOPIC] ?? message.topic }
  }
}

/**
 * Reads from each queue's `offset`, oldest first, and fetches a record only when it is needed. It stops at `maxOffset`,
 * so a message that fails again at once is not redriven twice.
 */
export async function* readDeadLetters(calls: ClusterCalls, queues: DeadLetterQueue[]): AsyncGenerator<DeadLetter> {
  const unread = queues.filter(({ offset, maxOffset }) => offset < maxOffset)
  const cursors = await fewAtATime(unread, async (source) => {
    const cursor = new QueueCursor(calls, source.broker, source.queue, source.offset, unread.length)
    await cursor.beginPass(source.maxOffset)
    return Object.assign(cursor, { source })
  })
  for (let cursor = earliest(cursors); cursor; cursor = earliest(cursors)) {
    const { source } = cursor
    const record = await cursor.take()
    if (record && !source.redriven?.has(record.queueOffset)) yield { record, source, fingerprint: cursor.fingerprint }
    await cursor.fill()
  }
}
