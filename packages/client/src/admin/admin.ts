import type { StoredMessage, WaitingMessage } from '@skiffmq/protocol'
import { oneAtATime } from '@skiffmq/runtime'
import type { ConnectOptions } from '../connect-options.ts'
import { ClusterCalls } from '../routes/cluster-calls.ts'
import { askInTurn } from './control-client.ts'
import { deadLetters, type DeadLetterOptions } from './dead-letters.ts'
import type { PartialOption } from './every-broker.ts'
import { findByKey, findById, type KeySearchOptions } from './find-messages.ts'
import {
  createGroup,
  deleteGroup,
  describeGroup,
  listGroups,
  resetOffsets,
  type GroupDescription,
  type GroupOptions,
} from './group-admin.ts'
import { redrive, redriveById, type RedriveResult } from './redrive.ts'
import type { QueuePosition, ResetTarget } from './reset-offsets.ts'
import { createTopic, deleteTopic, listTopics, updateTopic, type TopicOptions } from './topic-admin.ts'
import { listWaiting, type WaitingOptions } from './waiting.ts'

/**
 * Manages a cluster's topics and groups. Every failure is a `SkiffError`, and every call is safe to repeat. A call that
 * needs a broker that is down fails and names it, but topics and groups can be created, changed and deleted without it.
 * While a master is down, the calls that only read use its slave.
 */
export class Admin implements AsyncDisposable {
  readonly #calls: ClusterCalls
  /** Two redrives at once would each deliver the same dead letters. */
  readonly #exclusively = oneAtATime()

  /** Checks the options. It connects to each server when that is first needed. */
  static connect(options: ConnectOptions = {}): Promise<Admin> {
    return new Promise((resolve) => resolve(new Admin(options)))
  }

  private constructor(options: ConnectOptions) {
    this.#calls = new ClusterCalls(options)
  }

  /** Creates the topic on every broker, or updates it there. Returns once every name server that is up routes it. */
  createTopic(topic: string, options: TopicOptions = {}): Promise<void> {
    return createTopic(this.#calls, topic, options)
  }

  /** Changes the topic on the brokers that have it. */
  updateTopic(topic: string, options: TopicOptions): Promise<void> {
    return updateTopic(this.#calls, topic, options)
  }

  /** Deletes the topic and its messages. A skiffmq broker that is down drops its copy when it returns. */
  deleteTopic(topic: string): Promise<void> {
    return deleteTopic(this.#calls, topic)
  }

  /** Lists the routed topics in sorted order, without RocketMQ's system topics. */
  listTopics(): Promise<string[]> {
    return listTopics(this.#calls)
  }

  /** Creates a consumer group and its retry topic on every broker, as its first consumer would, or updates it. */
  createGroup(group: string, options: GroupOptions = {}): Promise<void> {
    return createGroup(this.#calls, group, options)
  }

  /** Deletes the group with its offsets, retries and dead letters. A running member creates it again. */
  deleteGroup(group: string): Promise<void> {
    return deleteGroup(this.#calls, group)
  }

  /** Lists the consumer groups in sorted order, without RocketMQ's system groups. */
  listGroups(options: PartialOption = {}): Promise<string[]> {
    return listGroups(this.#calls, options)
  }

  /** Returns the group's members, its subscriptions, and its lag in each queue. */
  describeGroup(group: string, options: PartialOption = {}): Promise<GroupDescription> {
    return describeGroup(this.#calls, group, options)
  }

  /** Moves the group in every queue of the topic, whether or not it is running. With a broker down, it moves none. */
  resetOffsets(group: string, topic: string, to: ResetTarget): Promise<QueuePosition[]> {
    return resetOffsets(this.#calls, group, topic, to)
  }

  /**
   * Finds a message by its `messageId` or `offsetMessageId`. If there are duplicates, it returns the first one stored.
   * A message that is delayed or undecided is not in its queue yet, so look for it with `findWaitingMessages`.
   */
  findMessage(topic: string, id: string): Promise<StoredMessage | undefined> {
    return findById(this.#calls, topic, id)
  }

  /** Finds the messages that were sent with this key, oldest first. For those that wait, see `findWaitingMessages`. */
  findMessagesByKey(topic: string, key: string, options: KeySearchOptions = {}): Promise<StoredMessage[]> {
    return findByKey(this.#calls, topic, key, options)
  }

  /** Finds the messages that are delayed, undecided or awaiting a retry, soonest first. Apache RocketMQ refuses this. */
  findWaitingMessages(topic: string, options: WaitingOptions = {}): Promise<WaitingMessage[]> {
    return listWaiting((name, request) => askInTurn(this.#calls, name, request), topic, options)
  }

  /**
   * Lists the dead letters that have not been redriven, oldest first. Each has the `topic` that it was first sent to.
   */
  deadLetters(group: string, options: DeadLetterOptions = {}): Promise<StoredMessage[]> {
    return deadLetters(this.#calls, group, options)
  }

  /** Delivers those dead letters again, to this group only and with all their retries. Resolves with their count. */
  redrive(group: string, options: DeadLetterOptions = {}): Promise<number> {
    return this.#exclusively(() => redrive(this.#calls, group, options))
  }

  /** Redrives only the dead letters with these ids, of either kind, and says what became of each id. */
  redriveById(group: string, ids: readonly string[], options: PartialOption = {}): Promise<RedriveResult> {
    return this.#exclusively(() => redriveById(this.#calls, group, ids, options))
  }

  close(): Promise<void> {
    return this.#calls.close()
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close()
  }
}
