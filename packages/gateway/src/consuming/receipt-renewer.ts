import { GRPC_SILENCE_MS_MAX, joinReceiptHandles, readReceiptHandle, splitReceiptHandles } from '@skiffmq/protocol'
import type { Clock } from '@skiffmq/runtime'
import type { Topics } from '../topics.ts'

/** The messages of a client that has gone stay invisible this long, since its last acks may still be on their way. */
const SHUTDOWN_GRACE_MS = 1000

/** A receipt handle with its group and topic. A broker needs all three to find the message. */
export interface MessageHandle {
  group: string
  topic: string
  receipt: string
}

interface ReceiveAttempt {
  id: string | undefined
  /** The reply to an earlier receive with this id was lost. */
  isRepeated: boolean
}

interface PushConsumer {
  lastSeenMs: number
  handles: Map<string, MessageHandle & { attempt: ReceiveAttempt }>
}

type Batch = [MessageHandle, ...MessageHandle[]]

interface ReceiptRenewerOptions {
  topics: Pick<Topics, 'askBroker'>
  clock: Pick<Clock, 'nowMs'>
}

/**
 * Keeps the messages that push consumers are working on invisible, by renewing their leases. Brokers limit how many
 * there can be. If the gateway stops or a renewal fails, the leases expire and the messages are delivered again.
 */
export class ReceiptRenewer {
  readonly #options: ReceiptRenewerOptions
  /** The key is the client's id. */
  readonly #consumers = new Map<string, PushConsumer>()

  constructor(options: ReceiptRenewerOptions) {
    this.#options = options
  }

  add(clientId: string, attempt: ReceiveAttempt, handles: readonly MessageHandle[]): void {
    if (handles.length === 0) return
    const consumer: PushConsumer = this.#consumers.get(clientId) ?? { lastSeenMs: 0, handles: new Map() }
    for (const { group, topic, receipt } of handles)
      consumer.handles.set(keyOf({ group, topic, receipt }), { group, topic, receipt, attempt })
    this.#consumers.set(clientId, consumer)
    this.onHeartbeat(clientId)
  }

  remove(clientId: string, handle: MessageHandle): void {
    this.#consumers.get(clientId)?.handles.delete(keyOf(handle))
  }

  onHeartbeat(clientId: string): void {
    const consumer = this.#consumers.get(clientId)
    if (consumer) consumer.lastSeenMs = this.#options.clock.nowMs()
  }

  renewAll(): void {
    for (const [clientId, { lastSeenMs, handles }] of this.#consumers) {
      if (handles.size === 0 || this.#options.clock.nowMs() - lastSeenMs > GRPC_SILENCE_MS_MAX)
        this.releaseAll(clientId)
      else for (const batch of toBatches(handles.values())) this.#renew(clientId, batch).catch(() => undefined)
    }
  }

  /** Makes messages that reached no client visible again, without counting the delivery. */
  releaseUndelivered(handles: readonly MessageHandle[]): void {
    for (const handle of handles) this.#release(handle, { invisibleTime: 0, suspend: true })
  }

  /**
   * Releases the messages of a receive whose reply was lost, and returns whether there were any. A second loss counts
   * as a delivery, because the client may be unable to take that message at all.
   */
  releaseAttempt(clientId: string, attemptId: string): boolean {
    const handles = [...(this.#consumers.get(clientId)?.handles.values() ?? [])]
    const lost = handles.filter(({ attempt }) => attempt.id === attemptId)
    for (const handle of lost) {
      this.remove(clientId, handle)
      this.#release(handle, { invisibleTime: 0, suspend: !handle.attempt.isRepeated })
    }
    return lost.length > 0
  }

  /** Call this when the client has gone. */
  releaseAll(clientId: string): void {
    for (const handle of this.#consumers.get(clientId)?.handles.values() ?? [])
      this.#release(handle, { invisibleTime: SHUTDOWN_GRACE_MS, suspend: false })
    this.#consumers.delete(clientId)
  }

  async #renew(clientId: string, batch: Batch): Promise<void> {
    const [{ group, topic }] = batch
    const receipts = Buffer.from(joinReceiptHandles(batch.map(({ receipt }) => receipt)))
    const { ended } = await this.#options.topics.askBroker(topic, brokerNameOf(batch[0]), 'renewLeases', {
      group,
      topic,
      receipts,
    })
    for (const receipt of splitReceiptHandles(ended.toString())) this.remove(clientId, { group, topic, receipt })
  }

  #release(handle: MessageHandle, change: { invisibleTime: number; suspend: boolean }): void {
    const request = { ...handle, ...change, grpc: true }
    this.#options.topics
      .askBroker(handle.topic, brokerNameOf(handle), 'changeInvisibleTime', request)
      .catch(() => undefined)
  }
}

export function brokerNameOf({ receipt }: MessageHandle): string {
  return readReceiptHandle(receipt).brokerName
}

function keyOf({ group, topic, receipt }: MessageHandle): string {
  return `${group} ${topic} ${receipt}`
}

/** The handles of one batch have the same group, topic and broker. */
function toBatches(handles: Iterable<MessageHandle>): Iterable<Batch> {
  const batches = new Map<string, Batch>()
  for (const handle of handles) {
    const key = `${handle.group} ${handle.topic} ${brokerNameOf(handle)}`
    const batch = batches.get(key)
    if (batch) batch.push(handle)
    else batches.set(key, [handle])
  }
  return batches.values()
}
