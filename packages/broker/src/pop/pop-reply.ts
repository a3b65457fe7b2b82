import {
  decodeProperties,
  encodeProperties,
  encodeRecord,
  RETRY_PREFIX,
  type ReplyOf,
  type RequestOf,
} from '@skiffmq/protocol'
import { decodeRecord, joinRecords, type GroupQueue } from '@skiffmq/store'
import { retriesDone } from './drops.ts'
import type { Leased } from './pop-queue.ts'

/** RocketMQ marks an ordered pop with this number. */
const ORDERED_REVIVE_QUEUE = 999
const RECEIPT_PROPERTY = 'POP_CK'

type Request = RequestOf<'pop'>

/** What one pop has taken from one queue. */
export interface Batch {
  queue: GroupQueue
  leased: Leased[]
}

/** A gateway reads the offsets from the records, and takes the counts apart so that no record has to be copied. */
export function gatewayReply(request: Request, popTime: number, batches: Batch[]): ReplyOf<'pop'> {
  const leased = batches.flatMap((batch) => batch.leased)
  const records = leased.map(({ record }) => record)
  const reply = plainReply(request, popTime, records)
  reply.deliveries = leased.map(({ lease }) => lease.deliveries).join()
  return reply
}

export function remotingReply(request: Request, popTime: number, batches: Batch[], restNum: number): ReplyOf<'pop'> {
  const reply = plainReply(request, popTime, batches.flatMap((batch) => batch.leased).map(asRedelivered))
  const perQueue = (count: number | undefined): string => batches.map((batch) => offsetInfo(batch, count)).join(';')
  return { ...reply, restNum, startOffsetInfo: perQueue(1), msgOffsetInfo: perQueue(undefined) }
}

function plainReply({ invisibleTime, order }: Request, popTime: number, records: Buffer[]): ReplyOf<'pop'> {
  const status = records.length > 0 ? 'FOUND' : 'NO_NEW_MSG'
  return { status, popTime, invisibleTime, reviveQid: order ? ORDERED_REVIVE_QUEUE : 0, records: joinRecords(records) }
}

function offsetInfo({ queue: { topic, queueId }, leased }: Batch, count: number | undefined): string {
  const offsets = leased.slice(0, count).map(({ lease }) => lease.offset)
  return `${Number(topic.startsWith(RETRY_PREFIX))} ${queueId} ${offsets.join()}`
}

/**
 * Adds the earlier deliveries to a message's reconsume times. It also drops the receipt handle that a message keeps if
 * an application sends it on, because Java's client would acknowledge with that one.
 */
function asRedelivered({ record, lease }: Leased): Buffer {
  if (lease.deliveries === 1 && !record.includes(RECEIPT_PROPERTY)) return record
  const stored = decodeRecord(record)
  const properties = decodeProperties(stored.properties)
  return encodeRecord({
    ...stored,
    reconsumeTimes: Math.min(retriesDone(stored, lease), 2 ** 31 - 1),
    properties: properties.delete(RECEIPT_PROPERTY) ? encodeProperties(properties) : stored.properties,
  })
}
