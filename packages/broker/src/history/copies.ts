// Finds in the log every copy of the messages that a history is about.
import {
  isRetryOrDeadLetterTopic,
  encodeRecord,
  MiB,
  NO_BYTES,
  Property,
  propertyIn,
  spellingsOfId,
  sentKeysIn,
  UNDECIDED_TOPIC,
  type MessageRecord,
  type MessageSelector,
} from '@skiffmq/protocol'
import { decodeRecord, nextTurn, type Marks, type Store } from '@skiffmq/store'
import type { Topics } from '../topics/topics.ts'

export const COPIES_MAX = 500
/** Waiting messages are indexed by id but not by key, so a search by key reads them all, unless there are more than this. */
export const WAITING_SEARCHED_MAX = 20_000
/** A search lets other work run after it has read this much. */
const STEP_BYTES = MiB
const READ_OVERHEAD_BYTES = 4096

/** One entry of the log. Its body is left out, so that a few hundred large messages do not fill the memory. */
export interface Copy {
  record: MessageRecord
  /** This is the same as a wire record, which is what a filter takes. */
  bytes: Buffer
  messageId: string | undefined
  marks: Marks
}

interface Parts {
  store: Pick<Store, 'lookup' | 'waiting'>
  topics: Pick<Topics, 'table'>
}

export class CopySearch {
  /** These are by commit-log offset. */
  readonly copies = new Map<number, Copy>()
  readonly gaps = new Set<'too-many' | 'too-many-waiting' | 'removed'>()
  readonly #parts: Parts
  readonly #topic: string
  readonly #selector: MessageSelector
  #bytesRead = 0

  constructor(parts: Parts, topic: string, selector: MessageSelector) {
    this.#parts = parts
    this.#topic = topic
    this.#selector = selector
  }

  /** `known` has the commit-log offsets of copies that no index leads to any more, such as one that was rolled back. */
  async run(known: readonly number[]): Promise<void> {
    const { key, messageId } = this.#selector
    const names = key === undefined ? spellingsOfId(messageId) : [key]
    const others = [...this.#parts.topics.table.configs.keys()].filter(isRetryOrDeadLetterTopic)
    const topics = new Set([this.#topic, ...others, UNDECIDED_TOPIC])

    for (const offset of known) await this.#add(offset)
    // The waiting ones come first, so that one that enters its queue meanwhile is not missed.
    for (const topic of topics) for (const offset of this.#waitingIn(topic, names)) await this.#add(offset)
    for (const topic of topics) for (const name of names) await this.#addQueued(topic, name)
  }

  #waitingIn(topic: string, names: readonly string[]): number[] {
    const { waiting } = this.#parts.store
    if (this.#selector.key === undefined)
      return names.flatMap((id) => waiting.findByIdHash(topic, id)).map(({ commitLogOffset }) => commitLogOffset)
    if (waiting.countIn(topic, 'delay') + waiting.countIn(topic, 'transaction') <= WAITING_SEARCHED_MAX)
      return waiting.offsetsOf(topic)
    this.gaps.add('too-many-waiting')
    return []
  }

  async #addQueued(topic: string, key: string): Promise<void> {
    const search = { topic, key, fromMs: -Infinity, toMs: Infinity, count: COPIES_MAX, bytes: STEP_BYTES }
    for (let before = Infinity; !this.gaps.has('too-many');) {
      const found = await this.#parts.store.lookup.byKey({ ...search, before })
      if (found.length === 0) return
      for (const bytes of found.reverse()) await this.#add((before = decodeRecord(bytes).commitLogOffset))
    }
  }

  /** Adds the copy at this offset if it is wanted, and the waiting copies that it has replaced. */
  async #add(commitLogOffset: number): Promise<void> {
    for (let offset: number | undefined = commitLogOffset; offset !== undefined && !this.copies.has(offset);) {
      const found = this.#parts.store.lookup.at(offset)
      if (!found || found.state === 'dropped') return void this.gaps.add('removed')
      const { record, marks = {} } = found
      this.#bytesRead += found.bytes.length + READ_OVERHEAD_BYTES
      if (!this.#isWanted(record)) break
      if (this.copies.size >= COPIES_MAX) return void this.gaps.add('too-many')
      const messageId = propertyIn(record.properties, Property.UNIQUE_ID)
      const bytes = withoutBody(record)
      this.copies.set(offset, { record: decodeRecord(bytes), bytes, messageId, marks })
      offset = marks.replaces
    }
    if (this.#bytesRead < STEP_BYTES) return
    this.#bytesRead = 0
    await nextTurn()
  }

  #isWanted({ topic, properties }: MessageRecord): boolean {
    const { key, messageId } = this.#selector
    if (topic !== this.#topic && originOf(topic, properties) !== this.#topic) return false
    if (key !== undefined) return sentKeysIn(properties).includes(key)
    return propertyIn(properties, Property.UNIQUE_ID)?.toUpperCase() === messageId.toUpperCase()
  }
}

/** Returns the topic that a message in this topic was first sent to. */
export function originOf(topic: string, properties: string): string {
  if (topic === UNDECIDED_TOPIC) return propertyIn(properties, Property.REAL_TOPIC) ?? topic
  return (isRetryOrDeadLetterTopic(topic) ? propertyIn(properties, Property.RETRY_TOPIC) : undefined) ?? topic
}

function withoutBody(whole: MessageRecord): Buffer {
  return encodeRecord({ ...whole, body: NO_BYTES })
}
