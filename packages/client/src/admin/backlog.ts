import { messageOf, type Backlog, type QueueLag, type ReplyOf } from '@skiffmq/protocol'
import type { BrokerAddress, ClusterCalls } from './cluster-calls.ts'

/** What a group has still to consume on these brokers. With `partial`, one that fails is listed as unreadable. */
export async function readBacklog(
  calls: ClusterCalls,
  brokers: BrokerAddress[],
  consumerGroup: string,
  { topics: alsoTopics = [], partial = false }: { topics?: string[]; partial?: boolean },
): Promise<Backlog> {
  const problems = new Map<string, string>()
  async function ask(broker: BrokerAddress, topic?: string): Promise<ReplyOf<'getGroupProgress'>[]> {
    try {
      return [await calls.askBroker(broker, 'getGroupProgress', { consumerGroup, topic })]
    } catch (error) {
      if (!partial) throw error
      problems.set(broker.brokerName, messageOf(error))
      return []
    }
  }

  const replies = (await Promise.all(brokers.map((broker) => ask(broker)))).flat()
  const broadcasts = replies.some((reply) => reply.broadcasts)
  // A broker lists only the topics in which it has seen the group, and may have messages in the others too.
  const listed = replies.flatMap(({ body }) => [...body.offsetTable.keys()])
  const topics = broadcasts ? [] : [...new Set([...alsoTopics, ...listed.map(({ topic }) => topic)])]
  const rest = brokers.flatMap((broker) =>
    topics
      .filter((topic) => !listed.some((queue) => queue.topic === topic && queue.brokerName === broker.brokerName))
      .map(async (topic) => (problems.has(broker.brokerName) ? [] : ask(broker, topic))),
  )
  replies.push(...(await Promise.all(rest)).flat())

  const queues = replies.flatMap(({ body }) =>
    [...body.offsetTable].map(([queue, { consumerOffset: offset, brokerOffset: maxOffset }]): QueueLag => ({
      queue,
      offset,
      maxOffset,
      lag: Math.max(0, maxOffset - offset),
    })),
  )
  const retries = replies.flatMap(({ retryDueInMs }) => retryDueInMs ?? [])
  return {
    lag: queues.reduce((sum, { lag }) => sum + lag, 0),
    queues: queues.sort(byQueue),
    broadcasts,
    nextRetryInMs: retries.length > 0 ? Math.min(...retries) : undefined,
    unreadable: [...problems].map(([brokerName, problem]) => ({ brokerName, problem })),
  }
}

export function byQueue({ queue: a }: Pick<QueueLag, 'queue'>, { queue: b }: Pick<QueueLag, 'queue'>): number {
  if (a.topic !== b.topic) return a.topic < b.topic ? -1 : 1
  if (a.brokerName !== b.brokerName) return a.brokerName < b.brokerName ? -1 : 1
  return a.queueId - b.queueId
}
