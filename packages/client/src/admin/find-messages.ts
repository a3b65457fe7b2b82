import {
  decodeRecords,
  Property,
  readOffsetMessageId,
  ResponseCode,
  storedMessage,
  type RequestOf,
  type StoredMessage,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { checked } from '../errors.ts'
import { mastersOf, unlessRefused, type BrokerAddress, type ClusterCalls } from './cluster-calls.ts'
import { dateSchema } from './group-admin.ts'
import { checkTopicName } from './topic-admin.ts'

/** The most that a broker gives. */
const FOUND_MAX = 64
const ALWAYS = { beginTimestamp: 0, endTimestamp: Number.MAX_SAFE_INTEGER }

/** By when they were stored. Both ends count. */
export interface KeySearchOptions {
  from?: Date | undefined
  to?: Date | undefined
}

const word = v.pipe(v.string('a string'), v.regex(/^[^ ]+$/, 'one word'))
const optionsSchema = v.strictObject({ from: v.optional(dateSchema), to: v.optional(dateSchema) }, 'an object')

export async function findByKey(
  calls: ClusterCalls,
  topic: string,
  key: string,
  options: KeySearchOptions,
): Promise<StoredMessage[]> {
  checkTopicName(topic)
  checked(v.object({ key: word }), { key }, 'INVALID_OPTION')
  const { from, to } = checked(optionsSchema, options, 'INVALID_OPTION')
  const times = {
    beginTimestamp: from?.getTime() ?? ALWAYS.beginTimestamp,
    endTimestamp: to?.getTime() ?? ALWAYS.endTimestamp,
  }
  const brokers = mastersOf(await calls.route(topic))
  const found = await Promise.all(
    brokers.map((broker) => search(calls, broker, { topic, key, ...times, byUniqueId: false })),
  )
  // Apache's index goes by hashes and whole seconds.
  const isWanted = ({ keys, storedAt }: StoredMessage): boolean =>
    keys.includes(key) && storedAt >= (from ?? storedAt) && storedAt <= (to ?? storedAt)
  return found.flat().filter(isWanted).sort(oldestFirst)
}

/** The two kinds of id look alike, so both are tried. The address inside an id is never dialled: it may be nonsense. */
export async function findById(calls: ClusterCalls, topic: string, given: string): Promise<StoredMessage | undefined> {
  checkTopicName(topic)
  const { id } = checked(v.object({ id: word }), { id: given }, 'INVALID_OPTION')
  const hex = readOffsetMessageId(id) ? id.toUpperCase() : id
  const brokers = mastersOf(await calls.route(topic))
  const searches = brokers.flatMap((broker) => [
    search(calls, broker, { topic, key: id, ...ALWAYS, byUniqueId: true }),
    atOffset(calls, broker, topic, hex),
  ])
  const [first] = (await Promise.allSettled(searches))
    .flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
    .filter(({ messageId, offsetMessageId }) => messageId === id || offsetMessageId === hex)
    .sort(oldestFirst)
  // "Not found" is true only if every broker has answered.
  if (!first) await Promise.all(searches)
  return first
}

async function search(
  calls: ClusterCalls,
  broker: BrokerAddress,
  request: Omit<RequestOf<'findByKey'>, 'maxNum'>,
): Promise<StoredMessage[]> {
  const reply = await unlessRefused(
    ResponseCode.QUERY_NOT_FOUND,
    calls.askBroker(broker, 'findByKey', { ...request, maxNum: FOUND_MAX }),
  )
  return messagesIn(reply?.records, broker).filter(({ topic }) => topic === request.topic)
}

async function atOffset(
  calls: ClusterCalls,
  broker: BrokerAddress,
  topic: string,
  id: string,
): Promise<StoredMessage[]> {
  const offset = readOffsetMessageId(id)?.commitLogOffset
  if (offset === undefined || !Number.isSafeInteger(offset) || offset < 0) return []
  const reply = await unlessRefused(
    ResponseCode.SYSTEM_ERROR,
    calls.askBroker(broker, 'findByOffset', { offset, topic }),
  )
  return messagesIn(reply?.record, broker).filter((message) =>
    [message.topic, message.properties[Property.REAL_TOPIC]].includes(topic),
  )
}

function messagesIn(records: Buffer | undefined, { brokerName }: BrokerAddress): StoredMessage[] {
  return records ? decodeRecords(records).map((record) => storedMessage(record, brokerName)) : []
}

function oldestFirst(a: StoredMessage, b: StoredMessage): number {
  return a.storedAt.getTime() - b.storedAt.getTime() || a.queueOffset - b.queueOffset
}
