import {
  decodeRecords,
  decompressBody,
  integer,
  Malformed,
  messageFromJson,
  messageOf,
  messageToJson,
  MiB,
  parseJsonAs,
  refusalCode,
  ResponseCode,
  storedMessage,
  SysFlag,
  table,
  writeJson,
  type BodyEncoding,
  type DecompressedBody,
  type MessagePage,
  type MessageRecord,
  type Schema,
  type StoredMessage,
} from '@skiffmq/protocol'
import type { BrokerAddress, ClusterCalls } from '../routes/cluster-calls.ts'
import { earliest, openQueueCursors, QueueCursor } from './queue-cursor.ts'

/** A page ends with the message that passes this size, so that it still fits in a frame as base64. */
const PAGE_BYTES = 4 * MiB
const MESSAGE_OVERHEAD_BYTES = 1024
const CODECS = { zlib: 0, lz4: SysFlag.CODEC_LZ4, zstd: SysFlag.CODEC_ZSTD }

export interface PageRequest {
  topic: string
  /** It comes from an earlier page. Without it, reading starts at the oldest messages. */
  cursor?: string | undefined
  limit: number
  encoding: BodyEncoding
  /** The page must fit a frame, so a body that would inflate past its size stays compressed. See `messageOfPage`. */
  inOneFrame?: boolean
}

/** Reads a topic's next messages from the given brokers, routed or not, merged by store time. It affects no group. */
export async function readPage(
  calls: ClusterCalls,
  brokers: BrokerAddress[],
  request: PageRequest,
): Promise<MessagePage> {
  const { topic } = request
  const positions = decodeCursor(request.cursor)
  const problems = new Map<string, string>()

  function failed({ brokerName }: BrokerAddress): (error: unknown) => undefined {
    return (error) => {
      if (refusalCode(error) !== ResponseCode.TOPIC_NOT_EXIST) problems.set(brokerName, messageOf(error))
      return undefined
    }
  }
  async function open(broker: BrokerAddress): Promise<(LogCursor | QueueCursor)[]> {
    const inLog = new LogCursor(calls, broker, request, positions)
    if (await inLog.fill()) return [inLog]
    // Apache's broker is read queue by queue.
    return openQueueCursors(calls, broker, topic, (queue) => positions.get(keyOf(queue)) ?? 0)
  }
  const opened = await Promise.all(brokers.map((broker) => open(broker).catch(failed(broker))))
  const cursors = opened.flatMap((each) => each ?? [])

  const messages: MessagePage['messages'] = []
  const page = new PageBuilder(request)
  for (let next = earliest(cursors); next; next = earliest(cursors)) {
    if (!page.hasRoomFor(next instanceof LogCursor ? next.head : undefined)) break
    const record = await next.take().catch(failed(next.broker))
    if (record) {
      const message = page.add(record, next.broker.brokerName)
      messages.push(message)
      if (next instanceof QueueCursor) positions.set(keyOf(message.queue), message.queueOffset + 1)
    }
    await next.fill().catch(failed(next.broker))
  }
  return {
    messages,
    cursor: encodeCursor(positions),
    more: earliest(cursors) !== undefined,
    unreadable: [...problems].map(([brokerName, problem]) => ({ brokerName, problem })),
  }
}

/** Turns records into a page's JSON, and says when the page has as many messages or bytes as it may. */
export class PageBuilder {
  readonly #request: PageRequest
  #count = 0
  #bytes = 0

  constructor(request: PageRequest) {
    this.#request = request
  }

  /** A very large message fits in a frame only by itself. */
  hasRoomFor(next: MessageRecord | undefined): boolean {
    const isTooLarge = this.#request.inOneFrame && this.#count > 0 && (next?.body.length ?? 0) > PAGE_BYTES
    return this.#count < this.#request.limit && this.#bytes < PAGE_BYTES && !isTooLarge
  }

  add(record: MessageRecord, brokerName: string): MessagePage['messages'][number] {
    const message = storedMessage(record, brokerName)
    if (this.#request.inOneFrame && message.body.length > PAGE_BYTES) Object.assign(message, asStored(record))
    this.#count++
    // As JSON, a character of a property may take six.
    this.#bytes += MESSAGE_OVERHEAD_BYTES + Buffer.byteLength(JSON.stringify(record.properties)) + message.body.length
    return messageToJson(message, this.#request.encoding)
  }
}

/** Decodes a page's message, and decompresses a body that was left compressed to fit in the frame. */
export function messageOfPage(json: MessagePage['messages'][number]): StoredMessage {
  const { compression, ...message } = messageFromJson(json)
  return compression
    ? { ...message, ...decompressBody(message.body, SysFlag.COMPRESSED | CODECS[compression]) }
    : message
}

function asStored({ body, sysFlag }: MessageRecord): DecompressedBody {
  const codec = sysFlag & SysFlag.CODEC_MASK
  return { body, compression: codec === CODECS.lz4 ? 'lz4' : codec === CODECS.zstd ? 'zstd' : 'zlib' }
}

/** A position in a skiffmq broker's commit log. It takes two numbers, however many queues the topic has. */
class LogCursor {
  readonly broker: BrokerAddress
  readonly #calls: ClusterCalls
  readonly #request: PageRequest
  readonly #positions: Map<string, number>
  #page: MessageRecord[] = []
  #hasMore = true

  /** The cursor reads and updates its position in `positions`. */
  constructor(calls: ClusterCalls, broker: BrokerAddress, request: PageRequest, positions: Map<string, number>) {
    this.#calls = calls
    this.broker = broker
    this.#request = request
    this.#positions = positions
  }

  get head(): MessageRecord | undefined {
    return this.#page[0]
  }

  /** Resolves with false if the broker is not skiffmq's. */
  async fill(): Promise<boolean> {
    if (this.head || !this.#hasMore) return true
    const { brokerName } = this.broker
    const reply = await this.#calls.askIfSupported(this.broker, 'readTopic', {
      topic: this.#request.topic,
      count: this.#request.limit + 1,
      afterOffset: this.#positions.get(`log@${brokerName}`) ?? -1,
      afterMs: this.#positions.get(`time@${brokerName}`) ?? 0,
    })
    this.#page = reply ? decodeRecords(reply.records) : []
    this.#hasMore = reply?.more ?? false
    return reply !== undefined
  }

  take(): Promise<MessageRecord | undefined> {
    const { brokerName } = this.broker
    const record = this.#page.shift()
    if (record)
      this.#positions.set(`log@${brokerName}`, record.commitLogOffset).set(`time@${brokerName}`, record.storeTimestamp)
    return Promise.resolve(record)
  }
}

/** A cursor is a table of positions, as text that fits in a URL. */
export function encodeCursor(positions: Map<string, unknown>): string {
  return Buffer.from(writeJson(positions)).toString('base64url')
}

export function decodeCursor(cursor: string | undefined): Map<string, number>
export function decodeCursor<Position>(cursor: string | undefined, position: Schema<Position>): Map<string, Position>
export function decodeCursor(cursor = '', position: Schema<unknown> = integer): Map<string, unknown> {
  try {
    return parseJsonAs(table(position), Buffer.from(cursor, 'base64url').toString() || '{}')
  } catch (cause) {
    throw new Malformed('The cursor is not one that an earlier read gave. Leave it out to start over.', { cause })
  }
}

function keyOf({ queueId, brokerName }: { queueId: number; brokerName: string }): string {
  return `${queueId}@${brokerName}`
}
