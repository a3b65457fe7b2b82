import {
  integer,
  KiB,
  type BrokerHistory,
  type LostMessage,
  type MessageSelector,
  type OwnSetAside,
} from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import {
  listSetAside,
  nextTurn,
  readSetAside,
  readUndoneRecalls,
  readUndoneResets,
  StateFile,
  type Disk,
  type SetAsideMessage,
  type SetAsideRecord,
} from '@skiffmq/store'
import * as v from 'valibot'
import { COPIES_MAX, originOf } from './copies.ts'

/** Every report of a replica's condition has its lists, so together they stay about this small. */
const LISTED_BYTES_MAX = 512 * KiB
/** A search lets other work run after this many messages. */
const STEP_MESSAGES = 1000

interface Parts {
  name: string
  disk: Disk
  logger: Logger
}

/** Tells of the messages that this replica has set aside since the last reset, because its master does not have them. */
export class Losses {
  readonly #parts: Parts
  readonly #file: StateFile<{ forgottenTo: number }>
  /** Only a start sets anything aside. */
  #records: SetAsideRecord[]
  #report: OwnSetAside[] | undefined

  constructor(parts: Parts) {
    this.#parts = parts
    this.#file = new StateFile(parts.disk, 'config/losses.json', v.object({ forgottenTo: integer }))
    const forgottenTo = this.#file.load(parts.logger)?.forgottenTo ?? 0
    this.#records = listSetAside(parts.disk).filter(({ number }) => number > forgottenTo)
  }

  /** The oldest is first. The newest has the first claim on the room for messages. */
  report(): OwnSetAside[] {
    let bytesLeft = LISTED_BYTES_MAX
    const fits = (item: object): boolean => (bytesLeft -= Buffer.byteLength(JSON.stringify(item))) >= 0
    function list(all: Iterable<SetAsideMessage>): LostMessage[] {
      const messages: LostMessage[] = []
      for (const { topic, id = '', keys, queueId, queueOffset, isCopy } of all) {
        if (isCopy) continue
        const message = { topic, id, keys, queueId, queueOffset }
        if (!fits(message)) break
        messages.push(message)
      }
      return messages
    }
    const describe = (record: SetAsideRecord): OwnSetAside => {
      const { number, term, atMs: at, bytes, messages: count, recalls, resets } = record
      const undoneResets = resets > 0 ? readUndoneResets(this.#parts.disk, record).filter(fits) : undefined
      const undoneRecalls = recalls > 0 ? list(readUndoneRecalls(this.#parts.disk, record)) : undefined
      const messages = list(readSetAside(this.#parts.disk, record))
      return { term, at, path: `set-aside/${number}.json`, bytes, count, messages, undoneRecalls, undoneResets }
    }
    return (this.#report ??= this.#records.toReversed().map(describe).reverse())
  }

  /** Gives two events for each of the messages that are asked for: that it was stored, and that it was lost. An undone recall has one. */
  async find(topic: string, { key, messageId: asked }: MessageSelector): Promise<BrokerHistory> {
    const { name: brokerName, disk } = this.#parts
    const events: BrokerHistory['events'] = []
    const missing = new Set<string>()
    const isAsked = (id: string | undefined, keys: string[]): boolean =>
      key === undefined ? id?.toUpperCase() === asked.toUpperCase() : keys.includes(key)
    let read = 0
    for (const setAside of this.#records) {
      for (const { id: messageId, keys, record } of readUndoneRecalls(disk, setAside)) {
        if (++read % STEP_MESSAGES === 0) await nextTurn()
        if (record.topic !== topic || !isAsked(messageId, keys) || events.length >= 2 * COPIES_MAX) continue
        const detail = `Its producer recalled it, but the master of ${brokerName} does not have that recall, and so delivers it when it is due.`
        const atMs = Math.max(setAside.atMs, record.storeTimestamp)
        events.push({ atMs, event: 'recall-undone', messageId, brokerName, detail })
      }
      for (const { id: messageId, keys, record, wait, isCopy } of readSetAside(disk, setAside)) {
        if (++read % STEP_MESSAGES === 0) await nextTurn()
        if (
          isCopy ||
          !isAsked(messageId, keys) ||
          ![record.topic, originOf(record.topic, record.properties)].includes(topic)
        )
          continue
        if (events.length >= 2 * COPIES_MAX) {
          missing.add(`${brokerName} has lost more than ${COPIES_MAX} messages with this key. Ask for one message id.`)
          break
        }
        const place = wait
          ? `waited for ${record.topic}`
          : `was in queue ${record.queueId} of ${record.topic}, at offset ${record.queueOffset}`
        const lost = `The master of ${brokerName} does not have this copy, so it is set aside in ${disk.locate('set-aside')}, and is never delivered from now on.`
        events.push(
          {
            atMs: record.storeTimestamp,
            event: wait ? 'waiting' : 'stored',
            messageId,
            brokerName,
            detail: `It ${place}.`,
          },
          { atMs: Math.max(setAside.atMs, record.storeTimestamp), event: 'lost', messageId, brokerName, detail: lost },
        )
        missing.add(`${brokerName} does not know whether a consumer had the message before it was lost.`)
      }
    }
    return { events: events.sort((a, b) => a.atMs - b.atMs), resends: [], missing: [...missing] }
  }

  /** The files stay. */
  forget(): void {
    const forgottenTo = this.#records.at(-1)?.number
    if (forgottenTo !== undefined) this.#file.saveNow({ forgottenTo })
    this.#records = []
    this.#report = undefined
  }
}
