import {
  DEFAULT_TOPIC_QUEUES,
  integerFrom,
  isSystemTopic,
  MESSAGE_TYPE,
  MESSAGE_TYPES,
  Perm,
  QUEUES_PER_TOPIC_MAX,
  quote,
  ResponseCode,
  startupTopicNames,
  TEMPLATE_TOPIC,
  topicConfig,
  topicNameProblem,
  unlessRefused,
  type RequestOf,
  type TopicConfig,
} from '@skiffmq/protocol'
import { pause } from '@skiffmq/runtime'
import * as v from 'valibot'
import { checked, SkiffError } from '../errors.ts'
import { readReplicasOf } from '../routes/route-cache.ts'
import { isNamedAs, type BrokerAddress, type ClusterCalls } from '../routes/cluster-calls.ts'
import { brokersToChange, changeEach, everyMaster, fewAtATime } from './every-broker.ts'

const ROUTE_CHECK_PERIOD_MS = 20
const PERMS = { rw: Perm.READ_WRITE, r: Perm.READ, w: Perm.WRITE }

/** An omitted setting stays as it is, or takes its default for a new topic. */
export interface TopicOptions {
  /**
   * The number on each broker, 4 by default. After a decrease, the dropped queues take no sends but can still be read.
   */
  queues?: number | undefined
  /** `rw` by default. */
  permission?: 'rw' | 'r' | 'w' | undefined
  /** A read-only broker refuses sends to an ordered topic. False by default. */
  ordered?: boolean | undefined
  /**
   * The only kind of message that gRPC clients may send to it. By default skiffmq takes every kind, as with `MIXED`.
   */
  messageType?: 'NORMAL' | 'FIFO' | 'DELAY' | 'TRANSACTION' | 'PRIORITY' | 'MIXED' | undefined
}

export const topicOptionsSchema = v.strictObject(
  {
    queues: v.optional(integerFrom(1, QUEUES_PER_TOPIC_MAX)),
    permission: v.optional(v.picklist(['rw', 'r', 'w'], '"rw", "r" or "w"')),
    ordered: v.optional(v.boolean('true or false')),
    messageType: v.optional(v.picklist(MESSAGE_TYPES, `one of ${MESSAGE_TYPES.join(', ')}`)),
  },
  'an object',
)

/** When a broker that was down returns, it gets the settings in `changed`, and the topic unless `updateOnly` is set. */
type Scope = Pick<RequestOf<'putTopic'>, 'updateOnly' | 'changed'>

export async function createTopic(calls: ClusterCalls, topic: string, options: TopicOptions): Promise<void> {
  const changes = checkedChanges(topic, options)
  const brokers = await brokersToChange(calls)
  await putAndAwaitRoute(calls, topic, brokers, (broker) => changeOn(calls, broker, topic, changes))
}

export async function updateTopic(calls: ClusterCalls, topic: string, options: TopicOptions): Promise<void> {
  const changes = checkedChanges(topic, options)
  const masters = await everyMaster(calls, { partial: true }, 'nothing was changed')
  const withTopic = await brokersWithTopic(calls, topic, masters)
  if (withTopic.length === 0) {
    const problem = `Every master that has ${quote(topic)} is down, so nothing was changed.`
    throw new SkiffError('UNREACHABLE', `${problem} Bring one back or promote a slave, and try again.`)
  }
  await putAndAwaitRoute(calls, topic, withTopic, (broker) =>
    changeOn(calls, broker, topic, changes, { updateOnly: true }),
  )
}

/** Creates the topic on those of the brokers that lack it, and leaves it as it is on the others. */
export async function createTopicIfMissing(
  calls: ClusterCalls,
  topic: string,
  brokers: BrokerAddress[],
  queuesOn: (broker: BrokerAddress) => number,
): Promise<void> {
  await putAndAwaitRoute(
    calls,
    topic,
    brokers,
    async (broker) =>
      (await findTopicConfig(calls, broker, topic)) ??
      putOn(calls, broker, topicConfig(topic, queuesOn(broker)), { changed: 'none' }),
  )
}

export async function deleteTopic(calls: ClusterCalls, topic: string): Promise<void> {
  checkTopicName(topic)
  const brokers = await brokersToChange(calls)
  const routed = (await calls.askNameServer('getRoute', { topic }))?.body.queueDatas ?? []
  // A dead-letter topic may be missing from the routes, and has one queue.
  const queueCount = Math.max(1, ...routed.map(({ readQueueNums }) => readQueueNums))
  const times = await changeEach(brokers, `${quote(topic)} was deleted`, (broker) =>
    deleteOn(calls, broker, topic, queueCount),
  )
  const [removedAt] = times.filter((time) => time !== undefined).sort((a, b) => a - b)
  await calls.onEveryNameServer((address) => calls.at(address, 'deleteRoute', { topic, removedAt }))
}

export async function listTopics(calls: ClusterCalls): Promise<string[]> {
  const [topics, cluster] = await Promise.all([
    calls.askNameServer('listTopics', {}),
    calls.askNameServer('getClusterInfo', {}),
  ])
  const brokers = [...(cluster?.body.brokerAddrTable.values() ?? [])]
  const builtIn = new Set(brokers.flatMap((broker) => startupTopicNames(broker.cluster, broker.brokerName)))
  return (topics?.body.topicList ?? []).filter((topic) => !isSystemTopic(topic) && !builtIn.has(topic)).sort()
}

/** Changes the broker's own settings, which may differ from those of the others. */
async function changeOn(
  calls: ClusterCalls,
  broker: BrokerAddress,
  topic: string,
  changes: Partial<TopicConfig>,
  { updateOnly }: Scope = {},
): Promise<TopicConfig> {
  const names = Object.keys(changes).map((name) => (name === 'attributes' ? `attributes.${MESSAGE_TYPE}` : name))
  const scope = { updateOnly, changed: names.join() || 'none' }
  const before = await findTopicConfig(calls, broker, topic)
  const wanted = { ...(before ?? topicConfig(topic, DEFAULT_TOPIC_QUEUES)), ...changes }
  const type = changes.attributes?.[MESSAGE_TYPE]
  const attributes = type && `+${MESSAGE_TYPE}=${type}`
  if (!before || changes.readQueueNums === undefined) return putOn(calls, broker, wanted, scope, attributes)

  const queuesBefore = Math.max(before.readQueueNums, before.writeQueueNums)
  const safe = await keepMessagesReadable(calls, broker, wanted, queuesBefore)
  await putOn(calls, broker, safe, scope, attributes)
  // A send may have reached one of the dropped queues between the check and the change.
  const now = await keepMessagesReadable(calls, broker, safe, queuesBefore)
  return now === safe ? safe : putOn(calls, broker, now, scope)
}

/**
 * Keeps every queue that holds a message readable. It asks each, since RocketMQ 4's stats cover only write queues.
 */
async function keepMessagesReadable(
  calls: ClusterCalls,
  broker: BrokerAddress,
  config: TopicConfig,
  queuesBefore: number,
): Promise<TopicConfig> {
  for (let queueId = queuesBefore - 1; queueId >= config.readQueueNums; queueId--) {
    const queue = { topic: config.topicName, queueId }
    const { offset: maxOffset } = await calls.askBroker(broker, 'getMaxOffset', queue)
    if (maxOffset > 0 && maxOffset > (await calls.askBroker(broker, 'getMinOffset', queue)).offset)
      return { ...config, readQueueNums: queueId + 1 }
  }
  return config
}

/** The broker keeps its attributes, except for the changes in `attributes`. */
async function putOn(
  calls: ClusterCalls,
  broker: BrokerAddress,
  config: TopicConfig,
  scope: Scope,
  attributes?: string,
): Promise<TopicConfig> {
  const request = {
    ...config,
    ...scope,
    topic: config.topicName,
    defaultTopic: TEMPLATE_TOPIC,
    attributes,
    everywhere: true,
  }
  await calls.askBroker(broker, 'putTopic', request)
  return config
}

/** Resolves with the time of the deletion, which only a skiffmq broker records. */
async function deleteOn(
  calls: ClusterCalls,
  broker: BrokerAddress,
  topic: string,
  queueCount: number,
): Promise<number | undefined> {
  const { removedAt } = await calls.askBroker(broker, 'deleteTopic', { topic, cleanOffset: true })
  if (removedAt === undefined) await clearOffsets(calls, broker, topic, queueCount)
  return removedAt
}

/** RocketMQ 4 keeps a deleted topic's offsets, so its groups would skip messages of the next topic of that name. */
async function clearOffsets(
  calls: ClusterCalls,
  broker: BrokerAddress,
  topic: string,
  queueCount: number,
): Promise<void> {
  const { groupList } = (await calls.askBroker(broker, 'listTopicGroups', { topic })).body
  const queues = groupList.flatMap((consumerGroup) =>
    Array.from({ length: queueCount }, (_, queueId) => ({ consumerGroup, topic, queueId })),
  )
  await fewAtATime(queues, async (queue) => {
    const asking = calls.askBroker(broker, 'getGroupOffset', { ...queue, setZeroIfNotFound: false })
    const left = await unlessRefused(ResponseCode.TOPIC_NOT_EXIST, unlessRefused(ResponseCode.QUERY_NOT_FOUND, asking))
    if (left?.offset) await calls.askBroker(broker, 'commitOffset', { ...queue, commitOffset: 0 })
  })
}

/** Resolves once every name server that is up routes what `put` has left on each broker. */
async function putAndAwaitRoute(
  calls: ClusterCalls,
  topic: string,
  brokers: BrokerAddress[],
  put: (broker: BrokerAddress) => Promise<TopicConfig>,
): Promise<void> {
  const configs = await changeEach(
    brokers,
    `${quote(topic)} was set up`,
    async (broker): Promise<[string, TopicConfig]> => [broker.brokerName, await put(broker)],
  )
  const lagging = await calls.onEveryNameServer((address) => awaitRoute(calls, address, topic, configs))
  const late = lagging.find((problem) => problem !== undefined)
  if (late) throw new SkiffError('TIMEOUT', `The brokers have ${quote(topic)}, but ${late}. Check their --nameserver.`)
}

/** Waits for one name server to route the topic. If the time runs out, it returns what is still missing. */
async function awaitRoute(
  calls: ClusterCalls,
  address: string,
  topic: string,
  configs: [string, TopicConfig][],
): Promise<string | undefined> {
  const { clock, timeoutMs } = calls
  const deadlineMs = clock.nowMs() + timeoutMs
  while (true) {
    const route = await unlessRefused(ResponseCode.TOPIC_NOT_EXIST, calls.at(address, 'getRoute', { topic }))
    const routed = route?.body.queueDatas ?? []
    const [missing] =
      configs.find(
        ([name, config]) =>
          !routed.some((data) => data.brokerName === name && data.writeQueueNums === config.writeQueueNums),
      ) ?? []
    if (missing === undefined) return undefined
    if (clock.nowMs() >= deadlineMs) return `the name server at ${address} has not heard so from ${missing}`
    await pause(clock, ROUTE_CHECK_PERIOD_MS)
  }
}

/** Resolves with undefined if the broker does not have the topic. */
export async function findTopicConfig(
  calls: ClusterCalls,
  broker: BrokerAddress,
  topic: string,
): Promise<TopicConfig | undefined> {
  async function ask(): Promise<TopicConfig | undefined> {
    const reply = await calls.askIfSupported(broker, 'getTopic', { topic })
    if (reply) return reply.body
    // RocketMQ 4 cannot be asked for one topic. Later versions can, but may deny this account the whole table.
    const all = await unlessRefused(ResponseCode.NO_PERMISSION, calls.askBroker(broker, 'getAllTopics', {}))
    return all ? all.body.topicConfigTable.get(topic) : (await calls.askBroker(broker, 'getTopic', { topic })).body
  }
  return unlessRefused(ResponseCode.TOPIC_NOT_EXIST, ask())
}

/** Returns the brokers that have the topic. A broker that is missing from the route is asked directly. */
export async function brokersWithTopic(
  calls: ClusterCalls,
  topic: string,
  brokers: BrokerAddress[],
): Promise<BrokerAddress[]> {
  const routed = readReplicasOf(await calls.route(topic))
  const hasTopic = async (broker: BrokerAddress): Promise<unknown> =>
    routed.some(isNamedAs(broker)) ||
    unlessRefused(ResponseCode.TOPIC_NOT_EXIST, calls.askIfSupported(broker, 'getTopic', { topic }))
  const answers = await Promise.all(brokers.map(hasTopic))
  return brokers.filter((_, index) => answers[index])
}

export function checkTopicName(topic: string): void {
  const problem = topicNameProblem(
    checked(v.object({ topic: v.string('a string') }), { topic }, 'INVALID_OPTION').topic,
  )
  if (problem) throw new SkiffError('INVALID_OPTION', problem)
}

function checkedChanges(topic: string, options: TopicOptions): Partial<TopicConfig> {
  checkTopicName(topic)
  const { queues, permission, ordered, messageType } = checked(topicOptionsSchema, options, 'INVALID_OPTION')
  return {
    ...(queues !== undefined && { readQueueNums: queues, writeQueueNums: queues }),
    ...(permission !== undefined && { perm: PERMS[permission] }),
    ...(ordered !== undefined && { order: ordered }),
    ...(messageType !== undefined && { attributes: { [MESSAGE_TYPE]: messageType } }),
  }
}
