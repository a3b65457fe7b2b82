import type { BrokerAddress, ClusterCalls } from '@skiffmq/client/internal'
import {
  isOverStock,
  isRetryOrDeadLetterTopic,
  RequirementNotes,
  RULES,
  type ReliedOnRule,
  type RequestOf,
  type RequirementNote,
  type Rules,
} from '@skiffmq/protocol'
import { periodicTask, type Cancel, type Clock } from '@skiffmq/runtime'
import type { Subscription } from './consuming/pop-notifier.ts'
import type { SentType } from './messages.ts'
import type { Message } from './schema.ts'
import type { Topic, Topics } from './topics.ts'

const KEEP_TIMEOUT_MS = 1000
const RETRY_PERIOD_MS = 500
const STOCK_POLL_MS_MIN = RULES.grpcClientConsumerMinLongPollingTimeoutMillis['5'] ?? 0

interface Parts {
  topics: Pick<Topics, 'get'>
  calls: Pick<ClusterCalls, 'at' | 'allBrokers'>
  rules: Rules
  clock: Clock
}

/** How long a simple consumer has asked to wait, and how long its deadline allowed. */
export interface Poll {
  pollMs: number
  deadlineInMs: number
}

/**
 * Notes what the calls that succeeded have relied on, and has the brokers keep that. A method returns a promise only
 * if there is a new note. The reply must wait for it, or a question about requirements could overtake the note.
 */
export class GatewayNotes {
  readonly #parts: Parts
  readonly #unsent = new Set<RequirementNote>()
  readonly #notes = new RequirementNotes([], (note) => this.#unsent.add(note))
  readonly close: Cancel

  constructor(parts: Parts) {
    this.#parts = parts
    const retry = async (): Promise<void> => {
      if (this.#unsent.size > 0) await this.#sendTo(await parts.calls.allBrokers())
    }
    this.close = periodicTask(parts.clock, RETRY_PERIOD_MS, retry, () => undefined)
  }

  /** Lists the notes that no broker has taken yet. */
  listUnsent(): RequirementNote[] {
    return [...this.#unsent]
  }

  onSent(name: string, topic: Topic, type: SentType, delayMs: number, bodyBytes: number): Promise<void> | undefined {
    this.#reliedOn('grpc', name)
    if (isOverStock('proxyMaxMessageSize', bodyBytes)) this.#reliedOn('proxyMaxMessageSize', name)
    if (isOverStock('maxDelayTimeMills', delayMs)) this.#reliedOn('maxDelayTimeMills', name)
    if (!isRetryOrDeadLetterTopic(name)) this.#noteType(name, topic, type)
    return this.#unsent.size > 0 ? this.#send(name) : undefined
  }

  /** A push consumer has no `poll`, because the gateway chooses its times. */
  onReceived({ group, topic }: Subscription, messages: Message[], poll: Poll | undefined): Promise<void> | undefined {
    this.#reliedOn('grpc', topic)
    if (messages.some(({ system }) => system?.messageType === 'FIFO')) this.#notes.add('receivedFifo', group, true)
    // A stock proxy refuses a short deadline. It only clamps the poll, which shows if no message comes.
    const waitedMs = messages.length === 0 ? poll?.pollMs : undefined
    if (Math.min(poll?.deadlineInMs ?? Infinity, waitedMs ?? Infinity) < STOCK_POLL_MS_MIN)
      this.#reliedOn('grpcClientConsumerMinLongPollingTimeoutMillis', group)
    if (isOverStock('grpcClientConsumerMaxLongPollingTimeoutMillis', waitedMs ?? 0))
      this.#reliedOn('grpcClientConsumerMaxLongPollingTimeoutMillis', group)
    return this.#unsent.size > 0 ? this.#send(topic) : undefined
  }

  #noteType(name: string, topic: Topic, type: SentType): void {
    if (topic.messageType === undefined) {
      let queues = 1
      for (const { writeQueues } of topic.brokers) queues = Math.max(queues, writeQueues)
      this.#notes.add(type, name, queues)
    } else if (topic.messageType !== type && topic.messageType !== 'MIXED') {
      this.#reliedOn('enableTopicMessageTypeCheck', name)
    }
  }

  #reliedOn(rule: ReliedOnRule, subject: string): void {
    this.#notes.add(rule, subject, this.#parts.rules[rule])
  }

  /** The call has succeeded, so it does not fail if no broker answers. The notes are sent again until one does. */
  async #send(topic: string): Promise<void> {
    const sending = this.#parts.topics.get(topic).then(({ brokers }) => this.#sendTo(brokers))
    await sending.catch(() => undefined)
  }

  /** One broker is enough. */
  async #sendTo(brokers: readonly BrokerAddress[]): Promise<void> {
    const { calls } = this.#parts
    // The cast holds because none of the gateway's rules is text.
    const body = this.listUnsent() as RequestOf<'keepNotes'>['body']
    await Promise.any(brokers.map(({ address }) => calls.at(address, 'keepNotes', { body }, KEEP_TIMEOUT_MS)))
    for (const note of body) this.#unsent.delete(note)
  }
}
