import {
  decodeRecords,
  integerFrom,
  Malformed,
  Property,
  propertyIn,
  quote,
  readOffsetMessageId,
  ResponseCode,
  spellingsOfId,
  storedMessage,
  unlessRefused,
  type MessageRecord,
  type RequestOf,
  type StoredMessage,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { checked, SkiffError } from '../errors.ts'
import type { BrokerAddress, ClusterCalls } from '../routes/cluster-calls.ts'
import { everyBroker, partialEntry, routeToRead, type PartialOption } from './every-broker.ts'
import { dateSchema } from './group-admin.ts'
import { brokersWithTopic, checkTopicName } from './topic-admin.ts'

/** RocketMQ's QUERY_MESSAGE returns at most this many. */
const FOUND_MAX = 64
/** Apache's index rounds a message's time down by up to this much. */
const INDEX_STEP_MS = 1000
export const ANY_TIME = { fromMs: 0, toMs: Number.MAX_SAFE_INTEGER - 1 }

export interface KeySearchOptions extends PartialOption {
  /** These limit the store time. Both ends are inclusive. */
  from?: Date | undefined
  to?: Date | undefined
  /** Only this many of the newest are returned. By default, all are. */
  limit?: number | undefined
}

/** `count` is how many to fetch at a time. */
type Query = RequestOf<'findNewest'>

const word = v.pipe(v.string('a string'), v.regex(/^[^ ]+$/, 'one word'))
const optionsSchema = v.strictObject(
  {
    from: v.optional(dateSchema),
    to: v.optional(dateSchema),
    limit: v.optional(integerFrom(1, 2 ** 31 - 1), 2 ** 31 - 1),
    ...partialEntry,
  },
  'an object',
)

export async function findByKey(
  calls: ClusterCalls,
  topic: string,
  key: string,
  options: KeySearchOptions,
): Promise<StoredMessage[]> {
  checkTopicName(topic)
  checked(v.object({ key: word }), { key }, 'INVALID_OPTION')
  const { from, to, limit, partial } = checked(optionsSchema, options, 'INVALID_OPTION')
  const [fromMs, toMs] = [from?.getTime() ?? ANY_TIME.fromMs, to?.getTime() ?? ANY_TIME.toMs]

  async function findOn(broker: BrokerAddress): Promise<StoredMessage[]> {
    const found: StoredMessage[] = []
    for await (const message of newestOn(calls, broker, { topic, key, fromMs, toMs, count: limit })) {
      if (message.keys.includes(key) && found.push(message) >= limit) break
    }
    return found.reverse()
  }
  const brokers = await brokersWithTopic(calls, topic, await everyBroker(calls, { partial }))
  return oldestFirst(await Promise.all(brokers.map(findOn))).slice(-limit)
}

/** Yields a broker's matches lazily, newest first. Tags and keys match by hash, so the caller must check them. */
export async function* newestOn(
  calls: ClusterCalls,
  broker: BrokerAddress,
  query: Query,
): AsyncGenerator<StoredMessage> {
  const { topic, fromMs, toMs, before = Infinity } = query
  for (let oldest: MessageRecord | undefined, isMore = true; isMore;) {
    const reply = await calls.askIfSupported(broker, 'findNewest', {
      ...query,
      before: oldest?.commitLogOffset ?? query.before,
    })
    const records = reply ? decodeRecords(reply.records) : await olderOnApache(calls, broker, query, oldest)
    oldest = records[0]
    isMore = oldest !== undefined
    // Apache's broker starts at its newest message, whatever `before` says.
    for (const record of records.reverse().filter(({ commitLogOffset }) => commitLogOffset < before)) {
      if (record.topic === topic && record.storeTimestamp >= fromMs && record.storeTimestamp <= toMs)
        yield storedMessage(record, broker.brokerName)
    }
  }
}

/** Returns the records just before `oldest`, oldest first. RocketMQ's request can page backwards only by time. */
async function olderOnApache(
  calls: ClusterCalls,
  broker: BrokerAddress,
  { topic, key, fromMs, toMs }: Query,
  oldest: MessageRecord | undefined,
): Promise<MessageRecord[]> {
  if (key === undefined) throw new SkiffError('REFUSED', `${broker.brokerName} can search only by a key or an id.`)
  const times = { beginTimestamp: Math.max(0, fromMs - INDEX_STEP_MS), endTimestamp: oldest?.storeTimestamp ?? toMs }
  const found = await queryIndex(calls, broker, { topic, key, ...times, byUniqueId: false })
  const older = found.filter(({ commitLogOffset }) => commitLogOffset < (oldest?.commitLogOffset ?? Infinity))
  if (older.length > 0 || found.length < FOUND_MAX) return older.sort((a, b) => a.commitLogOffset - b.commitLogOffset)
  throw new SkiffError(
    'REFUSED',
    `${broker.brokerName} has ${FOUND_MAX} or more messages with the key ${quote(key)} in one second, and cannot ` +
      'give the earlier ones. Set a limit, or read the topic.',
  )
}

/** Merges brokers' lists by store time. Each keeps its own order, because a broker's clock may step back. */
function oldestFirst(lists: StoredMessage[][]): StoredMessage[] {
  const timed = lists.flatMap((list) => {
    let latestMs = -Infinity
    return list.map((message) => ({ message, atMs: (latestMs = Math.max(latestMs, message.storedAt.getTime())) }))
  })
  return timed.sort((a, b) => a.atMs - b.atMs).map(({ message }) => message)
}

/** The two kinds of id look alike, so both are tried. The address in an id may be meaningless, so it is never used. */
export async function findById(calls: ClusterCalls, topic: string, given: string): Promise<StoredMessage | undefined> {
  checkTopicName(topic)
  const { id } = checked(v.object({ id: word }), { id: given }, 'INVALID_OPTION')
  const spellings = spellingsOfId(id)
  const times = { beginTimestamp: ANY_TIME.fromMs, endTimestamp: ANY_TIME.toMs }
  async function findOn(broker: BrokerAddress): Promise<StoredMessage[]> {
    const [byOffset, ...byId] = await Promise.all([
      findAtOffset(calls, broker, topic, id),
      ...spellings.map((key) => queryIndex(calls, broker, { topic, key, ...times, byUniqueId: true })),
    ])
    return [...byId.flat().filter((record) => record.topic === topic), ...byOffset]
      .sort((a, b) => a.commitLogOffset - b.commitLogOffset)
      .map((record) => storedMessage(record, broker.brokerName))
      .filter(({ messageId, offsetMessageId }) => spellings.includes(messageId) || spellings.includes(offsetMessageId))
  }
  // "Not found" and "no such topic" are true only if every broker has answered.
  const requireAll = (): Promise<unknown> => everyBroker(calls, {}, 'the message may be there')
  const route = await routeToRead(calls, topic, {}).catch(async (error: unknown) => {
    await requireAll()
    throw error
  })
  const searches = route.brokers.map(findOn)
  const results = await Promise.allSettled(searches)
  const [first] = oldestFirst(results.map((result) => (result.status === 'fulfilled' ? result.value : [])))
  if (!first) await Promise.all([...searches, requireAll()])
  return first
}

async function queryIndex(
  calls: ClusterCalls,
  broker: BrokerAddress,
  request: Omit<RequestOf<'findByKey'>, 'maxNum'>,
): Promise<MessageRecord[]> {
  const reply = await unlessRefused(
    ResponseCode.QUERY_NOT_FOUND,
    calls.askBroker(broker, 'findByKey', { ...request, maxNum: FOUND_MAX }),
  )
  return reply ? decodeRecords(reply.records) : []
}

/** Treats the id as an offset message id, and returns the topic's record at that commit-log offset, if there is one. */
export async function findAtOffset(
  calls: ClusterCalls,
  broker: BrokerAddress,
  topic: string,
  id: string,
): Promise<MessageRecord[]> {
  const offset = readOffsetMessageId(id)?.commitLogOffset
  if (offset === undefined || !Number.isSafeInteger(offset) || offset < 0) return []
  const reply = await unlessRefused(
    ResponseCode.SYSTEM_ERROR,
    calls.askBroker(broker, 'findByOffset', { offset, topic }),
  )
  return (reply ? recordsIfAny(reply.record) : []).filter((record) =>
    [record.topic, propertyIn(record.properties, Property.REAL_TOPIC)].includes(topic),
  )
}

/** RocketMQ 4 returns whatever bytes are at an offset, even if no record begins there. */
function recordsIfAny(bytes: Buffer): MessageRecord[] {
  try {
    return decodeRecords(bytes)
  } catch (error) {
    if (error instanceof Malformed) return []
    throw error
  }
}
