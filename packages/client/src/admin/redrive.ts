import {
  decodeProperties,
  DEFAULT_MAX_RECONSUME_TIMES,
  encodeProperties,
  offsetMessageId,
  Property,
  propertyIn,
  REDRIVE_PRODUCER_GROUP,
  REDRIVEN_AHEAD_MAX,
  Refusal,
  removeDelayAndTransaction,
  ResponseCode,
  RETRY_PREFIX,
  SysFlag,
  TEMPLATE_TOPIC,
  TOOLS_GROUP,
  type MessageRecord,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { checked, SkiffError } from '../errors.ts'
import type { BrokerAddress, ClusterCalls } from '../routes/cluster-calls.ts'
import {
  deadLetterOptionsSchema,
  deadLetterQueues,
  readDeadLetters,
  type DeadLetter,
  type DeadLetterOptions,
  type DeadLetterQueue,
} from './dead-letters.ts'
import { partialSchema, withProgress, type PartialOption } from './every-broker.ts'

/** Each id that was asked for is in one of these lists. */
export interface RedriveResult {
  redriven: string[]
  /** An earlier call has redriven these, so this one has left them alone. */
  alreadyRedriven: string[]
  /** No broker that was read has a dead letter of the group with such an id. */
  notFound: string[]
}

const IDS = 'a list of 1 to 1000 message ids'
export const idsSchema = v.pipe(
  v.array(v.pipe(v.string(IDS), v.regex(/^\S+$/, IDS)), IDS),
  v.minLength(1, IDS),
  v.maxLength(1000, IDS),
)

/** Redrives the oldest dead letters, and resolves with their count. */
export async function redrive(calls: ClusterCalls, group: string, options: DeadLetterOptions): Promise<number> {
  const { limit = Infinity, partial } = checked(deadLetterOptionsSchema, options, 'INVALID_OPTION')
  const queues = await deadLetterQueues(calls, group, { partial }, 'nothing was redriven')
  let count = 0
  try {
    for await (const letter of readDeadLetters(calls, queues)) {
      await resend(calls, letter.source.broker, group, letter.record)
      count++
      await moveOffsetPast(calls, letter)
      if (count >= limit) break
    }
  } catch (error) {
    throw stoppedAfter(count, error)
  }
  return count
}

export async function redriveById(
  calls: ClusterCalls,
  group: string,
  given: readonly string[],
  options: PartialOption,
): Promise<RedriveResult> {
  const { ids } = checked(v.object({ ids: idsSchema }), { ids: given }, 'INVALID_OPTION')
  const { partial } = checked(partialSchema, options, 'INVALID_OPTION')
  const queues = await deadLetterQueues(calls, group, { partial }, 'nothing was redriven')
  const wanted = new Set(ids.map((id) => id.toUpperCase()))
  const redriven = await redriveWanted(calls, group, queues, wanted)

  // An id that is left may be among the dead letters that were redriven before.
  const unknown = new Set([...wanted].filter((id) => !redriven.has(id)))
  const whole = queues.map((queue) => ({ ...queue, offset: queue.minOffset, redriven: undefined }))
  for await (const letter of readDeadLetters(calls, unknown.size > 0 ? whole : [])) {
    for (const id of idsOf(letter)) unknown.delete(id)
    if (unknown.size === 0) break
  }

  const result: RedriveResult = { redriven: [], alreadyRedriven: [], notFound: [] }
  for (const [upper, id] of new Map(ids.map((each) => [each.toUpperCase(), each])))
    result[redriven.has(upper) ? 'redriven' : unknown.has(upper) ? 'notFound' : 'alreadyRedriven'].push(id)
  return result
}

/** Resolves with the ids that it has found. */
async function redriveWanted(
  calls: ClusterCalls,
  group: string,
  queues: DeadLetterQueue[],
  wanted: Set<string>,
): Promise<Set<string>> {
  const found = new Set<string>()
  /** Several dead letters may share a message id, so such an id is looked for to the end. */
  const open = new Set(wanted)
  /** In these queues an older dead letter is left, so their offsets cannot move. */
  const held = new Set<DeadLetterQueue>()
  let count = 0
  try {
    for await (const letter of readDeadLetters(calls, queues)) {
      const { record, source } = letter
      const matches = idsOf(letter).filter((id) => wanted.has(id))
      if (matches.length === 0) {
        held.add(source)
        continue
      }
      if (held.has(source)) checkMaySkip(source)
      await resend(calls, source.broker, group, record)
      count++
      await (held.has(source) ? markRedriven(calls, letter) : moveOffsetPast(calls, letter))
      for (const id of matches) found.add(id)
      for (const id of offsetIdsOf(letter)) open.delete(id)
      if (open.size === 0) break
    }
  } catch (error) {
    throw stoppedAfter(count, error)
  }
  return found
}

function idsOf(letter: DeadLetter): string[] {
  const messageId = propertyIn(letter.record.properties, Property.UNIQUE_ID)
  return [...offsetIdsOf(letter), ...(messageId === undefined ? [] : [messageId.toUpperCase()])]
}

/** Two brokers may have one address, and then only the broker's name tells their offset ids apart. */
function offsetIdsOf({ record, source }: DeadLetter): string[] {
  const id = offsetMessageId(record.storeHost, record.commitLogOffset)
  return [id, `${source.broker.brokerName.toUpperCase()}/${id}`]
}

function checkMaySkip({ broker: { brokerName }, redriven }: DeadLetterQueue): void {
  if (redriven && redriven.size < REDRIVEN_AHEAD_MAX) return
  const why = redriven
    ? `has ${REDRIVEN_AHEAD_MAX} dead letters that were redriven ahead of older ones, which is its limit`
    : 'can redrive only in order, since passing over a dead letter needs a skiffmq broker and name server'
  const remark = `${brokerName} ${why}. Redrive its older dead letters first.`
  throw new SkiffError('REFUSED', remark, { cause: new Refusal(ResponseCode.ILLEGAL_OPERATION, remark) })
}

async function moveOffsetPast(calls: ClusterCalls, { record, source, fingerprint }: DeadLetter): Promise<void> {
  const commit = { ...source.queue, consumerGroup: TOOLS_GROUP, commitOffset: record.queueOffset + 1, fingerprint }
  await calls.askBroker(source.broker, 'commitOffset', commit)
  for (const offset of source.redriven ?? []) if (offset < record.queueOffset) source.redriven?.delete(offset)
}

async function markRedriven(calls: ClusterCalls, { record: { queueOffset }, source }: DeadLetter): Promise<void> {
  await calls.askBroker(source.broker, 'markRedriven', { ...source.queue, queueOffset })
  source.redriven?.add(queueOffset)
}

function stoppedAfter(count: number, error: unknown): unknown {
  return withProgress(`The redrive stopped after ${count}, and the other dead letters are left.`, error)
}

/** Sends a copy to the group's retry topic, which no other group reads. A compressed body stays compressed. */
function resend(calls: ClusterCalls, broker: BrokerAddress, group: string, record: MessageRecord): Promise<unknown> {
  const properties = decodeProperties(record.properties)
  removeDelayAndTransaction(properties)
  for (const name of [Property.RECONSUME_TIMES, Property.MAX_RECONSUME_TIMES]) properties.delete(name)
  return calls.askBroker(broker, 'sendV2', {
    producerGroup: REDRIVE_PRODUCER_GROUP,
    topic: RETRY_PREFIX + group,
    queueId: 0,
    defaultTopic: TEMPLATE_TOPIC,
    defaultTopicQueueNums: 1,
    sysFlag: record.sysFlag & ~SysFlag.TRANSACTION_MASK,
    bornTimestamp: record.bornTimestamp,
    flag: record.flag,
    properties: encodeProperties(properties),
    reconsumeTimes: 0,
    maxReconsumeTimes: DEFAULT_MAX_RECONSUME_TIMES,
    unitMode: false,
    batch: false,
    body: record.body,
  })
}
