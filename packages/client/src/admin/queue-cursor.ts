import {
  decodeRecords,
  MiB,
  NO_FINGERPRINT,
  TOOLS_GROUP,
  type MessageRecord,
  type Queue,
  type ReplyOf,
} from '@skiffmq/protocol'
import { PEEK } from '../rocketmq-4.ts'
import type { BrokerAddress, ClusterCalls } from '../routes/cluster-calls.ts'
import { fewAtATime } from './every-broker.ts'
import { findTopicConfig } from './topic-admin.ts'

export const PLAIN_PULL = { ...PEEK, consumerGroup: TOOLS_GROUP }

/** The cursors over one broker's queues share this much memory. */
const PAGES_BYTES_MAX = 32 * MiB

/** These fields decide the order in which records from several queues are merged. */
export type SortKey = Pick<MessageRecord, 'commitLogOffset' | 'storeTimestamp' | 'bornTimestamp'>

export class QueueCursor {
  readonly queue: Queue
  broker: BrokerAddress
  /** This many queues of the broker are being read, and they share the memory limit. */
  queueCount: number
  readonly #calls: ClusterCalls
  #page: MessageRecord[] = []
  /** If the next record is too large to buffer, only its sort key is kept. It is pulled again when it is taken. */
  #large: SortKey | undefined
  #nextOffset: number
  #fingerprint: string = NO_FINGERPRINT
  /** This was the queue's max offset when the current pass began. */
  #endOffset = Infinity

  constructor(calls: ClusterCalls, broker: BrokerAddress, queue: Queue, offset: number, queueCount: number) {
    this.#calls = calls
    this.broker = broker
    this.queue = queue
    this.#nextOffset = offset
    this.queueCount = queueCount
  }

  /** Returns the sort key of the next record in this pass. */
  get head(): SortKey | undefined {
    return this.#page[0] ?? this.#large
  }

  /** Lets a skiffmq broker check whether the queue is still the one that the records came from. */
  get fingerprint(): string {
    return this.#fingerprint
  }

  /** Begins a pass, which ends with the messages that the queue holds now, however fast more come, or at `endOffset`. */
  beginPass(endOffset = Infinity): Promise<void> {
    this.#endOffset = endOffset
    return this.fill()
  }

  /** Finds the next head after a `take`. */
  async fill(): Promise<void> {
    if (!this.head) await this.#pullPage({ keepLarge: false })
  }

  /** Resolves with undefined if the record was removed after it became the head. */
  async take(): Promise<MessageRecord | undefined> {
    if (this.#large) {
      this.#large = undefined
      await this.#pullPage({ keepLarge: true })
    }
    return this.#page.shift()
  }

  async #pullPage({ keepLarge }: { keepLarge: boolean }): Promise<void> {
    const shareBytes = Math.floor(PAGES_BYTES_MAX / this.queueCount)
    while (this.#page.length === 0 && this.#nextOffset < this.#endOffset) {
      const pulled = await this.#pull(shareBytes)
      this.#endOffset = Math.min(this.#endOffset, pulled.maxOffset)
      const page = decodeRecords(pulled.records).filter(({ queueOffset }) => queueOffset < this.#endOffset)
      if (!keepLarge && page[0] && page.length === 1 && pulled.records.length > shareBytes) {
        const { commitLogOffset, storeTimestamp, bornTimestamp } = page[0]
        this.#large = { commitLogOffset, storeTimestamp, bornTimestamp }
        return
      }
      this.#page = page
      this.#fingerprint = pulled.fingerprint ?? NO_FINGERPRINT
      if (pulled.nextBeginOffset === this.#nextOffset) return
      // Without a fingerprint, the only sign that a queue was created again is that it ends before our position.
      const wasRecreated = pulled.status === 'OFFSET_ILLEGAL' && pulled.maxOffset < this.#nextOffset
      this.#nextOffset = wasRecreated ? pulled.minOffset : Math.min(pulled.nextBeginOffset, this.#endOffset)
    }
  }

  #pull(maxMsgBytes: number): Promise<ReplyOf<'pull'>> {
    const position = { queueOffset: this.#nextOffset, fingerprint: this.#fingerprint }
    return this.#calls.askBroker(this.broker, 'pull', { ...PLAIN_PULL, ...this.queue, ...position, maxMsgBytes })
  }
}

/** Begins a pass over each of a broker's queues. `offsetOf` gives the offset at which to start. */
export async function openQueueCursors(
  calls: ClusterCalls,
  broker: BrokerAddress,
  topic: string,
  offsetOf: (queue: Queue) => number | Promise<number>,
): Promise<QueueCursor[]> {
  const queueCount = (await findTopicConfig(calls, broker, topic))?.readQueueNums ?? 0
  return fewAtATime([...Array(queueCount).keys()], async (queueId) => {
    const queue = { topic, brokerName: broker.brokerName, queueId }
    const cursor = new QueueCursor(calls, broker, queue, await offsetOf(queue), queueCount)
    await cursor.beginPass()
    return cursor
  })
}

/** Picks the cursor whose record was stored first. Within a broker the log decides, because its clock may step back. */
export function earliest<Cursor extends { broker: BrokerAddress; head: SortKey | undefined }>(
  cursors: Iterable<Cursor>,
): Cursor | undefined {
  const firsts = new Map<string, { cursor: Cursor; head: SortKey }>()
  for (const cursor of cursors) {
    const { head, broker } = cursor
    if (head && head.commitLogOffset < (firsts.get(broker.brokerName)?.head.commitLogOffset ?? Infinity))
      firsts.set(broker.brokerName, { cursor, head })
  }
  return [...firsts.values()].sort((a, b) => compare(a.head, b.head))[0]?.cursor
}

function compare(a: SortKey, b: SortKey): number {
  return (
    a.storeTimestamp - b.storeTimestamp || a.bornTimestamp - b.bornTimestamp || a.commitLogOffset - b.commitLogOffset
  )
}
