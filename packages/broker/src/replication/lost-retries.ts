import {
  DEAD_LETTER_PREFIX,
  integer,
  isRetryOrDeadLetterTopic,
  messageOf,
  Property,
  propertyIn,
  readOffsetMessageId,
  ResponseCode,
  RETRY_PREFIX,
  TEMPLATE_TOPIC,
  unlessRefused,
  type MessageRecord,
  type RequestOf,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import { oneAtATime, type Logger } from '@skiffmq/runtime'
import {
  groupQueueKey,
  listSetAside,
  readPoppedQueues,
  readSetAside,
  StateFile,
  type Disk,
  type SetAsideMessage,
  type SetAsideRecord,
  type Store,
} from '@skiffmq/store'
import * as v from 'valibot'
import { SILENCE_MS_MAX } from './link.ts'

interface Parts {
  disk: Disk
  store: Pick<Store, 'lookup'>
  groups: { find(group: string): object | undefined }
  logger: Logger
}

type Remedy = (master: Connection) => Promise<unknown>

/**
 * Makes up for the retries and dead letters that this slave has set aside. Their consumers may since have committed past
 * the messages, so the slave sends those back once more, or repeats the send that a consumer made itself.
 */
export class LostRetries {
  readonly #parts: Parts
  readonly #file: StateFile<{ sentBackTo: number }>
  readonly #inTurn = oneAtATime()
  #isPending: boolean

  constructor(parts: Parts) {
    this.#parts = parts
    this.#file = new StateFile(parts.disk, 'config/lost-retries.json', v.object({ sentBackTo: integer }))
    this.#isPending = listSetAside(parts.disk).length > 0
  }

  /** This holds until the first call of `sendBack` has ended. A reset waits for that, or a retry could outlive it. */
  get isPending(): boolean {
    return this.#isPending
  }

  /** Call this when the slave has caught up. It never rejects, and what fails is tried again at the next call. */
  sendBack(master: Connection): Promise<void> {
    const { disk, logger } = this.#parts
    return this.#inTurn(async () => {
      const sentBackTo = this.#file.load(logger)?.sentBackTo ?? 0
      for (const setAside of listSetAside(disk).filter(({ number }) => number > sentBackTo)) {
        let count = 0
        for (const remedy of this.#remediesFor(setAside)) {
          await remedy(master)
          count++
        }
        this.#file.saveNow({ sentBackTo: setAside.number })
        if (count > 0) logger.info({}, `Sent back ${count} messages whose retries were set aside`)
      }
    })
      .catch((error: unknown) =>
        logger.warn({}, `Cannot make up for the retries that were set aside: ${messageOf(error)}`),
      )
      .finally(() => (this.#isPending = false))
  }

  /** It reads the messages twice, so that it holds only one body at a time. */
  *#remediesFor(setAside: SetAsideRecord): Generator<Remedy> {
    const { disk, store, groups } = this.#parts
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
      const { topic, id: originMsgId, record } = message
      const group = groupOf(topic)
      if (lastRetries.get(keyOf(message)) !== message.commitLogOffset || !groups.find(group)) continue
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
        yield (master) => unlessRefused(ResponseCode.SYSTEM_ERROR, master.call('sendBack', request, SILENCE_MS_MAX))
      } else if (isFromConsumer(record) && !unsharedIds.has(originMsgId))
        yield (master) => master.call('send', sendOf(record), SILENCE_MS_MAX)
    }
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

function sendOf({ topic, ...record }: MessageRecord): RequestOf<'send'> {
  const { sysFlag, bornTimestamp, flag, properties, reconsumeTimes, body } = record
  const group = groupOf(topic)
  return {
    ...{ sysFlag, bornTimestamp, flag, properties, reconsumeTimes, body },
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
