import {
  isCreation,
  isSystemTopic,
  messageOf,
  Perm,
  quote,
  Refusal,
  ResponseCode,
  startupTopicNames,
  TEMPLATE_TOPIC,
  topicConfig,
  topicConfigProblem,
  TRACE_TOPIC,
  UNDECIDED_TOPIC,
  type Logger,
  type TopicConfig,
  type TopicEvent,
  type TopicNews,
} from '@skiffmq/protocol'
import type { Disk, Store } from '@skiffmq/store'
import { openTopicFile, type StoredTopics, type TopicFile } from './topic-file.ts'

/** All of them must fit in one registration frame. */
const TOPICS_MAX = 20_000
/** Deletions that are remembered, so that a broker which was away cannot bring the topic back. */
const DELETIONS_MAX = 10_000
const TEMPLATE_QUEUES = 8

interface Options {
  cluster: string
  name: string
  autoCreate: boolean
  disk: Disk
  store: Pick<Store, 'dropTopic' | 'newestStoreTime'>
  clock: { wallMs(): number }
  logger: Logger
}

interface Change {
  topic: string
  /** Undefined removes the topic. */
  config: TopicConfig | undefined
  event: TopicEvent
}

/** A broker's topics. Each change is on disk before it takes effect. */
export class Topics {
  /** Called after each change. */
  onChange: () => void = () => undefined
  readonly #options: Options
  readonly #builtIn = new Map<string, TopicConfig>()
  readonly #file: TopicFile
  #stored: StoredTopics

  constructor(options: Options) {
    const { cluster, name, autoCreate, disk, clock, logger } = options
    this.#options = options
    for (const topic of [...startupTopicNames(cluster, name), TRACE_TOPIC, UNDECIDED_TOPIC]) {
      this.#builtIn.set(topic, topicConfig(topic, 1))
    }
    if (autoCreate) {
      this.#builtIn.set(TEMPLATE_TOPIC, topicConfig(TEMPLATE_TOPIC, TEMPLATE_QUEUES, Perm.READ_WRITE | Perm.INHERIT))
    }
    this.#file = openTopicFile({ disk, logger, wallMs: clock.wallMs(), isBuiltIn: (topic) => this.#isReserved(topic) })
    this.#stored = this.#file.loaded
  }

  /** Goes up with each change. */
  get version(): number {
    return this.#stored.dataVersion.counter
  }

  find(topic: string): TopicConfig | undefined {
    return this.#stored.topicConfigTable.get(topic) ?? this.#builtIn.get(topic)
  }

  /** Refuses where `find` finds nothing. */
  get(topic: string): TopicConfig {
    const config = this.find(topic)
    if (config) return config
    throw new Refusal(ResponseCode.TOPIC_NOT_EXIST, `${this.#options.name} has no topic ${quote(topic)}.`)
  }

  all(): StoredTopics {
    return { ...this.#stored, topicConfigTable: new Map([...this.#builtIn, ...this.#stored.topicConfigTable]) }
  }

  /** Creates or updates. An `autoCreated` topic spreads to the other brokers. */
  put(config: TopicConfig, kind: 'created' | 'autoCreated'): TopicConfig {
    const topic = config.topicName
    const problem = this.#problemWith(config)
    if (problem) throw new Refusal(ResponseCode.SYSTEM_ERROR, problem)
    this.#apply([{ topic, config, event: this.#eventNow(topic, kind) }])
    return config
  }

  /** Removes the topic and its messages from this broker. */
  remove(topic: string): void {
    if (this.#isReserved(topic)) throw new Refusal(ResponseCode.SYSTEM_ERROR, reserved(topic))
    this.#apply([{ topic, config: undefined, event: this.#eventNow(topic, 'removed') }])
  }

  /** Catches up with the cluster, and says whether anything changed. News may be late, so times are checked again. */
  learn({ deleted, autoCreated }: TopicNews): boolean {
    const isNews = (topic: string, at: number): boolean => at > (this.#stored.topicEvents.get(topic)?.at ?? -Infinity)
    const before = this.version
    this.#apply(
      deleted.filter(({ topic, at }) => isNews(topic, at)).map(({ topic, at }) => this.#missedDeletion(topic, at)),
    )
    this.#apply(
      autoCreated
        .filter(
          ({ config, at }) =>
            isNews(config.topicName, at) && !this.find(config.topicName) && !this.#problemWith(config),
        )
        .map(({ config, at }) => ({ topic: config.topicName, config, event: { kind: 'autoCreated', at } })),
    )
    return this.version !== before
  }

  /** A deletion cannot take messages that were acknowledged after it, so a topic that has any stays. */
  #missedDeletion(topic: string, at: number): Change {
    const { store, logger } = this.#options
    const config = this.#stored.topicConfigTable.get(topic)
    const isInUse = config !== undefined && (store.newestStoreTime(topic) ?? -Infinity) > at
    if (!isInUse) return { topic, config: undefined, event: { kind: 'deleted', at, deletedAt: at } }
    logger.warn({}, `Topic ${topic} was deleted while this broker was away, but has newer messages here; kept it whole`)
    return { topic, config, event: { kind: 'created', at: at + 1, deletedAt: at } }
  }

  #problemWith(config: TopicConfig): string | undefined {
    const { topicConfigTable: configs } = this.#stored
    if (this.#isReserved(config.topicName)) return reserved(config.topicName)
    if (configs.size >= TOPICS_MAX && !configs.has(config.topicName)) {
      return `${this.#options.name} has reached its limit of ${TOPICS_MAX} topics. Delete some.`
    }
    return topicConfigProblem(config)
  }

  #isReserved(topic: string): boolean {
    return isSystemTopic(topic) || this.#builtIn.has(topic)
  }

  /** Later than the topic's last event, whatever the clock says. */
  #eventNow(topic: string, kind: TopicEvent['kind']): TopicEvent {
    return { kind, at: Math.max(this.#options.clock.wallMs(), (this.#stored.topicEvents.get(topic)?.at ?? 0) + 1) }
  }

  #apply(changes: Change[]): void {
    if (changes.length === 0) return
    const { store, clock, logger, name } = this.#options
    const before = this.#stored.topicConfigTable
    const next = withChanges(this.#stored, changes, clock.wallMs())
    try {
      // Messages first: a crash in between leaves an empty topic, and not old messages for a new one to find.
      for (const { topic, config } of changes) if (!config) store.dropTopic(topic)
      this.#file.save(next)
    } catch (error) {
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${name} cannot save its topics: ${messageOf(error)}`)
    }
    this.#stored = next
    for (const { topic, config } of changes) {
      if (config)
        logger.info({ queues: config.writeQueueNums }, `${before.has(topic) ? 'Updated' : 'Created'} topic ${topic}`)
      else if (before.has(topic)) logger.info({}, `Deleted topic ${topic} and its messages`)
    }
    this.onChange()
  }
}

function withChanges(stored: StoredTopics, changes: Change[], timestamp: number): StoredTopics {
  const topicConfigTable = new Map(stored.topicConfigTable)
  const topicEvents = new Map(stored.topicEvents)
  for (const { topic, config, event } of changes) {
    if (config) topicConfigTable.set(topic, config)
    else topicConfigTable.delete(topic)
    topicEvents.set(topic, { deletedAt: topicEvents.get(topic)?.deletedAt, ...event })
  }
  const deletions = [...topicEvents].filter(([, event]) => !isCreation(event)).sort(([, a], [, b]) => b.at - a.at)
  for (const [topic] of deletions.slice(DELETIONS_MAX)) topicEvents.delete(topic)
  return { dataVersion: { counter: stored.dataVersion.counter + 1, timestamp }, topicConfigTable, topicEvents }
}

function reserved(topic: string): string {
  return `${quote(topic)} is a system topic, which cannot be created, changed or deleted. Use another name.`
}
