import {
  decodeRecords,
  storedMessage,
  type MessageRecord,
  type Queue,
  type ReplyOf,
  type StoredMessage,
} from '@skiffmq/protocol'
import { SkiffError } from '../errors.ts'
import { isMissingTopic } from '../routes/name-servers.ts'
import type { BrokerAddress, ClusterCalls } from './cluster-calls.ts'

/** Apache's brokers have this group from the start. */
export const TOOLS_GROUP = 'TOOLS_CONSUMER'

/** A plain pull: it names its own subscription, does not wait, and commits nothing. */
export const PLAIN_PULL = {
  consumerGroup: TOOLS_GROUP,
  sysFlag: 4,
  subscription: '*',
  expressionType: 'TAG',
  subVersion: 0,
  commitOffset: 0,
  suspendTimeoutMillis: 0,
  maxMsgNums: 32,
}

/** A place in one queue, and the page of messages that follows it. */
export class QueueCursor {
  readonly queue: Queue
  broker: BrokerAddress
  readonly #calls: ClusterCalls
  #page: MessageRecord[] = []
  #nextOffset: number
  /** The queue's end when this pass over it began. */
  #endOffset = Infinity

  constructor(calls: ClusterCalls, broker: BrokerAddress, queue: Queue, offset: number) {
    this.#calls = calls
    this.broker = broker
    this.queue = queue
    this.#nextOffset = offset
  }

  /** The next record of this pass. */
  get head(): MessageRecord | undefined {
    return this.#page[0]
  }

  /** Begins a pass, which ends with the messages that the queue holds now, however fast more come. */
  beginPass(): Promise<void> {
    this.#endOffset = Infinity
    return this.fill()
  }

  async fill(): Promise<void> {
    while (this.#page.length === 0 && this.#nextOffset < this.#endOffset) {
      const pulled = await this.#pull()
      this.#endOffset = Math.min(this.#endOffset, pulled.maxOffset)
      this.#page = decodeRecords(pulled.records).filter(({ queueOffset }) => queueOffset < this.#endOffset)
      if (pulled.nextBeginOffset === this.#nextOffset) return
      // A queue that ends before our place belongs to a topic that was deleted and made again.
      this.#nextOffset =
        pulled.maxOffset < this.#nextOffset ? pulled.minOffset : Math.min(pulled.nextBeginOffset, this.#endOffset)
    }
  }

  async #pull(): Promise<ReplyOf<'pull'>> {
    try {
      return await this.#calls.askBroker(this.broker, 'pull', {
        ...PLAIN_PULL,
        ...this.queue,
        queueOffset: this.#nextOffset,
      })
    } catch (error) {
      if (error instanceof SkiffError && isMissingTopic(error.cause)) this.#nextOffset = 0
      throw error
    }
  }

  takeRecord(): MessageRecord | undefined {
    return this.#page.shift()
  }

  take(): StoredMessage | undefined {
    const record = this.takeRecord()
    return record && storedMessage(record, this.queue.brokerName)
  }
}

/** Of the cursors that have a record, the one whose record was stored first. */
export function earliest(cursors: Iterable<QueueCursor>): QueueCursor | undefined {
  let first: QueueCursor | undefined
  for (const cursor of cursors) {
    if (cursor.head && (!first?.head || compare(cursor.head, first.head) < 0)) first = cursor
  }
  return first
}

function compare(a: MessageRecord, b: MessageRecord): number {
  return (
    a.storeTimestamp - b.storeTimestamp || a.bornTimestamp - b.bornTimestamp || a.commitLogOffset - b.commitLogOffset
  )
}
