import { types } from 'node:util'
import {
  consumerGroupProblem,
  DEAD_LETTER_PREFIX,
  groupConfig,
  groupNameProblem,
  integerFrom,
  isSystemGroup,
  quote,
  ResponseCode,
  RETRY_PREFIX,
  unlessRefused,
  type GroupConfig,
  type QueueLag,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { checked, SkiffError } from '../errors.ts'
import { byQueue, readGroupLag } from './group-lag.ts'
import { requireAny, type BrokerAddress, type ClusterCalls } from '../routes/cluster-calls.ts'
import {
  brokersToChange,
  changeEach,
  everyBroker,
  everyMaster,
  partialSchema,
  type PartialOption,
} from './every-broker.ts'
import { resetOn, type QueuePosition, type ResetTarget } from './reset-offsets.ts'
import { brokersWithTopic, checkTopicName, createTopicIfMissing, deleteTopic } from './topic-admin.ts'

export interface GroupMember {
  clientId: string
  /** The `host:port` that it connected from. */
  address: string
  /** Such as `JAVA` or `GO`. */
  language: string
}

export interface GroupDescription {
  group: string
  members: GroupMember[]
  /** The filter for each topic, in the form that a `Consumer` takes. It is empty while the group has no members. */
  subscriptions: Record<string, string | { sql: string }>
  /** Broadcasting members keep their own offsets, so their lag is unknown. */
  broadcast: boolean
  /** The total over all queues, including those of the retry topic. */
  lag: number
  queues: QueueLag[]
  /**
   * Says how the members' subscriptions differ or differed. The group may then have missed messages, even at no lag.
   */
  disagreement?: string | undefined
}

/** These apply to gRPC consumers, while Remoting consumers choose for themselves. An omitted setting stays as it is. */
export interface GroupOptions {
  /** Deliver each queue's messages in order: RocketMQ's FIFO group. False by default. */
  ordered?: boolean | undefined
  /** How often a message comes back before it is a dead letter. 16 by default. */
  maxRedeliveries?: number | undefined
}

const groupSchema = v.strictObject(
  { ordered: v.optional(v.boolean('true or false')), maxRedeliveries: v.optional(integerFrom(0, 2 ** 31 - 2)) },
  'an object',
)

export const dateSchema = v.custom<Date>((input) => types.isDate(input) && input.getTime() >= 0, 'a Date from 1970 on')
const targetSchema = v.object({
  to: v.union([v.picklist(['earliest', 'latest']), dateSchema], '"earliest", "latest" or a Date'),
})

export async function createGroup(calls: ClusterCalls, group: string, options: GroupOptions): Promise<void> {
  checkGroupName(group, consumerGroupProblem)
  const { ordered, maxRedeliveries } = checked(groupSchema, options, 'INVALID_OPTION')
  const changes = {
    ...(ordered !== undefined && { consumeMessageOrderly: ordered }),
    ...(maxRedeliveries !== undefined && { retryMaxTimes: maxRedeliveries }),
  }
  const brokers = await brokersToChange(calls)
  const own = await configsOn(calls, brokers, group)
  // A broker that lacks the group gets the settings of one that has it.
  const [template = groupConfig(group)] = own.values()
  function configOn({ brokerName }: BrokerAddress): GroupConfig {
    const config = own.get(brokerName)
    // A broker keeps its attributes unless the request has changes to them.
    return { ...(config ? { ...config, attributes: undefined } : toCreateRequest(template)), ...changes }
  }
  const outdated = brokers.filter(({ brokerName }) => Object.keys(changes).length > 0 || !own.has(brokerName))
  const changed = Object.keys(changes).join() || 'none'
  await changeEach(outdated, `${quote(group)} was set up`, (broker) =>
    calls.askBroker(broker, 'putGroup', { body: configOn(broker), everywhere: true, changed }),
  )
  await createTopicIfMissing(calls, RETRY_PREFIX + group, brokers, (broker) =>
    Math.max(1, configOn(broker).retryQueueNums),
  )
}

export async function deleteGroup(calls: ClusterCalls, group: string): Promise<void> {
  checkGroupName(group)
  const brokers = await brokersToChange(calls)
  await changeEach(brokers, `${quote(group)} was deleted`, (broker) =>
    calls.askBroker(broker, 'deleteGroup', {
      groupName: group,
      cleanOffset: true,
      removeOffset: true,
      everywhere: true,
    }),
  )
  if (consumerGroupProblem(group)) return // A group with such a name cannot have retry or dead-letter topics.
  for (const prefix of [RETRY_PREFIX, DEAD_LETTER_PREFIX]) await deleteTopic(calls, prefix + group)
}

export async function listGroups(calls: ClusterCalls, options: PartialOption): Promise<string[]> {
  const brokers = await everyBroker(calls, checked(partialSchema, options, 'INVALID_OPTION'))
  const tables = await Promise.all(brokers.map((broker) => groupTable(calls, broker)))
  return [...new Set(tables.flatMap((table) => [...table.keys()]))].filter((group) => !isSystemGroup(group)).sort()
}

export async function describeGroup(
  calls: ClusterCalls,
  group: string,
  options: PartialOption,
): Promise<GroupDescription> {
  const { brokers } = await requireGroup(calls, group, checked(partialSchema, options, 'INVALID_OPTION'))
  const replies = await Promise.all(
    brokers.map((broker) =>
      unlessRefused(
        ResponseCode.CONSUMER_NOT_ONLINE,
        calls.askBroker(broker, 'getGroupConnections', { consumerGroup: group }),
      ),
    ),
  )
  const views = replies.flatMap((reply) => reply?.body ?? [])
  const connections = views.flatMap(({ connectionSet }) => connectionSet)
  const members = new Map(
    connections.map(({ clientId, clientAddr: address, language }) => [clientId, { clientId, address, language }]),
  )
  const subscribed = views
    .flatMap(({ subscriptionTable }) => [...subscriptionTable.values()])
    .filter(({ topic }) => topic !== RETRY_PREFIX + group)
  const broadcast = views.some(({ messageModel }) => messageModel === 'BROADCASTING')
  const topics = subscribed.map(({ topic }) => topic)
  const { lag, queues, disagreement } = broadcast
    ? { lag: 0, queues: [], disagreement: undefined }
    : await readGroupLag(calls, brokers, group, { topics })
  return {
    group,
    members: [...members.values()].sort((a, b) => (a.clientId < b.clientId ? -1 : 1)),
    subscriptions: Object.fromEntries(
      subscribed.map(({ topic, expressionType, subString }) => [
        topic,
        expressionType === 'SQL92' ? { sql: subString } : subString,
      ]),
    ),
    broadcast,
    lag,
    queues,
    ...(disagreement !== undefined && { disagreement }),
  }
}

export async function resetOffsets(
  calls: ClusterCalls,
  group: string,
  topic: string,
  to: ResetTarget,
): Promise<QueuePosition[]> {
  checkTopicName(topic)
  checked(targetSchema, { to }, 'INVALID_OPTION')
  // Every broker has answered by the end of this, so one that hangs fails the call before any offset has moved.
  const { brokers, configs } = await requireGroup(calls, group, {}, 'no offset was moved')
  const withTopic = await brokersWithTopic(calls, topic, brokers)
  // A broker that lacks the group would refuse the reset after the others had made it.
  const [template] = configs.values()
  for (const broker of withTopic) {
    if (template && !configs.has(broker.brokerName))
      await calls.askBroker(broker, 'putGroup', { body: toCreateRequest(template) })
  }

  const moved = await changeEach(withTopic, `${quote(group)} was moved`, (broker) =>
    resetOn(calls, broker, { group, topic, to }),
  )
  return moved.flat().sort(byQueue)
}

/**
 * Returns every broker, and rejects if none has the group. A mistyped name must not look like an idle group. A caller
 * that writes gives `outcomeIfAbsent`, and gets only masters.
 */
export async function requireGroup(
  calls: ClusterCalls,
  group: string,
  options: PartialOption,
  outcomeIfAbsent?: string,
): Promise<{ brokers: BrokerAddress[]; configs: Map<string, GroupConfig> }> {
  checkGroupName(group)
  const brokers = requireAny(
    await (outcomeIfAbsent ? everyMaster(calls, options, outcomeIfAbsent) : everyBroker(calls, options)),
  )
  // Apache lists its groups only for an admin. For other accounts, later requests reject a group that is not theirs.
  const configs = await unlessRefused(ResponseCode.NO_PERMISSION, configsOn(calls, brokers, group))
  if (!configs || configs.size > 0) return { brokers, configs: configs ?? new Map<string, GroupConfig>() }
  throw new SkiffError('NO_GROUP', `No registered broker has the group ${quote(group)}. See skiffmq group list.`)
}

export function checkGroupName(group: string, problemWith = groupNameProblem): void {
  const problem = problemWith(checked(v.object({ group: v.string('a string') }), { group }, 'INVALID_OPTION').group)
  if (problem) throw new SkiffError('INVALID_OPTION', problem)
}

/** Returns the group's settings by broker name. It avoids RocketMQ's request for one group, which would create it. */
async function configsOn(
  calls: ClusterCalls,
  brokers: BrokerAddress[],
  group: string,
): Promise<Map<string, GroupConfig>> {
  const asking = brokers.map(async (broker): Promise<[string, GroupConfig][]> => {
    const reply = await calls.askIfSupported(broker, 'findGroup', { group })
    const config = reply ? reply.body.config : (await groupTable(calls, broker)).get(group)
    return config ? [[broker.brokerName, config]] : []
  })
  return new Map((await Promise.all(asking)).flat())
}

/** Builds the request that copies a group to another broker. In such a request, attributes are written as changes. */
function toCreateRequest({ attributes, ...settings }: GroupConfig): GroupConfig {
  const added = Object.entries(attributes ?? {}).map(([name, value]): [string, string] => [`+${name}`, value])
  return added.length > 0 ? { ...settings, attributes: Object.fromEntries(added) } : settings
}

async function groupTable(calls: ClusterCalls, broker: BrokerAddress): Promise<Map<string, GroupConfig>> {
  return (await calls.askBroker(broker, 'getAllGroups', {})).body.subscriptionGroupTable
}
