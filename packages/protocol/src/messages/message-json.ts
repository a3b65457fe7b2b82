import * as v from 'valibot'
import { stringRecord } from '../wire/schema.ts'
import { bodyToText, type BodyEncoding } from './body-text.ts'
import type { StoredMessage } from './stored-message.ts'

export const bodyEncodingSchema = v.picklist(['utf8', 'base64'], '"utf8" or "base64"')
export const queueSchema = v.object({ topic: v.string(), brokerName: v.string(), queueId: v.number() })

/** The members of a message that is sent as JSON. */
export const sentJsonEntries = {
  body: v.string('a string'),
  encoding: v.pipe(v.optional(bodyEncodingSchema, 'utf8'), v.description('How body is written')),
  tag: v.optional(v.string('a string')),
  keys: v.optional(v.array(v.string('a string'), 'a list of strings')),
  properties: v.optional(stringRecord),
}

export const messageJsonSchema = v.object({
  topic: v.string(),
  body: v.string(),
  encoding: bodyEncodingSchema,
  compression: v.pipe(
    v.optional(v.picklist(['zlib', 'lz4', 'zstd'])),
    v.description('Present if the body is still compressed'),
  ),
  tag: v.optional(v.string()),
  keys: v.array(v.string()),
  properties: stringRecord,
  messageId: v.string(),
  offsetMessageId: v.string(),
  queue: queueSchema,
  queueOffset: v.number(),
  // A sender can give any number as the time.
  bornAt: v.nullable(v.string()),
  bornHost: v.string(),
  storedAt: v.string(),
  redeliveries: v.number(),
})

export type MessageJson = v.InferOutput<typeof messageJsonSchema>

export function messageToJson(message: StoredMessage, encoding?: BodyEncoding): MessageJson {
  const { body, bornAt, storedAt } = message
  return { ...message, ...bodyToText(body, encoding), bornAt: bornAt.toJSON(), storedAt: storedAt.toJSON() }
}

export function messageFromJson({ body, encoding, tag, bornAt, storedAt, ...rest }: MessageJson): StoredMessage {
  return {
    ...rest,
    body: Buffer.from(body, encoding),
    tag,
    bornAt: new Date(bornAt ?? NaN),
    storedAt: new Date(storedAt),
  }
}
