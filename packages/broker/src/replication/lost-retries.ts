import {
  DEAD_LETTER_PREFIX,
  integer,
  isRetryOrDeadLetterTopic,
  messageOf,
  Property,
  propertyIn,
  readOffsetMessageId,
  ResponseCode,
  unlessRefused,
  type RequestOf,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import { oneAtATime, type Logger } from '@skiffmq/runtime'
import { listSetAside, readSetAside, StateFile, type Disk, type SetAsideRecord, type Store } from '@skiffmq/store'
import * as v from 'valibot'
import { SILENCE_MS_MAX } from './link.ts'

interface Parts {
  disk: Disk
  store: Pick<Store, 'lookup'>
  groups: { find(group: string): object | undefined }
  logger: Logger
}

/**
 * Makes up for the retries and dead letters that this slave has set aside. Their consumers may since have committed past
 * the messages, which the master has, so the slave sends those back once more.
 */
export class LostRetries {
  readonly #parts: Parts
  readonly #inTurn = oneAtATime()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Call this when the slave has caught up. It never rejects, and what fails is tried again at the next call. */
  sendBack(master: Connection): Promise<void> {
    const { disk, logger } = this.#parts
    return this.#inTurn(async () => {
      const file = new StateFile(disk, 'config/lost-retries.json', v.object({ sentBackTo: integer }))
      const sentBackTo = file.load(logger)?.sentBackTo ?? 0
      for (const setAside of listSetAside(disk).filter(({ number }) => number > sentBackTo)) {
        const requests = this.#requestsFor(setAside)
        // The master refuses a message that it does not have.
        for (const request of requests)
          await unlessRefused(ResponseCode.SYSTEM_ERROR, master.call('sendBack', request, SILENCE_MS_MAX))
        file.saveNow({ sentBackTo: setAside.number })
        if (requests.length > 0) logger.info({}, `Sent back ${requests.length} messages whose retries were set aside`)
      }
    }).catch((error: unknown) =>
      logger.warn({}, `Cannot make up for the retries that were set aside: ${messageOf(error)}`),
    )
  }

  #requestsFor(setAside: SetAsideRecord): RequestOf<'sendBack'>[] {
    const { disk, store, groups } = this.#parts
    const requests = new Map<string, RequestOf<'sendBack'>>()
    for (const { topic, id: originMsgId, record, isCopy } of readSetAside(disk, setAside)) {
      if (isCopy || !isRetryOrDeadLetterTopic(topic) || record.reconsumeTimes === 0) continue
      const group = topic.slice(topic.indexOf('%', 1) + 1)
      const offset = readOffsetMessageId(
        propertyIn(record.properties, Property.ORIGIN_MESSAGE_ID) ?? '',
      )?.commitLogOffset
      if (offset === undefined || !groups.find(group) || store.lookup.at(offset)?.state !== 'queued') continue
      const delayLevel = topic.startsWith(DEAD_LETTER_PREFIX) ? -1 : 0
      // Only a message's last send-back counts.
      requests.set(`${group} ${offset}`, { group, offset, delayLevel, originMsgId })
    }
    return [...requests.values()]
  }
}
