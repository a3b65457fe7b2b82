import type { Queue, StoredMessage } from '@skiffmq/protocol'
import type { Attempt } from '../errors.ts'

export interface Message {
  topic: string
  /** From 1 byte to 4 MiB. Bytes are not copied: leave them unchanged until the send has ended. */
  body: string | Uint8Array
  tag?: string | undefined
  /** Words by which the message can be looked up. */
  keys?: readonly string[] | undefined
  properties?: Readonly<Record<string, string>> | undefined
  /** One of RocketMQ's 18 delays, from 1 (1 s) to 18 (2 h). */
  delayLevel?: number | undefined
  /** A date, or ms since the epoch. */
  deliverAt?: Date | number | undefined
}

/** Give at most one of `queue`, `selectQueue` and `orderingKey`. With any of them, a send never changes queue. */
export interface SendOptions {
  timeoutMs?: number | undefined
  signal?: AbortSignal | undefined
  queue?: { brokerName: string; queueId: number; topic?: string | undefined } | undefined
  /** For a batch, `message` is its first. */
  selectQueue?: ((queues: readonly Queue[], message: Message) => Queue | undefined) | undefined
  /** Messages with the same key go to the same queue. */
  orderingKey?: string | undefined
}

/** With any of these the message is stored. The last three say that it is less safe than the broker was asked to make it. */
export type SendStatus = 'SEND_OK' | 'FLUSH_DISK_TIMEOUT' | 'FLUSH_SLAVE_TIMEOUT' | 'SLAVE_NOT_AVAILABLE'

export interface SendResult {
  status: SendStatus
  /** Made by the producer, and the same on every attempt. For a batch, one for each message, joined by commas. */
  messageId: string
  /** Names the broker and the place in its log. Joined in the same way. */
  offsetMessageId: string
  queue: Queue
  /** For a batch, of its first message. */
  queueOffset: number
  attempts: readonly Attempt[]
}

export type SendMode = 'sync' | 'async' | 'oneway'

/** One attempt, as hooks see it. Both get the same object. */
export interface SendContext {
  /** For a batch, its first. */
  readonly message: Message
  readonly messages: readonly Message[]
  readonly messageId: string
  readonly group: string
  readonly mode: SendMode
  /** `half` is the first phase of a transaction. */
  readonly type: 'normal' | 'half' | 'delayed'
  /** This machine's IP address. */
  readonly bornHost: string
  readonly brokerAddress: string
  readonly queue: Queue
  /** Set for `after` if the broker stored the message and said so. */
  result?: SendResult | undefined
  /** Set for `after` if the attempt did not succeed. */
  error?: Error | undefined
}

/** Called around every attempt. They are not awaited, and one that throws is logged and changes nothing. */
export interface SendHooks {
  before?: ((context: SendContext) => unknown) | undefined
  after?: ((context: SendContext) => unknown) | undefined
}

/** What became of a local transaction. After `unknown`, the broker asks again later. */
export type Verdict = 'commit' | 'rollback' | 'unknown'

/** Answers a broker that asks about a half message. One that throws counts as `unknown`. */
export type TransactionChecker = (message: StoredMessage) => Verdict | Promise<Verdict>

/** `queueOffset` means nothing here: the message gets its place when it is committed. */
export interface TransactionResult extends SendResult {
  verdict: Verdict
  /** Whether the broker has confirmed a commit or rollback. If not, it asks `checkTransaction` later. */
  settled: boolean
}
