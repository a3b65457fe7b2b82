import {
  isCreation,
  Perm,
  TEMPLATE_TOPIC,
  type Registration,
  type TopicConfig,
  type TopicNews,
} from '@skiffmq/protocol'

/** Past this many topics, the one that changed longest ago is forgotten. Brokers keep their own records. */
const TOPICS_MAX = 100_000

interface History {
  /** The time of the latest event on any broker. */
  latestAt: number
  /** Whether that event left its broker with the topic. */
  isHeld: boolean
  /** Set while that event is an auto-creation. Once someone creates or removes the topic by hand, it spreads no more. */
  spreading?: TopicConfig | undefined
  /** Every copy created before this time is stale. */
  deletedAt?: number | undefined
}

/**
 * What has happened to topics across one cluster, put together from registrations, so that each broker can be told
 * what it missed: topics that were auto-created elsewhere, and topics that were deleted while it was away.
 */
export class TopicLedger {
  readonly #histories = new Map<string, History>()

  /** Returns the topics for which other brokers may now have news. */
  absorb({ topics, topicEvents }: Registration): string[] {
    const changed: string[] = []
    for (const [topic, { kind, at, deletedAt = -Infinity }] of topicEvents ?? []) {
      const known = this.#histories.get(topic)
      const isLatest = !known || at > known.latestAt
      const isNewDeletion = deletedAt > (known?.deletedAt ?? -Infinity)
      if (!isLatest && !isNewDeletion) continue

      const config = kind === 'autoCreated' ? topics.topicConfigTable.get(topic) : undefined
      // A read-only broker lists its topics without the write bit, which is not the topic's own lack.
      const spreading = config && { ...config, perm: config.perm | Perm.WRITE }
      this.#set(topic, {
        ...(isLatest ? { latestAt: at, isHeld: isCreation({ kind, at }), spreading } : known),
        deletedAt: isNewDeletion ? deletedAt : known?.deletedAt,
      })
      if (spreading || isNewDeletion) changed.push(topic)
    }
    return changed
  }

  /** Marks every copy so far as stale. It goes by the brokers' times where it can, since clocks differ. */
  delete(topic: string, wallMs: number): void {
    const known = this.#histories.get(topic)
    const after = (known?.latestAt ?? 0) + 1
    const at = known && !known.isHeld ? after : Math.max(after, wallMs)
    this.#set(topic, { latestAt: at, isHeld: false, deletedAt: at })
  }

  newsFor({ topics, topicEvents }: Registration): TopicNews {
    const allowsAutoCreation = (topics.topicConfigTable.get(TEMPLATE_TOPIC)?.perm ?? 0) & Perm.INHERIT
    const news: TopicNews = { autoCreated: [], deleted: [] }
    for (const [topic, { latestAt, spreading, deletedAt }] of this.#histories) {
      const own = topicEvents?.get(topic)
      const missedDeletion = own !== undefined && deletedAt !== undefined && own.at < deletedAt
      if (missedDeletion) news.deleted.push({ topic, at: deletedAt })

      const lacksTopic = missedDeletion || (!isCreation(own) && !topics.topicConfigTable.has(topic))
      if (spreading && allowsAutoCreation && lacksTopic && latestAt > (own?.at ?? -Infinity)) {
        news.autoCreated.push({ config: spreading, at: latestAt })
      }
    }
    return news
  }

  #set(topic: string, history: History): void {
    this.#histories.delete(topic)
    this.#histories.set(topic, history)
    const [oldest] = this.#histories.keys()
    if (oldest !== undefined && this.#histories.size > TOPICS_MAX) this.#histories.delete(oldest)
  }
}
