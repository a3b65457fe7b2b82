import { inflateSync } from 'node:zlib'
import * as v from 'valibot'
import { Malformed, messageOf, quote } from '../errors.ts'
import { FRAME_BYTES_MAX } from '../limits.ts'
import { maskedCrc32 } from '../wire/checksum.ts'
import { ReadCursor } from '../wire/cursor.ts'
import { writeFastjson } from '../wire/fastjson.ts'
import { integer, parseJsonAs, table, type Schema } from '../wire/schema.ts'
import {
  dataVersionSchema,
  topicConfig,
  topicConfigSchema,
  topicEventsSchema,
  topicTableSchema,
  type TopicConfig,
  type TopicEvent,
  type TopicTable,
} from './topic.ts'

/** What a broker tells a name server about its topics. */
export interface Registration {
  topics: TopicTable
  /** From skiffmq's brokers, which always list every topic. Apache's name server ignores it. */
  topicEvents?: Map<string, TopicEvent> | undefined
}

/** What a broker has missed. Only skiffmq's name server sends it, and only to skiffmq's brokers. */
export interface TopicNews {
  autoCreated: { config: TopicConfig; at: number }[]
  deleted: { topic: string; at: number }[]
}

interface RegistrationBody {
  body: Buffer
  bodyCrc32: number
}

const ZLIB_FIRST_BYTE = 0x78

const registrationSchema = v.object({
  topicConfigSerializeWrapper: topicTableSchema,
  topicEvents: v.optional(topicEventsSchema),
})

export const registrationReplySchema: Schema<{ table: Map<string, string>; topicNews?: TopicNews | undefined }> =
  v.object({
    table: v.optional(table(v.string()), {}),
    topicNews: v.optional(
      v.object({
        autoCreated: v.array(v.object({ config: topicConfigSchema, at: integer })),
        deleted: v.array(v.object({ topic: v.string(), at: integer })),
      }),
    ),
  })

export function encodeRegistration({ topics, topicEvents }: Registration): RegistrationBody {
  const body = Buffer.from(writeFastjson({ topicConfigSerializeWrapper: topics, filterServerList: [], topicEvents }))
  return { body, bodyCrc32: maskedCrc32(body) }
}

export function decodeRegistration({ body, bodyCrc32 }: RegistrationBody): Registration {
  if (bodyCrc32 !== 0 && bodyCrc32 !== maskedCrc32(body)) throw new Malformed('the body does not match its bodyCrc32')
  // Told by the body, because Apache's 5.5 broker compresses it and still says `compressed: false`.
  if (body[0] === ZLIB_FIRST_BYTE) return { topics: decodeCompressedTopics(body) }
  const { topicConfigSerializeWrapper: topics, topicEvents } = parseJsonAs(registrationSchema, body.toString())
  return { topics, topicEvents }
}

/** Inside zlib: the data version, a count, and a line for each topic, each text behind an i32 length. */
function decodeCompressedTopics(body: Buffer): TopicTable {
  const input = new ReadCursor(inflate(body), 'the compressed registration')
  const dataVersion = parseJsonAs(dataVersionSchema, input.text(input.i32()))
  const topicConfigTable = new Map<string, TopicConfig>()
  for (let count = input.i32(); count > 0; count--) {
    const line = input.text(input.i32())
    const [, name, read, write, perm] = /^(\S+) (\d{1,9}) (\d{1,9}) (\d{1,9}) /.exec(line) ?? []
    if (!name) throw new Malformed(`${quote(line)} does not describe a topic`)
    topicConfigTable.set(name, { ...topicConfig(name, Number(read), Number(perm)), writeQueueNums: Number(write) })
  }
  return { dataVersion, topicConfigTable }
}

function inflate(body: Buffer): Buffer {
  try {
    return inflateSync(body, { maxOutputLength: FRAME_BYTES_MAX })
  } catch (cause) {
    throw new Malformed(`the compressed registration cannot be inflated: ${messageOf(cause)}`, { cause })
  }
}
