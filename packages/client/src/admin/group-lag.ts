// Reads a consumer group's lag from every broker, and waits for it to reach zero.
import {
  compareQueues,
  messageOf,
  quote,
  ResponseCode,
  unlessRefused,
  type GroupLag,
  type QueueLag,
  type ReplyOf,
} from '@skiffmq/protocol'
import { pause, type Clock } from '@skiffmq/runtime'
import type { BrokerAddress, ClusterCalls } from '../routes/cluster-calls.ts'
import { fewAtATime } from './every-broker.ts'

/** The progress of this many queues fits in one frame, even with the longest names. */
const QUEUES_IN_ONE_REPLY = 20_000

type Progress = ReplyOf<'getGroupProgress'>

/** Reads the group's lag on these brokers. With `partial`, a broker that fails is listed as unreadable. */
export async function readGroupLag(
  calls: ClusterCalls,
  brokers: BrokerAddress[],
  consumerGroup: string,
  { topics: alsoTopics = [], partial = false }: { topics?: string[]; partial?: boolean },
): Promise<GroupLag> {
  const problems = new Map<string, string>()
  async function fromEach(read: (broker: BrokerAddress) => Promise<Progress[]>): Promise<Progress[]> {
    const reading = brokers
      .filter(({ brokerName }) => !problems.has(brokerName))
      .map((broker) =>
        read(broker).catch((error: unknown) => {
          if (!partial) throw error
          problems.set(broker.brokerName, messageOf(error))
          return []
        }),
      )
    return (await Promise.all(reading)).flat()
  }
  const inTopics = (broker: BrokerAddress, topics: (string | undefined)[]): Promise<Progress[]> =>
    fewAtATime(topics, (topic) => calls.askBroker(broker, 'getGroupProgress', { consumerGroup, topic }))

  const first = await fromEach(async (broker) => {
    const asking = calls.askIfSupported(broker, 'findGroup', { group: consumerGroup })
    const { topics = [], queues = 0 } = (await unlessRefused(ResponseCode.NO_PERMISSION, asking))?.body ?? {}
    return inTopics(broker, queues > QUEUES_IN_ONE_REPLY ? topics : [undefined])
  })
  const broadcasts = first.some((reply) => reply.broadcasts)
  // A broker lists only the topics in which it has seen the group, and may have messages in the others too.
  const listed = first.flatMap(({ body }) => [...body.offsetTable.keys()])
  const topics = broadcasts ? [] : [...new Set([...alsoTopics, ...listed.map(({ topic }) => topic)])]
  const isListed = new Set(listed.map(({ topic, brokerName }) => `${topic} ${brokerName}`))
  const rest = await fromEach((broker) =>
    inTopics(
      broker,
      topics.filter((topic) => !isListed.has(`${topic} ${broker.brokerName}`)),
    ),
  )
  const replies = [...first, ...rest]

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
    disagreement: replies.find((reply) => reply.disagreement)?.disagreement,
    unreadable: [...problems].map(([brokerName, problem]) => ({ brokerName, problem })),
  }
}

export function byQueue({ queue: a }: Pick<QueueLag, 'queue'>, { queue: b }: Pick<QueueLag, 'queue'>): number {
  if (a.topic !== b.topic) return a.topic < b.topic ? -1 : 1
  return compareQueues(a, b)
}

const POLL_MS = 10
/** A retry that is due this soon counts as work that the group has not done yet. */
const RETRY_SOON_MS = 1000
const QUEUES_SHOWN_MAX = 10

interface WaitOptions {
  group: string
  timeoutMs: number
  /** The part of `timeoutMs` that has passed already. */
  elapsedMs?: number
  /** Leave out the brokers that cannot be read. */
  partial: boolean
  clock: Clock
  isAbandoned?(): boolean
}

export interface WaitResult {
  groupLag: GroupLag
  /** If the group is not done, this says why. */
  problem?: { kind: 'broadcast' | 'disagreement' | 'timeout'; message: string }
}

/** Polls a group until it has committed everything. */
export async function waitForConsumed(read: () => Promise<GroupLag>, wait: WaitOptions): Promise<WaitResult> {
  const { group, timeoutMs, elapsedMs = 0, clock } = wait
  const deadlineMs = clock.nowMs() + timeoutMs - elapsedMs
  for (;;) {
    let groupLag = await read()
    // Brokers are not read at one instant, and a message may have moved from one to another meanwhile.
    if (!describeUnconsumed(groupLag, wait)) groupLag = await read()
    const left = describeUnconsumed(groupLag, wait)
    if (groupLag.broadcasts)
      return { groupLag, problem: { kind: 'broadcast', message: `Cannot wait for ${quote(group)}. ${left}` } }
    const isOver = left === undefined || clock.nowMs() >= deadlineMs || wait.isAbandoned?.()
    if (isOver && groupLag.disagreement !== undefined) {
      const message = `${quote(group)} may have committed messages that no member handled. ${groupLag.disagreement}`
      return { groupLag, problem: { kind: 'disagreement', message } }
    }
    if (left === undefined) return { groupLag }
    if (isOver) {
      const message = `Waited ${timeoutMs} ms for ${quote(group)} to consume everything. ${left}`
      return { groupLag, problem: { kind: 'timeout', message } }
    }
    await pause(clock, POLL_MS)
  }
}

function describeUnconsumed(
  { lag, queues, broadcasts, nextRetryInMs = Infinity, unreadable }: GroupLag,
  { partial }: WaitOptions,
): string | undefined {
  if (broadcasts) return 'Its members broadcast, and so keep their offsets to themselves. Wait for their handlers.'
  if (unreadable.length > 0 && !partial) {
    return `${unreadable.map(({ problem }) => problem).join('; ')}. Bring it back, or ask for a partial answer.`
  }
  if (queues.length === 0)
    return 'No broker knows of a topic that it reads. Check the name, and that a consumer has started.'
  if (lag === 0) return nextRetryInMs <= RETRY_SOON_MS ? 'It is still retrying a message.' : undefined
  const rows = queues.filter((each) => each.lag > 0).slice(0, QUEUES_SHOWN_MAX)
  const shown = rows.map(
    ({ queue, offset, maxOffset }) =>
      `\n  ${queue.topic} ${queue.brokerName} queue ${queue.queueId}: at ${offset} of ${maxOffset}`,
  )
  return `It is ${lag} behind:${shown.join('')}`
}
