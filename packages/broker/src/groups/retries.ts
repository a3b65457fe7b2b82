// What becomes of a message that a consumer has failed on: how often it is retried, after how long, and in which topic.
import {
  consumerGroupProblem,
  DEAD_LETTER_PREFIX,
  levelDelayMs,
  policyDelayMs,
  REDRIVE_PRODUCER_GROUP,
  Refusal,
  ResponseCode,
  RETRY_PREFIX,
  retryLevel,
  topicConfig,
  type GroupConfig,
  type Rules,
  type TopicConfig,
} from '@skiffmq/protocol'
import type { Topics } from '../topics/topics.ts'
import type { Groups } from './groups.ts'
import type { QueueLocks } from './locks.ts'

/**
 * Decides whether a message becomes a dead letter, given how often it has been retried. The limit that a consumer
 * sends wins over its group's.
 */
export function isOutOfRetries(group: GroupConfig, retriesDone: number, consumerLimit?: number): boolean {
  return retriesDone >= (consumerLimit ?? group.retryMaxTimes)
}

/** Decides the same for a message that a consumer sends to its retry topic itself. */
export function isDeadLetterSend(
  { rules, groups, locks }: { rules: Rules; groups: Pick<Groups, 'get'>; locks: Pick<QueueLocks, 'hasAny'> },
  group: string,
  send: { producerGroup: string; reconsumeTimes: number; maxReconsumeTimes?: number | undefined },
): boolean {
  const { producerGroup, reconsumeTimes, maxReconsumeTimes } = send
  const config = groups.get(group)
  // A redrive is no failure, even while the group holds locks.
  if (producerGroup === REDRIVE_PRODUCER_GROUP) return false
  if (rules.deadLetterAtLimit) return isOutOfRetries(config, reconsumeTimes, maxReconsumeTimes)
  // RocketMQ 5's clients count the retry that they ask for. An ordered consumer has used up its retries in place.
  return isOutOfRetries(config, reconsumeTimes - 1, maxReconsumeTimes) || locks.hasAny(group)
}

/** Says how long a message waits before a retry. Retries count from 1. */
export class RetrySchedule {
  /** If these are set, they replace RocketMQ's schedules. The last one repeats. */
  delaysMs: readonly number[] | undefined
  /** As in RocketMQ, these time the retries of a consumer that pulls, and not of one that pops. */
  readonly #levels: string | undefined

  constructor(delaysMs: readonly number[] | undefined, messageDelayLevel?: string) {
    this.delaysMs = delaysMs
    this.#levels = messageDelayLevel
  }

  sendBackDelayMs(retry: number, level: number): number {
    return (level > 0 ? undefined : this.customDelayMs(retry)) ?? levelDelayMs(retryLevel(retry, level), this.#levels)
  }

  popDelayMs(retry: number, group: GroupConfig): number {
    return this.customDelayMs(retry) ?? policyDelayMs(group, retry) ?? levelDelayMs(retry)
  }

  /** A Remoting consumer that pops gives the delay itself. Unless its application chose that, it is the usual one. */
  askedDelayMs(retry: number, askedMs: number): number {
    return (askedMs === levelDelayMs(retryLevel(retry, 0)) ? this.customDelayMs(retry) : undefined) ?? askedMs
  }

  customDelayMs(retry: number): number | undefined {
    return this.delaysMs?.[Math.min(Math.max(retry, 1), this.delaysMs.length) - 1]
  }
}

type TopicTable = Pick<Topics, 'find' | 'put'>

export function provideRetryTopic(topics: TopicTable, { groupName, retryQueueNums }: GroupConfig): TopicConfig {
  return provideTopic(topics, RETRY_PREFIX, groupName, Math.max(1, retryQueueNums))
}

export function provideDeadLetterTopic(topics: TopicTable, group: string): TopicConfig {
  return provideTopic(topics, DEAD_LETTER_PREFIX, group, 1)
}

/** Gives an existing retry topic the group's number of queues. Returns whether that changed it. */
export function resizeRetryTopic(
  topics: TopicTable & Pick<Topics, 'keepingQueuesReadable'>,
  { groupName, retryQueueNums }: GroupConfig,
): boolean {
  const known = topics.find(RETRY_PREFIX + groupName)
  const queues = Math.max(1, retryQueueNums)
  if (!known || known.writeQueueNums === queues) return false
  topics.put(topics.keepingQueuesReadable({ ...known, readQueueNums: queues, writeQueueNums: queues }), 'created')
  return true
}

/** A group's two topics are created on first use, whether or not auto-creation is on. */
function provideTopic(topics: TopicTable, prefix: string, group: string, queues: number): TopicConfig {
  const known = topics.find(prefix + group)
  if (known) return known
  const problem = consumerGroupProblem(group)
  if (problem) throw new Refusal(ResponseCode.SYSTEM_ERROR, `The group can have no ${prefix} topic. ${problem}`)
  return topics.put(topicConfig(prefix + group, queues), 'created')
}
