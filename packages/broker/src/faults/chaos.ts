import { createHash } from 'node:crypto'
import {
  CHAOS_PERCENT,
  isRetryOrDeadLetterTopic,
  isSystemTopic,
  Property,
  propertyIn,
  REPLY_SUFFIX,
  type ChaosFault,
  type ChaosSeed,
  type MessageContent,
} from '@skiffmq/protocol'
import { decodeRecord, type GroupQueue } from '@skiffmq/store'
import type { FaultSource } from './fault-source.ts'

type Content = Pick<MessageContent, 'properties' | 'body'>

interface Parts {
  seed: ChaosSeed
  sources: readonly Pick<FaultSource, 'claimChaos' | 'requestRebalance'>[]
}

/** Picks the messages that the chaos switch injects a fault into. */
export class Chaos {
  readonly seed: ChaosSeed
  readonly #sources: Parts['sources']

  constructor({ seed, sources }: Parts) {
    this.seed = seed
    this.#sources = sources
  }

  /** Only the application's own topics are touched. */
  covers(topic: string): boolean {
    return !isRetryOrDeadLetterTopic(topic) && !isSystemTopic(topic) && !topic.endsWith(REPLY_SUFFIX)
  }

  picks(fault: ChaosFault, topic: string, message: Content): boolean {
    return this.covers(topic) && this.#digest(fault, topic, message).readUInt32BE() % 100 < CHAOS_PERCENT[fault]
  }

  /** Resolves with true only once in the whole cluster, so that a retry gets through whichever broker it goes to. */
  async claim(fault: ChaosFault, topic: string, message: Content): Promise<boolean> {
    return (await this.#sources[0]?.claimChaos(this.#digest(fault, topic, message).toString('hex'))) ?? false
  }

  /** Asks for a rebalance of the group at each message that is picked for that. `onStarted` gets that message's offset. */
  rebalanceIfPicked(
    { group, topic }: GroupQueue,
    records: readonly Buffer[],
    onStarted: (offset: number) => void,
  ): void {
    for (const message of records.map(decodeRecord)) {
      if (!this.picks('rebalance', topic, message)) continue
      const asking = this.#sources[0]?.requestRebalance(
        group,
        this.#digest('rebalance', topic, message).toString('hex'),
      )
      void asking?.then((hasStarted) => hasStarted && onStarted(message.queueOffset))
    }
  }

  /** It covers only what the application gave, since ids, times, brokers and offsets differ from run to run. */
  #digest(fault: ChaosFault, topic: string, { properties, body }: Content): Buffer {
    const labels = [
      this.seed,
      fault,
      topic,
      propertyIn(properties, Property.TAGS),
      propertyIn(properties, Property.KEYS),
    ]
    return createHash('sha256').update(JSON.stringify(labels)).update(body).digest()
  }
}
