// Chooses the requests that make up for the retries and dead letters among what a slave has set aside.
import {
  DEAD_LETTER_PREFIX,
  decodeProperties,
  encodeProperties,
  isRetryOrDeadLetterTopic,
  Property,
  propertyIn,
  readOffsetMessageId,
  ResponseCode,
  RETRY_PREFIX,
  retryLevel,
  TEMPLATE_TOPIC,
  unlessRefused,
  type MessageRecord,
  type RequestOf,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import {
  groupQueueKey,
  readPoppedQueues,
  readSetAside,
  type Disk,
  type SetAsideMessage,
  type SetAsideRecord,
  type Store,
} from '@skiffmq/store'
import { SILENCE_MS_MAX } from './link.ts'

export interface Sources {
  disk: Disk
  store: Pick<Store, 'lookup'>
  groups: { find(group: string): object | undefined }
}

type Call = (master: Connection) => Promise<unknown>

/** It reads the messages twice, so that it holds only one body at a time. */
export function* requestsFor(
  { disk, store, groups }: Sources,
  setAside: SetAsideRecord,
): Generator<[commitLogOffset: number, Call]> {
  // A message that only this replica had in its queue is either lost or delivered again.
  const unsharedIds = new Set<string | undefined>()
  // Only a message's last retry counts.
  const lastRetries = new Map<string, number>()
  for (const message of readSetAside(disk, setAside)) {
    if (!isRetryOrDeadLetterTopic(message.topic)) unsharedIds.add(message.id)
    else if (isRetry(message)) lastRetries.set(keyOf(message), message.commitLogOffset)
  }
  if (lastRetries.size === 0) return
  const poppedQueues = readPoppedQueues(disk, setAside)

  for (const message of readSetAside(disk, setAside)) {
    const { topic, id: originMsgId, record, commitLogOffset } = message
    const group = groupOf(topic)
    if (lastRetries.get(keyOf(message)) !== commitLogOffset || !groups.find(group)) continue
    const offset = readOffsetMessageId(originIdOf(record) ?? '')?.commitLogOffset
    const origin = offset === undefined ? undefined : store.lookup.at(offset)
    const isHere =
      origin?.state === 'queued' && propertyIn(origin.record.properties, Property.UNIQUE_ID) === originMsgId
    if (offset !== undefined && isHere) {
      const isDead = topic.startsWith(DEAD_LETTER_PREFIX)
      // A lease ends only after its dead letter, so the master delivers a popped message again.
      if (isDead && poppedQueues.has(groupQueueKey({ ...origin.record, group }))) continue
      const request = { group, offset, delayLevel: isDead ? -1 : 0, originMsgId }
      // The master refuses a message that it does not have.
      const call: Call = (master) =>
        unlessRefused(ResponseCode.SYSTEM_ERROR, master.call('sendBack', request, SILENCE_MS_MAX))
      yield [commitLogOffset, call]
    } else if (isFromConsumer(record) && !unsharedIds.has(originMsgId))
      yield [commitLogOffset, (master) => master.call('send', sendOf(message), SILENCE_MS_MAX)]
  }
}

/** A redrive neither counts a retry nor waits. Java leaves the count out when it repeats a send. */
function isRetry({ isCopy, record, wait }: SetAsideMessage): boolean {
  return !isCopy && (record.reconsumeTimes > 0 || wait?.kind === 'delay')
}

/** A broker's copy always names its origin, and only a consumer adds `MAX_OFFSET`. The origin is often on another broker. */
function isFromConsumer(record: MessageRecord): boolean {
  const has = (name: string): boolean => propertyIn(record.properties, name) !== undefined
  return has(Property.RETRY_TOPIC) && (!has(Property.ORIGIN_MESSAGE_ID) || has('MAX_OFFSET'))
}

function sendOf({ topic, record, wait }: SetAsideMessage): RequestOf<'send'> {
  const { sysFlag, bornTimestamp, flag, reconsumeTimes, body } = record
  const properties = decodeProperties(record.properties)
  // A custom retry delay has taken the level's place.
  if (wait && !properties.has(Property.DELAY_LEVEL))
    properties.set(Property.DELAY_LEVEL, String(retryLevel(reconsumeTimes, 0)))
  const group = groupOf(topic)
  return {
    ...{ sysFlag, bornTimestamp, flag, reconsumeTimes, body },
    properties: encodeProperties(properties),
    producerGroup: group,
    topic: RETRY_PREFIX + group,
    defaultTopic: TEMPLATE_TOPIC,
    defaultTopicQueueNums: 1,
    queueId: -1,
    unitMode: false,
    batch: false,
    // The consumer's limit has already decided whether this is a dead letter.
    maxReconsumeTimes: topic.startsWith(DEAD_LETTER_PREFIX) ? 0 : 2 ** 31 - 1,
  }
}

/** Two messages may share an id, as after a repeated send, so the origin counts too. */
function keyOf({ topic, id = '', record }: SetAsideMessage): string {
  return `${groupOf(topic)} ${id} ${originIdOf(record) ?? ''}`
}

function groupOf(topic: string): string {
  return topic.slice(topic.indexOf('%', 1) + 1)
}

function originIdOf({ properties }: MessageRecord): string | undefined {
  return propertyIn(properties, Property.ORIGIN_MESSAGE_ID)
}
