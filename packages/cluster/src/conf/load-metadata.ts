import { SkiffError, type ConnectOptions } from '@skiffmq/client'
import { ClusterCalls, fewAtATime, type BrokerAddress } from '@skiffmq/client/internal'
import {
  byBrokerName,
  isRetryOrDeadLetterTopic,
  MESSAGE_TYPE,
  messageOf,
  startupTopicNames,
  TEMPLATE_TOPIC,
  type GroupConfig,
  type TopicConfig,
} from '@skiffmq/protocol'
import type { Metadata } from './metadata-file.ts'

/** Turns a count of queues in the file into one broker's. */
interface Shares {
  /** The brokers' shares add up to the count, since the choice of a queue by key depends on the total. */
  exact(count: number): number
  /** Every broker needs a queue for retries, if any has one. */
  roundedUp(count: number): number
}

/** Puts the file's topics and groups on the brokers, as `mqadmin updateTopic` and `updateSubGroup` would. */
export async function loadMetadata(cluster: ConnectOptions, metadata: Metadata): Promise<void> {
  const calls = new ClusterCalls(cluster)
  try {
    const brokers = (await calls.requireBrokers()).sort(byBrokerName)
    // A broker's own topics.json has these too.
    const known = (await calls.askNameServer('getClusterInfo', {}))?.body.brokerAddrTable.values() ?? []
    const builtIn = [...known].flatMap((broker) => startupTopicNames(broker.cluster, broker.brokerName))
    const toLoad = { ...metadata, topics: metadata.topics.filter(({ topicName }) => !builtIn.includes(topicName)) }
    const count = metadata.isSummed ? brokers.length : 1
    const sharesAt = (index: number): Shares => ({
      exact: (queues) => Math.floor(queues / count) + (index < queues % count ? 1 : 0),
      roundedUp: (queues) => Math.ceil(queues / count),
    })
    await Promise.all(brokers.map((broker, index) => loadOn(calls, broker, toLoad, sharesAt(index))))
  } catch (cause) {
    const code = cause instanceof SkiffError && cause.code !== 'REFUSED' ? cause.code : 'INVALID_OPTION'
    throw new SkiffError(code, `Cannot load ${metadata.path}: ${messageOf(cause)}`, { cause })
  } finally {
    await calls.close()
  }
}

async function loadOn(calls: ClusterCalls, broker: BrokerAddress, metadata: Metadata, shares: Shares): Promise<void> {
  const own = (await calls.askBroker(broker, 'getAllTopics', {})).body.topicConfigTable

  async function putTopic({ topicName: topic, attributes = {}, ...config }: TopicConfig): Promise<void> {
    const isOfGroup = isRetryOrDeadLetterTopic(topic)
    const share = (queues: number): number => (isOfGroup ? shares.roundedUp(queues) : shares.exact(queues))
    // A queue from an earlier start may hold messages, so it stays readable.
    const readQueueNums = Math.max(share(config.readQueueNums), own.get(topic)?.readQueueNums ?? -Infinity)
    const writeQueueNums = share(config.writeQueueNums)
    const hasNoShare = readQueueNums === 0 && writeQueueNums === 0 && config.readQueueNums + config.writeQueueNums > 0
    if (hasNoShare) return
    const changes = Object.entries(attributes)
      .filter(([name, value]) => name !== MESSAGE_TYPE || value !== 'UNSPECIFIED')
      .map(([name, value]) => `+${name}=${value}`)
    const request = { ...config, topic, defaultTopic: TEMPLATE_TOPIC, readQueueNums, writeQueueNums }
    await calls.askBroker(broker, 'putTopic', { ...request, attributes: changes.join() || undefined })
  }

  function putGroup(config: GroupConfig): Promise<unknown> {
    const changes = Object.entries(config.attributes ?? {}).map(([name, value]): [string, string] => [
      `+${name}`,
      value,
    ])
    const retryQueueNums = shares.roundedUp(config.retryQueueNums)
    const body = { ...config, retryQueueNums, attributes: Object.fromEntries(changes) }
    return calls.askBroker(broker, 'putGroup', { body })
  }

  await fewAtATime(metadata.topics, putTopic)
  await fewAtATime(metadata.groups, putGroup)
}
